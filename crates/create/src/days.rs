//! Days of the week as people list them.

use std::iter;

use chrono::{Weekday, WeekdaySet};
use scaling_types::text::quote;

use crate::error::{Error, Result};

/// `Mon-Fri`, `sat,sunday` or `Fri-Mon,Wed`.
pub(crate) fn parse(text: &str) -> Result<WeekdaySet> {
    let mut days = text.split(',').map(|part| {
        range(part).ok_or_else(|| {
            Error::new(format!("{} is not like Mon, Mon-Fri or Sat,Sun", quote(part.trim())))
        })
    });
    days.try_fold(WeekdaySet::EMPTY, |all, days| Ok(all.union(days?)))
}

fn range(text: &str) -> Option<WeekdaySet> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let (first, last): (Weekday, Weekday) = (first.trim().parse().ok()?, last.trim().parse().ok()?);
    Some(iter::successors(Some(first), |&day| (day != last).then(|| day.succ())).collect())
}
