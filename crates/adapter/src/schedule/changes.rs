//! When a schedule's value changes, found from each entry's own events and not by stepping.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap},
};

use chrono::TimeDelta;
use scaling_types::Instant;

use super::{Entry, Failure, Schedule, Timing, served, span::shift};

/// Repeating entries that change nothing for this long, DST included, never will.
const QUIET_PERIOD: TimeDelta = TimeDelta::days(400);
/// Bounds the search when later one-time entries keep turning out to be hidden by others.
const MAX_QUIET_PERIODS: usize = 16;

/// The value from an instant on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Change {
    /// The first whole second with this value, or the start of the range.
    pub at: Instant,
    /// The value that is served.
    pub value: Result<i64, Failure>,
    /// See [`Reading::full_value`](super::Reading::full_value).
    pub full_value: i64,
}

/// The changes of a schedule in a range, the first of them at its start.
#[derive(Debug, Clone)]
pub struct Changes<'a> {
    schedule: &'a Schedule,
    until: Instant,
    /// When each entry must be read again, earliest first.
    events: BinaryHeap<Reverse<(Instant, usize)>>,
    /// What each entry gave when it was last read, its full value, and when it is next due.
    current: Vec<(i64, i64, Instant)>,
    values: BTreeSet<(i64, usize)>,
    full_values: BTreeSet<(i64, usize)>,
    failures: BTreeMap<usize, Failure>,
    /// Set until the first change is out.
    start: Option<Instant>,
    last: Option<Change>,
    with_full_value: bool,
}

impl Schedule {
    /// Each change of the served value in `from..=until`.
    pub fn changes(&self, from: Instant, until: Instant) -> Changes<'_> {
        Changes {
            schedule: self,
            until,
            events: (0..self.entries.len()).map(|index| Reverse((from, index))).collect(),
            current: vec![(0, 0, from); self.entries.len()],
            values: BTreeSet::new(),
            full_values: BTreeSet::new(),
            failures: BTreeMap::new(),
            start: Some(from),
            last: None,
            with_full_value: false,
        }
    }

    /// The first change after `now`, if there ever is one.
    pub fn next_change(&self, now: Instant) -> Option<Change> {
        let value = self.at(now).map(|reading| reading.value);
        let mut from = now;
        for _ in 0..MAX_QUIET_PERIODS {
            let until = shift(from, QUIET_PERIOD);
            if let Some(change) = self.changes(from, until).find(|change| change.value != value) {
                return Some(change);
            }
            let once = |entry: &&Entry| matches!(entry.timing, Timing::Once { .. });
            // An entry below the present value cannot change it.
            let relevant = |entry: &&Entry| value.is_ok_and(|value| entry.value >= value.max(1));
            let later = self.entries.iter().filter(once).filter(relevant);
            from = later.filter_map(|entry| entry.next_event(until, self.ramp)).min()?;
        }
        None
    }
}

impl Changes<'_> {
    /// Also yields the changes in which only the full value differs.
    #[must_use]
    pub fn with_full_value(self) -> Self {
        Self { with_full_value: true, ..self }
    }

    fn advance(&mut self, now: Instant) -> Change {
        while let Some(&Reverse((_, index))) = self.events.peek().filter(|event| event.0.0 == now) {
            self.events.pop();
            self.reread(index, now);
        }
        let largest = |set: &BTreeSet<(i64, usize)>| set.last().map_or(0, |&(value, _)| value);
        let failure = self.schedule.check_window().err().or(self.failures.values().next().copied());
        match failure {
            Some(failure) => Change { at: now, value: Err(failure), full_value: 0 },
            None => Change {
                at: now,
                value: Ok(served(largest(&self.values))),
                full_value: largest(&self.full_values),
            },
        }
    }

    fn reread(&mut self, index: usize, now: Instant) {
        let (entry, ramp) = (&self.schedule.entries[index], self.schedule.ramp);
        self.failures.remove(&index);
        let reading = entry.at(now, ramp).unwrap_or_else(|failure| {
            self.failures.insert(index, failure);
            Default::default()
        });
        let (value, full_value, _) = self.current[index];
        self.values.remove(&(value, index));
        self.full_values.remove(&(full_value, index));
        let own_event = entry.next_event(now, ramp).filter(|&next| now < next);
        let due =
            own_event.unwrap_or(Instant::MAX_UTC).max(self.hidden_until(entry).unwrap_or(now));
        self.current[index] = (reading.value, reading.full_value, due);
        self.values.insert((reading.value, index));
        self.full_values.insert((reading.full_value, index));

        if due <= self.until && due < Instant::MAX_UTC {
            self.events.push(Reverse((due, index)));
        }
    }

    /// How long another entry holds at least this one's full value, so that its steps change nothing.
    fn hidden_until(&self, entry: &Entry) -> Option<Instant> {
        let &(largest, index) = self.values.last()?;
        (entry.value <= largest && !entry.can_fail()).then(|| self.current[index].2)
    }
}

impl Iterator for Changes<'_> {
    type Item = Change;

    fn next(&mut self) -> Option<Change> {
        loop {
            let now = self.start.take().or_else(|| self.events.peek().map(|event| event.0.0))?;
            let change = self.advance(now);
            let differs = self.last.is_none_or(|last| {
                last.value != change.value
                    || (self.with_full_value && last.full_value != change.full_value)
            });
            if differs {
                self.last = Some(change);
                return self.last;
            }
        }
    }
}
