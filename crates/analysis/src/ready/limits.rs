//! The obstacles between a schedule and the replicas that an HPA asks for.

use chrono::TimeDelta;
use scaling_forecast::Obstacle as Limit;
use scaling_types::text::quote;

use super::{Context, Obstacle, ObstacleKind, plan::Plan};
use crate::{
    ObjectId,
    forecast::{Problem, ProblemKind},
    rough,
    snapshot::{Hpa, inventory::EntryId},
};

pub(super) fn problem(problem: &Problem) -> Obstacle {
    let kind = match problem.kind {
        ProblemKind::Schedule => ObstacleKind::Schedule,
        ProblemKind::Adapter => ObstacleKind::Adapter,
        ProblemKind::Target => ObstacleKind::Target,
        ProblemKind::Conflict => ObstacleKind::Conflict,
    };
    Obstacle::new(kind, &problem.message, &problem.fix)
}

/// A target that does not exist, or that has no replicas and so switches its HPA off.
pub(super) fn target(context: Context<'_>, hpa: &Hpa, id: Option<&EntryId>) -> Option<Obstacle> {
    let (id, inventory) = (id?, &context.snapshot.inventory);
    match inventory.workload(id) {
        Some(workload) if workload.replicas == 0 => at_zero(hpa),
        None if inventory.lacks(id) => {
            let fix = format!("create {id}, or correct scaleTargetRef");
            Some(Obstacle::new(ObstacleKind::Target, format!("there is no {id}"), fix))
        }
        _ => None,
    }
}

fn at_zero(hpa: &Hpa) -> Option<Obstacle> {
    let spec = hpa.object.hpa()?;
    let (min, target) = (spec.min_replicas.unwrap_or(1), &spec.scale_target_ref);
    let target = format!("{} {}", target.kind, quote(&target.name));
    let message = format!("{target} has 0 replicas, which switches the HPA off");
    (min > 0)
        .then(|| Obstacle::new(ObstacleKind::Target, message, format!("scale {target} to {min}")))
}

/// The controller's own word that it gets no value for a schedule.
pub(super) fn unserved(id: &ObjectId, hpa: &Hpa) -> Option<Obstacle> {
    let failed = hpa.status.as_ref()?.conditions.iter().find(|it| {
        (it.reason.as_str(), it.status.as_str()) == ("FailedGetObjectMetric", "False")
            && it.message.contains("ScalingSchedule")
    })?;
    let place = id.namespace.as_ref().map(|it| format!(" -n {it}")).unwrap_or_default();
    let fix = format!(
        "mend the first cause that `kubectl scaling describe hpa/{}{place}` names",
        id.name
    );
    Some(Obstacle::new(ObstacleKind::Adapter, &failed.message, fix))
}

/// What holds back an HPA that gets its schedule's value.
pub(super) fn of_hpa(context: Context<'_>, plan: &Plan<'_>) -> Vec<Obstacle> {
    let Some((spec, window)) = plan.hpa.object.hpa().zip(plan.window.as_ref()) else {
        return Vec::new();
    };
    let (wanted, max) = (window.wanted, spec.max_replicas);
    if wanted > i32::MAX.into() {
        let message = format!("{wanted} replicas overflow the controller's count");
        let fix = format!("lower the value of {}, which is {}", window.schedule, window.value);
        return vec![Obstacle::new(ObstacleKind::Schedule, message, fix)];
    }
    // This counts also where another obstacle comes first, as it would be the next.
    let capped = (wanted > max.into()).then(|| {
        let message = format!("the window wants {wanted} replicas, and the HPA may ask for {max}");
        Obstacle::new(ObstacleKind::MaxReplicas, message, format!("raise maxReplicas to {wanted}"))
    });
    let other = plan.played().and_then(|played| {
        let (reached, clock) = (played.reached, context.options.forecast.clock);
        let by_then = plan.steps.last()?.replicas;
        let behavior = |message| {
            let fix = format!(
                "set behavior.scaleUp to stabilizationWindowSeconds: 0 and one policy of {wanted} Pods in 15 seconds"
            );
            Some(Obstacle::new(ObstacleKind::Behavior, message, fix))
        };
        match played.obstacle {
            Some(Limit::Tolerance) => Some(Obstacle::new(
                ObstacleKind::Tolerance,
                format!("the HPA stops at {} of {wanted}, which is within its tolerance", reached.replicas),
                format!("raise minReplicas to {wanted} until the window ends; `kubectl scaling forecast` names lasting remedies"),
            )),
            Some(Limit::Behavior) => behavior(format!(
                "the HPA scales up too slowly to get past {} of {wanted} in this window",
                reached.replicas
            )),
            Some(Limit::BriefWindow) => {
                let sync = TimeDelta::seconds(context.options.forecast.model.sync_period.get().into());
                Some(Obstacle::new(
                    ObstacleKind::Schedule,
                    "the window can be over before the HPA sees its full value",
                    format!("make the window at least {} long", rough(window.interval + sync * 2)),
                ))
            }
            Some(Limit::ScaledToZero) => at_zero(plan.hpa),
            // Without policies of its own it is only late, which an earlier start mends.
            _ if spec.behavior.as_ref().is_none_or(|it| it.scale_up.is_none()) => None,
            _ if played.slow && by_then < reached.replicas => behavior(format!(
                "behavior.scaleUp allows {by_then} replicas by then, and {} only on {}",
                reached.replicas,
                clock.show(reached.at)
            )),
            _ => None,
        }
    });
    capped.into_iter().chain(other).collect()
}
