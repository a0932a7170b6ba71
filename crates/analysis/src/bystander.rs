//! How an object that a report is not about can still bear on those that it is.

use scaling_adapter::hpa::{Annotations, Metric};
use scaling_rules::{Finding, Object, rule};
use scaling_types::Settings;

use crate::{ObjectId, schedules};

const CRASHES: &str = "crashes the adapter, which then serves no HPA at all";
const HIDES_ALL: &str = "has a number that keeps the adapter from reading any schedule";

/// An object that stops the adapter for all, or an HPA that may share its target with another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bystander {
    pub(crate) id: ObjectId,
    /// What it does to the adapter.
    pub(crate) harm: Option<&'static str>,
    /// The kind and name of what an HPA scales.
    pub(crate) target: Option<(String, String)>,
}

impl Bystander {
    /// `None` for a schedule that does no harm.
    pub fn of(object: &Object) -> Option<Self> {
        let crashes = match object.hpa() {
            Some(spec) => {
                let annotations = Annotations::parse(&object.metadata.annotations);
                let metrics = Metric::read_crashes(spec, &annotations);
                annotations.disabling_key().is_none()
                    && metrics.iter().flat_map(|it| &it.problems).any(|problem| problem.crashes())
            }
            // No setting makes a crash, or prevents one.
            None => {
                schedules::parse(object, &Settings::default()).is_ok_and(|it| it.crash().is_some())
            }
        };
        let is_fraction = |it: &Finding| it.rule == &rule::FRACTIONAL_NUMBER;
        let hides_all = object.kind.is_schedule() && object.read_error().is_some_and(is_fraction);
        let harm = crashes.then_some(CRASHES).or(hides_all.then_some(HIDES_ALL));
        let target =
            object.hpa().map(|spec| &spec.scale_target_ref).filter(|it| !it.name.is_empty());
        let target = target.map(|it| (it.kind.clone(), it.name.clone()));
        let id = || ObjectId::of(object.kind, &object.metadata);
        (harm.is_some() || target.is_some()).then(|| Self { id: id(), harm, target })
    }
}
