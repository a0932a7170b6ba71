//! The objects that a report is about, from files or from a cluster.

mod answers;
mod coverage;
mod file;
pub(crate) mod inventory;
mod objects;
mod selection;

use scaling_rules::Object;
use scaling_types::hpa::HpaStatus;

pub(crate) use self::file::Skipped;
pub use self::{
    answers::{Answers, MetricQuery, ScaleTarget, Served},
    coverage::{Access, Coverage},
    file::{File, Position},
    inventory::{Entry, Inventory, InventoryKind},
    objects::Objects,
    selection::{Filter, Name, Selection, Wanted},
};
use crate::{ObjectId, error::Result};

/// Schedules and HPAs at one time, and what could not be read of them.
///
/// By default it holds them whole. A report that must scale to the largest clusters has a
/// [`Summarize`] of its own, and its snapshot holds only those summaries.
#[derive(Debug)]
#[non_exhaustive]
pub struct Snapshot<S = Object, H = Hpa> {
    /// The schedules of both kinds.
    pub schedules: Objects<S>,
    /// The HPAs.
    pub hpas: Objects<H>,
    /// What decides whether pods can run. It is empty unless the selection asks for it.
    pub inventory: Inventory,
    /// Where the objects are from, and what is missing from them.
    pub coverage: Coverage,
    /// What a cluster said to the questions of a report.
    pub answers: Answers,
}

/// An HPA, whole.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Hpa {
    /// Its metadata and spec.
    pub object: Object,
    /// Its status, if it is from a cluster.
    pub status: Option<HpaStatus>,
    /// False for one that is read only because it shares quotas and nodes with the others.
    pub is_asked_about: bool,
}

/// Decides what a snapshot keeps of each object. `position` is given for an object in a file.
pub trait Summarize: Sync {
    /// What is kept of a schedule.
    type Schedule: Send;
    /// What is kept of an HPA.
    type Hpa: Send;

    /// Summarizes a schedule of either kind.
    fn schedule(&self, schedule: Object, position: Option<Position<'_, '_>>) -> Self::Schedule;

    /// Summarizes an HPA.
    fn hpa(&self, hpa: Hpa, position: Option<Position<'_, '_>>) -> Self::Hpa;

    /// Lets go of more, once all the schedules of one file are known.
    fn schedules_of_file(&self, all: Objects<Self::Schedule>) -> Objects<Self::Schedule> {
        all
    }
}

/// The snapshot that a [`Summarize`] fills.
pub type SnapshotOf<K> = Snapshot<<K as Summarize>::Schedule, <K as Summarize>::Hpa>;

/// Keeps each object whole.
#[derive(Debug, Clone, Copy)]
pub struct Whole;

impl Summarize for Whole {
    type Schedule = Object;
    type Hpa = Hpa;

    fn schedule(&self, schedule: Object, _: Option<Position<'_, '_>>) -> Object {
        schedule
    }

    fn hpa(&self, hpa: Hpa, _: Option<Position<'_, '_>>) -> Hpa {
        hpa
    }
}

impl Hpa {
    /// An HPA with the status that a cluster has for it, if any.
    pub fn new(object: Object, status: Option<HpaStatus>) -> Self {
        Self { object, status, is_asked_about: true }
    }

    /// The same, with [`is_asked_about`](Self::is_asked_about) set.
    pub fn asked_about(self, is_asked_about: bool) -> Self {
        Self { is_asked_about, ..self }
    }

    /// The controller's word that it cannot read the target, unless its request got no answer at all.
    pub(crate) fn unreadable_target(&self) -> Option<&str> {
        let mut conditions = self.status.as_ref()?.conditions.iter();
        let failed = conditions.find(|it| it.reason == "FailedGetScale" && it.status == "False")?;
        Some(failed.message.as_str()).filter(|message| !message.contains(": Get \"http"))
    }
}

impl PartialEq for Hpa {
    fn eq(&self, other: &Self) -> bool {
        (&self.object.metadata, self.object.hpa(), &self.status, self.is_asked_about)
            == (&other.object.metadata, other.object.hpa(), &other.status, other.is_asked_about)
    }
}

impl<S, H> Snapshot<S, H> {
    /// A snapshot without objects.
    pub fn new(coverage: Coverage) -> Self {
        let (schedules, hpas) = (Objects::default(), Objects::default());
        Self {
            schedules,
            hpas,
            inventory: Inventory::default(),
            coverage,
            answers: Answers::default(),
        }
    }

    /// Adds the objects of a later file.
    pub fn append(&mut self, other: Self) {
        self.schedules.extend(other.schedules);
        self.hpas.extend(other.hpas);
        self.inventory.append(other.inventory);
        self.coverage.append(other.coverage);
    }

    /// Fails if one of the names is not that of a schedule.
    pub(crate) fn require_schedules(&self, names: &[Name]) -> Result<()> {
        let missing = self.schedules.first_missing(names);
        missing.map_or(Ok(()), |name| Err(self.coverage.no_schedule(name)))
    }
}

impl Snapshot {
    /// What another report keeps of these objects, so that one snapshot can serve several reports.
    pub fn summarize<K: Summarize>(&self, keep: &K) -> SnapshotOf<K> {
        let schedule =
            |(id, it): (&ObjectId, &Object)| (id.clone(), keep.schedule(it.clone(), None));
        let hpa = |(id, it): (&ObjectId, &Hpa)| (id.clone(), keep.hpa(it.clone(), None));
        Snapshot {
            schedules: self.schedules.iter().map(schedule).collect(),
            hpas: self.hpas.iter().map(hpa).collect(),
            inventory: self.inventory.clone(),
            coverage: self.coverage.clone(),
            answers: self.answers.clone(),
        }
    }
}
