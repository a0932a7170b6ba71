//! The links of the adapter and of the metrics APIs: it runs, it may collect, and it is reached.
//!
//! A metric that has a value shows that all this works, so only the others are looked into.

use scaling_types::text::quote;

use super::{Case, Cause, Link, MetricRow, nudge, pods};
use crate::{
    adapter::{Adapter, MetricsApi},
    describe::evidence::Need,
    shell::word,
};

pub(super) fn causes(case: &Case<'_>) -> Vec<Cause> {
    let setup = case.examiner.setup;
    let mut causes = Vec::new();
    if let Some(adapter) = setup.adapter().filter(|_| ours_without_value(case).next().is_some()) {
        match not_running(case, adapter) {
            Some(cause) => causes.push(cause),
            None => causes.extend(lacking_rights(case, adapter)),
        }
    }
    for row in case.rows.iter().filter(|row| !row.has_value()) {
        let fault = MetricsApi::of(row.r#type).and_then(|api| setup.installation.api_fault(api));
        // That an API bypasses the adapter is no fault for another provider's metric.
        let applies = |by_design: bool| row.collector.is_some() || (row.fails && !by_design);
        let Some(fault) = fault.filter(|fault| applies(fault.is_by_design)) else { continue };
        match causes.iter_mut().find(|cause| cause.message == fault.message) {
            Some(cause) => cause.metrics.push(row.index),
            None => {
                causes.push(Cause::new(Link::Api, fault.message, fault.fix).of_metric(row.index))
            }
        }
    }
    causes
}

pub(super) fn unchecked(case: &Case<'_>) -> Vec<String> {
    let installation = &case.examiner.setup.installation;
    let lacks_value = ours_without_value(case).next().is_some();
    let uses_adapter = case.rows.iter().any(|row| row.collector.is_some());
    if !uses_adapter || !case.examiner.snapshot.coverage.is_cluster() {
        return Vec::new();
    }
    let serves_all = case.rows.iter().all(|row| row.collector.is_none() || row.served.is_some());
    let unasked = |to_nudge| {
        let mut rights = case.evidence.rights.iter();
        rights.any(|(right, allowed)| allowed.is_none() && (right.need == Need::Nudge) == to_nudge)
    };
    let adapter = match &installation.adapter {
        Err(reason) => (!serves_all || nudge::is_needed(case))
            .then(|| format!("the adapter's flags and rights: {reason}")),
        Ok(_) => (unasked(false) && lacks_value || unasked(true) && nudge::is_needed(case))
            .then(|| "the adapter's rights: you may not create subjectaccessreviews".to_owned()),
    };
    let apis = (installation.api_services.is_none() && lacks_value)
        .then(|| "where the metrics APIs lead: you may not read apiservices".to_owned());
    adapter.into_iter().chain(apis).collect()
}

/// Such as `service account kube-system/adapter`.
pub(super) fn account(adapter: &Adapter) -> String {
    format!("service account {}/{}", adapter.namespace, adapter.service_account)
}

fn ours_without_value<'a>(case: &'a Case<'_>) -> impl Iterator<Item = &'a MetricRow> {
    case.rows.iter().filter(|row| row.collector.is_some() && !row.has_value())
}

fn not_running(case: &Case<'_>, adapter: &Adapter) -> Option<Cause> {
    let (deployment, evidence) = (case.evidence.adapter.as_ref()?, case.evidence);
    let at = format!("deployment/{} -n {}", word(&adapter.name), word(&adapter.namespace));
    let states: Vec<_> = evidence.adapter_pods.iter().filter_map(pods::state).collect();
    // A Deployment that no controller has looked at has no count to go by.
    let is_counted = deployment.status.as_object().is_some_and(|status| !status.is_empty());
    let is_down = match evidence.adapter_pods.len() {
        0 => is_counted && deployment.status["readyReplicas"].as_i64().unwrap_or(0) == 0,
        pods => states.len() == pods,
    };
    let (state, fix) = if deployment.spec["replicas"] == 0 {
        ("is scaled to 0", format!("kubectl scale {at} --replicas=1"))
    } else if is_down {
        let lint = "`kubectl scaling lint -A` finds an object that crashes it";
        ("has no Ready pod", format!("see why: kubectl logs {at} --previous; {lint}"))
    } else {
        return None;
    };
    let cause = Cause::new(Link::Adapter, format!("the adapter, {adapter}, {state}"), fix);
    let cause = cause.shown_by(states.into_iter().take(3));
    Some(ours_without_value(case).fold(cause, |cause, row| cause.of_metric(row.index)))
}

fn lacking_rights(case: &Case<'_>, adapter: &Adapter) -> Vec<Cause> {
    let installation = &case.examiner.setup.installation;
    // Where the API does not bring the adapter's values, its rights make no difference yet.
    let is_reached = |row: &&MetricRow| {
        MetricsApi::of(row.r#type).is_some_and(|api| installation.api_fault(api).is_none())
    };
    let serves_some = case.rows.iter().any(|row| row.collector.is_some() && row.has_value());
    let cause = |row: &MetricRow| {
        let denied = case.evidence.rights.iter().filter(|(right, allowed)| {
            *allowed == Some(false)
                && (right.need == Need::Metric(row.index)
                    || (right.need == Need::AllMetrics && !serves_some))
        });
        let denied: Vec<_> = denied.map(|(right, _)| right.to_string()).collect();
        let (rights, name) = (denied.join(" and "), quote(&row.name));
        let message = format!("the adapter may not {rights}, which it needs for metric {name}");
        let fix = format!("in a ClusterRole of {}, allow it to {rights}", account(adapter));
        (!denied.is_empty()).then(|| Cause::new(Link::Adapter, message, fix).of_metric(row.index))
    };
    ours_without_value(case).filter(is_reached).filter_map(cause).collect()
}
