//! A time as people type it.

mod typed;

use std::str::FromStr;

use chrono::{DateTime, Datelike, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta};

pub use self::typed::TypedTime;
use crate::{GoDuration, Instant};

const WALL_FORMATS: [&str; 4] =
    ["%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S"];

/// A time that may still need a zone, or the present, to become an instant.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum When {
    /// With its offset from UTC.
    Exact(Instant),
    /// As a clock on the wall shows it.
    Wall(NaiveDateTime),
    /// So long from now.
    Relative(TimeDelta),
}

impl FromStr for When {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let text = text.trim();
        let wall = || {
            WALL_FORMATS.iter().find_map(|format| NaiveDateTime::parse_from_str(text, format).ok())
        };
        let day = || text.parse::<NaiveDate>().ok().map(|day| day.and_time(NaiveTime::MIN));
        let exact = DateTime::parse_from_rfc3339(text)
            .or_else(|_| DateTime::parse_from_str(text, "%Y-%m-%dT%H:%M%#z"));
        (exact.ok().map(|at| Self::Exact(at.to_utc())))
            .or_else(|| relative(text).map(Self::Relative))
            // "26-11-27" is not meant as the year 26.
            .or_else(|| wall().or_else(day).filter(|wall| wall.year() > 999).map(Self::Wall))
            .ok_or("must be like \"2027-11-26 08:00\", 2027-11-26T08:00:00+01:00, +2h, +7d or now")
    }
}

/// A Go duration with a sign, and with weeks and days, which Go lacks.
fn relative(text: &str) -> Option<TimeDelta> {
    if text == "now" {
        return Some(TimeDelta::zero());
    }
    let length = text
        .strip_prefix(['+', '-'])
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))?;
    let (weeks, rest) = length.split_once('w').unwrap_or(("0", length));
    let (days, rest) = rest.split_once('d').unwrap_or(("0", rest));
    let days = i64::from(weeks.parse::<u32>().ok()?) * 7 + i64::from(days.parse::<u32>().ok()?);
    let rest =
        if rest.is_empty() { TimeDelta::zero() } else { rest.parse::<GoDuration>().ok()?.delta() };
    let length = TimeDelta::try_days(days)?.checked_add(&rest)?;
    Some(if text.starts_with('-') { -length } else { length })
}
