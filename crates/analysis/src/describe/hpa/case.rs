//! All that is known of one HPA, for the links of the chain to judge.

use std::cmp::Reverse;

use scaling_types::{
    Kind,
    hpa::{Condition, HpaSpec},
    text::quote,
};

use super::{Examiner, MetricRow};
use crate::{
    ObjectId,
    describe::{Evidence, evidence::Event, last_sync::LastSync},
    schedules::{self, Parsed},
    shell,
    snapshot::Hpa,
};

pub(super) struct Case<'a> {
    pub examiner: &'a Examiner<'a>,
    pub id: &'a ObjectId,
    pub hpa: &'a Hpa,
    pub spec: &'a HpaSpec,
    pub evidence: &'a Evidence,
    /// Absent for a manifest.
    pub sync: Option<LastSync<'a>>,
    pub rows: Vec<MetricRow>,
}

pub(super) struct ScheduleNow {
    pub parsed: Parsed,
    /// Its value now, or why it has none.
    pub value: Result<i64, String>,
}

impl<'a> Case<'a> {
    /// Such as `Deployment "cart"`.
    pub fn target(&self) -> String {
        let target = &self.spec.scale_target_ref;
        format!("{:.80} {}", target.kind, quote(&target.name))
    }

    /// The replicas that the target asks for.
    pub fn replicas(&self) -> Option<i32> {
        match &self.evidence.scale {
            Some(scale) => scale.as_ref().ok().map(|scale| scale.replicas),
            None => {
                self.reason("ScalingDisabled").map(|_| 0).or(self.sync?.status.current_replicas)
            }
        }
    }

    /// The pods that exist. A workload's own count lags, and a list of pods may be forbidden.
    pub fn pods(&self) -> Option<i32> {
        let listed = self.evidence.pods.as_ref().and_then(|pods| pods.len().try_into().ok());
        listed.max(self.evidence.scale().map(|scale| scale.pods))
    }

    pub fn min_replicas(&self) -> i32 {
        self.spec.min_replicas.unwrap_or(1)
    }

    /// The metric that asks for the most replicas, and how many. Of several, the first.
    pub fn highest(&self) -> Option<(&MetricRow, i64)> {
        let asks = self.rows.iter().filter_map(|row| Some((row, row.asks_for?)));
        asks.min_by_key(|&(_, asks_for)| Reverse(asks_for))
    }

    /// What the metrics ask for, within the bounds.
    pub fn wanted(&self) -> Option<i32> {
        let asks_for = i32::try_from(self.highest()?.1).unwrap_or(i32::MAX);
        Some(asks_for.min(self.spec.max_replicas).max(self.min_replicas()))
    }

    /// The HPA's condition with this reason.
    pub fn reason(&self, reason: &str) -> Option<&'a Condition> {
        self.sync?.reason(reason)
    }

    /// The HPA's newest warning of those that are `wanted`.
    pub fn warning(&self, wanted: impl Fn(&Event) -> bool) -> Option<&'a Event> {
        self.evidence.warning(Kind::HorizontalPodAutoscaler.name(), &self.id.name, wanted)
    }

    /// The schedule of the metric at `index`, if it has one that was read.
    pub fn schedule(&self, index: usize) -> Option<&'a ScheduleNow> {
        let id =
            ObjectId::of_schedule(self.spec.metrics.get(index)?, self.id.namespace.as_deref())?;
        let (object, read) = self.examiner.schedules.get(&id)?;
        Some(read.get_or_init(|| {
            let parsed = schedules::parse(object, &self.examiner.setup.settings);
            let value = schedules::read(&parsed, self.examiner.clock.now).map(|it| it.value);
            ScheduleNow { parsed, value }
        }))
    }

    /// The flag that takes a command to the HPA's namespace, after a space.
    pub fn namespace_flag(&self) -> String {
        shell::namespace_flag(self.id.namespace.as_deref())
    }
}
