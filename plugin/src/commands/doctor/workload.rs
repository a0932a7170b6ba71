//! The Deployment behind the webhook's Service, which every install names alike.

use k8s_openapi::api::{apps::v1::Deployment, core::v1::ConfigMap};
use scaling_rules::Config;
use serde::de::IgnoredAny;

use super::{
    api::Api,
    check::{Checked, failed, skipped, warning},
    registration::{INSTALL, Service},
};
use crate::cluster::escape;

pub fn replicas(api: &Api<'_>, service: &Service) -> Checked {
    let Service { namespace, name } = service;
    if api.get::<IgnoredAny>(&path(service, "/api/v1", "services", name))?.is_none() {
        return Err(failed(format!("there is no Service {service}"), INSTALL));
    }
    let Deployment { spec, status, .. } = deployment(api, service)?;
    let status = status
        .filter(|status| status.observed_generation.is_some())
        .ok_or_else(|| skipped(format!("Deployment {service} has no status yet")))?;
    let ready = status.ready_replicas.unwrap_or(0);
    let wanted = spec.and_then(|spec| spec.replicas).unwrap_or(1);

    let message = format!("{ready} of {wanted} ready in {service}");
    let look = format!(
        "look at `kubectl -n {namespace} describe pods` and `kubectl -n {namespace} logs deployment/{name}`"
    );
    let scale = format!("run `kubectl -n {namespace} scale deployment/{name} --replicas=2`");
    match (ready, wanted) {
        (0, 0) => Err(failed(message, scale)),
        (0, _) => Err(failed(message, look)),
        _ if ready < wanted => Err(warning(message, look)),
        (1, _) => {
            Err(warning(format!("{message}, so losing it blocks all schedule changes"), scale))
        }
        _ => Ok(message),
    }
}

/// The settings that the replicas mount, if they can be read.
pub fn config(api: &Api<'_>, service: &Service) -> Option<Config> {
    let volumes = deployment(api, service).ok()?.spec?.template.spec?.volumes?;
    let name = volumes.into_iter().find(|volume| volume.name == "config")?.config_map?.name;
    let config_map: ConfigMap = api.get(&path(service, "/api/v1", "configmaps", &name)).ok()??;
    Config::from_yaml(config_map.data?.get("config.yaml")?).ok()
}

fn deployment(api: &Api<'_>, service: &Service) -> Checked<Deployment> {
    let found = api.get(&path(service, "/apis/apps/v1", "deployments", &service.name))?;
    found.ok_or_else(|| skipped(format!("there is no Deployment {service} to look at")))
}

/// An object in the Service's namespace.
fn path(service: &Service, api: &str, resource: &str, name: &str) -> String {
    format!("{api}/namespaces/{}/{resource}/{}", escape(&service.namespace), escape(name))
}
