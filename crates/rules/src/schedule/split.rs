//! Writes a span that crosses midnight as the entries that the adapter needs for it.

use chrono::{NaiveTime, Timelike, Weekday, WeekdaySet};
use scaling_types::Zone;

use super::dst::{LongDay, minutes_to_midnight};

/// The minutes of a day.
pub(super) const DAY: i64 = 24 * 60;
/// `endTime` cannot say 24:00, so 23:59 is how people write the end of the day.
pub(super) const LAST_MINUTE: i64 = DAY - 1;
pub(super) const REPLACE: &str = "replace the entry with these:";

/// A span that stays within each of its days.
pub(super) struct Piece {
    pub days: WeekdaySet,
    pub start: i64,
    pub end: i64,
}

pub(super) fn minute_of_day(time: NaiveTime) -> i64 {
    i64::from(time.num_seconds_from_midnight() / 60)
}

pub(super) fn clock(minute: i64) -> String {
    format!("{:02}:{:02}", minute % DAY / 60, minute % 60)
}

/// Each of these days, so many days later.
pub(super) fn shifted(days: WeekdaySet, by: i64) -> WeekdaySet {
    let shift = |day| (0..by.rem_euclid(7)).fold(day, |day: Weekday, _| day.succ());
    days.iter(Weekday::Mon).map(shift).collect()
}

/// The pieces of a span from `start` to `end`, in minutes from the midnight that begins each of `days`.
pub(super) fn by_day(days: WeekdaySet, start: i64, end: i64) -> Vec<Piece> {
    let last = (end - 1) / DAY;
    let mut pieces = vec![Piece { days, start, end: end.min(DAY) }];
    if last > 1 {
        let whole = (1..last)
            .take(7)
            .map(|by| shifted(days, by))
            .fold(WeekdaySet::EMPTY, WeekdaySet::union);
        pieces.push(Piece { days: whole, start: 0, end: DAY });
    }
    if last > 0 {
        pieces.push(Piece { days: shifted(days, last), start: 0, end: end - last * DAY });
    }
    pieces
}

/// Each piece as one line of YAML.
pub(super) fn entries(value: i64, zone: Zone, pieces: Vec<Piece>) -> impl Iterator<Item = String> {
    pieces.into_iter().map(move |Piece { days, start, end }| {
        let duration = |minutes| (format!("durationMinutes: {minutes}, "), String::new());
        let (duration, end_time) = if end == DAY {
            duration(minutes_to_midnight(zone, days, start))
        } else if LongDay::within(zone, days, start, end).is_some() {
            // A duration would end an hour early by the clock on that day.
            (String::new(), format!("endTime: \"{}\", ", clock(end)))
        } else {
            duration(end - start)
        };
        format!(
            "{{type: Repeating, value: {value}, {duration}\
             period: {{days: {days}, startTime: \"{}\", {end_time}timezone: {zone}}}}}",
            clock(start)
        )
    })
}
