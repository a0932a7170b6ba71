//! One stretch of time at full value, and the ramps around it.

use chrono::{SubsecRound, TimeDelta};
use scaling_types::Instant;

use super::{Phase, Ramp, Reading};

/// The half-open interval in which an entry gives its full value. It may be empty or reversed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Span {
    /// The first instant.
    pub start: Instant,
    /// The first instant after it.
    pub end: Instant,
}

impl Span {
    /// The adapter ends a span at whichever is later: its written end, or its duration.
    pub(super) fn new(start: Instant, end: Option<Instant>, duration: TimeDelta) -> Self {
        Self { start, end: end.unwrap_or(start).max(shift(start, duration)) }
    }

    /// The span with its ramps.
    pub(super) fn widened(self, window: TimeDelta) -> Self {
        Self { start: shift(self.start, -window), end: shift(self.end, window) }
    }

    pub(super) fn at(self, now: Instant, value: i64, ramp: Ramp) -> Reading {
        let outer = self.widened(ramp.window);
        let (phase, share) = if (self.start..self.end).contains(&now) {
            (Phase::Active, value)
        } else if (outer.start..self.start).contains(&now) {
            (Phase::RampUp, ramp.share(value, now - outer.start))
        } else if (self.end..outer.end).contains(&now) {
            (Phase::RampDown, ramp.share(value, outer.end - now))
        } else {
            (Phase::Idle, 0)
        };
        let active = (outer.start..outer.end).contains(&now);
        let full_value = if active { value.max(0) } else { 0 };
        Reading { value: share.max(0), active, phase, full_value }
    }

    /// The first whole second after `now` at which the reading may differ.
    pub(super) fn next_event(self, now: Instant, value: i64, ramp: Ramp) -> Option<Instant> {
        let outer = self.widened(ramp.window);
        let edges = [outer.start, self.start, self.end, outer.end];
        let edge = ceil_second(edges.into_iter().filter(|&edge| edge > now).min()?);
        let reading = self.at(now, value, ramp);
        if matches!(reading.phase, Phase::Idle | Phase::Active) {
            return Some(edge);
        }
        // A ramp is monotonic, so bisecting finds its next step wherever rounding puts it.
        let (mut same, mut different) = (now.trunc_subsecs(0), edge);
        while let gap @ 2.. = (different - same).num_seconds() {
            let middle = same + TimeDelta::seconds(gap / 2);
            if self.at(middle, value, ramp) == reading {
                same = middle;
            } else {
                different = middle;
            }
        }
        Some(different)
    }
}

impl Ramp {
    /// The part of `value` at `distance` from the ramp's low end, with the adapter's rounding.
    fn share(self, value: i64, distance: TimeDelta) -> i64 {
        let nanos = |delta: TimeDelta| delta.num_nanoseconds().unwrap_or(i64::MAX) as f64;
        let steps = f64::from(self.steps.get());
        ((nanos(distance) / nanos(self.window) * steps).floor() * (value as f64 / steps)) as i64
    }
}

/// Addition that stops at the ends of time.
pub(super) fn shift(at: Instant, by: TimeDelta) -> Instant {
    let limit = if by < TimeDelta::zero() { Instant::MIN_UTC } else { Instant::MAX_UTC };
    at.checked_add_signed(by).unwrap_or(limit)
}

fn ceil_second(at: Instant) -> Instant {
    shift(at, TimeDelta::nanoseconds(999_999_999)).trunc_subsecs(0)
}
