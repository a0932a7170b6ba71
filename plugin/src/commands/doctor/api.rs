//! Requests whose errors become the outcome of a check, so that one never stops the others.

use http::{Request, header::CONTENT_TYPE};
use scaling_types::Kind;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::check::{Checked, Problem, failed, skipped};
use crate::cluster::{ApiError, Cluster, collection};

pub struct Api<'a>(pub &'a Cluster);

pub enum DryRun {
    /// With the object as it would be stored.
    Admitted(Value),
    /// With the API server's reason.
    Refused(String),
}

impl Api<'_> {
    /// The object at `path`, if there is one.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Checked<Option<T>> {
        match self.0.get(path) {
            Err(error) if error.is_not_found() => Ok(None),
            answer => Ok(Some(answer?)),
        }
    }

    pub fn list<T: DeserializeOwned>(&self, path: &str) -> Checked<Vec<T>> {
        Ok(self.0.list(format!("{path}?"), |item| serde_json::from_str(item))?.0)
    }

    /// Sends a new object through admission, without storing it.
    pub fn dry_run(&self, kind: Kind, annotations: Value, spec: Value) -> Checked<DryRun> {
        let object = json!({
            "apiVersion": format!("{}/{}", kind.group(), kind.version()),
            "kind": kind,
            "metadata": {"generateName": "kubectl-scaling-doctor-", "annotations": annotations},
            "spec": spec,
        });
        let path = format!("{}?dryRun=All", collection(kind, Some(self.0.namespace())));
        let request = Request::post(path).header(CONTENT_TYPE, "application/json");
        match self.0.send(request, object.to_string().into()) {
            Ok(body) => Ok(DryRun::Admitted(serde_json::from_str(&body).unwrap_or_default())),
            Err(ApiError::Refused(status)) if rbac_refusal(&status.message).is_none() => {
                Ok(DryRun::Refused(status.message))
            }
            Err(error) => Err(error.into()),
        }
    }
}

impl From<ApiError> for Problem {
    fn from(error: ApiError) -> Self {
        let message = error.to_string();
        if error.is_forbidden() {
            skipped(rbac_refusal(&message).map_or(message.clone(), |it| format!("you cannot {it}")))
        } else {
            failed(message, "run doctor again once the API server answers")
        }
    }
}

/// What RBAC says that the user cannot do. A quota or another webhook answers 403 too.
fn rbac_refusal(message: &str) -> Option<&str> {
    Some(message.split_once("is forbidden: User ")?.1.split_once(" cannot ")?.1)
}
