//! Finds the adapter's Deployment, whose flags decide what a schedule yields.

use std::fmt;

use scaling_adapter::Flags;
use serde::Deserialize;
use serde_json::Value;

use crate::cluster::{ApiError, Cluster, escape};

const NAME: &str = "kube-metrics-adapter";
const API_SERVICE: &str =
    "/apis/apiregistration.k8s.io/v1/apiservices/v1beta1.custom.metrics.k8s.io";
const USUAL_NAMESPACE: &str = "kube-system";

pub struct Adapter {
    namespace: String,
    name: String,
    pub flags: Flags,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Container {
    name: String,
    image: String,
    command: Vec<String>,
    args: Vec<String>,
}

impl Adapter {
    /// The adapter, or why it is not known. Only a cluster that does not answer is an error.
    ///
    /// The namespace that serves custom metrics comes first, as any tenant can use the label.
    pub fn find(cluster: &Cluster) -> Result<Result<Self, String>, ApiError> {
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
                Ok(found) => match found["items"]
                    .as_array()
                    .map_or(std::slice::from_ref(&found), Vec::as_slice)
                {
                    [] => {}
                    [deployment] => return Ok(Ok(Self::new(deployment))),
                    _ => reason = "several Deployments are labelled as the adapter",
                },
                Err(error) if error.is_forbidden() => {
                    reason = "you may not read the adapter's Deployment"
                }
                Err(_) => {}
            }
        }
        Ok(Err(reason.to_owned()))
    }

    fn new(deployment: &Value) -> Self {
        let containers =
            Vec::<Container>::deserialize(&deployment["spec"]["template"]["spec"]["containers"])
                .unwrap_or_default();
        let own = containers
            .iter()
            .find(|it| it.name.contains(NAME) || it.image.contains(NAME))
            .or(containers.first());
        let words = own.map(|it| [it.command.as_slice(), &it.args].concat()).unwrap_or_default();
        let text = |field| deployment["metadata"][field].as_str().unwrap_or_default().to_owned();
        Self { namespace: text("namespace"), name: text("name"), flags: Flags::parse(&words) }
    }
}

/// Sets apart a refusal, which still is an answer.
fn answered(result: Result<Value, ApiError>) -> Result<Result<Value, ApiError>, ApiError> {
    match result {
        Err(error) if error.code().is_none() => Err(error),
        answer => Ok(answer),
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Deployment {}/{}", self.namespace, self.name)
    }
}
