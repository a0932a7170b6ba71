//! The entries to write in place of one that midnight cuts.

use std::collections::BTreeMap;

use chrono::{NaiveTime, Timelike};
use scaling_adapter::schedule::{Entry, Schedule, Timing};
pub(super) use scaling_compose::{DAY, clock_time as clock};
use scaling_compose::{Midnights, WeeklySpan, flow_yaml, minutes_to_midnight, repeating};
use scaling_types::{Zone, schedule::EntrySpec};

use crate::{FieldPath, Finding, Rule};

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
}

/// Entries that serve what one entry was meant to.
pub(super) struct Replacement {
    pub entries: Vec<EntrySpec>,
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
    pub fn of(schedule: &Schedule) -> Self {
        let window = (schedule.window().num_seconds().max(0) + 59) / 60;
        let dailies: Vec<_> =
            schedule.entries().iter().enumerate().filter_map(Daily::new).collect();
        let mut midnights = BTreeMap::new();
        for Daily { zone, span, .. } in &dailies {
            midnights.entry(zone.name()).or_insert_with(|| Midnights::new(window)).add(*span);
        }
        Self { window, dailies, midnights }
    }

    /// What the entries in `zone` serve around each midnight.
    pub fn midnights(&self, zone: Zone) -> Midnights {
        self.midnights.get(zone.name()).cloned().unwrap_or_else(|| Midnights::new(self.window))
    }

    /// The entries for `span`, without any for a ramp that the schedule has already.
    pub fn replacement(&self, span: WeeklySpan, zone: Zone) -> Replacement {
        let planned = repeating(&[span], zone, &self.midnights(zone));
        Replacement { entries: planned.into_iter().map(|entry| entry.spec).collect() }
    }
}

impl Replacement {
    /// A finding whose advice is these entries.
    pub fn advised_by(self, rule: &'static Rule, field: FieldPath, message: String) -> Finding {
        Finding::new(rule, field, message, "replace the entry with these:")
            .with_items(self.entries.iter().map(flow_yaml))
    }
}
