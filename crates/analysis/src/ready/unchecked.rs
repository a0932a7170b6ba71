//! What could keep pods away, and was not looked at.

use std::collections::BTreeMap;

use scaling_capacity::Unmodelled;
use scaling_types::{hpa::Selector, text::plural};

use super::{
    Context, StartUp, StartUpSource,
    census::{Census, Group, Namespace, selects},
    plan::Plan,
};
use crate::{
    ObjectId,
    snapshot::{Access, InventoryKind},
};

const MAX_NAMES: usize = 3;

/// A sentence for each thing, with the HPAs that it bears on.
pub(super) fn list<'a>(
    context: Context<'_>,
    plans: &[&'a Plan<'_>],
    census: &Census<'a>,
    new_nodes: Option<String>,
) -> Vec<String> {
    let (inventory, is_cluster) =
        (&context.snapshot.inventory, context.snapshot.coverage.is_cluster());
    let pods = census.namespaces.values().flat_map(Namespace::pods);
    let lowest_priority = pods.map(|pod| pod.model.spec.priority()).min();
    let mut lines = Vec::new();
    if census.nodes.is_empty() && inventory.access(InventoryKind::Node) != Some(&Access::Forbidden)
    {
        let place = if is_cluster { "the cluster has" } else { "the files have" };
        lines.push(format!("{place} no Nodes, so room on nodes is not checked"));
    }
    lines.extend(new_nodes.map(|nodes| format!("whether the node autoscaler can add {nodes}")));

    let mut bearing = BTreeMap::<String, Vec<&ObjectId>>::new();
    let mut repelled = BTreeMap::new();
    for plan in plans {
        let mut add = |text: &str| bearing.entry(text.to_owned()).or_default().push(plan.id);
        let Some(group) = census.group_of(&plan.target).filter(|group| group.template.is_some())
        else {
            if !plan.target.as_ref().is_some_and(|id| inventory.lacks(id)) {
                add(
                    "the target's pod template was not found, so its start-up time, quotas and nodes are not checked",
                );
            }
            continue;
        };
        let Some(home) = census.home(group.id) else { continue };
        if !is_cluster && home.quotas.is_empty() {
            add("the files have no ResourceQuota for its namespace, so quotas are not checked");
        }
        match StartUp::new(context.options.start_up, Some(group)).source {
            StartUpSource::Unknown => add(
                "no pod or probe tells the start-up time, so it is taken to be 0; give it with --start-up",
            ),
            StartUpSource::Probes => add(
                "start-up beyond the probes' delays, such as pulling the image; give the whole time with --start-up",
            ),
            StartUpSource::Flag | StartUpSource::Measured => {}
        }
        if group.workload.is_paused {
            add(
                "the target's rollout is paused, so new pods may be of an older template than the one that is counted",
            );
        }
        unmodelled(group).for_each(|it| add(&format!("not modelled: {}", it.name())));
        let repelled = repelled.entry(&group.id.namespace).or_insert_with(|| repelled_in(home));
        let has_own = unmodelled(group).any(|it| it == Unmodelled::PodAntiAffinity);
        if !has_own && repelled.iter().any(|it| selects(it, &group.workload.labels)) {
            add("not modelled: the required anti-affinity of other pods against its own");
        }
        let priority = group.template.as_deref().map(|(spec, _)| spec.priority());
        if group.room.is_some() && lowest_priority.is_some() && lowest_priority < priority {
            add("not modelled: the room that preempting pods of lower priority would make");
        }
    }
    lines.extend(bearing.into_iter().map(|(text, hpas)| format!("{}: {text}", names(&hpas))));
    lines
}

/// The pods that those of a namespace must not run beside.
pub(super) fn repelled_in<'a>(home: &Namespace<'a>) -> Vec<&'a Selector> {
    let mut selectors: Vec<_> = home.pods().flat_map(|pod| pod.model.spec.repels()).collect();
    selectors.dedup();
    selectors
}

pub(super) fn unmodelled(group: &Group<'_>) -> impl Iterator<Item = Unmodelled> {
    let of_pod = group.template.as_deref().map_or(&[][..], |(spec, _)| spec.unmodelled());
    let claims = group.workload.claims_volumes && !of_pod.contains(&Unmodelled::Volumes);
    of_pod.iter().copied().chain(claims.then_some(Unmodelled::Volumes))
}

fn names(hpas: &[&ObjectId]) -> String {
    let shown: Vec<_> = hpas.iter().take(MAX_NAMES).map(ToString::to_string).collect();
    match hpas.len() - shown.len() {
        0 => shown.join(", "),
        rest => format!("{} and {}", shown.join(", "), plural(rest, "other")),
    }
}
