//! A zone's days in Unix seconds. Looking up an offset is slow, so the last one is remembered.

use std::ops::Range;

use chrono::{NaiveTime, TimeDelta, Timelike, Weekday};
use scaling_types::{Instant, Zone};

pub(super) const DAY: i64 = 86_400;

#[derive(Debug, Clone)]
pub(super) struct Calendar {
    zone: Zone,
    offset: i64,
    /// When `offset` is known to apply.
    known: Range<i64>,
}

/// A local date, as days since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Date(i64);

impl Calendar {
    pub fn new(zone: Zone) -> Self {
        Self { zone, offset: 0, known: 0..0 }
    }

    /// The offset at a second, and the second of the next transition.
    pub fn offset(&mut self, at: i64) -> (i64, i64) {
        if !self.known.contains(&at) {
            let next = self.zone.next_transition(instant(at)).map(|next| next.timestamp());
            self.known = at..next.unwrap_or(i64::MAX);
            self.offset = self.zone.offset(instant(at)).num_seconds();
        }
        (self.offset, self.known.end)
    }

    /// The date at `now`, and the first second with another. Some zones skip or repeat midnight.
    pub fn day(&mut self, now: i64) -> (Date, i64) {
        let today = (now + self.offset(now).0).div_euclid(DAY);
        let mut at = now;
        loop {
            let (offset, transition) = self.offset(at);
            if (at + offset).div_euclid(DAY) != today {
                return (Date(today), at);
            }
            at = transition.min((today + 1) * DAY - offset);
        }
    }

    /// The same as [`Zone::instant`], as the time since the Unix epoch.
    pub fn resolve(&mut self, date: Date, time: NaiveTime) -> TimeDelta {
        let as_utc = date.0 * DAY + i64::from(time.num_seconds_from_midnight());
        let first_try = as_utc - self.offset(as_utc).0;
        TimeDelta::seconds(as_utc - self.offset(first_try).0)
    }
}

impl Date {
    pub fn weekday(self) -> Weekday {
        use Weekday::{Fri, Mon, Sat, Sun, Thu, Tue, Wed};
        [Thu, Fri, Sat, Sun, Mon, Tue, Wed][self.0.rem_euclid(7) as usize]
    }
}

/// The instant of a Unix second. It stops at the ends of time.
pub(super) fn instant(second: i64) -> Instant {
    let limit = if second < 0 { Instant::MIN_UTC } else { Instant::MAX_UTC };
    Instant::from_timestamp(second, 0).unwrap_or(limit)
}
