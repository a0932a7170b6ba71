//! The last two links: the pods find a node, and become Ready.

use std::collections::BTreeMap;

use scaling_types::text::{plural, quote};

use super::{Case, Cause, Link};
use crate::{describe::evidence::Pod, rough, shell::word, snapshot::inventory::is_failure};

/// Why a pod is not Ready. Pods with the same trouble make one cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trouble<'a> {
    Gated,
    NoNode,
    /// No scheduler has said anything of it.
    Unseen,
    /// A container and the reason why it waits.
    Waiting(&'a str, &'a str),
    Starting,
}

pub(super) fn causes(case: &Case<'_>) -> Vec<Cause> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for pod in case.evidence.pods.iter().flatten().filter(|pod| !pod.is_ready()) {
        groups.entry(trouble(pod)).or_default().push(pod);
    }
    let cause = |(trouble, pods): (_, Vec<&Pod>)| {
        let oldest = pods.iter().min_by_key(|pod| pod.metadata.creation_timestamp)?;
        Some(cause(case, &trouble, pods.len(), oldest))
    };
    groups.into_iter().filter_map(cause).collect()
}

fn trouble(pod: &Pod) -> Trouble<'_> {
    if let Some(condition) = pod.unscheduled() {
        return if condition.reason == "SchedulingGated" {
            Trouble::Gated
        } else {
            Trouble::NoNode
        };
    }
    if pod.is_unseen() {
        return Trouble::Unseen;
    }
    let stuck = pod.containers().find_map(|container| {
        match container.state.waiting.as_ref()?.reason.as_str() {
            reason if !is_failure(reason) => None,
            // The kubelet goes back and forth between these two.
            "ErrImagePull" => Some((&container.name, "ImagePullBackOff")),
            reason => Some((&container.name, reason)),
        }
    });
    stuck.map_or(Trouble::Starting, |(container, reason)| Trouble::Waiting(container, reason))
}

fn cause(case: &Case<'_>, trouble: &Trouble<'_>, count: usize, oldest: &Pod) -> Cause {
    let age = oldest.metadata.creation_timestamp.map(|at| rough(case.examiner.clock.now - at));
    let name = word(&oldest.metadata.name);
    let pods = format!("{} {}", plural(count, "pod"), if count == 1 { "is" } else { "are" });
    let since = age.map(|age| format!(", for up to {age}")).unwrap_or_default();
    let describe = format!("kubectl describe pod {name}{}", case.namespace_flag());
    let scheduler = oldest.unscheduled().map_or("", |it| it.message.as_str());
    // What follows is about evicting other pods, and repeats the count of nodes.
    let scheduler = scheduler.split(" preemption:").next().unwrap_or_default();

    let cause = match *trouble {
        Trouble::Gated => Cause::new(
            Link::Scheduling,
            format!("{pods} held back by a scheduling gate{since}"),
            format!("see whose gate it is, and why it stays: {describe}"),
        ),
        Trouble::NoNode => Cause::new(
            Link::Scheduling,
            format!("{pods} pending without a node{since}: {scheduler}"),
            node_fix(scheduler, count),
        ),
        Trouble::Unseen => Cause::new(
            Link::Scheduling,
            format!("{pods} pending{since}, and no scheduler has looked yet"),
            "if that lasts, see that the scheduler in their schedulerName runs",
        ),
        Trouble::Waiting(container, reason) => {
            let message =
                format!("{pods} not Ready, with container {} in {reason}", quote(container));
            let logs = format!(
                "kubectl logs {name}{} -c {} --previous",
                case.namespace_flag(),
                word(container)
            );
            let status = oldest.containers().find(|it| it.name == container);
            let waiting = status.and_then(|it| it.state.waiting.as_ref());
            let ended = status.and_then(|it| it.last_state.terminated.as_ref());
            let fix = match reason {
                _ if ended.is_some_and(|it| it.reason == "OOMKilled") => {
                    format!("raise resources.limits.memory of container {}", quote(container))
                }
                "CrashLoopBackOff" => format!("see why it ends: {logs}"),
                "ImagePullBackOff" | "InvalidImageName" => {
                    "correct the image's name and tag, or the pull secret".to_owned()
                }
                _ => format!("supply what the container lacks: {describe}"),
            };
            let fix = match case.spec.scale_target_ref.kind == "StatefulSet" {
                true => format!(
                    "{fix}; then delete pod {name}, as a StatefulSet replaces none that is not Ready"
                ),
                false => fix,
            };
            let ended = ended
                .map(|it| format!("it last ended with {}, exit code {}", it.reason, it.exit_code));
            Cause::new(Link::StartUp, message, fix)
                .shown_by(waiting.map(|it| it.message.clone()).filter(|it| !it.is_empty()))
                .shown_by(ended)
        }
        Trouble::Starting => Cause::new(
            Link::StartUp,
            format!("{pods} not Ready{since}"),
            format!("if that is longer than they take to start, check their probes: {describe}"),
        ),
    };
    let event =
        case.evidence.warning("Pod", &oldest.metadata.name, |it| it.reason != "FailedScheduling");
    cause.with_event(event)
}

fn node_fix(scheduler: &str, count: usize) -> String {
    const FIXES: [(&str, &str); 6] = [
        ("Insufficient", "lower their requests"),
        ("taint", "tolerate the taint"),
        ("node affinity", "loosen their node selector or affinity"),
        ("anti-affinity", "loosen their anti-affinity"),
        ("topology spread", "loosen their spread constraints"),
        ("unschedulable", "uncordon nodes"),
    ];
    if scheduler.to_lowercase().contains("persistentvolumeclaim") {
        return "see that their PersistentVolumeClaims exist and can be bound".to_owned();
    }
    let others = FIXES.iter().filter(|(word, _)| scheduler.contains(word));
    let others: String = others.map(|(_, fix)| format!(", or {fix}")).collect();
    format!("add nodes with room for {}{others}", plural(count, "more pod"))
}

/// Why a pod is not Ready, in a line. `None` if it is.
pub(super) fn state(pod: &Pod) -> Option<String> {
    let state = match trouble(pod) {
        _ if pod.is_ready() => return None,
        Trouble::Gated | Trouble::NoNode | Trouble::Unseen => "has no node".to_owned(),
        Trouble::Waiting(_, reason) => format!("is in {reason}"),
        Trouble::Starting => "is not Ready".to_owned(),
    };
    Some(format!("pod {} {state}", pod.metadata.name))
}
