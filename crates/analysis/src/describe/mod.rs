//! All about a schedule, from its entries to what its HPAs make of it.

mod entries;
mod usage;
mod windows;

use scaling_adapter::schedule::{Phase, Schedule};
use scaling_forecast::Window;
use scaling_rules::{Object, Severity};
use scaling_types::{Instant, Kind, Settings};
use serde::Serialize;

use self::usage::Comparer;
pub use self::usage::{Decider, Usage, metric_queries};
use crate::{
    Clock, Notes, ObjectId, Origin, Setup, Snapshot, error::Result, schedules, snapshot::Name,
    timeline::windows_as_json,
};

/// A description of each schedule.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report<'a> {
    /// The instant that the values are for.
    pub at: Instant,
    /// The adapter's settings.
    pub settings: Settings,
    /// Where each came from.
    pub origins: Origins,
    /// By kind and name.
    pub items: Vec<Description<'a>>,
    /// What else the user should know.
    #[serde(skip)]
    pub notes: Notes,
}

/// Where each of the [`Settings`] came from.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is named for its setting")]
pub struct Origins {
    pub default_window: Origin,
    pub ramp_steps: Origin,
    pub default_time_zone: Origin,
    pub tolerance: Origin,
    pub collection_interval: Origin,
}

/// One schedule.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Description<'a> {
    /// Which.
    #[serde(flatten)]
    pub id: &'a ObjectId,
    /// Its value now.
    pub value: Option<i64>,
    /// The phase of the entry that gives it.
    pub phase: Option<Phase>,
    /// Why there is no value.
    pub error: Option<String>,
    /// As in the spec, where absent means the default window.
    pub window_minutes: Option<i64>,
    /// The field managers that own the window. `None` without a cluster to ask.
    pub window_managers: Option<&'a [String]>,
    /// Its entries.
    pub entries: Vec<Entry>,
    /// Its next few windows.
    #[serde(serialize_with = "windows_as_json")]
    pub windows: Vec<Window>,
    /// `None` if the user may not list HPAs.
    pub hpas: Option<Vec<Usage<'a>>>,
    /// What the rules object to.
    pub findings: Vec<Finding>,
}

/// An entry as the adapter reads it.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Its full value.
    pub value: i64,
    /// When it applies, in words.
    pub when: String,
}

/// A rule that the schedule breaks.
#[derive(Debug, Serialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is as in a finding of the rules")]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    pub field: String,
    pub message: String,
    pub help: String,
}

/// Describes each schedule of a snapshot. Each of the `names` must be among them.
pub fn report<'a>(
    snapshot: &'a Snapshot,
    setup: &Setup,
    names: &[Name],
    clock: Clock,
) -> Result<Report<'a>> {
    snapshot.require_schedules(names)?;
    let mut notes = Notes::from_iter(setup.doubt());
    let has_cluster_wide = snapshot.schedules.iter().any(|(id, _)| !id.kind.is_namespaced());
    if let Some(namespace) = snapshot.coverage.namespace().filter(|_| has_cluster_wide) {
        notes.add(format!("only the HPAs in namespace {namespace} are shown; -A shows all"));
    }
    let all = snapshot.schedules.sorted().into_iter();
    let items = all.map(|(id, it)| describe(id, it, snapshot, setup, clock, &mut notes)).collect();
    let origins = Origins {
        default_window: setup.origin(|it| it.default_window.is_some()),
        ramp_steps: setup.origin(|it| it.ramp_steps.is_some()),
        default_time_zone: setup.origin(|it| it.default_time_zone.is_some()),
        tolerance: setup.origin(|it| it.tolerance.is_some()),
        collection_interval: setup.origin(|it| it.collection_interval.is_some()),
    };
    Ok(Report { at: clock.now, settings: setup.settings, origins, items, notes })
}

fn describe<'a>(
    id: &'a ObjectId,
    object: &Object,
    snapshot: &'a Snapshot,
    setup: &Setup,
    clock: Clock,
    notes: &mut Notes,
) -> Description<'a> {
    let settings = &setup.settings;
    let parsed = schedules::parse(object, settings);
    let (schedule, reading) = (parsed.as_ref().ok(), schedules::read(&parsed, clock.now));
    let entries = schedule.into_iter().flat_map(Schedule::entries);
    let findings = setup.findings(object).into_iter().map(|it| Finding {
        rule: it.rule.id,
        severity: it.severity,
        field: it.field.to_string(),
        message: it.message,
        help: it.help,
    });
    let comparer = Comparer { id, schedule, settings, answers: &snapshot.answers, now: clock.now };
    let knows_hpas = snapshot.coverage.has(Kind::HorizontalPodAutoscaler);
    Description {
        id,
        value: reading.as_ref().ok().map(|reading| reading.value),
        phase: reading.as_ref().ok().map(|reading| reading.phase),
        error: reading.err(),
        window_minutes: object.schedule().and_then(|it| it.scaling_window_duration_minutes),
        window_managers: snapshot.answers.window_managers.get(id).map(Vec::as_slice),
        entries: entries
            .map(|it| Entry { value: it.value, when: entries::in_words(it, clock) })
            .collect(),
        windows: schedule.map(|it| windows::next(it, settings, clock.now)).unwrap_or_default(),
        hpas: knows_hpas.then(|| comparer.usages(&snapshot.hpas, notes)),
        findings: findings.collect(),
    }
}
