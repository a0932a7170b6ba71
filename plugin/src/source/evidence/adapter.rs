//! Whether the adapter runs, and what it may do.

use scaling_analysis::{
    adapter::Adapter,
    describe::evidence::{Evidence, Right, Workload},
};
use serde_json::json;

use super::{Gatherer, noted};
use crate::{cluster::escape, source::adapter};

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
        let may = |right: &Right| adapter::may(self.cluster, adapter, json!(right)).ok();
        found.rights = rights.into_iter().map(|right| (right.clone(), may(&right))).collect();
    }
}
