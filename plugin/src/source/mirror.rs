//! A snapshot that watches keep current.

use std::{
    collections::BTreeMap,
    thread,
    time::{Duration, Instant},
};

use scaling_analysis::{
    Snapshot,
    snapshot::{Coverage, Selection, SnapshotOf, Summarize},
};
use scaling_types::Kind;
use serde_json::value::RawValue;

use super::lists::{Listing, Lists, Stored};
use crate::cluster::{
    ApiError,
    list::watch::{Event, Watches},
};

/// The pause before a lost list is read again. It is also the pace for a user who may not watch.
const RETRY: Duration = Duration::from_secs(3);
/// The same for a kind that is forbidden or not installed, which seldom changes.
const RETRY_REFUSED: Duration = Duration::from_secs(30);
/// How long a burst of changes may gather before the caller hears of it.
const SETTLE: Duration = Duration::from_millis(500);

pub struct Mirror<'a, K: Summarize> {
    pub snapshot: SnapshotOf<K>,
    /// Absent for files, which are read once.
    live: Option<Live<'a>>,
}

struct Live<'a> {
    lists: &'a Lists,
    selection: Selection<'a>,
    watches: Watches<'a, Kind>,
    /// When to list each kind that is not being watched.
    retries: BTreeMap<Kind, Instant>,
}

impl<'a, K: Summarize> Mirror<'a, K> {
    pub(super) fn of_files(snapshot: SnapshotOf<K>) -> Self {
        Self { snapshot, live: None }
    }

    pub(super) fn of_cluster(lists: &'a Lists, selection: Selection<'a>) -> Self {
        let (watches, retries) = (Watches::new(&lists.cluster), BTreeMap::new());
        let snapshot = Snapshot::new(Coverage::of_cluster(lists.namespace()));
        Self { snapshot, live: Some(Live { lists, selection, watches, retries }) }
    }

    /// Reads all objects of a kind. Its watch opens only once somebody waits.
    pub(super) fn list(&mut self, kind: Kind, keep: &K) -> Result<(), ApiError> {
        let Self { snapshot, live: Some(live) } = self else { return Ok(()) };
        let Some(filter) = live.selection.wanted(kind).filter() else { return Ok(()) };
        let (access, bookmarks) = if kind.is_schedule() {
            let Listing { items, access, bookmarks } =
                live.lists.list(kind, filter, |it| keep.schedule(it.into_object(kind), None))?;
            snapshot.schedules.replace(kind, items);
            (access, bookmarks)
        } else {
            let Listing { items, access, bookmarks } =
                live.lists.list(kind, filter, |it| keep.hpa(it.into_hpa(), None))?;
            snapshot.hpas.replace(kind, items);
            (access, bookmarks)
        };
        snapshot.coverage.listed(kind, access);
        live.watches.follow(kind, bookmarks);
        if !snapshot.coverage.has(kind) {
            live.retries.insert(kind, Instant::now() + RETRY_REFUSED);
        }
        Ok(())
    }
}

impl<K: Summarize<Hpa: PartialEq>> Mirror<'_, K> {
    /// Returns once the snapshot may have changed, and at the latest after `limit`.
    ///
    /// No failure ends it. While a kind cannot be read, the snapshot's coverage says so.
    pub fn wait(&mut self, limit: Duration, keep: &K) {
        let mut deadline = Instant::now() + limit;
        while let Some(left) = deadline.checked_duration_since(Instant::now()) {
            if self.step(left, keep) {
                deadline = deadline.min(Instant::now() + SETTLE);
            }
        }
    }

    /// Takes one event or retry, waiting up to `limit` for it, and says whether anything changed.
    fn step(&mut self, limit: Duration, keep: &K) -> bool {
        let Some(live) = &mut self.live else {
            thread::sleep(limit);
            return false;
        };
        let now = Instant::now();
        let retry = live.retries.iter().map(|(&kind, &at)| (at, kind)).min();
        if let Some((_, kind)) = retry.filter(|&(at, _)| at <= now) {
            live.retries.remove(&kind);
            if let Err(error) = self.list(kind, keep) {
                self.snapshot.coverage.outdated(kind, error.to_string());
                self.retry_later(kind);
            }
            return true;
        }
        match live.watches.next(retry.map_or(limit, |(at, _)| limit.min(at - now))) {
            Some((kind, Event::Applied(json))) => self.store(kind, &json, Some(keep)),
            Some((kind, Event::Deleted(json))) => self.store(kind, &json, None),
            Some((kind, Event::Lost)) => self.retry_later(kind),
            None => false,
        }
    }

    /// Stores an object or, with nothing to `keep` it by, removes it.
    fn store(&mut self, kind: Kind, json: &RawValue, keep: Option<&K>) -> bool {
        let Ok(stored) = serde_json::from_str::<Stored<'_>>(json.get()) else {
            return self.retry_later(kind);
        };
        let id = stored.id(kind);
        if kind.is_schedule() {
            let schedule = keep.map(|keep| keep.schedule(stored.into_object(kind), None));
            self.snapshot.schedules.set(id, schedule);
            return true;
        }
        // The controller writes each HPA's status every few seconds, which few summaries show.
        let (before, after) =
            self.snapshot.hpas.set(id, keep.map(|it| it.hpa(stored.into_hpa(), None)));
        before.as_ref() != after
    }

    /// Changes nothing yet, and so returns false.
    fn retry_later(&mut self, kind: Kind) -> bool {
        if let Some(live) = &mut self.live {
            live.retries.entry(kind).or_insert(Instant::now() + RETRY);
        }
        false
    }
}
