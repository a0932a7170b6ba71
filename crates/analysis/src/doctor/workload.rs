//! The Deployment behind the webhook's Service, which every install names alike.

use scaling_rules::Config;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::{
    api::{Api, escape},
    check::{Checked, failed, skipped, warning},
    registration::{INSTALL, Service},
};

pub fn replicas(api: &Api<'_>, service: &Service) -> Checked {
    let Service { namespace, name } = service;
    if api.get::<IgnoredAny>(&path(service, "/api/v1", "services", name))?.is_none() {
        return Err(failed(format!("there is no Service {service}"), INSTALL));
    }
    let deployment = deployment(api, service)?;
    if deployment["status"]["observedGeneration"].is_null() {
        return Err(skipped(format!("Deployment {service} has no status yet")));
    }
    let ready = deployment["status"]["readyReplicas"].as_u64().unwrap_or(0);
    let wanted = deployment["spec"]["replicas"].as_u64().unwrap_or(1);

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
    let deployment = deployment(api, service).ok()?;
    let volumes = deployment["spec"]["template"]["spec"]["volumes"].as_array()?;
    let name = volumes.iter().find(|it| it["name"] == "config")?["configMap"]["name"].as_str()?;
    let config_map: Value = api.get(&path(service, "/api/v1", "configmaps", name)).ok()??;
    Config::from_yaml(config_map["data"]["config.yaml"].as_str()?).ok()
}

fn deployment(api: &Api<'_>, service: &Service) -> Checked<Value> {
    let found = api.get(&path(service, "/apis/apps/v1", "deployments", &service.name))?;
    found.ok_or_else(|| skipped(format!("there is no Deployment {service} to look at")))
}

/// An object in the Service's namespace.
fn path(service: &Service, api: &str, resource: &str, name: &str) -> String {
    format!("{api}/namespaces/{}/{resource}/{}", escape(&service.namespace), escape(name))
}
