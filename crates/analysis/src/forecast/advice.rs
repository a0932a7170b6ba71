//! Names for what limits an HPA, and what to do about it.

use scaling_forecast::{Forecast, Obstacle, Target, WindowForecast};
use scaling_types::{hpa::HpaSpec, text::quote};

use super::{Nudge, Options};
use crate::{metrics::ScheduleMetric, rough};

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
pub(super) fn fixes(
    spec: &HpaSpec,
    forecast: &Forecast,
    metrics: &[ScheduleMetric<'_>],
    options: Options,
) -> Vec<String> {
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
        limited_by(Obstacle::Tolerance).map(|window| tolerance(window, spec, metrics, options)),
        limited_by(Obstacle::Behavior).map(|_| pace(spec).to_owned()),
        limited_by(Obstacle::BriefWindow).map(|window| brief_window(window, metrics)),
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

fn brief_window(it: &WindowForecast, metrics: &[ScheduleMetric<'_>]) -> String {
    let length = it.window.span.end - it.window.span.start;
    match metrics.get(it.feed).map(|metric| metric.interval).filter(|&interval| interval > length) {
        Some(interval) => format!(
            "make the window at least {0} long, or collect it more often; the adapter reads it every {0} and can miss it",
            rough(interval)
        ),
        None => "make the window longer; its full value is gone before the next sync".to_owned(),
    }
}

fn tolerance(
    it: &WindowForecast,
    spec: &HpaSpec,
    metrics: &[ScheduleMetric<'_>],
    options: Options,
) -> String {
    let (reached, wanted, value) = (it.reached.replicas, it.wanted, it.window.value);
    let tolerance = options.model.tolerance;
    // The adapter's own test, which a ratio of exactly 1.1 fails in floating point.
    let gap = match metrics.get(it.feed).map(|it| &it.target) {
        Some(Ok(Target::Average(per_pod))) => {
            (1.0 - value as f64 / (per_pod.units() * f64::from(reached))).abs()
        }
        _ => f64::INFINITY,
    };
    let nudge_would_help = gap <= tolerance;
    let scale_up = spec.behavior.as_ref().and_then(|it| it.scale_up.as_ref());
    if !nudge_would_help
        && gap - tolerance < 1e-12
        && scale_up.is_none_or(|it| it.tolerance.is_none())
    {
        return format!(
            "{reached} of {wanted} is at the very edge of tolerance, where neither the controller nor the nudge acts; raise the entry's value from {value} to {}",
            value.saturating_add(1)
        );
    }
    let nudge = match options.nudge {
        _ if !nudge_would_help => None,
        Nudge::TooOld => Some("run adapter v0.2.7 or later with the component adapter-nudge"),
        nudge if nudge.applies_to(&spec.scale_target_ref) => Some("run adapter v0.2.7 or later"),
        _ => Some("let the adapter nudge, with the component adapter-nudge"),
    };
    let own =
        options.kubernetes.has_own_tolerance().then_some("set behavior.scaleUp.tolerance to 0");
    // No count below the one wanted now is within tolerance of this value.
    let enough = value.saturating_add((value as f64 * tolerance).ceil() as i64);
    let margin = format!(
        "raise the entry's value from {value} to {enough} to get at least {wanted}, though the window then wants more and can stay short of that"
    );
    let remedies: Vec<_> = nudge.into_iter().chain(own).chain([margin.as_str()]).collect();
    format!("{reached} of {wanted} is within tolerance; {}", remedies.join(", or "))
}

fn pace(spec: &HpaSpec) -> &'static str {
    match spec.behavior.as_ref().and_then(|behavior| behavior.scale_up.as_ref()) {
        Some(_) => "loosen behavior.scaleUp, or start the ramp earlier",
        None => "raise scalingWindowDurationMinutes",
    }
}
