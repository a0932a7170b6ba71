//! kube-metrics-adapter, without which a valid schedule does nothing.

use scaling_analysis::Adapter;
use scaling_types::Settings;
use serde_json::Value;

use super::{
    api::Api,
    check::{Checked, failed, skipped},
};

const GROUP: &str = "custom.metrics.k8s.io";
const WINDOW_FLAG: &str = "scaling-schedule-default-scaling-window";

pub fn api_service(api: &Api<'_>) -> Checked {
    let mut services: Vec<Value> = api.list("/apis/apiregistration.k8s.io/v1/apiservices")?;
    services.retain(|service| service["spec"]["group"] == GROUP);
    if services.is_empty() {
        let fix = "install kube-metrics-adapter, with its APIService";
        return Err(failed(format!("no APIService serves {GROUP}"), fix));
    }
    for service in &services {
        let mut conditions = service["status"]["conditions"].as_array().into_iter().flatten();
        let available = conditions.find(|it| it["type"] == "Available").unwrap_or(&Value::Null);
        if available["status"] != "True" {
            let name = service["metadata"]["name"].as_str().unwrap_or(GROUP);
            let reason = available["message"].as_str().unwrap_or("it has no status yet");
            let fix = "get the adapter's pod running and ready, behind the Service that this names";
            return Err(failed(format!("APIService {name} is not available: {reason}"), fix));
        }
    }
    Ok(format!("{GROUP} is available"))
}

/// `found` is the adapter's Deployment, or why it is not known. It may well run under another name.
pub fn serves_schedules(found: &Result<Adapter, String>) -> Checked {
    let adapter = found.as_ref().map_err(skipped)?;
    if adapter.flags.serves_schedules() {
        Ok(format!("{adapter} runs with --scaling-schedule"))
    } else {
        Err(failed(format!("{adapter} serves no schedules"), "add --scaling-schedule to its args"))
    }
}

/// If the two differ, installing the webhook changes the ramps of schedules that name no window.
pub fn same_window(found: &Result<Adapter, String>, our_minutes: i64) -> Checked {
    let (overrides, unreadable) = found.as_ref().map_err(skipped)?.flags.settings();
    if unreadable.contains(&WINDOW_FLAG) {
        return Err(skipped(format!("cannot read the value of the adapter's --{WINDOW_FLAG}")));
    }
    let theirs = Settings::default().with(&overrides).default_window;
    let setting = match theirs.whole_minutes() {
        Some(minutes) if minutes == our_minutes => {
            return Ok(format!("the adapter's default window is {theirs} too"));
        }
        Some(_) => format!("adapter.defaultWindow: {theirs}"),
        None => "defaulting: false".to_owned(),
    };
    Err(failed(
        format!("our default window is {our_minutes}m, but the adapter's is {theirs}"),
        format!("set `{setting}` in the webhook's config file"),
    ))
}
