//! Takes each namespace's new pods through its LimitRanges and quotas.

use scaling_capacity::{Footprint, Ledger, Overdraft};
use scaling_types::text::quote;

use super::{
    Obstacle, ObstacleKind,
    census::{Census, Group, Namespace},
    health,
};

/// Sets how many pods each workload is admitted, and its obstacles.
pub(super) fn admit(census: &mut Census<'_>) {
    census.namespaces.values_mut().for_each(admit_in);
}

fn admit_in(home: &mut Namespace<'_>) {
    let refusals: Vec<_> = home.groups.iter().map(|group| refusal(home, group)).collect();
    let before = ledger(home);
    // All that is asked for, then all that would be once the HPAs' own obstacles are mended.
    let (mut asked, mut mended, mut ledger) = (before.clone(), before.clone(), before);
    let mut admitted = vec![0; home.groups.len()];
    // Workloads that no schedule moves have their pods before the others start to scale.
    for is_scheduled in [false, true] {
        let (mut indexes, mut claims) = (Vec::new(), Vec::new());
        for (index, group) in home.groups.iter().enumerate() {
            let Some(pod) = footprint(group).filter(|_| group.is_scheduled == is_scheduled) else {
                continue;
            };
            let new = |replicas: i64| (replicas - group.existing()).max(0);
            let own = if refusals[index].is_some() { 0 } else { new(group.asked) };
            asked.add(pod, own);
            mended.add(pod, own.max(new(group.wanted)));
            indexes.push(index);
            claims.push((pod, own));
        }
        indexes.into_iter().zip(ledger.admit(&claims)).for_each(|(it, pods)| admitted[it] = pods);
    }

    for ((group, admitted), refusal) in home.groups.iter_mut().zip(admitted).zip(refusals) {
        let Some((_, pod)) = group.template.as_deref() else {
            group.admitted = group.asked.max(group.existing());
            continue;
        };
        group.admitted = group.existing() + admitted;
        if group.wanted <= group.existing() {
            continue;
        }
        let is_hindered = group.admitted < group.wanted;
        let matters = |it: &Overdraft<'_>| {
            is_hindered
                || asked.overdrafts(pod).any(|now| (now.quota, now.key) == (it.quota, it.key))
        };
        let overdrafts = mended.overdrafts(pod).filter(matters).map(|it| obstacle(&it));
        group.obstacles.extend(refusal.into_iter().chain(overdrafts));
    }
}

fn footprint<'g>(group: &'g Group<'_>) -> Option<&'g Footprint> {
    group.template.as_deref().map(|(_, footprint)| footprint)
}

/// What the pods that stay use of the quotas.
fn ledger<'a>(home: &Namespace<'a>) -> Ledger<'a> {
    let mut ledger = Ledger::new(home.quotas.iter().copied());
    if home.quotas.is_empty() {
        return ledger;
    }
    home.pods().for_each(|pod| ledger.keep(&pod.model.footprint, 1));
    home.ended.iter().for_each(|pod| ledger.keep_ended(&pod.model.footprint));
    home.leaving.iter().for_each(|pod| ledger.release(&pod.model.footprint));
    for group in home.groups.iter().filter(|group| group.pods.is_empty()) {
        footprint(group).into_iter().for_each(|pod| ledger.keep(pod, group.existing()));
    }
    ledger
}

fn refusal(home: &Namespace<'_>, group: &Group<'_>) -> Option<Obstacle> {
    let (pod, _) = group.template.as_deref()?;
    let by_range = home.limit_ranges.iter().find_map(|(name, range)| range.refusal(name, pod));
    let known =
        by_range.or_else(|| home.quotas.iter().find_map(|(name, quota)| quota.refusal(name, pod)));
    let known = known.map(|it| Obstacle::new(ObstacleKind::Quota, it.message, it.fix));
    known.or_else(|| health::refusal(home, group))
}

fn obstacle(Overdraft { quota, key, hard, needed, .. }: &Overdraft<'_>) -> Obstacle {
    let quota = quote(quota);
    Obstacle::new(
        ObstacleKind::Quota,
        format!("quota {quota} limits {key} to {hard}, and the pods that it covers need {needed}"),
        format!("raise {key} in quota {quota} to {needed}"),
    )
}
