//! Checks each object as it is read, so that little of it need be kept.

use std::sync::Arc;

use scaling_adapter::schedule::{Entry as ScheduleEntry, Schedule, Timing};
use scaling_manifest::{Address, Locator};
use scaling_rules::{Object, across::Surroundings};
use scaling_types::Instant;

use super::{Entry, promql};
use crate::{
    ObjectId, Setup,
    snapshot::{File, Hpa, Position, Summarize},
};

/// Applies the rules to each object.
#[derive(Clone, Copy)]
pub struct Linter<'a> {
    pub(super) setup: &'a Setup,
    now: Instant,
    checks_schedules: bool,
}

/// A schedule's findings, and what HPAs need to know of it.
#[derive(Debug)]
pub struct ScheduleSummary {
    /// The largest value that is still to come.
    pub(super) peak: i64,
    /// `None` if it was read only for the sake of the HPAs.
    pub(super) entries: Option<Box<[Entry]>>,
}

/// An HPA, until all schedules are known.
#[derive(Debug)]
pub struct HpaSummary {
    object: Object,
    position: Option<(Arc<File>, Address)>,
}

impl<'a> Linter<'a> {
    /// A linter for which entries that ended before `now` ask for no replicas.
    pub fn new(setup: &'a Setup, now: Instant) -> Self {
        Self { setup, now, checks_schedules: true }
    }

    /// One for schedules that are not to be checked, but that a checked HPA may use.
    #[must_use]
    pub fn for_reference(self) -> Self {
        Self { checks_schedules: false, ..self }
    }

    fn future_peak(&self, object: &Object) -> Option<i64> {
        let (schedule, _) = Schedule::parse(object.schedule()?, &self.setup.settings);
        let is_ahead = |entry: &&ScheduleEntry| match entry.timing {
            Timing::Once { .. } => {
                matches!(entry.span_at(self.now), Ok(Some(span)) if span.end > self.now)
            }
            Timing::Weekly(weekly) => !weekly.days.is_empty(),
            Timing::Never | Timing::Broken(_) => false,
        };
        schedule.entries().iter().filter(is_ahead).map(|entry| entry.value).max()
    }

    /// All findings of an HPA. `locator` is for its file.
    pub(super) fn finish(
        &self,
        id: &ObjectId,
        HpaSummary { object, position }: &HpaSummary,
        surroundings: &mut Surroundings,
        locator: &mut Locator<'_>,
    ) -> Vec<Entry> {
        let mut findings = object.check(&self.setup.settings);
        if object.read_error().is_none() {
            findings.extend(surroundings.check_hpa(object));
        }
        findings.extend(promql::check(object));
        let position = position.as_ref().map(|(file, address)| Position { file, address, locator });
        Entry::all(self.setup.config.judge(object, findings), id, position)
    }
}

impl Summarize for Linter<'_> {
    type Schedule = ScheduleSummary;
    type Hpa = HpaSummary;

    fn schedule(&self, object: Object, position: Option<Position<'_, '_>>) -> ScheduleSummary {
        let entries = self.checks_schedules.then(|| {
            let id = ObjectId::of(object.kind, &object.metadata);
            Entry::all(self.setup.findings(&object), &id, position).into()
        });
        ScheduleSummary { peak: self.future_peak(&object).unwrap_or(0), entries }
    }

    fn hpa(&self, hpa: Hpa, position: Option<Position<'_, '_>>) -> HpaSummary {
        let position = position.map(|it| (Arc::clone(it.file), it.address.clone()));
        HpaSummary { object: hpa.object, position }
    }
}

impl HpaSummary {
    pub(super) fn file_text(&self) -> Option<&str> {
        self.position.as_ref().map(|(file, _)| file.text.as_str())
    }

    pub(super) fn is_in_file_of(&self, other: &Self) -> bool {
        let file = |hpa: &Self| hpa.position.as_ref().map(|(file, _)| Arc::as_ptr(file));
        file(self) == file(other)
    }
}
