//! Asks a cluster all that `doctor` wants to know.

use chrono::Utc;
use http::header::CONTENT_TYPE;
use scaling_analysis::{
    doctor::{self, Facts, Failure, Report, Request},
    snapshot::Filter,
};
use scaling_types::Kind;
use serde_json::Value;

use super::{adapter, forecast::scale_rights, lists::Lists};
use crate::{
    cluster::{ApiError, Cluster, collection},
    error::Result,
};

pub struct Examiner(Lists);

impl Examiner {
    pub fn new(cluster: Cluster) -> Self {
        Self(Lists { cluster, all_namespaces: true })
    }

    pub fn examine(&self) -> Result<Report> {
        let cluster = &self.0.cluster;
        // First, because it fails if the cluster does not answer at all.
        let mut facts = Facts::new(adapter::find(cluster)?, Utc::now());
        if let Ok(adapter) = &facts.installation.adapter {
            facts.scale_rights = Some(scale_rights(cluster, adapter, None).map_err(failure));
        }
        let kind = Kind::HorizontalPodAutoscaler;
        let hpas = self
            .0
            .list(kind, Filter::default(), |it| doctor::needs_external_api(&it.into_object(kind)));
        facts.external_user =
            hpas.into_iter().flat_map(|it| it.items).find(|(_, needs)| *needs).map(|(id, _)| id);
        loop {
            match doctor::report(&facts) {
                Ok(report) => return Ok(report),
                Err(request) => {
                    let reply = send(cluster, &request).map_err(failure);
                    facts.add(request, reply);
                }
            }
        }
    }
}

fn send(cluster: &Cluster, request: &Request) -> std::result::Result<Value, ApiError> {
    match request {
        Request::Get(path) => cluster.get(path),
        Request::List(path) => {
            Ok(Value::Array(cluster.list(format!("{path}?"), |it| serde_json::from_str(it))?.0))
        }
        Request::DryRun(kind, object) => {
            let path = format!("{}?dryRun=All", collection(*kind, Some(cluster.namespace())));
            let request = http::Request::post(path).header(CONTENT_TYPE, "application/json");
            let stored = cluster.send(request, object.to_string().into())?;
            Ok(serde_json::from_str(&stored).unwrap_or_default())
        }
    }
}

fn failure(error: ApiError) -> Failure {
    match error {
        ApiError::Refused(status) => Failure { code: Some(status.code), message: status.message },
        other => Failure { code: None, message: other.to_string() },
    }
}
