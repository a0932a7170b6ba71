//! Asks the cluster what a report wants to know beyond its lists. Files have no answers.

use scaling_analysis::{
    ObjectId,
    snapshot::{Answers, MetricQuery, ScaleTarget},
};
use scaling_types::schedule::WINDOW_FIELD;
use serde_json::Value;

use super::{
    Source, now,
    served::{MetricsApis, Resources},
};
use crate::{
    cluster::{Cluster, collection, escape},
    output,
};

impl Source {
    pub fn ask_served(&self, queries: Vec<MetricQuery>, answers: &mut Answers) {
        let Some(api) = self.client().map(MetricsApis::new) else { return };
        let ask = |query| {
            output::progress(|| "asking the custom metrics API".to_owned());
            let value = api.value(&query).map_err(|reason| reason.to_string());
            (query, value)
        };
        answers.served = queries.into_iter().map(ask).collect();
        answers.served_until = Some(now());
    }

    pub fn ask_scales(
        &self,
        targets: impl IntoIterator<Item = ScaleTarget>,
        answers: &mut Answers,
    ) {
        let Some(resources) = self.client().map(Resources::new) else { return };
        let ask = |target| {
            output::progress(|| "asking for the replicas of each target".to_owned());
            let scale = resources.scale(&target).ok()?.ok()?;
            Some((target, scale))
        };
        answers.scales = targets.into_iter().filter_map(ask).collect();
    }

    pub fn ask_replicas(&self, targets: Vec<ScaleTarget>, answers: &mut Answers) {
        self.ask_scales(targets, answers);
        answers.replicas =
            answers.scales.iter().map(|(target, it)| (target.clone(), it.replicas)).collect();
    }

    pub fn ask_window_managers<'a>(
        &self,
        schedules: impl Iterator<Item = &'a ObjectId>,
        answers: &mut Answers,
    ) {
        let Some(cluster) = self.client() else { return };
        let ask = |id: &ObjectId| Some((id.clone(), window_managers(cluster, id)?));
        answers.window_managers = schedules.filter_map(ask).collect();
    }
}

/// Lists do not keep `managedFields`, so the object is read once more.
fn window_managers(cluster: &Cluster, id: &ObjectId) -> Option<Vec<String>> {
    let collection = collection(id.kind, id.namespace.as_deref());
    let stored: Value = cluster.get(&format!("{collection}/{}", escape(&id.name))).ok()?;
    let entries = stored["metadata"]["managedFields"].as_array().into_iter().flatten();
    let owners =
        entries.filter(|it| !it["fieldsV1"]["f:spec"][format!("f:{WINDOW_FIELD}")].is_null());
    Some(owners.filter_map(|entry| Some(entry["manager"].as_str()?.to_owned())).collect())
}
