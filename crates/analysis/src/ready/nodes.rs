//! Finds nodes for the pods of all namespaces.

use scaling_capacity::{Demand, Exclusion, Fleet, Footprint, Growth, PodSpec};
use scaling_types::text::plural;

use super::{
    Obstacle, ObstacleKind,
    census::{Census, Group},
};
use crate::snapshot::InventoryKind;

/// What the nodes do for one workload that lacks room.
struct Shortage {
    room: i64,
    gets_new_nodes: bool,
    obstacle: Option<Obstacle>,
}

/// Sets each workload's room and obstacles. Returns the nodes that an autoscaler has to add.
pub(super) fn place(census: &mut Census<'_>, has_autoscaler: bool) -> Option<String> {
    if census.nodes.is_empty() {
        return None;
    }
    let (shortages, new_nodes) = shortages(census, has_autoscaler);
    let groups = census.namespaces.values_mut().flat_map(|home| &mut home.groups);
    for (group, shortage) in groups.filter(|it| it.template.is_some()).zip(shortages) {
        let Some(Shortage { room, gets_new_nodes, obstacle }) = shortage else { continue };
        (group.room, group.gets_new_nodes) = (Some(room), gets_new_nodes);
        group.obstacles.extend(obstacle);
    }
    new_nodes.filter(|_| has_autoscaler)
}

/// One for each workload with a template, and the nodes that would end them all.
fn shortages(census: &Census<'_>, has_autoscaler: bool) -> (Vec<Option<Shortage>>, Option<String>) {
    let homes = || census.namespaces.values();
    let groups = homes().flat_map(|home| &home.groups);
    let groups: Vec<_> = groups.filter_map(|it| Some((it, it.template.as_ref()?))).collect();
    let pending = homes().flat_map(|home| &home.strays).filter(|it| it.spec.node_name().is_none());
    let pending: Vec<_> = pending.map(|pod| (&pod.spec, pod.spec.footprint())).collect();
    let demands = |total: fn(&Group<'_>) -> i64| -> Vec<Demand<'_>> {
        let own = groups.iter().map(|(it, (spec, pod))| (spec, pod, total(it) - bound(it)));
        let all = own.chain(pending.iter().map(|(spec, pod)| (*spec, pod, 1)));
        all.map(|(spec, pod, pods)| Demand::new(pod.requests(), spec.placement(), pods)).collect()
    };

    // The advice is for all pods that are wanted, so that it still holds once the rest is mended.
    let (fleet, mended) = (fleet(census), demands(|it| it.admitted.max(it.wanted)));
    let once_mended = fleet.pack(&mended);
    let needs_node = |group: &Group<'_>| group.wanted > bound(group);
    if groups.iter().zip(&once_mended).all(|(it, room)| room.is_enough || !needs_node(it.0)) {
        return (Vec::new(), None);
    }
    let is_hindered = |group: &Group<'_>| group.admitted < group.wanted;
    let as_is = match groups.iter().any(|it| is_hindered(it.0)) {
        true => fleet.pack(&demands(|it| it.admitted)),
        false => once_mended.clone(),
    };
    let growth = fleet.growth(&mended);
    let more = more_nodes(&growth);

    let shortage =
        |(index, &(group, (spec, pod))): (usize, &(&Group<'_>, &(PodSpec, Footprint)))| {
            let is_short_now = !as_is[index].is_enough;
            let is_short = is_short_now || (is_hindered(group) && !once_mended[index].is_enough);
            if !is_short || !needs_node(group) {
                return None;
            }
            // Whoever competes for too little room can be the one that is left out.
            let room = match is_short_now {
                true => (bound(group) + as_is[index].pods).min(group.admitted - 1),
                false => {
                    (bound(group) + once_mended[index].pods).clamp(group.admitted, group.wanted - 1)
                }
            };
            let more = more.as_deref().filter(|_| growth.helps[index]);
            let gets_new_nodes = has_autoscaler && more.is_some();
            let obstacle = (!gets_new_nodes).then(|| {
                obstacle(&fleet, (spec, pod), room, group.admitted.max(group.wanted), more)
            });
            Some(Shortage { room, gets_new_nodes, obstacle })
        };
    (groups.iter().enumerate().map(shortage).collect(), more)
}

/// How many of its pods have a node.
fn bound(group: &Group<'_>) -> i64 {
    group.pods.iter().filter(|pod| pod.spec.node_name().is_some()).count() as i64
}

fn fleet<'a>(census: &Census<'a>) -> Fleet<'a> {
    let mut fleet = Fleet::new(census.nodes.iter().copied());
    for home in census.namespaces.values() {
        for pod in home.groups.iter().flat_map(|group| &group.pods).chain(&home.strays) {
            if let Some(node) = pod.spec.node_name() {
                fleet.keep(node, pod.spec.footprint().requests(), pod.is_daemon);
            }
        }
        let daemons = home.groups.iter().filter(|it| it.id.kind == InventoryKind::DaemonSet);
        for (spec, pod) in daemons.filter(|it| it.pods.is_empty()).flat_map(|it| &it.template) {
            fleet.keep_everywhere(pod.requests(), spec.placement());
        }
    }
    fleet
}

/// Such as `12 more nodes like m5.2xlarge`.
fn more_nodes(growth: &Growth<'_>) -> Option<String> {
    let each = growth.nodes.iter().map(|(node, count)| {
        format!("{} like {}", plural(*count as usize, "more node"), node.kind())
    });
    Some(each.collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty())
}

fn obstacle(
    fleet: &Fleet<'_>,
    (spec, pod): (&PodSpec, &Footprint),
    room: i64,
    needed: i64,
    more: Option<&str>,
) -> Obstacle {
    let counts = fleet.exclusions(spec.placement()).into_iter().map(|(exclusion, count)| {
        let state = match exclusion {
            None => "open to them",
            Some(Exclusion::Selector) => "not selected",
            Some(Exclusion::Cordon) => "cordoned",
            Some(Exclusion::Down) => "not Ready",
            Some(_) => "tainted",
        };
        format!("{count} {state}")
    });
    let (counts, requests) = (counts.collect::<Vec<_>>().join(", "), pod.requests());
    let fix = match more {
        Some(more) => format!("add {more}"),
        None => format!(
            "add nodes that match the pods' selector and tolerations, with room for {} of {requests}; none of today's could hold one",
            plural((needed - room) as usize, "pod")
        ),
    };
    let message =
        format!("there is room for {room} of {needed} pods of {requests} (nodes: {counts})");
    Obstacle::new(ObstacleKind::Capacity, message, fix)
}
