//! Applies what the watches report, and lists again what they lose.

use std::{
    thread,
    time::{Duration, Instant},
};

use scaling_analysis::snapshot::{Entry, Summarize};
use serde_json::value::RawValue;

use super::{List, Mirror};
use crate::{cluster::list::watch::Event, source::lists::Stored};

/// The pause before a lost list is read again. It is also the pace for a user who may not watch.
const RETRY: Duration = Duration::from_secs(3);
/// How long a burst of changes may gather before the caller hears of it.
const SETTLE: Duration = Duration::from_millis(500);

impl<K: Summarize<Hpa: PartialEq>> Mirror<'_, K> {
    /// Returns true once the snapshot or what is followed may have changed, or false after `limit`.
    ///
    /// No failure ends it. While a kind cannot be read, the snapshot's coverage says so.
    pub fn wait(&mut self, limit: Duration, keep: &K) -> bool {
        let (mut deadline, mut has_changed) = (Instant::now() + limit, false);
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if self.step(left, keep) {
                deadline = deadline.min(Instant::now() + SETTLE);
                has_changed = true;
            }
        }
        has_changed
    }

    /// Takes one event or retry, waiting up to `limit` for it, and says whether anything changed.
    fn step(&mut self, limit: Duration, keep: &K) -> bool {
        let Some(live) = &mut self.live else {
            thread::sleep(limit);
            return false;
        };
        let now = Instant::now();
        let retry = live.retries.iter().map(|(&list, &at)| (at, list)).min();
        if let Some((_, list)) = retry.filter(|&(at, _)| at <= now) {
            live.retries.remove(&list);
            self.list_again(list, keep);
            return true;
        }
        let mut has_changed =
            match live.watches.next(retry.map_or(limit, |(at, _)| limit.min(at - now))) {
                Some((list, Event::Opened)) => live.unfollowed.remove(&list),
                Some((list, Event::Applied(json))) => self.store(list, &json, Some(keep)),
                Some((list, Event::Deleted(json))) => self.store(list, &json, None),
                Some((list, Event::Lost)) => self.retry_later(list),
                None => false,
            };
        if let Some(kind) = self.unlisted_target() {
            has_changed |= self.retry_later(List::Inventory(kind));
        }
        has_changed
    }

    fn list_again(&mut self, list: List, keep: &K) {
        let listed = match list {
            List::Ours(kind) => self.list(kind, keep),
            List::Inventory(kind) => self.list_inventory(kind),
        };
        let Err(error) = listed else { return };
        match list {
            List::Ours(kind) => self.snapshot.coverage.outdated(kind, error.to_string()),
            List::Inventory(kind) => self.snapshot.inventory.outdated(kind, error.to_string()),
        }
        self.retry_later(list);
    }

    /// Stores an object or, with nothing to `keep` it by, removes it.
    fn store(&mut self, list: List, json: &RawValue, keep: Option<&K>) -> bool {
        let Self { snapshot, live: Some(live) } = self else { return false };
        let stored = match list {
            List::Inventory(kind) => Entry::read(kind, json.get()).map(|entry| match keep {
                Some(_) => snapshot.inventory.store(entry),
                None => snapshot.inventory.remove(&entry),
            }),
            List::Ours(kind) => serde_json::from_str(json.get()).map(|stored: Stored<'_>| {
                let id = stored.id(kind);
                if kind.is_schedule() {
                    let schedule = keep.map(|keep| keep.schedule(stored.into_object(kind), None));
                    snapshot.schedules.set(id, schedule);
                    return true;
                }
                // The controller writes each HPA's status every few seconds, which few summaries show.
                let hpa = keep.map(|keep| keep.hpa(live.hpa(stored, json.get()), None));
                let (before, after) = snapshot.hpas.set(id, hpa);
                before.as_ref() != after
            }),
        };
        stored.unwrap_or_else(|_| self.retry_later(list))
    }

    /// Says whether it is news that the list is not followed.
    fn retry_later(&mut self, list: List) -> bool {
        let Some(live) = &mut self.live else { return false };
        let soon = Instant::now() + RETRY;
        live.retries.entry(list).and_modify(|at| *at = soon.min(*at)).or_insert(soon);
        live.unfollowed.insert(list)
    }
}
