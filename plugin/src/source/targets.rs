//! The targets that `lint` asks a cluster for.

use scaling_analysis::lint::Snapshot;
use scaling_types::text::plural;

use super::{Source, served::Resources};
use crate::output;

/// Each takes a request. Where the HPA controller runs, only the newest HPAs need one.
const MAX_LOOKUPS: usize = 200;

impl Source {
    /// Finds the targets that are absent or at zero, where no HPA's status says so yet.
    pub fn look_up_targets(&self, snapshot: &mut Snapshot<'_>) {
        let Some(resources) = self.client().map(Resources::new) else { return };
        let (mut asked, mut unchecked) = (0, 0);
        snapshot.look_up_targets(|target| {
            asked += 1;
            let scale = (asked <= MAX_LOOKUPS).then(|| resources.scale(target).ok()).flatten();
            unchecked += usize::from(scale.is_none());
            scale
        });
        if unchecked > 0 {
            let hpas = plural(unchecked, "HPA");
            output::note(format!("the target was not checked for {hpas} without a status"));
        }
    }
}
