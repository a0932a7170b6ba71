//! Spans and ramps that the adapter cuts at midnight, unless another entry carries on.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::{Weekday, WeekdaySet};
use scaling_adapter::schedule::{Entry, Schedule, Timing};
use scaling_types::Zone;

use super::{
    dst::minutes_to_midnight,
    entry_path,
    split::{self, DAY, LAST_MINUTE, Piece, clock, minute_of_day, shifted},
};
use crate::{Finding, rule};

/// A repeating entry in minutes on the wall clock.
struct Daily {
    index: usize,
    value: i64,
    zone: Zone,
    days: WeekdaySet,
    start: i64,
    end: i64,
}

pub(super) fn check(schedule: &Schedule) -> Vec<Finding> {
    let window = (schedule.window().num_seconds().max(0) + 59) / 60;
    let dailies = || schedule.entries().iter().enumerate().filter_map(Daily::new);
    let crossing = |daily: &Daily| daily.start < window || daily.end + window > DAY;
    if !dailies().any(|daily| crossing(&daily)) {
        return Vec::new();
    }
    let cover = Cover::new(dailies());
    dailies().filter(crossing).filter_map(|daily| daily.check(window, &cover)).collect()
}

impl Daily {
    fn new((index, entry): (usize, &Entry)) -> Option<Self> {
        let Timing::Weekly(weekly) = entry.timing else { return None };
        let (start, end) = weekly.times.ok()?;
        let start = minute_of_day(start);
        let end = end.map_or(start, minute_of_day).max(start + entry.duration.num_minutes());
        // The extra hour that fills the day on which DST ends is not meant for the next day.
        let fills_day =
            end > DAY && end - start == minutes_to_midnight(weekly.zone, weekly.days, start);
        let end = if fills_day { DAY } else { end };
        let daily =
            Self { index, value: entry.value, zone: weekly.zone, days: weekly.days, start, end };
        (daily.value > 0 && start < end).then_some(daily)
    }

    fn check(&self, window: i64, cover: &Cover) -> Option<Finding> {
        let bare = |by, covered: &dyn Fn(Weekday) -> bool| -> WeekdaySet {
            shifted(self.days, by).iter(Weekday::Mon).filter(|&day| !covered(day)).collect()
        };
        let reaches = |day, minute: i64| cover.reaches(self, day, minute.min(LAST_MINUTE));
        let last = (self.end - 1) / DAY;
        let span_is_cut = (1..=last)
            .take(7)
            .any(|by| !bare(by, &|day| reaches(day, self.end - by * DAY)).is_empty());
        let before = bare(-1, &|day| self.start >= window || cover.lasts_to_midnight(self, day));
        let after = bare(last + 1, &|day| self.end - last * DAY + window <= DAY || reaches(day, 1));

        let (rule, message) = if span_is_cut {
            let beyond = self.end - DAY;
            (
                &rule::SPAN_CUT_AT_MIDNIGHT,
                format!("the span runs {beyond} minutes past midnight, where the adapter cuts it"),
            )
        } else {
            let effect = match (before.is_empty(), after.is_empty() || last > 0) {
                (true, true) => return None,
                (false, true) => format!(
                    "the ramp up to {} is cut at midnight, so the value jumps",
                    clock(self.start)
                ),
                (true, false) => format!(
                    "the ramp down from {} is cut at midnight, so the value drops at once",
                    clock(self.end)
                ),
                (false, false) => {
                    "both ramps are cut at midnight, so the value jumps and drops at once"
                        .to_owned()
                }
            };
            (&rule::RAMP_CUT_AT_MIDNIGHT, effect)
        };
        let finding = |help| {
            Finding::new(rule, entry_path(self.index), message, help).about((self.start, self.end))
        };
        Some(if window >= LAST_MINUTE && !span_is_cut {
            finding("use a scalingWindowDurationMinutes well below a day")
        } else {
            finding(split::REPLACE).with_items(split::entries(
                self.value,
                self.zone,
                self.pieces(before, after),
            ))
        })
    }

    /// A cut ramp needs a day of its own, so the span grows to a minute beyond that midnight.
    fn pieces(&self, before: WeekdaySet, after: WeekdaySet) -> Vec<Piece> {
        let start = if before.is_empty() { self.start } else { 0 };
        let end = if after.is_empty() { self.end } else { (self.end + LAST_MINUTE) / DAY * DAY };
        let mut pieces = vec![Piece { days: before, start: LAST_MINUTE, end: DAY }];
        pieces.extend(split::by_day(self.days, start, end));
        pieces.push(Piece { days: after, start: 0, end: 1 });
        pieces.retain(|piece| !piece.days.is_empty());
        pieces
    }
}

/// What the entries hold on either side of each midnight, by zone and day.
#[derive(Default)]
struct Cover {
    /// The largest value that lasts to the end of the day.
    evenings: BTreeMap<(&'static str, u8), i64>,
    /// Each value that starts at 00:00, largest first, with the latest end among those so far.
    mornings: BTreeMap<(&'static str, u8), Vec<(i64, i64)>>,
}

impl Cover {
    fn new(dailies: impl Iterator<Item = Daily>) -> Self {
        let mut cover = Self::default();
        for daily in dailies {
            for key in daily.days.iter(Weekday::Mon).map(|day| (daily.zone.name(), day as u8)) {
                if daily.end >= LAST_MINUTE {
                    let largest = cover.evenings.entry(key).or_default();
                    *largest = daily.value.max(*largest);
                }
                if daily.start == 0 {
                    cover.mornings.entry(key).or_default().push((daily.value, daily.end));
                }
            }
        }
        for morning in cover.mornings.values_mut() {
            morning.sort_unstable_by_key(|&(value, _)| Reverse(value));
            let mut latest = 0;
            for (_, end) in morning {
                latest = latest.max(*end);
                *end = latest;
            }
        }
        cover
    }

    fn lasts_to_midnight(&self, daily: &Daily, day: Weekday) -> bool {
        self.evenings
            .get(&(daily.zone.name(), day as u8))
            .is_some_and(|&value| value >= daily.value)
    }

    /// Whether at least this entry's value is held on `day` from 00:00 to `minute`.
    fn reaches(&self, daily: &Daily, day: Weekday, minute: i64) -> bool {
        self.mornings.get(&(daily.zone.name(), day as u8)).is_some_and(|morning| {
            let high_enough =
                &morning[..morning.partition_point(|&(value, _)| value >= daily.value)];
            high_enough.last().is_some_and(|&(_, end)| end >= minute)
        })
    }
}
