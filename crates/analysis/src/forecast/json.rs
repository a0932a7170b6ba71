//! The JSON of a forecast report.

use scaling_forecast::{Obstacle, Step};
use scaling_types::{Instant, Kind, Settings};
use serde::{Serialize, Serializer};

use super::{HpaForecast, Report, obstacle_name};
use crate::json::Each;

#[derive(Serialize)]
struct ReportJson<Items> {
    from: Instant,
    to: Instant,
    settings: Settings,
    nudge: bool,
    items: Items,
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

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = ReportJson {
            from: self.options.range.from(),
            to: self.options.range.to(),
            settings: self.settings,
            nudge: self.options.model.nudge,
            items: Each(|| self.items.iter().map(item)),
            total: self.peak_total().map(|(at, replicas)| Total { at, replicas }),
        };
        json.serialize(serializer)
    }
}

fn item<'a>(hpa: &'a HpaForecast<'a>) -> Item<'a> {
    let forecast = hpa.forecast.as_ref();
    let windows = hpa.windows().map(|(schedule, it)| Window {
        kind: schedule.kind,
        schedule: &schedule.name,
        start: it.window.span.start,
        end: it.window.span.end,
        reach: Reach::new(it.wanted, it.reached, it.obstacle),
        late: it.slow,
    });
    Item {
        namespace: hpa.id.namespace.as_deref(),
        name: &hpa.id.name,
        passes: hpa.passes(),
        starts_from: if hpa.current.is_some() { "currentReplicas" } else { "steadyState" },
        peak: forecast.map(|it| Reach::new(it.peak.wanted, it.peak.reached, it.peak.obstacle)),
        problems: &hpa.problems,
        fixes: &hpa.fixes,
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
            limited_by: limit.map(obstacle_name),
            shortfall: obstacle.map(obstacle_name),
        }
    }
}
