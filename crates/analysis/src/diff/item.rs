//! All that differs for one HPA.

use std::collections::{BTreeMap, HashMap};

use scaling_types::Zone;

use super::{
    Change, Difference, Window,
    comparison::target,
    findings::without_indices,
    plan::Plan,
    windows::{self, Scope},
};
use crate::{ObjectId, forecast::Problem};

/// An HPA that fares differently.
#[derive(Debug)]
#[non_exhaustive]
pub struct HpaDiff {
    /// The HPA, by its new name if it has one.
    pub id: ObjectId,
    /// Whether the old side lacks it.
    pub is_added: bool,
    /// Whether the new side lacks it.
    pub is_removed: bool,
    /// The name of the HPA that scaled the same target on the old side, if that is another.
    pub renamed_from: Option<String>,
    /// The replicas outside every window, before and after, if they differ.
    pub min_replicas: Option<(i32, i32)>,
    /// The windows whose pods or times move, by their start.
    pub changes: Vec<Change>,
    /// What starts or stops keeping its schedules from it.
    pub problems: Difference<Problem>,
}

/// The changes of one schedule that are alike but for their day.
#[derive(Debug)]
#[non_exhaustive]
pub struct Row<'a> {
    /// The first of them.
    pub first: &'a Change,
    /// The others.
    pub repeats: Vec<&'a Change>,
}

/// The HPAs that differ. One that takes over the target of one that goes is compared with that.
pub(super) fn compare(
    old: BTreeMap<&ObjectId, Plan<'_>>,
    new: BTreeMap<&ObjectId, Plan<'_>>,
    scope: Scope,
) -> Vec<HpaDiff> {
    let mut gone: BTreeMap<_, _> = old.iter().filter(|(id, _)| !new.contains_key(*id)).collect();
    let by_target: HashMap<_, _> = gone.iter().map(|(id, it)| (target(it.object), *id)).collect();
    let mut items = Vec::new();
    for (id, plan) in &new {
        let former = old.get(id).or_else(|| gone.remove(by_target.get(&target(plan.object))?));
        items.extend(HpaDiff::new(id, former, Some(plan), scope));
    }
    items.extend(gone.into_iter().filter_map(|(id, it)| HpaDiff::new(id, Some(it), None, scope)));
    items.sort_by(|a, b| a.id.cmp(&b.id));
    items
}

impl HpaDiff {
    fn new(
        id: &ObjectId,
        old: Option<&Plan<'_>>,
        new: Option<&Plan<'_>>,
        scope: Scope,
    ) -> Option<Self> {
        if !old.into_iter().chain(new).any(Plan::uses_schedules) {
            return None;
        }
        let problems = |plan: Option<&Plan<'_>>| plan.map(Plan::problems).unwrap_or_default();
        let min_replicas = old.and_then(Plan::min_replicas).zip(new.and_then(Plan::min_replicas));
        // An HPA that the API server refuses changes no window. Its problem says why.
        let is_refused = new.is_some_and(Plan::is_refused);
        let item = Self {
            id: id.clone(),
            is_added: old.is_none(),
            is_removed: new.is_none(),
            renamed_from: old.filter(|it| it.id != id).map(|it| it.id.name.clone()),
            min_replicas: min_replicas.filter(|(before, after)| before != after),
            changes: if is_refused { Vec::new() } else { windows::between(old, new, scope) },
            problems: Difference::between(problems(old), problems(new), |it| {
                without_indices(&it.message)
            }),
        };
        let differs = item.is_added
            || item.is_removed
            || item.min_replicas.is_some()
            || !item.changes.is_empty()
            || !item.problems.is_empty();
        differs.then_some(item)
    }

    /// The changes, with those that read alike on the clocks of `zone` in one row.
    pub fn rows(&self, zone: Zone) -> Vec<Row<'_>> {
        fn likeness(window: Option<&Window>, stays: bool, zone: Zone) -> impl Eq + std::hash::Hash {
            window.map(|it| {
                let [start, end] = [it.span.start, it.span.end].map(|at| zone.wall_time(at));
                // A week with holidays is written as dated entries, which fold as one entry's do.
                let entry = (it.repeats || !stays).then_some(it.entry);
                let times = (start.time(), end.time(), end.date() - start.date());
                (&it.schedule, entry, times, it.shortfall)
            })
        }
        let (mut rows, mut positions) = (Vec::<Row<'_>>::new(), HashMap::new());
        for it in &self.changes {
            let stays = it.moved.is_none()
                && it.old.iter().zip(&it.new).all(|(old, new)| old.span == new.span);
            let windows =
                [&it.old, &it.new, &it.moved].map(|side| likeness(side.as_ref(), stays, zone));
            let timing = (it.is_reached_differently(), it.ends_differently());
            let key = (it.before, it.after, windows, timing);
            let position = *positions.entry(key).or_insert(rows.len());
            match rows.get_mut(position) {
                Some(row) => row.repeats.push(it),
                None => rows.push(Row { first: it, repeats: Vec::new() }),
            }
        }
        rows
    }
}
