//! The report, and its JSON.

use scaling_capacity::Resources;
use scaling_types::{Instant, text::plural};
use serde::{Serialize, Serializer};

use super::{Obstacle, StartUp};
use crate::{Clock, Notes, ObjectId, snapshot::inventory::EntryId};

/// How each HPA fares at one time.
#[derive(Debug)]
#[non_exhaustive]
pub struct Report {
    /// The time asked about.
    pub by: Instant,
    /// Where the forecast starts. Pods that were Ready before have this as their time.
    pub from: Instant,
    /// The present, and the zone of the times in messages.
    pub clock: Clock,
    /// The HPAs that have a window then, or whose schedule cannot be read.
    pub items: Vec<Item>,
    /// The other HPAs.
    pub uncovered: Vec<Uncovered>,
    /// What bears on the result, and could not be looked at.
    pub unchecked: Vec<String>,
    /// What else the user should know.
    pub notes: Notes,
    pub(super) lacks_objects: bool,
}

/// One HPA and its pods.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Item {
    /// The HPA.
    #[serde(flatten)]
    pub id: ObjectId,
    /// The pods that the window's full value wants.
    pub wanted: i64,
    /// How many of them are Ready in time.
    pub ready: i64,
    /// When all of them are, if ever.
    pub ready_at: Option<Instant>,
    /// Whether nothing is in their way.
    pub passes: bool,
    /// What is, in the order of their kinds.
    pub obstacles: Vec<Obstacle>,
    /// When the window ends.
    pub window_end: Option<Instant>,
    /// How long a pod takes to become Ready.
    pub start_up: StartUp,
    /// What the wanted pods request together, if their template is known.
    pub requests: Option<Requests>,
    #[serde(skip)]
    pub(super) target: Option<EntryId>,
}

/// An HPA that has no window at that time.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Uncovered {
    /// The HPA.
    #[serde(flatten)]
    pub id: ObjectId,
    /// Why it has none.
    pub reason: String,
    /// Whether it uses any schedule.
    pub has_schedule: bool,
    /// False if it was required to have one.
    pub passes: bool,
}

/// The requests of several pods. It serializes its CPU and memory as quantities.
#[derive(Debug, Clone, Default)]
pub struct Requests(pub(super) Resources);

/// The sums over all items.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Total {
    /// The pods that are wanted.
    pub wanted: i64,
    /// Those that are Ready in time.
    pub ready: i64,
    /// What the wanted pods request, as far as their templates are known.
    pub requests: Requests,
}

impl Report {
    /// Why the check fails, if it does.
    pub fn failure(&self) -> Option<String> {
        match self.items.iter().filter(|item| !item.passes).count() {
            0 => self.failure_besides_items(),
            failing => Some(format!(
                "pods are missing or late for {failing} of {}",
                plural(self.items.len(), "HPA")
            )),
        }
    }

    /// Why it would fail even if the pods of all items were Ready.
    pub fn failure_besides_items(&self) -> Option<String> {
        let required = self.uncovered.iter().filter(|it| !it.passes).count();
        if self.items.is_empty() {
            Some("no HPA has a window at that time".to_owned())
        } else if required > 0 {
            Some(format!("there is no window at that time for {}", plural(required, "HPA")))
        } else {
            self.lacks_objects.then(|| "an object could not be read".to_owned())
        }
    }

    /// The sums over all items.
    pub fn total(&self) -> Total {
        let mut total = Total::default();
        for item in &self.items {
            total.wanted = total.wanted.saturating_add(item.wanted);
            total.ready = total.ready.saturating_add(item.ready);
            item.requests.iter().for_each(|it| total.requests.0.add(&it.0, 1));
        }
        total
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Json<'a> {
            by: Instant,
            passes: bool,
            items: &'a [Item],
            uncovered: &'a [Uncovered],
            unchecked: &'a [String],
            total: Total,
        }
        let Self { by, items, uncovered, unchecked, .. } = self;
        let (passes, total) = (self.failure().is_none(), self.total());
        Json { by: *by, passes, items, uncovered, unchecked, total }.serialize(serializer)
    }
}

impl Uncovered {
    /// `reason` is absent for an HPA without a schedule.
    pub(super) fn new(id: &ObjectId, reason: Option<String>, passes: bool) -> Self {
        let has_schedule = reason.is_some();
        let reason = reason.unwrap_or_else(|| "it has no schedule".to_owned());
        Self { id: id.clone(), reason, has_schedule, passes }
    }
}

impl Requests {
    /// The CPU and the memory, as quantities.
    pub fn cpu_and_memory(&self) -> [String; 2] {
        ["cpu", "memory"].map(|name| self.0.amount(name).to_string())
    }
}

impl Serialize for Requests {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(["cpu", "memory"].into_iter().zip(self.cpu_and_memory()))
    }
}
