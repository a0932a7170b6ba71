//! Finds the adapter's Deployment, whose flags decide what a schedule yields, and its APIServices.

use std::collections::BTreeSet;

use http::{Request, header::CONTENT_TYPE};
use scaling_analysis::adapter::{
    Adapter, ApiService, Deployment, Installation, MetricsApi, NAME, Service,
};
use serde_json::{Value, json};

use crate::cluster::{ApiError, Cluster, escape};

const API_SERVICES: &str = "/apis/apiregistration.k8s.io/v1/apiservices";
const USUAL_NAMESPACE: &str = "kube-system";

/// An answer, or a refusal that is one too: forbidden, or not found.
type Answered<T> = Result<Result<T, ApiError>, ApiError>;

/// Only a cluster that fails is an error, because the adapter's defaults may be the wrong settings.
pub fn find(cluster: &Cluster) -> Result<Installation, ApiError> {
    let api_services = api_services(cluster)?;
    let adapter = deployment(cluster, api_services.as_deref().unwrap_or_default())?;
    Ok(Installation::new(adapter, api_services))
}

/// The namespaces that serve metrics come first, because any tenant can use the name or the image.
fn deployment(cluster: &Cluster, apis: &[ApiService]) -> Result<Result<Adapter, String>, ApiError> {
    let serving: BTreeSet<_> =
        apis.iter().filter_map(|it| Some(it.address.as_ref()?.0.as_str())).collect();
    let usual = Some(USUAL_NAMESPACE).filter(|usual| !serving.contains(usual));
    let searches =
        [serving.into_iter().map(Some).collect(), Vec::from_iter(usual.map(Some)), vec![None]];

    let mut reason = "the adapter's Deployment was not found";
    for namespaces in searches {
        let mut candidates = Vec::new();
        for namespace in namespaces {
            match candidates_in(cluster, namespace, apis)? {
                Ok(found) => candidates.extend(found),
                Err(error) if error.is_forbidden() => {
                    reason = "you may not read the adapter's Deployment"
                }
                Err(_) => {}
            }
        }
        if let Some(chosen) = Deployment::choose(candidates, apis) {
            return Ok(chosen);
        }
    }
    Ok(Err(reason.to_owned()))
}

fn candidates_in(
    cluster: &Cluster,
    namespace: Option<&str>,
    apis: &[ApiService],
) -> Answered<Vec<Adapter>> {
    let scope = namespace.map(|name| format!("namespaces/{}/", escape(name))).unwrap_or_default();
    let path = format!("/apis/apps/v1/{scope}deployments");
    let read = |json: &str| Ok(serde_json::from_str::<Deployment>(json)?.into_adapter(apis));
    match answered(cluster.list(format!("{path}?"), read))? {
        Ok((found, _)) => Ok(Ok(found.into_iter().flatten().collect())),
        // A role may allow this one name alone.
        Err(refusal) if namespace.is_some() => {
            let named = answered(cluster.get::<Deployment>(&format!("{path}/{NAME}")))?;
            Ok(named.map(|it| Vec::from_iter(it.into_adapter(apis))).map_err(|_| refusal))
        }
        Err(refusal) => Ok(Err(refusal)),
    }
}

/// Those of the two metrics APIs with their Services, unless the user may not read them.
fn api_services(cluster: &Cluster) -> Result<Option<Vec<ApiService>>, ApiError> {
    let read = |json: &str| Ok(ApiService::read(&serde_json::from_str(json)?));
    let mut found: Vec<_> = match answered(cluster.list(format!("{API_SERVICES}?"), read))? {
        Ok((all, _)) => all.into_iter().flatten().collect(),
        Err(_) => {
            let mut found = Vec::new();
            for api in MetricsApi::ALL {
                match answered(cluster.get::<Value>(&format!("{API_SERVICES}/v1beta1.{api}")))? {
                    Ok(object) => found.extend(ApiService::read(&object)),
                    Err(error) if error.is_forbidden() => return Ok(None),
                    Err(_) => {}
                }
            }
            found
        }
    };
    for ApiService { address, service, .. } in &mut found {
        let Some((namespace, name)) = address else { continue };
        let path = format!("/api/v1/namespaces/{}/services/{}", escape(namespace), escape(name));
        *service = match answered(cluster.get::<Value>(&path))? {
            Ok(object) => Service::read(&object),
            Err(error) if error.is_not_found() => Service::Missing,
            Err(_) => Service::Unknown,
        };
    }
    Ok(Some(found))
}

/// Whether the adapter's account may do what these `resourceAttributes` name. Nothing is stored.
pub fn may(cluster: &Cluster, adapter: &Adapter, action: Value) -> Result<bool, ApiError> {
    // The administrator of a namespace may ask about that namespace alone.
    let (kind, scope) = match action["namespace"].as_str() {
        Some(name) => ("LocalSubjectAccessReview", format!("namespaces/{}/", escape(name))),
        None => ("SubjectAccessReview", String::new()),
    };
    let (Adapter { namespace, service_account, .. }, accounts) =
        (adapter, "system:serviceaccounts");
    let review = json!({"apiVersion": "authorization.k8s.io/v1", "kind": kind, "spec": {
        "user": format!("system:serviceaccount:{namespace}:{service_account}"),
        "groups": ["system:authenticated", accounts, format!("{accounts}:{namespace}")],
        "resourceAttributes": action,
    }});
    let path = format!("/apis/authorization.k8s.io/v1/{scope}{}s", kind.to_lowercase());
    let request = Request::post(path).header(CONTENT_TYPE, "application/json");
    let answer = cluster.send(request, review.to_string().into())?;
    Ok(serde_json::from_str::<Value>(&answer).is_ok_and(|it| it["status"]["allowed"] == true))
}

fn answered<T>(result: Result<T, ApiError>) -> Answered<T> {
    match result {
        Err(error) if !error.is_forbidden() && !error.is_not_found() => Err(error),
        answer => Ok(answer),
    }
}
