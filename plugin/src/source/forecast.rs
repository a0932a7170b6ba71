//! What every forecast needs of a cluster, beyond the objects that it is about.

use scaling_analysis::{
    Bystander, Setup, Snapshot,
    adapter::Adapter,
    forecast::{self, KubernetesVersion, Options, ScaleRights},
    snapshot::{Access, Filter, Selection, Wanted, Whole},
};
use scaling_types::Kind;
use serde_json::{Value, json};

use super::{Source, adapter, lists::Lists};
use crate::{
    cluster::{ApiError, Cluster, escape},
    error::{Error, Result},
};

impl Source {
    /// Reads the selected objects, and all else that their forecast depends on.
    pub fn read_for_forecast(
        &self,
        selection: Selection<'_>,
        options: Options,
    ) -> Result<Snapshot> {
        // A name may be a schedule's, and the other HPAs may share a target, so all of them are read.
        let (filter, mut unnamed) = (selection.hpas.filter().unwrap_or_default(), selection);
        unnamed.hpas = Wanted::Subject(Filter::new(&[], filter.labels));
        let mut snapshot = self.read(unnamed, &Whole)?;
        forecast::narrow(&mut snapshot, filter.names);
        if snapshot.hpas.is_empty() {
            self.require_namespace()?;
        } else if let Self::Cluster(lists) = self {
            add_bystanders(lists, filter, &mut snapshot)?;
        }
        self.ask_replicas(forecast::scale_targets(&snapshot, options), &mut snapshot.answers);
        Ok(snapshot)
    }

    /// Fails if the one namespace that is looked in does not exist. Its lists are merely empty.
    pub fn require_namespace(&self) -> Result<()> {
        let Self::Cluster(lists) = self else { return Ok(()) };
        let Some(name) = lists.namespace() else { return Ok(()) };
        match lists.cluster.get::<Value>(&format!("/api/v1/namespaces/{}", escape(name))) {
            Err(error) if error.is_not_found() => {
                Err(Error::new(format!("there is no namespace {name}; check -n and --context")))
            }
            _ => Ok(()),
        }
    }

    pub fn kubernetes_version(&self) -> Option<KubernetesVersion> {
        self.client()?.get::<Value>("/version").ok()?["gitVersion"].as_str()?.parse().ok()
    }

    /// What the adapter may scale in the namespaces that are looked in, if the user may ask.
    pub fn scale_rights(&self, setup: &Setup) -> Option<ScaleRights> {
        let Self::Cluster(lists) = self else { return None };
        scale_rights(&lists.cluster, setup.adapter()?, lists.namespace()).ok()
    }
}

/// A schedule anywhere can crash the adapter, and any HPA of the namespace can share a target.
fn add_bystanders(lists: &Lists, hpas: Filter<'_>, snapshot: &mut Snapshot) -> Result<()> {
    let of = |namespace, kind| {
        lists.list_in_scope(namespace, kind, Filter::default(), |it| {
            Bystander::of(&it.into_object(kind))
        })
    };
    let mut found = Vec::new();
    if hpas.labels.is_some() {
        found.extend(of(lists.namespace(), Kind::HorizontalPodAutoscaler)?.items);
    }
    if lists.namespace().is_some() {
        let everywhere = of(None, Kind::ScalingSchedule)?;
        if !matches!(everywhere.access, Access::Listed | Access::NotInstalled) {
            let what = "you may not list the schedules of other namespaces, of which one could crash the adapter";
            snapshot.coverage.add_unchecked(what.to_owned());
        }
        found.extend(everywhere.items);
    }
    snapshot.coverage.add_bystanders(found.into_iter().filter_map(|(_, bystander)| bystander));
    Ok(())
}

pub(super) fn scale_rights(
    cluster: &Cluster,
    adapter: &Adapter,
    namespace: Option<&str>,
) -> std::result::Result<ScaleRights, ApiError> {
    let may = |verb: &str, (group, resource): (&str, &str)| {
        let action = json!({"namespace": namespace, "verb": verb, "group": group, "resource": resource, "subresource": "scale"});
        adapter::may(cluster, adapter, action)
    };
    let mut rights = [false; ScaleRights::KINDS.len()];
    for (right, kind) in rights.iter_mut().zip(ScaleRights::KINDS) {
        *right = may("update", kind)? && may("get", kind)?;
    }
    Ok(ScaleRights(rights))
}
