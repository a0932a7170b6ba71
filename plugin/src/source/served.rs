//! What the custom metrics API serves, asked for as the HPA controller asks.

use std::cell::OnceCell;

use scaling_analysis::snapshot::{MetricQuery, Served};
use serde::Deserialize;
use serde_json::Value;

use crate::cluster::{ApiError, Cluster, escape};

const GROUP: &str = "/apis/custom.metrics.k8s.io";

pub struct MetricsApi<'a> {
    cluster: &'a Cluster,
    version: OnceCell<String>,
    /// Set by the first failure that every later request would meet too.
    outage: OnceCell<String>,
}

#[derive(Deserialize)]
struct ValueList {
    items: Vec<Served>,
}

impl<'a> MetricsApi<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self { cluster, version: OnceCell::new(), outage: OnceCell::new() }
    }

    /// The value, or why there is none.
    pub fn value(&self, query: &MetricQuery) -> Result<Served, String> {
        if let Some(outage) = self.outage.get() {
            return Err(outage.clone());
        }
        let MetricQuery { schedule, namespace, metric, labels, .. } = query;
        let path = format!(
            "{GROUP}/{}/namespaces/{}/{}.{}/{}/{}?metricLabelSelector={}",
            escape(self.version()?),
            escape(namespace),
            schedule.kind.plural(),
            schedule.kind.group(),
            escape(&schedule.name),
            escape(metric),
            escape(labels),
        );
        match self.cluster.get::<ValueList>(&path).map(|list| list.items.first().copied()) {
            Ok(Some(served)) => Ok(served),
            Err(error) if error.is_forbidden() => {
                Err("you may not read the custom metrics API".to_owned())
            }
            Err(error) if !error.is_not_found() => Err(self.down(&error)),
            _ => Err("the adapter has no value for this metric".to_owned()),
        }
    }

    fn version(&self) -> Result<&str, String> {
        if let Some(version) = self.version.get() {
            return Ok(version);
        }
        let group: Value = self.cluster.get(GROUP).map_err(|error| self.down(&error))?;
        Ok(self.version.get_or_init(|| {
            group["preferredVersion"]["version"].as_str().unwrap_or("v1beta1").to_owned()
        }))
    }

    fn down(&self, error: &ApiError) -> String {
        let reason = if error.is_not_found() {
            "the cluster has no custom metrics API".to_owned()
        } else {
            format!("the custom metrics API is down ({error})")
        };
        self.outage.get_or_init(|| reason).clone()
    }
}
