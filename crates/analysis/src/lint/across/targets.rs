//! Whether what an HPA scales exists and has replicas. Only a cluster can say.

use scaling_rules::{FieldPath, Finding, rule};
use scaling_types::{hpa::Reference, text::quote};

use crate::{
    ObjectId,
    describe::evidence::{NoTarget, Scale},
    lint::{HpaSummary, ScheduleSummary},
    snapshot::{Hpa, ScaleTarget, Snapshot},
};

/// A target that is not known to be sound.
#[derive(Debug)]
pub(in crate::lint) enum Target {
    /// It cannot be read, for this reason.
    Unreadable(Box<str>),
    AtZero,
    /// The HPA controller has not looked yet.
    Unseen {
        reference: Box<Reference>,
        may_be_zero: bool,
    },
}

impl Target {
    /// What the HPA's status says, which spares a request for each target.
    pub fn of(hpa: &Hpa) -> Option<Self> {
        let conditions = hpa.status.as_ref().map(|it| it.conditions.as_slice()).unwrap_or_default();
        if conditions.is_empty() {
            let spec = hpa.object.hpa()?;
            let reference = Box::new(spec.scale_target_ref.clone());
            return Some(Self::Unseen { reference, may_be_zero: spec.min_replicas == Some(0) });
        }
        match hpa.unreadable_target() {
            Some(message) => Some(Self::Unreadable(format!("{message:.300}").into())),
            None => {
                conditions.iter().any(|it| it.reason == "ScalingDisabled").then_some(Self::AtZero)
            }
        }
    }

    fn look_up(
        &self,
        hpa: &ObjectId,
        scale: impl FnOnce(&ScaleTarget) -> Option<Result<Scale, NoTarget>>,
    ) -> Option<Self> {
        let Self::Unseen { reference, may_be_zero } = self else { return None };
        let Reference { api_version, kind, name } = (**reference).clone();
        let target = ScaleTarget { namespace: hpa.namespace.clone()?, api_version, kind, name };
        match scale(&target)? {
            Ok(scale) => (scale.replicas == 0 && !may_be_zero).then_some(Self::AtZero),
            Err(_) => {
                let (kind, name) = (&target.kind, quote(&target.name));
                let cause = format!("{kind:.63} {name} does not exist or cannot be scaled");
                Some(Self::Unreadable(cause.into()))
            }
        }
    }

    pub(super) fn finding(&self) -> Option<Finding> {
        let (cause, help) = match self {
            Self::Unreadable(cause) => (&**cause, "correct scaleTargetRef, or create the target"),
            Self::AtZero => ("the target has 0 replicas", "scale the target to 1 or more"),
            Self::Unseen { .. } => return None,
        };
        let message = format!("{cause}, so this HPA does nothing");
        let field = FieldPath::of("spec.scaleTargetRef");
        Some(Finding::new(&rule::INACTIVE_SCALE_TARGET, field, message, help))
    }
}

impl Snapshot<ScheduleSummary, HpaSummary> {
    /// Asks for the `scale` of each target that no HPA's status tells of. `None` is no answer.
    pub fn look_up_targets(
        &mut self,
        mut scale: impl FnMut(&ScaleTarget) -> Option<Result<Scale, NoTarget>>,
    ) {
        let hpas = std::mem::take(&mut self.hpas).into_iter().map(|(id, mut hpa)| {
            let found = hpa.target.as_ref().and_then(|it| it.look_up(&id, &mut scale));
            hpa.target = found.or(hpa.target);
            (id, hpa)
        });
        self.hpas = hpas.collect();
    }
}
