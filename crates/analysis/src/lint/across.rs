//! The findings that need more than one object.

use scaling_manifest::Locator;
use scaling_rules::across::Surroundings;
use scaling_types::Kind;

use super::{Entry, HpaSummary, ScheduleSummary};
use crate::{
    ObjectId, Setup,
    snapshot::{Access, Answers, Coverage},
};

/// Objects that run together, such as those of a cluster or of one kustomize build.
pub(super) struct Group<'a> {
    pub schedules: Vec<(&'a ObjectId, &'a ScheduleSummary)>,
    /// In the order of their files.
    pub hpas: Vec<(&'a ObjectId, &'a HpaSummary)>,
}

impl Group<'_> {
    /// What is wrong between these objects.
    pub fn findings(&self, coverage: &Coverage, _answers: &Answers, setup: &Setup) -> Vec<Entry> {
        let mut surroundings = self.surroundings(coverage);
        let mut entries = Vec::new();
        for of_one_file in self.hpas.chunk_by(|(_, a), (_, b)| a.checked.is_in_file_of(&b.checked))
        {
            let text = of_one_file.first().and_then(|(_, hpa)| hpa.checked.file_text());
            let mut locator = Locator::new(text.unwrap_or_default());
            for (id, hpa) in of_one_file {
                let Some(summary) = &hpa.across else { continue };
                let findings = surroundings.check_summary(id, summary);
                entries.extend(hpa.checked.entries_for(id, findings, setup, &mut locator));
            }
        }
        entries
    }

    fn surroundings(&self, coverage: &Coverage) -> Surroundings {
        // A schedule that is not in these files may well be in others.
        let is_complete = |kind: &Kind| {
            coverage.is_cluster()
                && matches!(coverage.access(*kind), Access::Listed | Access::NotInstalled)
        };
        let mut surroundings = Surroundings::default();
        surroundings.complete_kinds = Kind::SCHEDULES.into_iter().filter(is_complete).collect();
        for (id, schedule) in self.schedules.iter().filter(|_| !self.hpas.is_empty()) {
            surroundings.add_schedule(id.kind, id.namespace.as_deref(), &id.name, schedule.peak);
        }
        surroundings
    }
}
