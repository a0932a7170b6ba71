//! What `describe` has to say, in the shape of its JSON.

use chrono::TimeDelta;
use scaling_adapter::schedule::{Phase, Schedule, Timing};
use scaling_forecast::{Range, Timeline, Window};
use scaling_rules::{Object, Severity};
use scaling_types::{Instant, Kind, Overrides, Settings, schedule::WINDOW_FIELD};
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{
    entries::in_words,
    usage::{Comparer, Usage},
};
use crate::{
    cluster::{Cluster, collection, escape},
    commands::timeline::windows::WindowJson,
    schedules,
    settings::{Origin, Resolved},
    time::Clock,
};

const NEXT_WINDOWS: usize = 5;

pub struct Describer<'a> {
    pub cluster: Option<&'a Cluster>,
    pub resolved: &'a Resolved,
    /// Absent if the user may not list HPAs.
    pub comparer: Option<Comparer<'a>>,
    pub clock: Clock,
}

#[derive(Serialize)]
pub struct Report<'a> {
    pub at: Instant,
    pub settings: Settings,
    pub origins: Origins,
    pub items: Vec<Description<'a>>,
}

/// Where each of the settings came from.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Origins {
    pub default_window: Origin,
    pub ramp_steps: Origin,
    pub default_time_zone: Origin,
    pub tolerance: Origin,
    pub collection_interval: Origin,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Description<'a> {
    pub kind: Kind,
    pub namespace: Option<&'a str>,
    pub name: &'a str,
    pub value: Option<i64>,
    pub phase: Option<Phase>,
    pub error: Option<String>,
    /// As in the spec, where absent means the default window.
    pub window_minutes: Option<i64>,
    /// The field managers that own the window. `None` without a cluster to ask.
    pub window_managers: Option<Vec<String>>,
    pub entries: Vec<Entry>,
    #[serde(serialize_with = "as_json")]
    pub windows: Vec<Window>,
    /// `None` if the user may not list HPAs.
    pub hpas: Option<Vec<Usage<'a>>>,
    pub findings: Vec<Finding>,
}

#[derive(Serialize)]
pub struct Entry {
    pub value: i64,
    pub when: String,
}

#[derive(Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub field: String,
    pub message: String,
    pub help: String,
}

impl<'a> Describer<'a> {
    pub fn report(&self, schedules: &'a [Object]) -> Report<'a> {
        let origin = |is_set: fn(&Overrides) -> bool| self.resolved.origin(is_set);
        Report {
            at: self.clock.now,
            settings: self.resolved.settings,
            origins: Origins {
                default_window: origin(|it| it.default_window.is_some()),
                ramp_steps: origin(|it| it.ramp_steps.is_some()),
                default_time_zone: origin(|it| it.default_time_zone.is_some()),
                tolerance: origin(|it| it.tolerance.is_some()),
                collection_interval: origin(|it| it.collection_interval.is_some()),
            },
            items: schedules.iter().map(|object| self.describe(object)).collect(),
        }
    }

    fn describe(&self, object: &'a Object) -> Description<'a> {
        let Resolved { settings, config, .. } = self.resolved;
        let parsed = schedules::parse(object, settings);
        let schedule = parsed.as_ref().ok();
        let reading = (parsed.as_ref().map_err(String::clone))
            .and_then(|schedule| schedule.at(self.clock.now).map_err(|it| it.to_string()));
        let entries = schedule.into_iter().flat_map(Schedule::entries);
        let findings = config.judge(object, object.check(settings)).into_iter().map(|it| Finding {
            rule: it.rule.id,
            severity: it.severity,
            field: it.field.to_string(),
            message: it.message,
            help: it.help,
        });
        Description {
            kind: object.kind,
            namespace: object.metadata.namespace.as_deref(),
            name: &object.metadata.name,
            value: reading.as_ref().ok().map(|reading| reading.value),
            phase: reading.as_ref().ok().map(|reading| reading.phase),
            error: reading.err(),
            window_minutes: object.schedule().and_then(|it| it.scaling_window_duration_minutes),
            window_managers: self.cluster.and_then(|cluster| window_managers(cluster, object)),
            entries: entries
                .map(|it| Entry { value: it.value, when: in_words(it, self.clock) })
                .collect(),
            windows: schedule
                .map(|it| next_windows(it, settings, self.clock.now))
                .unwrap_or_default(),
            hpas: self.comparer.as_ref().map(|comparer| comparer.usages(object, schedule)),
            findings: findings.collect(),
        }
    }
}

/// Looks ever further ahead, so that a busy schedule costs no more than a day of it.
fn next_windows(schedule: &Schedule, settings: &Settings, now: Instant) -> Vec<Window> {
    let starts = schedule.entries().iter().filter_map(|entry| match entry.timing {
        Timing::Once { start, .. } => Some(start),
        _ => None,
    });
    let far_off = starts.filter(|&start| start > now).min();
    let ranges =
        [1, 8, 40, 400].map(|days| (now, days)).into_iter().chain(far_off.map(|at| (at, 400)));

    let mut windows = Vec::new();
    for (from, days) in ranges {
        let range = Range::new(from, from + TimeDelta::days(days)).ok();
        let Some(timeline) = range.and_then(|it| Timeline::new(schedule, settings, it).ok()) else {
            break;
        };
        for window in timeline.windows() {
            let is_listed = |it: &Window| (it.entry, it.span) == (window.entry, window.span);
            if windows.len() < NEXT_WINDOWS && !windows.iter().any(is_listed) {
                windows.push(*window);
            }
        }
        if windows.len() == NEXT_WINDOWS {
            break;
        }
    }
    windows
}

/// Our lists do not keep `managedFields`, so the object is read once more.
fn window_managers(cluster: &Cluster, object: &Object) -> Option<Vec<String>> {
    let metadata = &object.metadata;
    let collection = collection(object.kind, metadata.namespace.as_deref());
    let stored: Value = cluster.get(&format!("{collection}/{}", escape(&metadata.name))).ok()?;
    let entries = stored["metadata"]["managedFields"].as_array().into_iter().flatten();
    let owners =
        entries.filter(|it| !it["fieldsV1"]["f:spec"][format!("f:{WINDOW_FIELD}")].is_null());
    Some(owners.filter_map(|entry| Some(entry["manager"].as_str()?.to_owned())).collect())
}

fn as_json<S: Serializer>(windows: &[Window], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(windows.iter().map(WindowJson::from))
}
