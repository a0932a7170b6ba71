//! Finds the adapter's Deployment, whose flags decide what a schedule yields.

use scaling_adapter::Flags;
use scaling_analysis::Adapter;
use serde::Deserialize;
use serde_json::Value;

use crate::cluster::{ApiError, Cluster, escape};

const NAME: &str = "kube-metrics-adapter";
const API_SERVICE: &str =
    "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.custom.metrics.k8s.io";
const USUAL_NAMESPACE: &str = "kube-system";

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    name: String,
    image: String,
    command: Vec<String>,
    args: Vec<String>,
}

/// The adapter, or why it is not known. Only a cluster that fails is an error.
///
/// The namespace that serves custom metrics comes first, as any tenant can use the label.
pub fn find(cluster: &Cluster) -> Result<Result<Adapter, String>, ApiError> {
    let service = answered(cluster.get(API_SERVICE))?.unwrap_or(Value::Null);
    let namespace =
        escape(service["spec"]["service"]["namespace"].as_str().unwrap_or(USUAL_NAMESPACE));
    let in_namespace = format!("/apis/apps/v1/namespaces/{namespace}/deployments");
    let by_label = format!("labelSelector=application%3D{NAME}");
    let mut reason = "the adapter's Deployment was not found";
    for path in [
        format!("{in_namespace}?{by_label}"),
        format!("{in_namespace}/{NAME}"),
        format!("/apis/apps/v1/deployments?{by_label}"),
    ] {
        match answered(cluster.get(&path))? {
            Ok(found) => {
                match found["items"].as_array().map_or(std::slice::from_ref(&found), Vec::as_slice)
                {
                    [] => {}
                    [deployment] => return Ok(Ok(read(deployment))),
                    _ => reason = "several Deployments are labelled as the adapter",
                }
            }
            Err(error) if error.is_forbidden() => {
                reason = "you may not read the adapter's Deployment"
            }
            Err(_) => {}
        }
    }
    Ok(Err(reason.to_owned()))
}

fn read(deployment: &Value) -> Adapter {
    let containers =
        Vec::<Container>::deserialize(&deployment["spec"]["template"]["spec"]["containers"])
            .unwrap_or_default();
    let own = containers
        .iter()
        .find(|it| it.name.contains(NAME) || it.image.contains(NAME))
        .or(containers.first());
    let words = own.map(|it| [it.command.as_slice(), &it.args].concat()).unwrap_or_default();
    let text = |field| deployment["metadata"][field].as_str().unwrap_or_default().to_owned();
    Adapter::new(text("namespace"), text("name"), Flags::parse(&words))
}

/// Sets apart "forbidden" and "not found", which are answers. After any other failure the adapter
/// may well be there, and its defaults would be the wrong settings.
fn answered(result: Result<Value, ApiError>) -> Result<Result<Value, ApiError>, ApiError> {
    match result {
        Err(error) if !error.is_forbidden() && !error.is_not_found() => Err(error),
        answer => Ok(answer),
    }
}
