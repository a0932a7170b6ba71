//! What `monitor` needs of its source.

use scaling_analysis::{
    monitor::{Answer, Question},
    snapshot::{Selection, Whole},
};

use super::{Mirror, Source, now, served::MetricsApis};
use crate::error::Result;

impl Source {
    /// As for `ready`, except that nothing which is forbidden or absent is an error.
    pub fn mirror_for_monitor<'a>(&'a self, selection: Selection<'a>) -> Result<Mirror<'a, Whole>> {
        let selection = selection.with_inventory();
        let Self::Cluster(lists) = self else { return self.mirror_quietly(selection, &Whole) };
        let mut mirror = Mirror::of_cluster(lists, selection);
        mirror.list_in_turn(&Whole)?;
        Ok(mirror)
    }

    /// Asks the custom metrics API. If that is down, the first answer stands for the rest.
    pub fn answer(&self, questions: &[Question]) -> Vec<Answer> {
        let Some(api) = self.client().map(MetricsApis::new) else { return Vec::new() };
        let ask = |question: &Question| {
            let (asked, served) = (now(), api.value(&question.query));
            question.clone().answered(served, asked..=now())
        };
        questions.iter().map(ask).collect()
    }
}
