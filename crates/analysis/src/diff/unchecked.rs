//! What a comparison cannot tell.

use scaling_types::Kind;

use super::{
    Comparison,
    comparison::{acts_alike, definitions},
};
use crate::{Notes, ObjectId};

impl Comparison {
    /// A sentence for each edit whose effect on the pods cannot be told.
    pub(super) fn doubts(&self) -> Vec<String> {
        let ambiguous = self.ambiguous().into_iter().map(|id| {
            format!(
                "{} {id} is defined in several ways; compare one environment at a time",
                id.kind
            )
        });
        let after = definitions(&self.new);
        let edited = self.old.hpas.iter().filter_map(|(id, old)| {
            let (old, new) = (old.object.hpa()?, after.get(id)?.last()?.hpa()?);
            let lost = old.metrics.iter().filter(|metric| !new.metrics.contains(metric));
            let mut schedules = lost.filter_map(|it| ObjectId::of_schedule(it, id.namespace.as_deref()));
            let schedule = schedules.find(|it| self.unknown.contains(it))?;
            Some(format!(
                "HPA {id} changes its use of {} {schedule}, which was not read; add it with -f or -k",
                schedule.kind
            ))
        });
        ambiguous.chain(edited).collect()
    }

    /// The objects that bear on the change, and whose definitions on the new side disagree.
    fn ambiguous(&self) -> Vec<ObjectId> {
        let mut objects = definitions(&self.new);
        objects.retain(|id, all| {
            (self.touched.contains(id) || self.used.contains(id))
                && all.windows(2).any(|pair| !acts_alike(pair[0], pair[1], &self.settings))
        });
        objects.into_keys().cloned().collect()
    }

    pub(super) fn unchecked(&self) -> Notes {
        let (old, new) = (&self.old.coverage, &self.new.coverage);
        let mut notes: Notes = new.gaps().chain(new.unchecked().iter().cloned()).collect();
        let old_gaps: Vec<_> = old.gaps().filter(|gap| !notes.contains(gap)).collect();
        notes.extend(old_gaps.iter().map(|gap| format!("on the old side, {gap}")));

        let place = if old.is_cluster() { "what you may list" } else { "these files" };
        notes.extend(self.unknown.iter().map(|id| {
            format!("{} {id} is not in {place}, so its windows are not compared", id.kind)
        }));
        for id in self.changed.iter().filter(|id| id.kind.is_schedule()) {
            if !self.used.contains(id) {
                notes.add(format!("{} {id} changes, and no HPA in {place} uses it", id.kind));
            } else if id.kind == Kind::ClusterScalingSchedule && !old.is_cluster() {
                notes.add(format!(
                    "{} {id} changes, and HPAs outside {place} may use it too",
                    id.kind
                ));
            }
        }
        notes.extend(self.ambiguous().iter().map(|id| {
            format!("{} {id} is defined in several ways, and only the last is compared", id.kind)
        }));
        notes
    }
}
