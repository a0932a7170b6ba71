//! Whether the adapter runs, and what it may do.

use http::{Request, header::CONTENT_TYPE};
use scaling_analysis::{
    adapter::Adapter,
    describe::evidence::{Evidence, Right, Workload},
};
use serde_json::{Value, json};

use super::{Gatherer, noted};
use crate::cluster::escape;

impl Gatherer<'_> {
    pub(super) fn add_adapter(&self, adapter: &Adapter, rights: Vec<Right>, found: &mut Evidence) {
        let (namespace, name) = (escape(&adapter.namespace), escape(&adapter.name));
        let path = format!("/apis/apps/v1/namespaces/{namespace}/deployments/{name}");
        found.adapter =
            noted(&mut found.unread, "whether the adapter runs", self.cluster.get(&path));
        // The Deployment's own count is enough where its pods may not be read.
        let selector = found.adapter.as_ref().and_then(Workload::selector);
        let pods = selector.and_then(|selector| self.pods(&adapter.namespace, &selector).ok());
        found.adapter_pods = pods.unwrap_or_default();
        let review = |right: Right| (right.clone(), self.allows(adapter, &right));
        found.rights = rights.into_iter().map(review).collect();
    }

    /// A review is a question: the API server stores nothing of it.
    fn allows(&self, adapter: &Adapter, right: &Right) -> Option<bool> {
        let Adapter { namespace, service_account, .. } = adapter;
        // The administrator of a namespace may ask about that namespace alone.
        let (kind, scope) = match &right.namespace {
            Some(name) => ("LocalSubjectAccessReview", format!("namespaces/{}/", escape(name))),
            None => ("SubjectAccessReview", String::new()),
        };
        let review = json!({
            "apiVersion": "authorization.k8s.io/v1",
            "kind": kind,
            "spec": {
                "user": format!("system:serviceaccount:{namespace}:{service_account}"),
                "groups": [
                    "system:authenticated",
                    "system:serviceaccounts",
                    format!("system:serviceaccounts:{namespace}"),
                ],
                "resourceAttributes": right,
            },
        });
        let path = format!("/apis/authorization.k8s.io/v1/{scope}{}s", kind.to_lowercase());
        let request = Request::post(path).header(CONTENT_TYPE, "application/json");
        let answer = self.cluster.send(request, review.to_string().into_bytes()).ok()?;
        serde_json::from_str::<Value>(&answer).ok()?["status"]["allowed"].as_bool()
    }
}
