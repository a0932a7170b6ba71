//! Zones that never change their clocks, and spans that fall short on the day that clocks go back.

use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta, WeekdaySet};
use scaling_adapter::schedule::{Entry, Field, Schedule, Timing, Weekly};
use scaling_compose::minutes_to_midnight;
use scaling_types::{Instant, Zone};

use super::{
    entry_path,
    fields::entry_field,
    most_searches,
    split::{DAY, LAST_MINUTE, clock, minute_of_day},
};
use crate::{Context, Edit, Finding, Fix, rule};

/// The start of 2030, when every zone is on its standing rules. No verdict depends on today.
const STANDING_RULES: i64 = 1_893_456_000;

/// Each zone that sounds like a region's time, the zone with that region's DST, and one without.
const WINTER_ZONES: [(&str, &str, &str); 2] =
    [("EST", "America/New_York", "America/Panama"), ("MST", "America/Denver", "America/Phoenix")];

/// The day on which a zone's clocks go back.
#[derive(Clone, Copy)]
pub(super) struct LongDay {
    date: NaiveDate,
    /// The last second of daylight saving time.
    last_second: Instant,
    /// The minute of the day from which the clocks go back.
    minute: i64,
}

impl LongDay {
    /// The long day of a zone, if it is one of `days` and the clocks go back within these minutes.
    pub fn within(zone: Zone, days: WeekdaySet, start: i64, end: i64) -> Option<Self> {
        let first = zone.next_transition(Instant::from_timestamp(STANDING_RULES, 0)?)?;
        let day = Self::at(zone, first).or_else(|| Self::at(zone, zone.next_transition(first)?))?;
        (days.contains(day.date.weekday()) && start < day.minute && day.minute <= end)
            .then_some(day)
    }

    fn at(zone: Zone, transition: Instant) -> Option<Self> {
        let last_second = transition - TimeDelta::seconds(1);
        let extra_minutes = (zone.offset(last_second) - zone.offset(transition)).num_minutes();
        let wall_time = zone.wall_time(last_second);
        let (date, minute) = (wall_time.date(), minute_of_day(wall_time.time()) + 1);
        (extra_minutes > 0).then_some(Self { date, last_second, minute })
    }
}

pub(super) fn check(schedule: &Schedule, context: &Context<'_>) -> Vec<Finding> {
    let weekly = || {
        schedule.entries().iter().enumerate().filter_map(|(index, entry)| match entry.timing {
            Timing::Weekly(weekly) => Some((index, entry, weekly)),
            _ => None,
        })
    };
    let zones = weekly().filter_map(|(index, _, weekly)| winter_zone(index, weekly.zone));
    let short = weekly().filter_map(|(index, entry, weekly)| Shortened::new(index, entry, weekly));
    zones
        .chain(short.take(most_searches(schedule)).filter_map(|it| it.gap(schedule)))
        .map(|it| context.trimmed(it))
        .collect()
}

fn winter_zone(index: usize, zone: Zone) -> Option<Finding> {
    let (_, with_dst, without) = WINTER_ZONES.iter().find(|known| known.0 == zone.name())?;
    let field = entry_field(entry_path(index), Field::Timezone);
    let message = format!(
        "{zone} is winter time all year, so in summer the entry is an hour late in {with_dst}"
    );
    let edit = Edit::set(field.clone(), *with_dst);
    let fix = Fix::changing("the entry is an hour earlier in summer", [edit]);
    let finding = Finding::new(&rule::ZONE_WITHOUT_DST, field, message, "").with_fix(fix);
    Some(finding.adding(&format!(", or {without} for a fixed offset")))
}

/// An entry that ends earlier by the clock on the long day than on the others.
struct Shortened {
    index: usize,
    value: i64,
    weekly: Weekly,
    day: LongDay,
    /// Its start and end on the other days, in minutes.
    minutes: (i64, i64),
    ends: Instant,
    should_end: Instant,
}

impl Shortened {
    fn new(index: usize, entry: &Entry, weekly: Weekly) -> Option<Self> {
        let (start, _) = weekly.times.ok().filter(|_| entry.value > 0)?;
        let start = minute_of_day(start);
        let end = (start + entry.duration.num_minutes()).min(DAY);
        let day =
            LongDay::within(weekly.zone, weekly.days, start, end + i64::from(end == LAST_MINUTE))?;
        let ends = entry.span_at(day.last_second).ok()??.end;
        let should_end =
            weekly.zone.instant(day.date.and_time(NaiveTime::MIN) + TimeDelta::minutes(end));
        let minutes = (start, end);
        // An endTime of 23:59 leaves one minute on every day, which is the ramps' to bridge.
        (should_end - ends > TimeDelta::minutes(1)).then_some(Self {
            index,
            value: entry.value,
            weekly,
            day,
            minutes,
            ends,
            should_end,
        })
    }

    /// Only a span that is to reach midnight or another entry has a gap. Others may mean their length.
    fn gap(&self, schedule: &Schedule) -> Option<Finding> {
        let (Weekly { zone, days, times }, (start, end)) = (self.weekly, self.minutes);
        let field = |field| entry_field(entry_path(self.index), field);
        let (duration, end_time) = (field(Field::DurationMinutes), field(Field::EndTime));
        let (level, edits, remark) = if end >= LAST_MINUTE {
            let removal = matches!(times, Ok((_, Some(_)))).then(|| Edit::remove(end_time));
            let longer = Edit::set(duration, minutes_to_midnight(zone, days, start));
            let edits = removal.into_iter().chain([longer]).collect();
            (self.value, edits, ", which midnight cuts to fit on other days")
        } else {
            let edits = vec![Edit::remove(duration), Edit::set(end_time, clock(end))];
            (self.value.min(schedule.held_at(self.should_end).ok()?), edits, "")
        };
        let mut changes = schedule.changes(self.ends, self.should_end - TimeDelta::seconds(61));
        changes.any(|change| change.value.is_ok_and(|value| value < level)).then(|| {
            let message = format!(
                "on the {} that DST ends, the span stops at {} and not at {}, which leaves a gap",
                self.day.date.format("%A"),
                clock(minute_of_day(zone.wall_time(self.ends).time())),
                clock(end),
            );
            let fix = Fix::changing("the value is held through that gap", edits);
            Finding::new(&rule::GAP_WHEN_DST_ENDS, field(Field::DurationMinutes), message, "")
                .with_fix(fix)
                .adding(remark)
        })
    }
}
