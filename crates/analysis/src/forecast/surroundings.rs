//! The problems that an HPA has because of other objects, or of the adapter as a whole.

use std::collections::{BTreeSet, HashMap, HashSet};

use scaling_rules::Object;
use scaling_types::{Kind, text::quote};

use super::{Problem, ProblemKind};
use crate::{Bystander, Notes, ObjectId, Setup, Snapshot, adapter::MetricsApi};

pub(super) struct Surroundings {
    /// What is wrong for every HPA.
    general: Vec<Problem>,
    /// The names of the HPAs that scale each target.
    scalers: HashMap<Target, BTreeSet<String>>,
    /// The objects that the files define more than once, and differently.
    ambiguous: HashSet<ObjectId>,
}

/// A namespace, a kind and a name.
type Target = (Option<String>, String, String);

impl Surroundings {
    pub fn new(snapshot: &Snapshot, setup: &Setup, notes: &mut Notes) -> Self {
        let objects = || {
            snapshot.schedules.iter().chain(snapshot.hpas.iter().map(|(id, it)| (id, &it.object)))
        };
        let own = objects().filter_map(|(_, object)| Bystander::of(object));
        let (mut harmful, mut scalers) = (BTreeSet::new(), HashMap::<_, BTreeSet<_>>::new());
        for Bystander { id, harm, target } in
            own.chain(snapshot.coverage.bystanders.iter().cloned())
        {
            if let Some((kind, name)) = target {
                scalers
                    .entry((id.namespace.clone(), kind, name))
                    .or_default()
                    .insert(id.name.clone());
            }
            harmful.extend(harm.map(|harm| (id, harm)));
        }
        notes.extend(harmful.iter().map(|(id, harm)| format!("{id} {harm}")));
        let crash = harmful.first().map(|(id, harm)| {
            let message = format!("{} {id} {harm}", id.kind);
            Problem::new(
                ProblemKind::Adapter,
                message,
                format!("mend or delete {} {id}; `kubectl scaling lint -A` shows how", id.kind),
            )
        });

        let mut general = Vec::from_iter(crash);
        match setup.installation.api_fault(MetricsApi::Custom) {
            Some(fault) if fault.is_by_design => {
                general.push(Problem::new(ProblemKind::Adapter, fault.message, fault.fix));
            }
            Some(fault) => {
                notes.add(format!("{}, so no HPA gets a value until that is mended", fault.message))
            }
            None => {}
        }
        Self { general, scalers, ambiguous: ambiguous(objects()) }
    }

    /// The problems of an HPA that uses these schedules.
    pub fn problems<'a>(
        &self,
        hpa: &'a ObjectId,
        schedules: impl Iterator<Item = &'a ObjectId>,
    ) -> impl Iterator<Item = Problem> {
        let ambiguous: BTreeSet<_> =
            schedules.chain([hpa]).filter(|id| self.ambiguous.contains(id)).collect();
        let ambiguous = ambiguous.into_iter().map(|id| {
            let message = format!(
                "{} {id} is defined more than once, and differently; whichever is applied last counts",
                id.kind
            );
            Problem::new(ProblemKind::Conflict, message, format!("keep one {} {id}, or check one environment at a time", id.kind))
        });
        self.general.iter().cloned().chain(ambiguous)
    }

    /// The problem of an HPA whose target another HPA has too.
    pub fn rival(&self, id: &ObjectId, hpa: &Object) -> Option<Problem> {
        let target = &hpa.hpa()?.scale_target_ref;
        let key = (id.namespace.clone(), target.kind.clone(), target.name.clone());
        let rival = quote(self.scalers.get(&key)?.iter().find(|name| **name != id.name)?);
        let (kind, name) = (&target.kind, quote(&target.name));
        Some(Problem::new(
            ProblemKind::Conflict,
            format!(
                "HPA {rival} also scales {kind} {name}, so the controller lets neither of them act"
            ),
            format!("move the metrics of HPA {rival} into this HPA, and delete that one"),
        ))
    }
}

fn ambiguous<'a>(objects: impl Iterator<Item = (&'a ObjectId, &'a Object)>) -> HashSet<ObjectId> {
    let mut seen = HashMap::new();
    let differs = |one: &Object, other: &Object| {
        let is_hpa = one.kind == Kind::HorizontalPodAutoscaler;
        one.spec != other.spec || (is_hpa && one.metadata.annotations != other.metadata.annotations)
    };
    let twins = objects
        .filter(|&(id, object)| seen.insert(id, object).is_some_and(|it| differs(it, object)));
    twins.map(|(id, _)| id.clone()).collect()
}
