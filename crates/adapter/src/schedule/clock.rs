//! Times and dates as Go's `time.Parse` reads them, which is not quite RFC 3339.

use std::ops::RangeInclusive;

use chrono::{NaiveDate, NaiveTime, TimeDelta};
use scaling_types::Instant;

/// A time of day in the layout `15:04`.
pub(super) fn time(text: &str) -> Option<NaiveTime> {
    let (hour, minute) = text.split_once(':')?;
    NaiveTime::from_hms_opt(number(hour, 1..=2)?, number(minute, 2..=2)?, 0)
}

/// An instant in the layout `2006-01-02T15:04:05Z07:00`.
pub(super) fn date(text: &str) -> Option<Instant> {
    let (day, rest) = text.split_once('T')?;
    let (clock, zone) = rest.split_at(rest.find(['Z', '+', '-'])?);
    let (clock, nanos) = match clock.split_once(['.', ',']) {
        Some((clock, fraction)) => (clock, nanos(fraction)?),
        None => (clock, 0),
    };
    let (hour_and_minute, second) = clock.rsplit_once(':')?;
    let second = number(second, 2..=2).filter(|&second| second < 60)?;
    let wall_time = calendar_day(day)?.and_time(time(hour_and_minute)?);
    Some(wall_time.and_utc() + TimeDelta::new(second.into(), nanos)? - offset(zone)?)
}

fn calendar_day(text: &str) -> Option<NaiveDate> {
    let (year, rest) = text.split_once('-')?;
    let (month, day) = rest.split_once('-')?;
    NaiveDate::from_ymd_opt(number(year, 4..=4)? as i32, number(month, 2..=2)?, number(day, 2..=2)?)
}

fn nanos(fraction: &str) -> Option<u32> {
    let (kept, dropped) = fraction.split_at_checked(fraction.len().min(9))?;
    let nanos = number(kept, 1..=9)? * 10u32.pow(9 - kept.len() as u32);
    dropped.bytes().all(|byte| byte.is_ascii_digit()).then_some(nanos)
}

fn offset(zone: &str) -> Option<TimeDelta> {
    if zone == "Z" {
        return Some(TimeDelta::zero());
    }
    let (hours, minutes) = zone.strip_prefix(['+', '-'])?.split_once(':')?;
    // Go lets both go one past their range.
    let hours = number(hours, 2..=2).filter(|&hours| hours <= 24)?;
    let minutes = number(minutes, 2..=2).filter(|&minutes| minutes <= 60)?;
    let offset = TimeDelta::minutes((hours * 60 + minutes).into());
    Some(if zone.starts_with('-') { -offset } else { offset })
}

fn number(text: &str, digits: RangeInclusive<usize>) -> Option<u32> {
    let well_formed =
        digits.contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| well_formed)
}
