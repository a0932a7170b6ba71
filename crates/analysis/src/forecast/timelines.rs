//! The schedules that HPAs refer to. Each timeline is made once, and dropped after its last use.

use std::{collections::HashMap, rc::Rc};

use scaling_forecast::Range;
use scaling_rules::{Finding, Object};
use scaling_types::text::quote;

use crate::{
    Notes, ObjectId, Setup, Snapshot,
    error::Result,
    metrics::schedules_of,
    schedules,
    snapshot::{Access, Coverage, Hpa},
    timeline::ScheduleTimeline,
};

pub(super) struct Timelines<'a, 'setup> {
    used: HashMap<&'a ObjectId, Used<'a>>,
    coverage: &'a Coverage,
    setup: &'setup Setup,
    range: Range,
}

struct Used<'a> {
    id: &'a ObjectId,
    object: &'a Object,
    first_error: Option<Box<Finding>>,
    uses_left: usize,
    found: Option<Rc<Found<'a>>>,
}

/// A schedule that exists.
pub(super) struct Found<'a> {
    pub timeline: ScheduleTimeline<'a>,
    pub first_error: Option<Box<Finding>>,
}

/// A schedule, or why it is not there and what to do about that.
pub(super) type Lookup<'a> = std::result::Result<Rc<Found<'a>>, (String, &'static str)>;

impl<'a, 'setup> Timelines<'a, 'setup> {
    /// Also notes the schedules that have errors.
    pub fn new(
        snapshot: &'a Snapshot,
        hpas: &[(&ObjectId, &Hpa)],
        setup: &'setup Setup,
        range: Range,
        notes: &mut Notes,
    ) -> Self {
        let mut uses = HashMap::<ObjectId, usize>::new();
        for (id, _) in hpas.iter().flat_map(|(_, hpa)| schedules_of(&hpa.object)) {
            *uses.entry(id).or_default() += 1;
        }
        let (mut used, mut with_errors) = (HashMap::new(), Vec::new());
        for (id, object) in snapshot.schedules.by_kind() {
            let Some(&uses_left) = uses.get(id) else { continue };
            let first_error = schedules::first_error(object, setup).map(Box::new);
            with_errors.extend(first_error.is_some().then_some(id));
            // Of manifests with one name the last counts, as when they are applied.
            used.insert(id, Used { id, object, first_error, uses_left, found: None });
        }
        notes.extend(schedules::note_on_errors(with_errors.into_iter()));
        Self { used, coverage: &snapshot.coverage, setup, range }
    }

    /// Counts as one use of the schedule.
    pub fn take(&mut self, id: &ObjectId) -> Result<Lookup<'a>> {
        let Some(used) = self.used.get_mut(id) else { return Ok(Err(self.why_absent(id))) };
        let found = match used.found.take() {
            Some(found) => found,
            None => Rc::new(Found {
                timeline: ScheduleTimeline::new(
                    used.id,
                    used.object,
                    &self.setup.settings,
                    self.range,
                )?,
                first_error: used.first_error.clone(),
            }),
        };
        used.uses_left = used.uses_left.saturating_sub(1);
        used.found = (used.uses_left > 0).then(|| Rc::clone(&found));
        Ok(Ok(found))
    }

    fn why_absent(&self, id: &ObjectId) -> (String, &'static str) {
        const CREATE: &str = "create the schedule, or correct the metric's describedObject";
        let (kind, name) = (id.kind, quote(&id.name));
        match &id.namespace {
            _ if *self.coverage.access(kind) == Access::Forbidden => {
                let fix = match kind.is_namespaced() {
                    true => {
                        "ask for the right to list it, which the ClusterRole kubectl-scaling-view has"
                    }
                    false => {
                        "ask for the right to list it, which the ClusterRole kubectl-scaling-cluster-view has"
                    }
                };
                (format!("you may not read {kind} {name}"), fix)
            }
            Some(namespace) => {
                (format!("{kind} {name} is missing from namespace {namespace}"), CREATE)
            }
            None => (format!("{kind} {name} is missing"), CREATE),
        }
    }
}
