//! Gathers what a cluster shows of one HPA, for `describe`.

mod adapter;

use std::collections::BTreeMap;

use scaling_analysis::{
    ObjectId, Setup,
    describe::evidence::{self, Evidence, Pod},
    snapshot::{Hpa, ScaleTarget},
};
use serde::de::DeserializeOwned;

use super::{
    Source,
    served::{MetricsApis, Resources},
};
use crate::{
    cluster::{ApiError, Cluster, escape},
    output,
};

struct Gatherer<'a> {
    cluster: &'a Cluster,
    resources: Resources<'a>,
    apis: MetricsApis<'a>,
    setup: &'a Setup,
}

impl Source {
    /// The evidence for each HPA. A request that fails is noted in it, as a part may be enough.
    pub fn gather(
        &self,
        hpas: &[(&ObjectId, &Hpa)],
        setup: &Setup,
    ) -> BTreeMap<ObjectId, Evidence> {
        let Some(cluster) = self.client() else { return BTreeMap::new() };
        let (resources, apis) = (Resources::new(cluster), MetricsApis::new(cluster));
        let gatherer = Gatherer { cluster, resources, apis, setup };
        let gather = |&(id, hpa): &(&ObjectId, &Hpa)| {
            output::progress(|| format!("following HPA {id}"));
            Some((id.clone(), gatherer.gather(id, hpa, &evidence::scale_target(id, hpa)?)))
        };
        hpas.iter().filter_map(gather).collect()
    }
}

impl Gatherer<'_> {
    fn gather(&self, id: &ObjectId, hpa: &Hpa, target: &ScaleTarget) -> Evidence {
        let mut found = Evidence::default();
        let namespace = escape(&target.namespace).to_string();
        let resource = self.resources.of(target).ok().flatten();
        found.scale = noted(&mut found.unread, "the target", self.resources.scale(target));
        let selector = found.scale().and_then(|scale| scale.selector.clone());
        let unread = &mut found.unread;

        if let Some(resource) = resource.as_ref().filter(|_| matches!(found.scale, Some(Ok(_)))) {
            found.target =
                noted(unread, "the target's conditions", self.cluster.get(&resource.path(target)));
        }
        match &selector {
            Some(selector) => {
                found.pods = noted(unread, "the pods", self.pods(&target.namespace, selector));
                let query = format!(
                    "/apis/apps/v1/namespaces/{namespace}/replicasets?labelSelector={}",
                    escape(selector)
                );
                found.replica_sets =
                    noted(unread, "the ReplicaSets", self.list(query)).unwrap_or_default();
            }
            None if matches!(found.scale, Some(Err(_))) => {}
            None => unread
                .push("the pods and their metrics: the target's selector is not known".to_owned()),
        }
        let core = format!("/api/v1/namespaces/{namespace}");
        let events = self.list(format!("{core}/events?fieldSelector=type%3DWarning"));
        found.events = noted(unread, "the events", events).unwrap_or_default();
        let quotas = self.list(format!("{core}/resourcequotas?"));
        found.quotas = noted(unread, "the quotas", quotas).unwrap_or_default();
        let ranges = self.list(format!("{core}/limitranges?"));
        found.limit_ranges = noted(unread, "the LimitRanges", ranges).unwrap_or_default();

        let queries = evidence::metric_queries(id, hpa, selector.as_deref()).into_iter();
        found.values = queries.map(|(index, query)| (index, self.apis.value(&query))).collect();
        let rights = evidence::needed_rights(id, hpa, resource.as_ref().map(|it| it.name.as_str()));
        if let Some(adapter) = self.setup.adapter().filter(|_| !rights.is_empty()) {
            self.add_adapter(adapter, rights, &mut found);
        }
        found
    }

    fn pods(&self, namespace: &str, selector: &str) -> Result<Vec<Pod>, ApiError> {
        let (namespace, selector) = (escape(namespace), escape(selector));
        let pods =
            self.list(format!("/api/v1/namespaces/{namespace}/pods?labelSelector={selector}"))?;
        Ok(pods.into_iter().filter(Pod::is_active).collect())
    }

    fn list<T: DeserializeOwned>(&self, query: String) -> Result<Vec<T>, ApiError> {
        Ok(self.cluster.list(query, |json| serde_json::from_str(json))?.0)
    }
}

/// The answer, or else a sentence in `unread` on why `what` is not known.
fn noted<T>(unread: &mut Vec<String>, what: &str, answer: Result<T, ApiError>) -> Option<T> {
    let reason = |error: &ApiError| match error.is_forbidden() {
        true => "forbidden to you".to_owned(),
        false => error.to_string(),
    };
    answer.inspect_err(|error| unread.push(format!("{what}: {}", reason(error)))).ok()
}
