//! Follows one entry through time, one local day after another.

use std::ops::Range;

use chrono::TimeDelta;
use scaling_types::{Instant, Zone};

use super::{Entry, Failure, Ramp, Timing, calendar::Calendar, curve::Curve};

/// The start and the end of a span, as the time since the Unix epoch.
pub(super) type Bounds = (TimeDelta, TimeDelta);

#[derive(Debug, Clone)]
pub(super) struct Cursor<'a> {
    pub entry: &'a Entry,
    ramp: Ramp,
    calendar: Calendar,
    curve: Result<Option<Curve>, Failure>,
    /// When `curve` applies.
    known: Range<i64>,
}

impl<'a> Cursor<'a> {
    pub fn new(entry: &'a Entry, ramp: Ramp) -> Self {
        let zone = entry.zone().unwrap_or(Zone::UTC);
        Self { entry, ramp, calendar: Calendar::new(zone), curve: Ok(None), known: 0..0 }
    }

    /// The same as [`Entry::span_at`], and the first second for which another span may count.
    pub fn span(&mut self, now: i64) -> (Result<Option<Bounds>, Failure>, i64) {
        let duration = self.entry.duration;
        let bounds = |start: TimeDelta, end: Option<TimeDelta>| {
            (start, (start + duration).max(end.unwrap_or(start)))
        };
        match self.entry.timing {
            Timing::Once { start, end } => {
                let since_epoch = |at| at - Instant::UNIX_EPOCH;
                (Ok(Some(bounds(since_epoch(start), end.map(since_epoch)))), i64::MAX)
            }
            Timing::Weekly(weekly) => {
                let (date, midnight) = self.calendar.day(now);
                let mut resolve = |time| self.calendar.resolve(date, time);
                let times = weekly.days.contains(date.weekday()).then_some(weekly.times);
                let span = times.map(|it| it.map(|it| bounds(resolve(it.0), it.1.map(resolve))));
                (span.transpose(), midnight)
            }
            Timing::Never => (Ok(None), i64::MAX),
            Timing::Broken(failure) => (Err(failure), i64::MAX),
        }
    }

    /// The curve that counts at `now`, and the first second for which another may.
    pub fn curve(&mut self, now: i64) -> (&Result<Option<Curve>, Failure>, i64) {
        if !self.known.contains(&now) {
            let (span, until) = self.span(now);
            let curve = |(start, end)| Curve::new(start, end, self.entry.value, self.ramp);
            self.curve = span.map(|span| span.and_then(curve));
            self.known = now..until;
        }
        (&self.curve, self.known.end)
    }
}
