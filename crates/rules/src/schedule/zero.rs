//! Entries of value 0 that were written to lower another, as for a holiday.

use chrono::{TimeDelta, WeekdaySet};
use scaling_adapter::schedule::{Entry, Field, Occurrence, Schedule, Span, Timing};
use scaling_types::Instant;

use super::{entry_path, fields::entry_field, most_searches, split::LAST_MINUTE};
use crate::{Finding, rule};

/// Long enough to hold each weekday whole, in any zone.
const SEARCHED: TimeDelta = TimeDelta::days(8);
/// The start of a week in January 2030, which stands for every week.
const ANY_WEEK: i64 = 1_894_000_000;

pub(super) fn check(schedule: &Schedule) -> Vec<Finding> {
    let zeros = schedule.entries().iter().enumerate().filter(|(_, entry)| entry.value == 0);
    let finding = |(index, entry)| {
        let larger = larger_entry(schedule, index, searched(entry)?)?;
        let (other, value) = (larger.entry, larger.value);
        Some(Finding::new(
            &rule::INEFFECTIVE_ZERO,
            entry_field(entry_path(index), Field::Value),
            format!(
                "0 lowers nothing: the largest value wins, so schedules[{other}] still gives {value}"
            ),
            format!("remove this entry, and leave its time out of schedules[{other}]"),
        ))
    };
    zeros.take(most_searches(schedule)).filter_map(finding).collect()
}

/// The time in which to look for another entry, unless this one is plainly a baseline.
fn searched(entry: &Entry) -> Option<Span> {
    let week = Instant::from_timestamp(ANY_WEEK, 0)?;
    match entry.timing {
        Timing::Once { start, .. } => {
            Some(Span { start, end: entry.span_at(start).ok()??.end.min(start + SEARCHED) })
        }
        Timing::Weekly(weekly) => {
            let (start, end) = weekly.times.ok()?;
            let length = (end.unwrap_or(start) - start).max(entry.duration);
            let is_always = weekly.days == WeekdaySet::ALL && length.num_minutes() >= LAST_MINUTE;
            (!is_always).then_some(Span { start: week, end: week + SEARCHED })
        }
        Timing::Never | Timing::Broken(_) => None,
    }
}

fn larger_entry(schedule: &Schedule, index: usize, searched: Span) -> Option<Occurrence> {
    let (zeros, others): (Vec<_>, Vec<_>) = schedule
        .occurrences(searched.start, searched.end)
        .into_iter()
        .partition(|occurrence| occurrence.entry == index);
    let hides = |larger: &Occurrence, zero: &Occurrence| {
        let (outer, inner) = (larger.span, zero.span);
        let overlap = outer.start.max(inner.start) < outer.end.min(inner.end);
        // A single event in a quiet time is meant to win, unless the 0 is a pause within it.
        let is_pause = zero.zone.is_none() && outer.start <= inner.start && inner.end <= outer.end;
        overlap && (larger.zone.is_some() || is_pause)
    };
    others.into_iter().find(|other| other.value > 0 && zeros.iter().any(|zero| hides(other, zero)))
}
