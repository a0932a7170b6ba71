//! Names for what limits an HPA, and what to do about it.

use scaling_forecast::{Forecast, Model, Obstacle, WindowForecast};
use scaling_types::{hpa::HpaSpec, text::quote};

use crate::rough;

/// The name of an obstacle in JSON and in tables.
pub fn obstacle_name(obstacle: Obstacle) -> &'static str {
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
pub(super) fn fixes(spec: &HpaSpec, forecast: &Forecast, model: &Model) -> Vec<String> {
    let windows = || forecast.outcomes.iter();
    let limited_by = |obstacle| {
        windows().filter(|window| window.obstacle == Some(obstacle)).max_by_key(|it| it.wanted)
    };
    let (max, target) = (spec.max_replicas, &spec.scale_target_ref);
    // Advise on maxReplicas also where another obstacle comes first, as it would be the next.
    let wanted = windows().filter_map(|it| i32::try_from(it.wanted).ok()).max();
    let late = windows().filter(|it| it.slow && it.obstacle.is_none()).map(delay).max();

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
        limited_by(Obstacle::Tolerance).map(|window| tolerance(window, model)),
        limited_by(Obstacle::Behavior).map(|_| pace(spec).to_owned()),
        limited_by(Obstacle::BriefWindow).map(|_| {
            "make the window longer; its full value is gone before the next sync".to_owned()
        }),
        windows().find(|it| it.wanted > i32::MAX.into()).map(|window| {
            format!("lower the value; {} replicas overflow the controller's count", window.wanted)
        }),
        late.map(|late| format!("replicas come {} late; {}", rough(late), pace(spec))),
    ];
    fixes.into_iter().flatten().collect()
}

pub(super) fn value_target(metric: &str) -> String {
    format!(
        "give metric {} an AverageValue target; Value multiplies replicas on every sync",
        quote(metric)
    )
}

/// How long after the start of its window an HPA has its replicas.
fn delay(forecast: &WindowForecast) -> chrono::TimeDelta {
    forecast.reached.at - forecast.window.span.start
}

fn tolerance(window: &WindowForecast, model: &Model) -> String {
    let alternative = match model.nudge {
        true => "raise the schedule's value",
        false => "use an adapter from December 2024 or later",
    };
    let (reached, wanted) = (window.reached.replicas, window.wanted);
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
