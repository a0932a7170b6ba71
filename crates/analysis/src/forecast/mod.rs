//! The replicas that schedules will bring about, and what limits them.

mod advice;
mod assumptions;
mod descent;
mod forecaster;
mod hpa;
mod json;
mod names;
mod problem;
mod start;
mod surroundings;
mod timelines;

use std::cmp::Reverse;

use scaling_adapter::Release;
use scaling_forecast::{Model, Range};
use scaling_types::{Instant, Settings, text::plural};

pub(crate) use self::forecaster::Forecaster;
pub use self::{
    advice::obstacle_name,
    assumptions::{KubernetesVersion, Nudge, ScaleRights},
    descent::Descent,
    hpa::HpaForecast,
    names::narrow,
    problem::{Problem, ProblemKind},
};
use crate::{
    Clock, Notes, ObjectId, Setup, Snapshot,
    error::{Error, Result},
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
    /// The flags of the HPA controller.
    pub model: Model,
    /// Whether the adapter nudges.
    pub nudge: Nudge,
    /// The version of the HPA controller.
    pub kubernetes: KubernetesVersion,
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
    /// The adapter's release, if it is known.
    pub release: Option<Release>,
    /// What bears on the forecast, and could not be looked at.
    pub unchecked: Vec<String>,
    /// What else the user should know.
    pub notes: Notes,
    has_hpas: bool,
    lacks_objects: bool,
}

impl Options {
    /// A forecast over `range`, made at the time on `clock`.
    pub fn new(range: Range, clock: Clock, model: Model) -> Self {
        let nudge = if model.nudge { Nudge::Told(true, "the model") } else { Nudge::Unknown };
        Self { range, clock, model, nudge, kubernetes: KubernetesVersion::ASSUMED }
    }
}

/// Forecasts the HPAs of a snapshot. Each of the `names` must be that of an HPA or a schedule.
pub fn report<'a>(
    snapshot: &'a Snapshot,
    setup: &Setup,
    names: &[Name],
    options: Options,
) -> Result<Report<'a>> {
    let (coverage, mut notes) = (&snapshot.coverage, Notes::default());
    coverage.require_crds()?;
    for name in names {
        notes.extend(names::remark(snapshot, name)?);
    }
    let hpas = scheduled_hpas(snapshot);
    if hpas.is_empty() {
        notes.add("no HPA that uses a schedule was found");
    } else {
        notes.extend(setup.doubt());
        notes.add(options.nudge.to_string());
        notes.extend(coverage.unchecked().iter().cloned());
    }
    let quirks = options.kubernetes.quirks(setup, coverage.is_cluster());
    if quirks.drops_own_tolerance && hpas.iter().any(|(_, hpa)| has_own_tolerance(hpa)) {
        notes.add(format!(
            "an HPA's own tolerance is left out, as a stock Kubernetes {} drops it; if yours keeps it, add --kubernetes-version 1.35",
            options.kubernetes
        ));
    }
    let forecaster = Forecaster::new(snapshot, setup, options, &mut notes);
    let items = forecaster.each(hpas, &mut notes).collect::<Result<Vec<_>>>()?;
    let total = scaling_forecast::total(items.iter().filter_map(|item| item.forecast.as_ref()));
    Ok(Report {
        options,
        settings: setup.settings,
        items,
        total,
        release: setup.release,
        unchecked: coverage.gaps().chain(coverage.unchecked().iter().cloned()).collect(),
        notes,
        has_hpas: !snapshot.hpas.is_empty(),
        lacks_objects: coverage.skipped.iter().any(|it| it.is_selected),
    })
}

/// The targets whose replicas the forecast starts from, and that no HPA's status tells.
pub fn scale_targets(snapshot: &Snapshot, options: Options) -> Vec<ScaleTarget> {
    let hpas = scheduled_hpas(snapshot).into_iter();
    hpas.filter_map(|(_, hpa)| start::target_to_ask(hpa, options)).collect()
}

impl Report<'_> {
    /// Why the forecast fails as a gate, if it does. It is an error if there was nothing to check.
    pub fn check(&self) -> Result<Option<String>> {
        match self.items.iter().filter(|item| !item.passes()).count() {
            0 if self.lacks_objects => {
                Ok(Some("the check fails, as an object was left out".to_owned()))
            }
            0 if self.has_hpas => Ok(None),
            0 => Err(Error::new("there is no HPA here, so nothing was checked")),
            failing => Ok(Some(format!(
                "the check fails for {failing} of {}",
                plural(self.items.len(), "HPA")
            ))),
        }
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

/// An HPA that could not be read may use one in the part that is lost.
pub(crate) fn uses_schedules(hpa: &Hpa) -> bool {
    schedules_of(&hpa.object).next().is_some() || hpa.object.refusal().is_some()
}

fn has_own_tolerance(hpa: &Hpa) -> bool {
    let behavior = hpa.object.hpa().and_then(|spec| spec.behavior.as_ref());
    behavior
        .into_iter()
        .flat_map(|it| it.scale_up.iter().chain(&it.scale_down))
        .any(|it| it.tolerance.is_some())
}
