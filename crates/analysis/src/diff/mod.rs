//! What a change does to the pods: the forecasts and the findings of two snapshots, compared.

mod change;
mod check;
mod comparison;
mod dated;
mod findings;
mod item;
mod json;
mod overlay;
mod pairing;
mod plan;
mod unchecked;
mod windows;

use chrono::TimeDelta;
use scaling_forecast::Range;
use scaling_types::Settings;

pub use self::{
    change::Change,
    check::MaxDrop,
    comparison::Comparison,
    findings::Difference,
    item::{HpaDiff, Row},
    overlay::Overlay,
    plan::Window,
};
use self::{plan::Plan, windows::Scope};
use crate::{
    Notes, Setup,
    error::Result,
    forecast::{self, Options},
    lint,
};

/// Both sides are played this far past the range, so that a window that moves across its end is
/// not taken for one that goes.
const MARGIN: TimeDelta = TimeDelta::days(1);

/// All that differs between the two sides.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// What was asked for.
    pub options: Options,
    /// The adapter's settings.
    pub settings: Settings,
    /// How many HPAs were looked at.
    pub hpas: usize,
    /// The HPAs that fare differently, by namespace and name.
    pub items: Vec<HpaDiff>,
    /// The findings of `lint` that appear or go.
    pub findings: Difference<lint::Entry>,
    /// What could not be compared.
    pub unchecked: Vec<String>,
    /// What else the user should know.
    pub notes: Notes,
    /// Why a part of the change itself cannot be judged.
    doubts: Vec<String>,
    has_objects: bool,
    lacks_documents: bool,
}

/// Forecasts the HPAs that the change touches, lints both sides, and keeps what differs.
pub fn report(comparison: &Comparison, setup: &Setup, options: Options) -> Result<Report> {
    let Comparison { old, new, .. } = comparison;
    let mut played = options;
    played.range =
        Range::new(options.range.from(), options.range.to() + MARGIN).unwrap_or(options.range);
    let scope =
        Scope { range: options.range, played: played.range, is_live: old.coverage.is_cluster() };

    let (old_part, new_part) = (comparison.touched_part(old), comparison.touched_part(new));
    let before = forecast::report(&old_part, setup, &[], played)?;
    let after = forecast::report(&new_part, setup, &[], played)?;
    let items = item::compare(Plan::all(&old_part, &before), Plan::all(&new_part, &after), scope);

    let mut notes = Notes::default();
    if !(before.items.is_empty() && after.items.is_empty()) {
        notes.extend(setup.doubt());
        notes.add(options.nudge.to_string());
    }
    let mut unchecked = comparison.unchecked();
    unchecked.extend(comparison.dated_after(options.range, options.clock));
    Ok(Report {
        options,
        settings: setup.settings,
        hpas: comparison.hpa_count(),
        items,
        findings: findings::compare(old, new, setup, options.clock.now),
        unchecked: unchecked.iter().map(str::to_owned).collect(),
        notes,
        doubts: comparison.doubts(),
        has_objects: comparison.has_objects,
        lacks_documents: new.coverage.has_broken_documents(),
    })
}
