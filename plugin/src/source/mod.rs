//! Fills a snapshot, from manifests or from the cluster.

mod adapter;
mod answers;
mod doctor;
pub mod evidence;
pub mod files;
mod forecast;
mod lists;
mod mirror;
mod monitor;
pub mod prometheus;
mod ready;
pub mod revision;
mod served;
mod targets;
mod wide;

use chrono::{SubsecRound, Utc};
use scaling_analysis::{
    Snapshot,
    adapter::Installation,
    snapshot::{Coverage, Selection, SnapshotOf, Summarize},
};
use scaling_types::{Instant, Kind};

pub use self::{doctor::Examiner, mirror::Mirror};
use self::{files::Files, lists::Lists};
use crate::{cluster::Cluster, error::Result, output};

pub enum Source {
    /// With a `namespace`, the objects in others are left out.
    Files {
        files: Box<Files>,
        namespace: Option<String>,
    },
    Cluster(Box<Lists>),
}

/// The present, to the second.
pub fn now() -> Instant {
    Utc::now().trunc_subsecs(0)
}

impl Source {
    /// The namespace that the cluster's context or `-n` names, or all of them.
    pub fn cluster(cluster: Cluster, all_namespaces: bool) -> Self {
        Self::Cluster(Box::new(Lists { cluster, all_namespaces }))
    }

    /// The adapter and its APIServices, if there is a cluster to look in.
    pub fn installation(&self) -> Result<Option<Installation>> {
        Ok(self.client().map(adapter::find).transpose()?)
    }

    /// Reads the selected objects, and tells the user of any that it could not.
    pub fn read<K: Summarize>(&self, selection: Selection<'_>, keep: &K) -> Result<SnapshotOf<K>> {
        Ok(self.mirror(selection, keep)?.snapshot)
    }

    /// The same, in a snapshot that can be kept current.
    pub fn mirror<'a, K: Summarize>(
        &'a self,
        selection: Selection<'a>,
        keep: &K,
    ) -> Result<Mirror<'a, K>> {
        let mirror = self.mirror_quietly(selection, keep)?;
        output::notes(mirror.snapshot.coverage.gaps());
        mirror.snapshot.coverage.require_subject(selection)?;
        Ok(mirror)
    }

    /// For a report that itself says what could not be read.
    pub fn read_quietly<K: Summarize>(
        &self,
        selection: Selection<'_>,
        keep: &K,
    ) -> Result<SnapshotOf<K>> {
        let snapshot = self.mirror_quietly(selection, keep)?.snapshot;
        snapshot.coverage.require_subject(selection)?;
        Ok(snapshot)
    }

    fn mirror_quietly<'a, K: Summarize>(
        &'a self,
        selection: Selection<'a>,
        keep: &K,
    ) -> Result<Mirror<'a, K>> {
        match self {
            Self::Files { files, namespace } => {
                let namespace = namespace.as_deref();
                let mut snapshot = Snapshot::new(Coverage::of_files(namespace));
                let parts =
                    files.map(|file| Snapshot::of_file(file, selection, namespace, keep))?;
                parts.into_iter().for_each(|part| snapshot.append(part));
                Ok(Mirror::of_files(snapshot))
            }
            Self::Cluster(lists) => {
                let mut mirror = Mirror::of_cluster(lists, selection);
                if selection.inventory {
                    mirror.list_with_inventory(keep)?;
                    return Ok(mirror);
                }
                let (subject, related): (Vec<_>, _) =
                    Kind::ALL.into_iter().partition(|&kind| selection.wanted(kind).is_subject());
                subject.into_iter().try_for_each(|kind| mirror.list(kind, keep))?;
                if mirror.snapshot.coverage.require_subject(selection).is_ok() {
                    related.into_iter().try_for_each(|kind| mirror.list(kind, keep))?;
                }
                Ok(mirror)
            }
        }
    }

    fn client(&self) -> Option<&Cluster> {
        match self {
            Self::Files { .. } => None,
            Self::Cluster(lists) => Some(&lists.cluster),
        }
    }
}
