//! The schedules that HPAs refer to.

use std::collections::BTreeMap;

use scaling_types::{Kind, ObjectId, text::quote};

use super::summary::{HpaSummary, ScheduleUse};
use crate::{FieldPath, Finding, rule, suggest::misspelt};

/// How many names a missing schedule's is compared with.
const MAX_CANDIDATES: usize = 200;
/// How many of an HPA's metrics get that search.
const MAX_SEARCHES: usize = 20;

/// The largest value of each schedule.
#[derive(Default)]
pub(super) struct Schedules(BTreeMap<ObjectId, i64>);

impl Schedules {
    /// Manifests may hold one name several times, once for each environment. The lowest peak counts.
    pub fn add(&mut self, id: ObjectId, peak: i64) {
        self.0.entry(id).and_modify(|known| *known = peak.min(*known)).or_insert(peak);
    }

    pub fn check(
        &self,
        id: &ObjectId,
        hpa: &HpaSummary,
        used: &ScheduleUse,
        complete_kinds: &[Kind],
    ) -> Option<Finding> {
        let wanted = ObjectId::new(used.kind, id.namespace.as_deref(), &used.name);
        match self.0.get(&wanted) {
            Some(&peak) => exceeds(hpa, used, peak),
            None => complete_kinds.contains(&used.kind).then(|| self.missing(id, used)),
        }
    }

    /// The names of one kind in reach of `hpa` that start with `prefix`.
    fn names(&self, kind: Kind, hpa: &ObjectId, prefix: &str) -> impl Iterator<Item = &str> {
        let first = ObjectId::new(kind, hpa.namespace.as_deref(), prefix);
        let ids = self.0.range(&first..).map(|(id, _)| id).take(MAX_CANDIDATES);
        ids.take_while(move |id| {
            (id.kind, &id.namespace) == (kind, &first.namespace) && id.name.starts_with(&first.name)
        })
        .map(|id| id.name.as_str())
    }

    fn missing(&self, hpa: &ObjectId, used: &ScheduleUse) -> Finding {
        let ScheduleUse { index, kind, name, .. } = used;
        let other_kind = Kind::SCHEDULES.into_iter().find(|&kind| {
            self.0.contains_key(&ObjectId::new(kind, hpa.namespace.as_deref(), name))
        });
        let similar =
            || (*index < MAX_SEARCHES).then(|| misspelt(name, 2, self.names(*kind, hpa, "")))?;
        let help = other_kind
            .map(|kind| format!("use kind: {kind}, which has a schedule of this name"))
            .or_else(|| similar().map(|name| format!("use {name}")))
            .unwrap_or_else(|| "create the schedule, or remove the metric".to_owned());
        let message = format!(
            "there is no {kind} {}, so the metric fails and the HPA cannot scale down",
            quote(name)
        );
        let field =
            FieldPath::of("spec.metrics").index(*index).field("object.describedObject.name");
        Finding::new(&rule::MISSING_SCHEDULE, field, message, help)
    }
}

fn exceeds(hpa: &HpaSummary, used: &ScheduleUse, peak: i64) -> Option<Finding> {
    let (ScheduleUse { kind, name, .. }, per_pod) = (used, used.per_pod?);
    let needed =
        (i128::from(peak) * 1000 + i128::from(per_pod.milli()) - 1) / i128::from(per_pod.milli());
    let max = hpa.max_replicas;
    (needed > max.into()).then(|| {
        Finding::new(
            &rule::PEAK_EXCEEDS_MAX_REPLICAS,
            FieldPath::of("spec.maxReplicas"),
            format!(
                "{kind} {} peaks at {peak}, which at {per_pod} a pod needs {needed} replicas",
                quote(name)
            ),
            format!("raise maxReplicas from {max} to {needed}"),
        )
    })
}
