//! The obstacles between a schedule and the replicas that an HPA asks for.

use chrono::TimeDelta;
use scaling_forecast::{Observed, Obstacle as Limit};
use scaling_types::{hpa::SelectPolicy, text::quote};

use super::{Context, Obstacle, ObstacleKind, calendar::Calendar, plan::Plan};
use crate::{
    ObjectId,
    forecast::{Problem, ProblemKind},
    metrics::ScheduleMetric,
    rough,
    shell::{namespace_flag, word},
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
    Some(Obstacle::new(ObstacleKind::Adapter, &failed.message, ask_describe(id)))
}

/// The controller sees far less than a schedule has had for longer than a value takes to get there.
pub(super) fn behind(
    context: Context<'_>,
    id: &ObjectId,
    hpa: &Hpa,
    metric: &ScheduleMetric<'_>,
    calendar: &Calendar<'_>,
) -> Option<Obstacle> {
    let (status, options) = (hpa.status.as_ref()?, context.options.forecast);
    let pods = status.current_replicas.filter(|_| context.is_live)?;
    let seen = Observed::over(hpa.object.hpa()?, status, metric.index, pods)?.value?;
    let syncs = TimeDelta::seconds(options.model.sync_period.get().into()) * 2;
    let lag = metric.interval.checked_add(&syncs)?;
    let least = calendar.least_of_late(&metric.schedule, options.clock.now, lag)?;
    // The status holds an average, which is off while pods come and go.
    (seen < least / 2).then(|| {
        Obstacle::new(
            ObstacleKind::Adapter,
            format!("the HPA last saw {seen} of {}, which is at {least} or more", metric.schedule),
            format!("if the schedule just changed, wait {}; else {}", rough(lag), ask_describe(id)),
        )
    })
}

pub(super) fn ask_describe(id: &ObjectId) -> String {
    let (name, place) = (word(&id.name), namespace_flag(id.namespace.as_deref()));
    format!("mend the first cause that `kubectl scaling describe hpa/{name}{place}` names")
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
    let scale_up = spec.behavior.as_ref().and_then(|it| it.scale_up.as_ref());
    let behavior = |message| {
        let fix = format!(
            "set behavior.scaleUp to stabilizationWindowSeconds: 0 and one policy of {wanted} Pods in 15 seconds"
        );
        Some(Obstacle::new(ObstacleKind::Behavior, message, fix))
    };
    let is_disabled = scale_up.is_some_and(|it| it.select_policy == Some(SelectPolicy::Disabled));
    // Without policies of its own it is only late, which an earlier start mends.
    let slowed = plan.played().filter(|_| scale_up.is_some()).and_then(|played| {
        let (reached, by_then) = (played.reached, plan.steps.last()?.replicas);
        let is_slow = match played.obstacle {
            None | Some(Limit::MaxReplicas) => played.slow,
            Some(Limit::Tolerance) => reached.at > window.start + window.interval * 2,
            _ => false,
        };
        behavior(format!(
            "behavior.scaleUp allows {by_then} replicas by then, and {} only on {}",
            reached.replicas,
            context.options.forecast.clock.show(reached.at)
        ))
        .filter(|_| is_slow && by_then < reached.replicas)
    });
    let other = plan.played().and_then(|played| {
        let reached = played.reached;
        match played.obstacle {
            Some(Limit::Tolerance) => Some(Obstacle::new(
                ObstacleKind::Tolerance,
                format!("the HPA stops at {} of {wanted}, which is within its tolerance", reached.replicas),
                format!("raise minReplicas to {wanted} until the window ends; `kubectl scaling forecast` names lasting remedies"),
            )),
            Some(Limit::Behavior) if is_disabled => Some(Obstacle::new(
                ObstacleKind::Behavior,
                "behavior.scaleUp.selectPolicy is Disabled, so the HPA never scales up",
                "remove behavior.scaleUp.selectPolicy",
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
            _ => None,
        }
    });
    capped.into_iter().chain(other).chain(slowed).collect()
}
