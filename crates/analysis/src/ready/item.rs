//! Brings together all that is known of one HPA's pods.

use super::{
    Context, Item, Requests, StartUp, arrival::Arrivals, census::Group, health, late, limits,
    plan::Plan,
};

pub(super) fn check<'a>(
    context: Context<'a>,
    plan: &'a Plan<'a>,
    group: Option<&'a Group<'a>>,
) -> Item {
    let (wanted, start_up) = (plan.wanted(), StartUp::new(context.options.start_up, group));
    let arrivals = Arrivals::new(context, plan, group, start_up.time);
    let (mut ready, mut ready_at) = (arrivals.ready_by(context.at), arrivals.ready_at(wanted));

    let mut obstacles = plan.faults.clone();
    obstacles.extend(limits::of_hpa(context, plan));
    obstacles.extend(group.into_iter().flat_map(|group| group.obstacles.iter().cloned()));
    let (window, is_short) = (plan.window.as_ref(), ready < wanted);
    let growing = group.filter(|it| it.ready_now() < wanted);
    let failing = growing.map_or(0, |it| health::failing_pods(context, it, start_up.time));
    if let Some(group) = growing.filter(|_| failing > 0) {
        obstacles.push(health::failing_template(plan.id, failing));
        (ready, ready_at) = (ready.min(group.ready_now()), None);
    } else if arrivals.stuck > 0 && is_short {
        obstacles.push(health::stuck_pods(arrivals.stuck, wanted));
    }
    let will_get_more = !arrivals.are_all_asked_for();
    let retry = group.filter(|_| is_short);
    let retry = retry.and_then(|it| health::awaited_retry(context, it, will_get_more));
    // Those two say why pods that are asked for are late, and no change to the schedule would help.
    let is_explained = !will_get_more && (retry.is_some() || failing > 0);
    obstacles.extend(retry);
    let late = window.filter(|_| is_short && !is_explained);
    obstacles
        .extend(late.and_then(|it| late::obstacle(context, (plan.id, it), &arrivals, start_up)));
    obstacles.sort_by_key(|obstacle| obstacle.kind);

    let requests = group.and_then(|group| group.template.as_deref()).map(|(_, pod)| {
        let mut requests = Requests::default();
        requests.0.add(pod.requests(), wanted);
        requests
    });
    Item {
        id: plan.id.clone(),
        wanted,
        ready,
        ready_at: ready_at.filter(|_| window.is_some()),
        passes: obstacles.is_empty() && ready == wanted,
        obstacles,
        window_end: window.map(|window| window.end),
        start_up,
        requests,
        target: plan.target.clone(),
    }
}
