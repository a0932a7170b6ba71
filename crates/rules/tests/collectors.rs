//! Holds the places that list collectors to the enum.
#![allow(clippy::unwrap_used)]

use std::collections::BTreeSet;

use scaling_adapter::hpa::Collector;
use serde_json::Value;

/// The collector after this one, and whether a `type` label selects this one. A new collector does
/// not compile until it has its place here.
fn describe(collector: Collector) -> (Option<Collector>, bool) {
    use Collector::*;
    match collector {
        Pod => (Some(Http), false),
        Http => (Some(Prometheus), true),
        Prometheus => (Some(Skipper), true),
        Skipper => (Some(ExternalRps), false),
        ExternalRps => (Some(InfluxDb), true),
        InfluxDb => (Some(Sqs), true),
        Sqs => (Some(Zmon), true),
        Zmon => (Some(Nakadi), true),
        Nakadi => (Some(Schedule), true),
        Schedule => (None, false),
    }
}

#[test]
fn every_external_collector_is_listed() {
    let all = std::iter::successors(Some(Collector::Pod), |&it| describe(it).0);
    assert_eq!(all.filter(|&it| describe(it).1).collect::<Vec<_>>(), Collector::EXTERNAL);
}

#[test]
fn the_match_conditions_name_exactly_the_external_collectors() {
    let configuration: Value =
        serde_saphyr::from_str(include_str!("../../../deploy/base/validating.yaml")).unwrap();
    let conditions = configuration["webhooks"][1]["matchConditions"].as_array().unwrap();
    let condition = conditions.iter().find(|it| it["name"] == "uses-kube-metrics-adapter").unwrap();
    let (_, last_list) = condition["expression"].as_str().unwrap().rsplit_once('[').unwrap();
    let named: BTreeSet<_> = last_list.split('\'').skip(1).step_by(2).collect();
    let known = Collector::EXTERNAL.into_iter().flat_map(|it| [Some(it.name()), it.legacy_name()]);
    assert_eq!(named, known.flatten().collect());
}
