//! Whether the pods that schedules want will be Ready at a given time, and what is in their way.
//!
//! The snapshot needs its [inventory](crate::snapshot::Selection::with_inventory).

mod arrival;
mod calendar;
mod census;
mod health;
mod item;
mod late;
mod limits;
mod nodes;
mod obstacle;
pub(crate) mod outlook;
mod plan;
mod quotas;
mod report;
mod start_up;
mod unchecked;

use std::collections::HashMap;

use chrono::TimeDelta;
use scaling_forecast::Range;
use scaling_types::Instant;

use self::{calendar::Calendar, census::Census, plan::Plan};
pub use self::{
    obstacle::{Obstacle, ObstacleKind},
    report::{Item, Report, Requests, Total, Uncovered},
    start_up::{StartUp, StartUpSource},
};
use crate::{
    Notes, Setup, Snapshot,
    adapter::MetricsApi,
    error::{Error, Result},
    forecast,
    snapshot::{Hpa, Name, inventory::EntryId},
};

/// The forecast starts at least this long before the time asked about, unless that is in the past.
const RUN_UP: TimeDelta = TimeDelta::hours(25);
/// A window that has been open for longer is taken to have settled.
const MAX_RUN_UP: TimeDelta = TimeDelta::days(7);

/// What to check, and on which assumptions.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Options {
    /// When the pods must be Ready.
    pub by: Instant,
    /// The model and the clock. Its range does not count, as the report chooses one.
    pub forecast: forecast::Options,
    /// How long every pod takes to become Ready, in the place of what is measured.
    pub start_up: Option<TimeDelta>,
    /// How long a node autoscaler takes to add a node, if there is one.
    pub node_start_up: Option<TimeDelta>,
    /// Whether an HPA without a window fails though it is not named.
    pub require_all: bool,
}

/// What all parts of the report go by.
#[derive(Clone, Copy)]
struct Context<'a> {
    snapshot: &'a Snapshot,
    options: Options,
    /// The time that is looked at: `by`, or in a cluster the present if that is later.
    at: Instant,
    /// Whether the forecast goes on from the pods that exist now.
    is_live: bool,
}

impl Options {
    /// A check for the time `by`.
    pub fn new(by: Instant, forecast: forecast::Options) -> Self {
        Self { by, forecast, start_up: None, node_start_up: None, require_all: false }
    }
}

/// Checks the HPAs that are asked about. Each of the `names` must be among them.
pub fn report(
    snapshot: &Snapshot,
    setup: &Setup,
    names: &[Name],
    mut options: Options,
) -> Result<Report> {
    let asked_about = || snapshot.hpas.iter().filter(|(_, hpa)| hpa.is_asked_about);
    if let Some(name) = names.iter().find(|name| !asked_about().any(|(id, _)| name.matches(id))) {
        return Err(snapshot.coverage.not_found("HPA", name));
    }
    let (clock, is_cluster) = (options.forecast.clock, snapshot.coverage.is_cluster());
    let earliest = if is_cluster { clock.now } else { Instant::MIN_UTC };
    let at = options.by.max(earliest);
    let calendar = Calendar::new(snapshot, snapshot.hpas.iter(), &setup.settings, at, clock);
    let first_ramp = calendar.first_ramp().map_or(at, |start| start.max(at - MAX_RUN_UP));
    let from = (at - RUN_UP).min(first_ramp - TimeDelta::hours(1)).max(earliest);
    options.forecast.range = Range::new(from, at).map_err(|it| Error::new(it.to_string()))?;
    let context = Context { snapshot, options, at, is_live: from == earliest };

    let forecast = forecast::report(snapshot, setup, &[], options.forecast)?;
    let forecasts: HashMap<_, _> = forecast.items.iter().map(|it| (it.id, it)).collect();
    // Of manifests with one name the last counts, as when they are applied.
    let mut hpas = snapshot.hpas.sorted();
    hpas.reverse();
    hpas.dedup_by_key(|(id, _)| *id);
    let plan = |(id, hpa)| Plan::new(context, id, hpa, forecasts.get(id).copied(), &calendar);
    let plans: Vec<Plan<'_>> = hpas.into_iter().rev().map(plan).collect();

    let mut census = Census::new(&snapshot.inventory);
    census.scale(plans.iter().filter_map(Plan::claim));
    quotas::admit(&mut census);
    nodes::place(&mut census, options.node_start_up.is_some());
    let new_nodes = nodes::advise(&mut census).filter(|_| options.node_start_up.is_some());

    let (mut items, mut uncovered) = (Vec::new(), Vec::new());
    let asked_about = || plans.iter().filter(|plan| plan.hpa.is_asked_about);
    for plan in asked_about() {
        if plan.is_checked() {
            items.push(item::check(context, plan, census.group_of(&plan.target)));
        } else {
            let passes = names.is_empty() && !options.require_all;
            uncovered.push(Uncovered::new(
                plan.id,
                calendar.why_uncovered(&plan.hpa.object),
                passes,
            ));
        }
    }
    let checked: Vec<_> = asked_about().filter(|plan| plan.is_checked()).collect();
    let mut unchecked: Notes = forecast.unchecked.into_iter().chain(setup.doubt()).collect();
    // Where that is by design it is an obstacle. An outage may be over by then.
    let outage = setup.installation.api_fault(MetricsApi::Custom).filter(|it| !it.is_by_design);
    unchecked.extend(outage.map(|it| format!("whether the HPAs get their values: {}", it.message)));
    unchecked.extend(snapshot.inventory.gaps());
    unchecked.extend(unchecked::list(context, &checked, &census, new_nodes));

    let mut notes: Notes = forecast.notes.iter().filter(|it| !unchecked.contains(it)).collect();
    if at > options.by {
        notes.add(format!("{} has passed, so this is about the present", clock.show(options.by)));
    }
    notes.extend(calendar.near_misses(checked.iter().map(|plan| &plan.hpa.object)));
    let lacks_objects = snapshot.coverage.lacks_documents()
        || snapshot.coverage.skipped.iter().any(|it| it.is_selected)
        || snapshot.inventory.unreadable().next().is_some();
    let unchecked = unchecked.iter().map(str::to_owned).collect();
    Ok(Report { by: options.by, from, clock, items, uncovered, unchecked, notes, lacks_objects })
}

/// How many pods of each item's target are Ready in this snapshot, or `None` if it lacks the target.
pub fn ready_now(snapshot: &Snapshot, items: &[Item]) -> Vec<Option<i64>> {
    let census = Census::new(&snapshot.inventory);
    items.iter().map(|item| Some(census.group(item.target.as_ref()?)?.ready_now())).collect()
}

/// What an HPA scales, if that is of a kind that an inventory holds.
fn target_of(hpa: &Hpa) -> Option<EntryId> {
    let namespace = hpa.object.metadata.namespace.as_deref();
    EntryId::of_target(namespace, &hpa.object.hpa()?.scale_target_ref)
}
