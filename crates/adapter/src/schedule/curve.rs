//! One span with its ramps, read at whole Unix seconds.
//!
//! It gives what [`Span::at`](super::Span) gives, in integers, and can tell when a value is reached.

use std::ops::Range;

use chrono::TimeDelta;

use super::{Phase, Ramp, span::Slope};

const NANOS: i64 = 1_000_000_000;

#[derive(Debug, Clone, Copy)]
pub(super) struct Curve {
    value: i64,
    slope: Slope,
    /// The first second of the ramp up, of the span, of the ramp down, and after it.
    edges: [i64; 4],
    /// By how many nanoseconds the first and the last edge were rounded up.
    rounding: [i64; 2],
}

/// What a curve gives at one second.
#[derive(Debug, Clone, Copy)]
pub(super) struct Point {
    pub value: i64,
    pub full_value: i64,
    /// The next second at which either may differ.
    pub until: i64,
}

impl Curve {
    /// `start` and `end` count from the Unix epoch. An entry that never gives a value has no curve.
    pub fn new(start: TimeDelta, end: TimeDelta, value: i64, ramp: Ramp) -> Option<Self> {
        let edges = [start - ramp.window, start, end, end + ramp.window].map(round_up);
        (value > 0).then(|| Self {
            value,
            slope: ramp.slope(value),
            edges: edges.map(|(second, _)| second),
            rounding: [edges[0].1, edges[3].1],
        })
    }

    pub fn at(&self, now: i64) -> Point {
        let (phase, edge) = self.phase(now);
        let (value, until) = match phase {
            Phase::Idle => (0, edge),
            Phase::Active => (self.value, edge),
            Phase::RampUp => {
                let value = self.rising(now);
                (value, self.reaches(value.saturating_add(1), now + 1..edge))
            }
            Phase::RampDown => {
                let value = self.falling(now);
                (value, self.drops_below(value, now + 1..edge))
            }
        };
        let is_active = (self.edges[0]..self.edges[3]).contains(&now);
        Point { value, full_value: if is_active { self.value } else { 0 }, until }
    }

    /// Adds the parts of `within` in which the value is at least `level`, which is above 0.
    pub fn at_least(&self, level: i64, within: Range<i64>, found: &mut Vec<Range<i64>>) {
        let mut now = within.start;
        while now < within.end && level <= self.value {
            let (phase, edge) = self.phase(now);
            let edge = edge.min(within.end);
            let part = match phase {
                Phase::Idle => now..now,
                Phase::Active => now..edge,
                Phase::RampUp => self.reaches(level, now..edge)..edge,
                Phase::RampDown => now..self.drops_below(level, now..edge),
            };
            match found.last_mut() {
                _ if part.is_empty() => {}
                Some(last) if last.end == part.start => last.end = part.end,
                _ => found.push(part),
            }
            now = edge;
        }
    }

    /// The phase at `now`, and the next edge. The edges of a reversed span are out of order.
    fn phase(&self, now: i64) -> (Phase, i64) {
        let [first, start, end, last] = self.edges;
        let phase = if (start..end).contains(&now) {
            Phase::Active
        } else if (first..start).contains(&now) {
            Phase::RampUp
        } else if (end..last).contains(&now) {
            Phase::RampDown
        } else {
            Phase::Idle
        };
        let later = self.edges.map(|edge| if edge > now { edge } else { i64::MAX });
        (phase, later.into_iter().fold(i64::MAX, i64::min))
    }

    fn rising(&self, now: i64) -> i64 {
        self.slope.share((now - self.edges[0]) * NANOS + self.rounding[0])
    }

    fn falling(&self, now: i64) -> i64 {
        self.slope.share((self.edges[3] - 1 - now) * NANOS + (NANOS - self.rounding[1]))
    }

    fn reaches(&self, level: i64, ramp: Range<i64>) -> i64 {
        let guess = self.edges[0].saturating_add(self.slope.seconds_to(level));
        first_where(ramp, guess, |now| self.rising(now) >= level)
    }

    fn drops_below(&self, level: i64, ramp: Range<i64>) -> i64 {
        let guess = (self.edges[3] + 1).saturating_sub(self.slope.seconds_to(level));
        first_where(ramp, guess, |now| self.falling(now) < level)
    }
}

/// The first second from which on `holds` is true, or the end of the range.
///
/// Rounding can put a step beside the `guess`, which therefore only says where to look first.
fn first_where(range: Range<i64>, guess: i64, holds: impl Fn(i64) -> bool) -> i64 {
    let Range { start: mut low, end: mut high } = range;
    let (mut probe, mut probes) = (guess, 0);
    while low < high {
        probe = if probes < 3 { probe.clamp(low, high - 1) } else { low + (high - low) / 2 };
        if holds(probe) {
            high = probe;
        } else {
            low = probe + 1;
        }
        probes += 1;
    }
    high
}

/// The next whole second, and the nanoseconds up to it.
fn round_up(time: TimeDelta) -> (i64, i64) {
    match i64::from(time.subsec_nanos()) {
        nanos @ 1.. => (time.num_seconds() + 1, NANOS - nanos),
        nanos => (time.num_seconds(), -nanos),
    }
}
