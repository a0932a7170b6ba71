//! `--days`, `--start` and `--end`.

use chrono::{NaiveTime, TimeDelta, Timelike, WeekdaySet};
use scaling_compose::{DAY, WeeklySpan};
use scaling_types::{TypedTime, When, text::quote};

use crate::{
    cron, dates, days,
    error::{Error, Result},
    found::Found,
};

/// The start decides whether the span is daily, weekly, by cron, or once.
pub(crate) fn read(
    found: &mut Found,
    days: Option<&str>,
    start: &str,
    end: &str,
    value: i64,
) -> Result<()> {
    let days = days.map(days::parse).transpose().map_err(|error| error.at("--days"))?;
    let first = (!cron::is_cron(start)).then(|| time(start, "--start")).transpose()?;
    if days.is_some() && !matches!(first, Some(TypedTime::Daily(_))) {
        return Err(Error::new("--days needs a --start that is only a time, such as 22:00"));
    }
    let Some(first) = first else { return cron::read(found, start, end, value) };
    if cron::is_cron(end) {
        return Err(Error::new("--end is cron, so --start must be too"));
    }
    let last = time(end, "--end")?;
    let (days, start) = match first {
        TypedTime::Daily(time) => (days.unwrap_or(WeekdaySet::ALL), minute(time)?),
        TypedTime::Weekly(day, time) => (WeekdaySet::single(day), minute(time)?),
        _ => {
            let start = found.clock.instant(first).map_err(|it| Error::from(it).at("--start"))?;
            let end = found.clock.end_after(start, last).map_err(|it| Error::from(it).at("--end"));
            return found.add(start..end?, value);
        }
    };
    let next = |end, every| if end > start { end } else { end + every };
    let end = match (first, last) {
        (_, TypedTime::Daily(time)) => next(minute(time)?, DAY),
        (TypedTime::Weekly(first, _), TypedTime::Weekly(last, time)) => {
            next(i64::from(last.days_since(first)) * DAY + minute(time)?, 7 * DAY)
        }
        (_, TypedTime::When(When::Relative(length))) => start + minutes(length)?,
        _ => {
            return Err(Error::new(format!(
                "--start repeats, so --end cannot be {}; give it like --start, or as +8h",
                quote(end)
            )));
        }
    };
    found.weekly.push(WeeklySpan::new(days, start, end, value));
    Ok(())
}

/// Also takes 24:00, and dates as a spreadsheet shows them.
pub(crate) fn time(text: &str, flag: &str) -> Result<TypedTime> {
    let text = text.trim();
    let typed = match text.strip_suffix("24:00").map(str::trim) {
        Some("") => Some(TypedTime::Daily(NaiveTime::MIN)),
        Some(day) if let Ok(TypedTime::Weekly(day, _)) = day.parse() => {
            Some(TypedTime::Weekly(day.succ(), NaiveTime::MIN))
        }
        _ => text.parse().ok(),
    };
    if let Some(typed) = typed {
        return Ok(typed);
    }
    let date = dates::parse(text, None).map_err(|error| match dates::looks_like_date(text) {
        true => error.at(flag),
        false => Error::new(format!(
            "{flag}: {} is not like 22:00, \"Fri 18:00\", \"2027-11-26 08:00\", +8h or \"0 8 1 * *\"",
            quote(text)
        )),
    })?;
    Ok(date.when().into())
}

fn minute(time: NaiveTime) -> Result<i64> {
    (time.second() == 0).then(|| i64::from(time.num_seconds_from_midnight() / 60)).ok_or_else(
        || Error::new(format!("{time} has seconds, which a repeating time cannot have")),
    )
}

/// The length of a repeating span.
pub(crate) fn minutes(length: TimeDelta) -> Result<i64> {
    let minutes = length.num_minutes();
    (TimeDelta::minutes(minutes) == length && (1..=366 * DAY).contains(&minutes))
        .then_some(minutes)
        .ok_or_else(|| Error::new("--end: a repeating span lasts whole minutes, up to a year"))
}
