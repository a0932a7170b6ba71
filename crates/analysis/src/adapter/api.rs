//! The two metrics APIs, through which HPAs get what the adapter collects.

use std::{collections::BTreeMap, fmt};

use scaling_types::hpa::MetricType;
use serde::Deserialize;
use serde_json::Value;

use super::{Adapter, Installation};

/// An API that the HPA controller asks for metrics.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MetricsApi {
    /// For Pods and Object metrics, and so for schedules.
    Custom,
    /// For External metrics.
    External,
}

/// The registration of one version of a metrics API.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ApiService {
    /// The API.
    pub api: MetricsApi,
    /// The namespace and name of the Service that it leads to.
    pub address: Option<(String, String)>,
    /// That Service.
    pub service: Service,
    name: String,
    /// Why it is not available.
    outage: Option<String>,
}

/// What is known of the Service behind an APIService.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Service {
    /// It could not be read, or it picks its endpoints by other means than labels.
    Unknown,
    /// It does not exist.
    Missing,
    /// It leads to the pods with these labels.
    Selects(BTreeMap<String, String>),
}

/// Why a metrics API does not bring the adapter's values to the HPAs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct ApiFault {
    /// What is wrong.
    pub message: String,
    /// What to change.
    pub fix: String,
    /// Whether it is set up to bypass the adapter. Other faults may pass, or come from an install
    /// that is not finished.
    pub is_by_design: bool,
}

impl MetricsApi {
    /// Both.
    pub const ALL: [Self; 2] = [Self::Custom, Self::External];

    /// The API that metrics of this type come through.
    pub fn of(r#type: MetricType) -> Option<Self> {
        match r#type {
            MetricType::Pods | MetricType::Object => Some(Self::Custom),
            MetricType::External => Some(Self::External),
            MetricType::Resource | MetricType::ContainerResource | MetricType::Unknown => None,
        }
    }

    /// Its API group.
    pub const fn group(self) -> &'static str {
        match self {
            Self::Custom => "custom.metrics.k8s.io",
            Self::External => "external.metrics.k8s.io",
        }
    }

    const fn flag(self) -> &'static str {
        match self {
            Self::Custom => "enable-custom-metrics-api",
            Self::External => "enable-external-metrics-api",
        }
    }
}

impl fmt::Display for MetricsApi {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.group())
    }
}

impl ApiService {
    /// Reads an APIService, if it is for a metrics API. Its Service is not yet known.
    pub fn read(object: &Value) -> Option<Self> {
        let (spec, text) = (&object["spec"], |value: &Value| value.as_str().map(str::to_owned));
        let mut conditions = object["status"]["conditions"].as_array().into_iter().flatten();
        let available = conditions.find(|it| it["type"] == "Available").unwrap_or(&Value::Null);
        let reason =
            || text(&available["message"]).unwrap_or_else(|| "it has no status yet".into());
        Some(Self {
            api: MetricsApi::ALL.into_iter().find(|api| spec["group"] == api.group())?,
            address: text(&spec["service"]["namespace"]).zip(text(&spec["service"]["name"])),
            service: Service::Unknown,
            name: text(&object["metadata"]["name"])?,
            outage: (available["status"] != "True").then(reason),
        })
    }

    /// Whether its requests go to the adapter's pods, if that can be told.
    pub(super) fn leads_to(&self, adapter: &Adapter) -> Option<bool> {
        let is_elsewhere = self.address.as_ref()?.0 != adapter.namespace;
        match &self.service {
            Service::Unknown => None,
            Service::Missing => is_elsewhere.then_some(false),
            Service::Selects(labels) => Some(
                !is_elsewhere
                    && labels.iter().all(|(key, it)| adapter.pod_labels.get(key) == Some(it)),
            ),
        }
    }
}

impl Service {
    /// Reads a Service.
    pub fn read(object: &Value) -> Self {
        let labels = BTreeMap::deserialize(&object["spec"]["selector"]).ok();
        labels.filter(|labels| !labels.is_empty()).map_or(Self::Unknown, Self::Selects)
    }
}

impl Installation {
    /// The first reason why the adapter's values do not come through `api`, as far as is known.
    pub fn api_fault(&self, api: MetricsApi) -> Option<ApiFault> {
        let fault = |message, fix: &str, is_by_design| ApiFault {
            message,
            fix: fix.to_owned(),
            is_by_design,
        };
        let adapter = self.adapter.as_ref().ok();
        if let Some(adapter) = adapter.filter(|it| it.flags.is_off(api.flag())) {
            let message =
                format!("{adapter} runs with --{}=false, so it does not serve {api}", api.flag());
            return Some(fault(message, "remove that flag from its args", true));
        }
        let services: Vec<_> =
            self.api_services.as_ref()?.iter().filter(|it| it.api == api).collect();
        if services.is_empty() {
            let fix = match adapter {
                Some(_) => "create that APIService, and have it lead to the adapter's Service",
                None => "install kube-metrics-adapter, with its APIService",
            };
            return Some(fault(format!("no APIService serves {api}"), fix, false));
        }
        let foreign = services.iter().find_map(|it| {
            let adapter = adapter.filter(|adapter| it.leads_to(adapter) == Some(false))?;
            let (namespace, name) = it.address.as_ref()?;
            Some(format!(
                "APIService {} leads to Service {namespace}/{name}, not to the adapter, {adapter}",
                it.name
            ))
        });
        if let Some(message) = foreign {
            let fix = "only one server can have this API: take the metrics from that one, or, if nothing \
                       needs it, point the APIService at the adapter's Service";
            return Some(fault(message, fix, true));
        }
        services.iter().find_map(|it| {
            let fix = "get the adapter's pod running and ready, behind the Service that this names";
            Some(fault(
                format!("APIService {} is not available: {}", it.name, it.outage.as_ref()?),
                fix,
                false,
            ))
        })
    }

    /// Whether `api` is known to lead to the adapter, so that no other provider can serve a metric.
    pub fn owns(&self, api: MetricsApi) -> bool {
        let (Ok(adapter), Some(services)) = (&self.adapter, &self.api_services) else {
            return false;
        };
        services.iter().any(|it| it.api == api && it.leads_to(adapter) == Some(true))
    }
}
