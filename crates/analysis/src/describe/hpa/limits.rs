//! The links of the bounds and of `behavior`: the HPA may go where its metrics ask.

use chrono::TimeDelta;
use scaling_types::{
    hpa::{PolicyType, ScalingRules, SelectPolicy},
    text::quote,
};

use super::{Case, Cause, Link};
use crate::rough;

/// `earlier` are the causes further up the chain. Without a target of its own, no limit counts.
pub(super) fn causes(case: &Case<'_>, earlier: &[Cause]) -> Vec<Cause> {
    if earlier.iter().any(|cause| cause.link <= Link::Conflict) {
        return Vec::new();
    }
    bounds(case).into_iter().chain(behavior(case)).collect()
}

fn bounds(case: &Case<'_>) -> Option<Cause> {
    let (max, (row, asks_for)) = (case.spec.max_replicas, case.highest()?);
    let condition =
        case.sync.filter(|it| it.recommended()).and_then(|it| it.reason("TooManyReplicas"));
    // Within the tolerance, the controller would not add a replica if it might.
    let is_limited = asks_for > max.into()
        && (condition.is_some() || !is_tolerated(case, max, asks_for) || row.computed.is_some());
    is_limited.then(|| {
        let name = quote(&row.name);
        let message = format!("{name} asks for {asks_for} replicas, but maxReplicas is {max}");
        let fix = match i32::try_from(asks_for) {
            Ok(_) => format!("raise maxReplicas from {max} to {asks_for}"),
            Err(_) => "correct the metric or its target; no HPA can have that many".to_owned(),
        };
        Cause::new(Link::Bounds, message, fix).with_condition(condition)
    })
}

fn behavior(case: &Case<'_>) -> Option<Cause> {
    let (replicas, wanted) = (case.replicas()?, case.wanted()?);
    let is_up = wanted > replicas;
    let is_held = !is_up && case.rows.iter().any(|row| row.fails);
    if is_held || is_tolerated(case, replicas, case.highest()?.1) || wanted == replicas {
        return None;
    }
    // The defaults are not the HPA's doing, and pass by themselves.
    let behavior = case.spec.behavior.as_ref()?;
    let (rules, direction) = match is_up {
        true => (behavior.scale_up.as_ref()?, "Up"),
        false => (behavior.scale_down.as_ref()?, "Down"),
    };
    let field = format!("behavior.scale{direction}");
    let sync = case.sync.filter(|sync| sync.recommended());
    let said = |suffix| sync?.reason(&format!("Scale{direction}{suffix}"));
    let (limited, stabilized) = (said("Limit"), said("Stabilized"));
    let window = rules.stabilization_window_seconds.filter(|_| stabilized.is_some());

    let (effect, fix, condition) = if rules.select_policy == Some(SelectPolicy::Disabled) {
        let fix = format!("remove {field}.selectPolicy");
        (format!("{field} is Disabled"), fix, limited)
    } else if let Some(seconds @ 1..) = window {
        let wait = rough(TimeDelta::seconds(seconds.into()));
        let fix = format!("wait, or lower {field}.stabilizationWindowSeconds from {seconds}");
        (format!("{field} waits until that has held for {wait}"), fix, stabilized)
    } else {
        limited?;
        let fix = format!(
            "wait, or allow {} pods a period in {field}.policies",
            wanted.abs_diff(replicas)
        );
        (format!("{field} allows only {}", policies(rules)), fix, limited)
    };
    let message =
        format!("the metrics ask to go from {replicas} to {wanted} replicas, but {effect}");
    Some(Cause::new(Link::Behavior, message, fix).with_condition(condition))
}

/// Whether `replicas` are close enough to `asked` for the controller.
pub(super) fn is_tolerated(case: &Case<'_>, replicas: i32, asked: i64) -> bool {
    let rules = case.spec.behavior.as_ref().and_then(|behavior| match asked > replicas.into() {
        true => behavior.scale_up.as_ref(),
        false => behavior.scale_down.as_ref(),
    });
    let own = rules.and_then(|rules| rules.tolerance).map(|own| own.units());
    let tolerance = own.unwrap_or(case.examiner.setup.settings.tolerance);
    (1.0 - tolerance..=1.0 + tolerance).contains(&(asked as f64 / f64::from(replicas)))
}

fn policies(rules: &ScalingRules) -> String {
    let each = rules.policies.iter().flatten().map(|policy| {
        let unit = if policy.r#type == PolicyType::Pods { " pods" } else { "%" };
        let period = rough(TimeDelta::seconds(policy.period_seconds.into()));
        format!("{}{unit} in {period}", policy.value)
    });
    each.collect::<Vec<_>>().join(" or ")
}
