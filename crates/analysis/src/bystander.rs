//! How an object that a report is not about can still bear on those that it is.

use scaling_adapter::hpa::{Annotations, Metric};
use scaling_rules::Object;
use scaling_types::Settings;

use crate::{ObjectId, schedules};

/// An object that crashes the adapter, or an HPA that may share its target with another.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Bystander {
    pub(crate) id: ObjectId,
    pub(crate) crashes: bool,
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
        let target =
            object.hpa().map(|spec| &spec.scale_target_ref).filter(|it| !it.name.is_empty());
        let target = target.map(|it| (it.kind.clone(), it.name.clone()));
        let id = || ObjectId::of(object.kind, &object.metadata);
        (crashes || target.is_some()).then(|| Self { id: id(), crashes, target })
    }
}
