//! The replicas that schedules will bring about, and what limits them.

mod advice;
mod hpa;
mod json;
mod start;
mod timelines;

use std::cmp::Reverse;

use scaling_forecast::{Model, Range};
use scaling_types::{Instant, Settings};

pub use self::{advice::obstacle_name, hpa::HpaForecast};
use self::{hpa::Forecaster, timelines::Timelines};
use crate::{
    Clock, Notes, ObjectId, Setup, Snapshot,
    error::Result,
    metrics::schedules_of,
    snapshot::{Hpa, Name, ScaleTarget},
};

/// What to forecast, and on which assumptions.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Options {
    /// The range.
    pub range: Range,
    /// The present, and the zone for times in messages.
    pub clock: Clock,
    /// How the HPA controller and the adapter act.
    pub model: Model,
}

/// A forecast for each HPA that uses a schedule.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report<'a> {
    /// What was asked for.
    pub options: Options,
    /// The adapter's settings.
    pub settings: Settings,
    /// By namespace and name.
    pub items: Vec<HpaForecast<'a>>,
    /// Each change in the sum of all replicas.
    pub total: Vec<(Instant, i64)>,
    /// What else the user should know.
    pub notes: Notes,
}

impl Options {
    /// A forecast over `range`, made at the time on `clock`.
    pub fn new(range: Range, clock: Clock, model: Model) -> Self {
        Self { range, clock, model }
    }
}

/// Forecasts the HPAs of a snapshot. Each of the `names` must be among them.
pub fn report<'a>(
    snapshot: &'a Snapshot,
    setup: &Setup,
    names: &[Name],
    options: Options,
) -> Result<Report<'a>> {
    let mut notes = Notes::default();
    for name in names {
        let found = snapshot.hpas.iter().find(|(id, _)| name.matches(id));
        if !uses_schedules(found.ok_or_else(|| snapshot.coverage.not_found("HPA", name))?.1) {
            notes.add(format!("HPA {name} uses no schedule"));
        }
    }
    let hpas = scheduled_hpas(snapshot);
    if hpas.is_empty() {
        notes.add("no HPA that uses a schedule was found");
    } else {
        notes.extend(setup.doubt());
    }

    let mut timelines = Timelines::new(snapshot, &hpas, setup, options.range, &mut notes);
    let forecaster = Forecaster { setup, options, answers: &snapshot.answers };
    let items = hpas.into_iter().map(|(id, hpa)| forecaster.forecast(id, hpa, &mut timelines));
    let items = items.collect::<Result<Vec<_>>>()?;
    let total = scaling_forecast::total(items.iter().filter_map(|item| item.forecast.as_ref()));
    Ok(Report { options, settings: setup.settings, items, total, notes })
}

/// The targets whose replicas the forecast starts from, and that no HPA's status tells.
pub fn scale_targets(snapshot: &Snapshot, options: Options) -> Vec<ScaleTarget> {
    let hpas = scheduled_hpas(snapshot).into_iter();
    hpas.filter_map(|(_, hpa)| start::target_to_ask(hpa, options)).collect()
}

impl Report<'_> {
    /// How many HPAs fail the check.
    pub fn failing(&self) -> usize {
        self.items.iter().filter(|item| !item.passes()).count()
    }

    /// The most pods at one time, and the first such time.
    pub fn peak_total(&self) -> Option<(Instant, i64)> {
        self.total.iter().copied().min_by_key(|&(_, replicas)| Reverse(replicas))
    }
}

fn scheduled_hpas(snapshot: &Snapshot) -> Vec<(&ObjectId, &Hpa)> {
    let mut hpas = snapshot.hpas.sorted();
    hpas.retain(|(_, hpa)| uses_schedules(hpa));
    hpas
}

fn uses_schedules(hpa: &Hpa) -> bool {
    schedules_of(&hpa.object).next().is_some()
}
