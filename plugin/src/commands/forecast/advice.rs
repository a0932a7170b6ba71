//! Names for what limits an HPA, and what to do about it.

use scaling_forecast::{Forecast, Model, Obstacle, Outcome};
use scaling_types::{hpa::HpaSpec, text::quote};

use crate::time::rough;

/// The name in JSON and in the table.
pub fn name(obstacle: Obstacle) -> &'static str {
    match obstacle {
        Obstacle::MaxReplicas => "maxReplicas",
        Obstacle::Tolerance => "tolerance",
        Obstacle::Behavior => "behavior",
        Obstacle::ScaledToZero => "scaledToZero",
        Obstacle::BriefWindow => "briefWindow",
        Obstacle::Overflow => "overflow",
    }
}

/// One fix for each kind of shortfall, fit for the window that wants most.
pub fn fixes(spec: &HpaSpec, forecast: &Forecast, model: &Model) -> Vec<String> {
    let outcomes = || forecast.outcomes.iter();
    let limited_by = |obstacle| {
        outcomes().filter(|outcome| outcome.obstacle == Some(obstacle)).max_by_key(|it| it.wanted)
    };
    let (max, target) = (spec.max_replicas, &spec.scale_target_ref);
    // Whatever else is in the way, this comes next.
    let wanted = outcomes().filter_map(|it| i32::try_from(it.wanted).ok()).max();
    let late = outcomes().filter(|it| it.slow && it.obstacle.is_none()).map(delay).max();

    let fixes = [
        limited_by(Obstacle::ScaledToZero).map(|_| {
            format!(
                "scale {} {} above 0; the HPA is off until then",
                target.kind,
                quote(&target.name)
            )
        }),
        wanted
            .filter(|&it| it > max)
            .map(|wanted| format!("raise maxReplicas from {max} to {wanted}")),
        limited_by(Obstacle::Tolerance).map(|outcome| tolerance(outcome, model)),
        limited_by(Obstacle::Behavior).map(|_| pace(spec).to_owned()),
        limited_by(Obstacle::BriefWindow).map(|_| {
            "make the window longer; its full value is gone before the next sync".to_owned()
        }),
        outcomes().find(|it| it.wanted > i32::MAX.into()).map(|outcome| {
            format!("lower the value; {} replicas overflow the controller's count", outcome.wanted)
        }),
        late.map(|late| format!("replicas come {} late; {}", rough(late), pace(spec))),
    ];
    fixes.into_iter().flatten().collect()
}

pub fn value_target(metric: &str) -> String {
    format!(
        "give metric {} an AverageValue target; Value multiplies replicas on every sync",
        quote(metric)
    )
}

/// How long after the start of its window an HPA has its replicas.
fn delay(outcome: &Outcome) -> chrono::TimeDelta {
    outcome.reached.at - outcome.window.span.start
}

fn tolerance(outcome: &Outcome, model: &Model) -> String {
    let alternative = match model.nudge {
        true => "raise the schedule's value",
        false => "use an adapter from December 2024 or later",
    };
    let (reached, wanted) = (outcome.reached.replicas, outcome.wanted);
    format!(
        "{reached} of {wanted} is within tolerance; lower behavior.scaleUp.tolerance, or {alternative}"
    )
}

fn pace(spec: &HpaSpec) -> &'static str {
    match spec.behavior.as_ref().and_then(|behavior| behavior.scale_up.as_ref()) {
        Some(_) => "loosen behavior.scaleUp, or start the ramp earlier",
        None => "raise scalingWindowDurationMinutes",
    }
}
