//! The concrete windows that a schedule's entries open.

use std::iter;

use chrono::TimeDelta;
use scaling_types::{Instant, Zone};

use super::{Schedule, Span, Timing, entry::next_day, span::shift};

/// One span of one entry, as much of it as the adapter delivers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Occurrence {
    /// The index of the entry.
    pub entry: usize,
    /// The full value.
    pub value: i64,
    /// The zone of a repeating entry.
    pub zone: Option<Zone>,
    /// The time at full value.
    pub span: Span,
    /// The same with its ramps.
    pub with_ramps: Span,
    /// Whether midnight cuts off some of the ramp up.
    pub cut_before: bool,
    /// Whether midnight cuts off some of the span or of the ramp down.
    pub cut_after: bool,
}

impl Schedule {
    /// The occurrences that overlap `from..=until`, by their start.
    pub fn occurrences(&self, from: Instant, until: Instant) -> Vec<Occurrence> {
        if self.check_window().is_err() {
            return Vec::new();
        }
        let all_time = Span { start: Instant::MIN_UTC, end: Instant::MAX_UTC };
        let mut found = Vec::new();
        for (index, entry) in self.entries.iter().enumerate() {
            match entry.timing {
                Timing::Weekly(weekly) => found.extend(
                    local_days(weekly.zone, from, until)
                        .filter_map(|day| self.occurrence(index, Some(weekly.zone), day)),
                ),
                _ => found.extend(self.occurrence(index, None, all_time)),
            }
        }
        found.retain(|found| found.with_ramps.end > from && found.with_ramps.start <= until);
        found.sort_by_key(|found| found.span.start);
        found
    }

    fn occurrence(&self, index: usize, zone: Option<Zone>, day: Span) -> Option<Occurrence> {
        let entry = &self.entries[index];
        let span = entry.span_at(day.start).ok()??;
        let outer = span.widened(self.ramp.window);
        let clip =
            |span: Span| Span { start: span.start.max(day.start), end: span.end.min(day.end) };
        (outer.start < outer.end).then(|| Occurrence {
            entry: index,
            value: entry.value,
            zone,
            span: clip(span),
            with_ramps: clip(outer),
            cut_before: outer.start < day.start,
            cut_after: outer.end > day.end,
        })
    }
}

/// The whole local days that cover `from..=until`.
fn local_days(zone: Zone, from: Instant, until: Instant) -> impl Iterator<Item = Span> {
    let day_from = move |start| Some(Span { start, end: next_day(zone, start)? });
    let first = next_day(zone, shift(from, TimeDelta::days(-2))).and_then(day_from);
    iter::successors(first, move |day| day_from(day.end)).take_while(move |day| day.start <= until)
}
