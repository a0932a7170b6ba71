//! A snapshot that watches keep current.

mod changes;

use std::{
    cell::RefCell,
    collections::{BTreeMap, BTreeSet},
    thread,
    time::{Duration, Instant},
};

use scaling_analysis::{
    Snapshot,
    snapshot::{
        Access, Coverage, Entry, Filter, Hpa, InventoryKind, Selection, SnapshotOf, Summarize,
    },
};
use scaling_types::Kind;

use super::{
    lists::{Listing, Lists, Stored},
    wide::WideListing,
};
use crate::cluster::{ApiError, Bookmark, list::watch::Watches};

/// The seconds before a kind that is forbidden or not installed is tried again. That seldom changes,
/// but an API server that is starting refuses what it will allow in a moment.
const RETRY_REFUSED: [u64; 5] = [3, 3, 5, 10, 30];

pub struct Mirror<'a, K: Summarize> {
    pub snapshot: SnapshotOf<K>,
    /// Absent for files, which are read once.
    live: Option<Live<'a>>,
}

struct Live<'a> {
    lists: &'a Lists,
    selection: Selection<'a>,
    watches: Watches<'a, List>,
    /// When to list each kind that is not being watched.
    retries: BTreeMap<List, Instant>,
    /// How often in a row each kind has been refused.
    refusals: BTreeMap<List, usize>,
    /// The kinds whose watch has yet to open, or is lost.
    unfollowed: BTreeSet<List>,
    /// The kinds that HPAs scale. Some are listed only once they turn up here.
    scaled: RefCell<BTreeSet<InventoryKind>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum List {
    Ours(Kind),
    Inventory(InventoryKind),
}

impl<'a, K: Summarize> Mirror<'a, K> {
    pub(super) fn of_files(snapshot: SnapshotOf<K>) -> Self {
        Self { snapshot, live: None }
    }

    pub(super) fn of_cluster(lists: &'a Lists, selection: Selection<'a>) -> Self {
        let snapshot = Snapshot::new(Coverage::of_cluster(lists.namespace()));
        let live = Live {
            lists,
            selection,
            watches: Watches::new(&lists.cluster),
            retries: BTreeMap::new(),
            refusals: BTreeMap::new(),
            unfollowed: BTreeSet::new(),
            scaled: RefCell::default(),
        };
        Self { snapshot, live: Some(live) }
    }

    /// The resources whose changes are being missed.
    pub fn unfollowed(&self) -> Vec<&'static str> {
        let plural = |list: &List| match list {
            List::Ours(kind) => kind.plural(),
            List::Inventory(kind) => kind.plural(),
        };
        self.live.iter().flat_map(|live| &live.unfollowed).map(plural).collect()
    }

    /// Reads all objects of a kind. Its watch opens only once somebody waits.
    pub(super) fn list(&mut self, kind: Kind, keep: &K) -> Result<(), ApiError> {
        let Self { snapshot, live: Some(live) } = self else { return Ok(()) };
        let Some(filter) = live.selection.wanted(kind).filter() else { return Ok(()) };
        let (access, bookmarks) = if kind.is_schedule() {
            let Listing { items, access, bookmarks } =
                live.list(kind, filter, |it, _| keep.schedule(it.into_object(kind), None))?;
            snapshot.schedules.replace(kind, items);
            (access, bookmarks)
        } else {
            let Listing { items, access, bookmarks } =
                live.list(kind, filter, |it, json| keep.hpa(live.hpa(it, json), None))?;
            snapshot.hpas.replace(kind, items);
            (access, bookmarks)
        };
        live.follow(List::Ours(kind), &access, bookmarks);
        snapshot.coverage.listed(kind, access);
        Ok(())
    }

    /// Reads every kind, and several at once, since most of the time goes into waiting for pages.
    pub(super) fn list_with_inventory(&mut self, keep: &K) -> Result<(), ApiError> {
        let Some(lists) = self.live.as_ref().map(|live| live.lists) else { return Ok(()) };
        thread::scope(|scope| {
            let start = |kind| {
                (
                    kind,
                    thread::Builder::new().spawn_scoped(scope, move || lists.list_inventory(kind)),
                )
            };
            let readers = InventoryKind::BASIC.map(start);
            Kind::ALL.into_iter().try_for_each(|kind| self.list(kind, keep))?;
            readers.into_iter().try_for_each(|(kind, reader)| {
                let listed = reader.ok().and_then(|it| it.join().ok());
                self.take(kind, listed.unwrap_or_else(|| lists.list_inventory(kind))?);
                Ok::<(), ApiError>(())
            })
        })?;
        self.list_targets()
    }

    /// The same on this thread alone. An allocator gives what one thread has read, and then freed,
    /// to no other, so a later list would double the memory.
    pub(super) fn list_in_turn(&mut self, keep: &K) -> Result<(), ApiError> {
        Kind::ALL.into_iter().try_for_each(|kind| self.list(kind, keep))?;
        InventoryKind::BASIC.into_iter().try_for_each(|kind| self.list_inventory(kind))?;
        self.list_targets()
    }

    fn list_targets(&mut self) -> Result<(), ApiError> {
        while let Some(kind) = self.unlisted_target() {
            self.list_inventory(kind)?;
        }
        Ok(())
    }

    fn list_inventory(&mut self, kind: InventoryKind) -> Result<(), ApiError> {
        let Some(live) = &self.live else { return Ok(()) };
        self.take(kind, live.lists.list_inventory(kind)?);
        Ok(())
    }

    fn take(&mut self, kind: InventoryKind, listing: WideListing<Entry>) {
        if let Some(live) = &mut self.live {
            live.follow(List::Inventory(kind), &listing.access, listing.bookmarks);
        }
        self.snapshot.inventory.replace(kind, listing.items, listing.access);
    }

    /// A kind that an HPA scales, and that has not been listed yet.
    fn unlisted_target(&self) -> Option<InventoryKind> {
        let scaled = self.live.as_ref()?.scaled.borrow();
        scaled.iter().copied().find(|&kind| self.snapshot.inventory.access(kind).is_none())
    }
}

impl Live<'_> {
    /// `keep` also gets the JSON, where no server has applied the filter.
    fn list<T>(
        &self,
        kind: Kind,
        filter: Filter<'_>,
        keep: impl Fn(Stored<'_>, &str) -> T,
    ) -> Result<Listing<T>, ApiError> {
        match self.selection.inventory {
            true => self.lists.list_all(kind, keep),
            false => self.lists.list(kind, filter, |stored| keep(stored, "")),
        }
    }

    fn hpa(&self, stored: Stored<'_>, json: &str) -> Hpa {
        let Some(filter) = self.selection.hpas.filter().filter(|_| self.selection.inventory) else {
            return stored.into_hpa();
        };
        let hpa = self.lists.sort_hpa(stored, json, filter);
        let target = hpa.object.hpa().map(|spec| &spec.scale_target_ref);
        let kind = target.and_then(|it| InventoryKind::of(&it.api_version, &it.kind));
        self.scaled.borrow_mut().extend(kind);
        hpa
    }

    fn follow(&mut self, list: List, access: &Access, bookmarks: Vec<Bookmark>) {
        match bookmarks.is_empty() {
            true => self.unfollowed.remove(&list),
            false => self.unfollowed.insert(list),
        };
        self.watches.follow(list, bookmarks);
        if *access == Access::Listed {
            self.refusals.remove(&list);
            return;
        }
        let refusals = self.refusals.entry(list).or_default();
        let pause = RETRY_REFUSED[(*refusals).min(RETRY_REFUSED.len() - 1)];
        *refusals += 1;
        self.retries.insert(list, Instant::now() + Duration::from_secs(pause));
    }
}
