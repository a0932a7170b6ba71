//! The entries to write in place of one that midnight cuts.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{NaiveTime, Timelike};
use scaling_adapter::schedule::{Entry, Schedule, Timing};
pub(super) use scaling_compose::{DAY, clock_time as clock};
use scaling_compose::{Midnights, WeeklySpan, flow_yaml, minutes_to_midnight, repeating};
use scaling_types::{Zone, schedule::EntrySpec};
use serde_json::{Value, json};

use super::entry_path;
use crate::{Context, Edit, Finding, Fix, Segment, Severity, rule};

/// `endTime` cannot say 24:00, so 23:59 is how people write the end of the day.
pub(super) const LAST_MINUTE: i64 = DAY - 1;
/// No zone sets its clocks back by more minutes.
const LONGEST_SETBACK: i64 = 180;

/// A repeating entry in minutes on the wall clock.
pub(super) struct Daily {
    pub index: usize,
    pub zone: Zone,
    pub span: WeeklySpan,
}

/// The repeating entries of a schedule that serve something.
pub(super) struct Week {
    /// The minutes of a ramp.
    pub window: i64,
    pub dailies: Vec<Daily>,
    midnights: BTreeMap<&'static str, Midnights>,
    keeps_fixes: bool,
}

/// Entries that serve what one entry was meant to.
pub(super) struct Replacement {
    /// The one that starts as the old entry did comes first.
    pub entries: Vec<EntrySpec>,
    keeps_fix: bool,
}

pub(super) fn minute_of_day(time: NaiveTime) -> i64 {
    i64::from(time.num_seconds_from_midnight() / 60)
}

impl Daily {
    fn new((index, entry): (usize, &Entry)) -> Option<Self> {
        let Timing::Weekly(weekly) = entry.timing else { return None };
        let (start, end) = weekly.times.ok()?;
        let (start, minutes) = (minute_of_day(start), entry.duration.num_minutes());
        let mut end = end.map_or(start, minute_of_day).max(start + minutes);
        // A duration that just lasts to midnight on the longest day is not meant to go beyond it.
        if (DAY + 1..=DAY + LONGEST_SETBACK).contains(&end)
            && minutes == minutes_to_midnight(weekly.zone, weekly.days, start)
        {
            end = DAY;
        }
        let span = WeeklySpan::new(weekly.days, start, end, entry.value);
        (entry.value > 0 && start < end).then_some(Self { index, zone: weekly.zone, span })
    }
}

impl Week {
    pub fn of(schedule: &Schedule, context: &Context<'_>) -> Self {
        let window = (schedule.window().num_seconds().max(0) + 59) / 60;
        let dailies: Vec<_> =
            schedule.entries().iter().enumerate().filter_map(Daily::new).collect();
        let mut midnights = BTreeMap::new();
        for Daily { zone, span, .. } in &dailies {
            midnights.entry(zone.name()).or_insert_with(|| Midnights::new(window)).add(*span);
        }
        Self { window, dailies, midnights, keeps_fixes: context.keeps_fixes }
    }

    /// What the entries in `zone` serve around each midnight.
    pub fn midnights(&self, zone: Zone) -> Midnights {
        self.midnights.get(zone.name()).cloned().unwrap_or_else(|| Midnights::new(self.window))
    }

    /// The entries for `span`, without any for a ramp that the schedule has already.
    pub fn replacement(&self, span: WeeklySpan, zone: Zone) -> Replacement {
        let planned = repeating(&[span], zone, &self.midnights(zone));
        let mut entries: Vec<_> = planned.into_iter().map(|entry| entry.spec).collect();
        let start = clock(span.start);
        entries
            .sort_by_key(|it| it.period.as_ref().is_none_or(|period| period.start_time != start));
        Replacement { entries, keeps_fix: self.keeps_fixes }
    }
}

impl Replacement {
    /// The finding with these entries, in place of that at `index`, as its fix.
    pub fn fixing(self, finding: Finding, index: usize, is_safe: bool) -> Finding {
        if self.entries.is_empty() {
            return finding;
        }
        // The same sentence, without the cost of the data for each of thousands of entries.
        if !self.keeps_fix {
            let finding = finding.with_help("replace the entry with these:");
            return finding.with_items(self.entries.iter().map(flow_yaml));
        }
        let edit = Edit::replace(entry_path(index), self.entries.iter().map(written));
        let effect = "the value and its ramps are also served on the other side of midnight";
        finding.with_fix(Fix::changing(effect, [edit]).safe_if(is_safe))
    }
}

fn written(entry: &EntrySpec) -> Value {
    let mut value = json!({"type": "Repeating", "value": entry.value});
    if let Some(minutes) = entry.duration_minutes {
        value["durationMinutes"] = minutes.into();
    }
    if let Some(period) = &entry.period {
        let days: Value = period.days.iter().map(|day| format!("{day:?}")).collect();
        value["period"] =
            json!({"days": days, "startTime": period.start_time, "timezone": period.timezone});
        if let Some(end) = &period.end_time {
            value["period"]["endTime"] = end.as_str().into();
        }
    }
    value
}

/// Takes back the entries that were made from one with another fault, such as a day or a zone that
/// the adapter does not know. They would lose what was meant by it.
pub(crate) fn withhold_entries(mut findings: Vec<Finding>) -> Vec<Finding> {
    if !findings.iter().any(|finding| finding.replaces_entry) {
        return findings;
    }
    // `Some(None)` is the spec itself, whose window all ramps depend on.
    let entry = |finding: &Finding| match finding.field.segments() {
        [Segment::Field(spec), ..] if spec != "spec" => None,
        [_, _, Segment::Index(index), ..] => Some(Some(*index)),
        _ => Some(None),
    };
    let is_flaw = |it: &&Finding| {
        !it.replaces_entry && (it.severity == Severity::Error || it.rule == &rule::EMPTY_TIME_ZONE)
    };
    let flawed: BTreeSet<_> = findings.iter().filter(is_flaw).filter_map(entry).collect();
    for finding in findings.iter_mut().filter(|finding| finding.replaces_entry) {
        if flawed.contains(&None) || entry(finding).is_some_and(|it| flawed.contains(&it)) {
            let help = "split the entry at midnight; mend the other findings first, and the entries are given here";
            *finding = finding.clone().with_help(help);
        }
    }
    findings
}
