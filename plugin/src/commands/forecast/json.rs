//! Forecasts for scripts.

use std::cmp::Reverse;

use scaling_forecast::{Model, Obstacle, Range, Step, total};
use scaling_types::{Instant, Kind, Settings};
use serde::Serialize;

use super::{advice, prospect::Prospect};

#[derive(Serialize)]
pub struct Report<'a> {
    from: Instant,
    to: Instant,
    settings: Settings,
    nudge: bool,
    items: Vec<Item<'a>>,
    /// The most pods of all items together.
    total: Option<Total>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item<'a> {
    namespace: Option<&'a str>,
    name: &'a str,
    passes: bool,
    starts_from: &'static str,
    peak: Option<Reach>,
    problems: &'a [String],
    fixes: &'a [String],
    windows: Vec<Window<'a>>,
    steps: &'a [Step],
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Reach {
    at: Instant,
    wanted: i64,
    replicas: i32,
    /// Only the HPA's own limits, a set that scripts rely on.
    limited_by: Option<&'static str>,
    /// Any reason for a shortfall.
    shortfall: Option<&'static str>,
}

#[derive(Serialize)]
struct Window<'a> {
    kind: Kind,
    schedule: &'a str,
    start: Instant,
    end: Instant,
    #[serde(flatten)]
    reach: Reach,
    late: bool,
}

#[derive(Serialize)]
struct Total {
    at: Instant,
    replicas: i64,
}

pub fn report<'a>(
    prospects: &'a [Prospect<'a>],
    range: Range,
    settings: Settings,
    model: &Model,
) -> Report<'a> {
    let totals = total(prospects.iter().filter_map(|prospect| prospect.forecast.as_ref()));
    let peak = totals.into_iter().min_by_key(|&(_, replicas)| Reverse(replicas));
    Report {
        from: range.from(),
        to: range.to(),
        settings,
        nudge: model.nudge,
        items: prospects.iter().map(item).collect(),
        total: peak.map(|(at, replicas)| Total { at, replicas }),
    }
}

fn item<'a>(prospect: &'a Prospect<'a>) -> Item<'a> {
    let forecast = prospect.forecast.as_ref();
    let windows = forecast.iter().flat_map(|forecast| &forecast.outcomes).map(|outcome| {
        let schedule = prospect.metrics[outcome.feed].schedule;
        Window {
            kind: schedule.kind,
            schedule: schedule.name,
            start: outcome.window.span.start,
            end: outcome.window.span.end,
            reach: Reach::new(outcome.wanted, outcome.reached, outcome.obstacle),
            late: outcome.slow,
        }
    });
    Item {
        namespace: prospect.hpa.metadata.namespace.as_deref(),
        name: &prospect.hpa.metadata.name,
        passes: prospect.passes(),
        starts_from: if prospect.current.is_some() { "currentReplicas" } else { "steadyState" },
        peak: forecast.map(|it| Reach::new(it.peak.wanted, it.peak.reached, it.peak.obstacle)),
        problems: &prospect.problems,
        fixes: &prospect.fixes,
        windows: windows.collect(),
        steps: forecast.map_or(&[], |forecast| &forecast.steps),
    }
}

impl Reach {
    fn new(wanted: i64, Step { at, replicas }: Step, obstacle: Option<Obstacle>) -> Self {
        use Obstacle::{Behavior, MaxReplicas, Tolerance};
        let limit = obstacle.filter(|it| matches!(it, MaxReplicas | Tolerance | Behavior));
        Self {
            at,
            wanted,
            replicas,
            limited_by: limit.map(advice::name),
            shortfall: obstacle.map(advice::name),
        }
    }
}
