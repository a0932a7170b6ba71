//! The rules that compare an HPA with other objects. Only `lint` applies them.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use scaling_adapter::{Flags, hpa::Metric};
use scaling_types::{
    Kind,
    hpa::{HpaSpec, MetricType},
    text::quote,
};

use crate::{
    FieldPath, Finding, Object,
    finding::fingerprint,
    hpa::{source_path, with_metrics},
    rule,
    suggest::misspelt,
};

/// How many names a missing schedule's is compared with.
const MAX_CANDIDATES: usize = 200;
/// How many of an HPA's metrics get that search.
const MAX_SEARCHES: usize = 20;

/// What is known beyond a single HPA.
#[derive(Default)]
pub struct Surroundings {
    /// The kinds of which every schedule in reach was added, so that any other is missing.
    pub complete_kinds: Vec<Kind>,
    /// The flags of the running adapter.
    pub flags: Option<Flags>,
    /// The largest value of each schedule, by kind and namespace, then by name.
    peaks: HashMap<(Kind, Option<String>), BTreeMap<String, BTreeSet<i64>>>,
    /// The first HPA with each External metric, and a fingerprint of its settings for it.
    externals: HashMap<ExternalKey, (String, u64)>,
}

/// The namespace, name and labels that the adapter stores an External metric under.
type ExternalKey = (Option<String>, String, BTreeMap<String, String>);

impl Surroundings {
    /// Takes note of a schedule. Add them all before checking any HPA.
    pub fn add_schedule(&mut self, kind: Kind, namespace: Option<&str>, name: &str, peak: i64) {
        let named = self.peaks.entry(scope(kind, namespace)).or_default();
        named.entry(name.to_owned()).or_default().insert(peak);
    }

    /// The findings for an HPA, which later HPAs are then compared with.
    pub fn check_hpa(&mut self, hpa: &Object) -> Vec<Finding> {
        let findings = with_metrics(hpa, |spec, metrics| {
            let mut findings = Vec::new();
            for metric in metrics.iter().filter(|metric| metric.collector.is_some()) {
                findings.extend(self.check_flags(metric));
                findings.extend(self.check_schedule(hpa, spec, metric));
                findings.extend(self.check_collision(hpa, metric));
            }
            findings
        });
        findings.unwrap_or_default()
    }

    fn check_flags(&self, metric: &Metric<'_>) -> Option<Finding> {
        let flag = metric.missing_flag(self.flags.as_ref()?)?;
        Some(Finding::new(
            &rule::DISABLED_COLLECTOR,
            source_path(metric).field("metric"),
            format!(
                "the adapter runs without {flag:.120}, so {} is never collected",
                quote(metric.name())
            ),
            "add the flag to the adapter's Deployment, or use what it has enabled",
        ))
    }

    fn check_schedule(&self, hpa: &Object, spec: &HpaSpec, metric: &Metric<'_>) -> Option<Finding> {
        let (kind, name) = spec.metrics.get(metric.index)?.schedule()?;
        let namespace = hpa.metadata.namespace.as_deref();
        let Some(peaks) = self.peaks.get(&scope(kind, namespace)).and_then(|named| named.get(name))
        else {
            return self
                .complete_kinds
                .contains(&kind)
                .then(|| self.missing(kind, namespace, name, metric));
        };
        // Manifests may hold one name several times, once for each environment.
        let peak = *peaks.first()?;
        let per_pod = metric.source.target.average_value.filter(|target| target.milli() > 0)?;
        let needed = (i128::from(peak) * 1000 + i128::from(per_pod.milli()) - 1)
            / i128::from(per_pod.milli());
        let max = spec.max_replicas;
        (needed > max.into()).then(|| {
            Finding::new(
                &rule::PEAK_EXCEEDS_MAX_REPLICAS,
                FieldPath::of("spec.maxReplicas"),
                format!(
                    "{kind} {} peaks at {peak}, which at {per_pod} a pod needs {needed} replicas",
                    quote(name)
                ),
                format!("raise maxReplicas from {max} to {needed}"),
            )
        })
    }

    fn missing(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        name: &str,
        metric: &Metric<'_>,
    ) -> Finding {
        let names = |kind| self.peaks.get(&scope(kind, namespace));
        let other_kind = Kind::SCHEDULES
            .into_iter()
            .find(|&kind| names(kind).is_some_and(|it| it.contains_key(name)));
        let similar = || {
            let candidates = names(kind).filter(|_| metric.index < MAX_SEARCHES)?.keys();
            misspelt(name, 2, candidates.take(MAX_CANDIDATES).map(String::as_str))
        };
        let help = other_kind
            .map(|kind| format!("use kind: {kind}, which has a schedule of this name"))
            .or_else(|| similar().map(|name| format!("use {name}")))
            .unwrap_or_else(|| "create the schedule, or remove the metric".to_owned());
        let message = format!(
            "there is no {kind} {}, so the metric fails and the HPA cannot scale down",
            quote(name)
        );
        Finding::new(
            &rule::MISSING_SCHEDULE,
            source_path(metric).field("describedObject.name"),
            message,
            help,
        )
    }

    fn check_collision(&mut self, hpa: &Object, metric: &Metric<'_>) -> Option<Finding> {
        if metric.r#type != MetricType::External {
            return None;
        }
        let members = metric.annotations.into_iter().flat_map(|group| &group.members);
        let settings: BTreeMap<&str, &str> = members
            .filter(|(key, _)| key.setting != "interval")
            .filter(|(key, _)| {
                metric.named_key == Some(key.setting)
                    || metric.collector.is_some_and(|it| it.knows(key.setting))
            })
            .map(|(key, value)| (key.setting, value.trim()))
            .collect();
        let settings = fingerprint(settings);
        let key =
            (hpa.metadata.namespace.clone(), metric.name().to_owned(), metric.labels().clone());
        let (other, its_settings) =
            self.externals.entry(key).or_insert_with(|| (hpa.metadata.name.clone(), settings));
        // With equal settings, each overwrites the other with the same value.
        (*other != hpa.metadata.name && *its_settings != settings).then(|| {
            Finding::new(
                &rule::COLLIDING_EXTERNAL_METRIC,
                source_path(metric).field("metric.name"),
                format!("HPA {} has a metric with this name and these labels, so each overwrites the other's value", quote(other)),
                "rename the metric and its annotations, or add a label that tells the two apart",
            )
        })
    }
}

fn scope(kind: Kind, namespace: Option<&str>) -> (Kind, Option<String>) {
    (kind, namespace.filter(|_| kind.is_namespaced()).map(str::to_owned))
}
