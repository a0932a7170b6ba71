//! Where a command's objects come from: manifests, or the cluster.

mod adapter;
mod live;
mod manifests;
mod name;
mod served;

use scaling_manifest::LabelSelector;
use scaling_rules::Object;
use scaling_types::{Kind, hpa::HpaStatus};

pub use self::{adapter::Adapter, manifests::in_scope, name::Name, served::MetricsApi};
use self::{live::Live, manifests::Manifests};
use crate::{
    args::Kubectl,
    cluster::Cluster,
    error::{Error, Outcome, Result},
    files::FileArgs,
};

pub struct Source(Store);

enum Store {
    Manifests(Manifests),
    Live(Box<Live>),
}

#[derive(Debug, Clone)]
pub struct Item {
    pub object: Object,
    /// The status of an HPA in a cluster.
    pub hpa_status: Option<HpaStatus>,
}

/// Which objects a command is about. The default is all that are in its namespaces.
#[derive(Debug, Clone, Copy, Default)]
pub struct Filter<'a> {
    pub names: &'a [Name],
    pub selector: Option<&'a LabelSelector>,
}

/// Whether a kind could be listed. The user has been told of anything less than all of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Listed,
    /// All namespaces were asked for, and only the context's was allowed.
    OwnNamespace,
    Forbidden,
    NotInstalled,
}

impl Source {
    pub fn open(files: &FileArgs, kubectl: &Kubectl) -> Result<Self> {
        Ok(Self(if files.paths.is_empty() {
            Store::Live(Box::new(Live::new(kubectl)?))
        } else {
            Store::Manifests(Manifests::read(files, kubectl)?)
        }))
    }

    pub fn cluster(&self) -> Option<&Cluster> {
        if let Store::Live(live) = &self.0 { Some(&live.cluster) } else { None }
    }

    /// The one namespace that is looked in, or `None` for all.
    pub fn namespace(&self) -> Option<&str> {
        match &self.0 {
            Store::Manifests(manifests) => manifests.namespace.as_deref(),
            Store::Live(live) => live.namespace(),
        }
    }

    /// Failed if a document could not be read, so that the results may lack its objects.
    pub fn outcome(&self) -> Outcome {
        Outcome::failed_if(
            matches!(&self.0, Store::Manifests(manifests) if manifests.is_incomplete),
        )
    }

    /// Visits the objects of one kind. A kind that the user may not list is a note, not an error.
    pub fn each(
        &self,
        kind: Kind,
        filter: Filter<'_>,
        visit: &mut dyn FnMut(Item),
    ) -> Result<Access> {
        match &self.0 {
            Store::Manifests(manifests) => {
                manifests
                    .matching(kind, filter)
                    .for_each(|object| visit(Item { object: object.clone(), hpa_status: None }));
                Ok(Access::Listed)
            }
            Store::Live(live) => live.each(kind, filter, visit),
        }
    }

    /// Visits both kinds of schedule, of which at least one must be there to list.
    pub fn each_schedule(&self, filter: Filter<'_>, visit: &mut dyn FnMut(Object)) -> Result<()> {
        let mut accesses = Vec::new();
        for kind in Kind::SCHEDULES {
            accesses.push(self.each(kind, filter, &mut |item| visit(item.object))?);
        }
        if accesses.iter().any(|access| matches!(access, Access::Listed | Access::OwnNamespace)) {
            Ok(())
        } else if accesses.contains(&Access::Forbidden) {
            Err(Error::new(
                "you may not list schedules here; choose a namespace of yours with -n, or ask for the right to list scalingschedules.zalando.org",
            ))
        } else {
            Err(Error::new(
                "this cluster has no ScalingSchedule CRDs; install those of kube-metrics-adapter, or choose another --context",
            ))
        }
    }

    /// The error for a name that no object has. `noun` is what was looked for.
    pub fn not_found(&self, noun: &str, name: &Name) -> Error {
        Error::new(match (self.namespace(), self.cluster()) {
            (Some(namespace), _) => {
                format!("there is no {noun} {name} in namespace {namespace}; try -n or -A")
            }
            (None, Some(_)) => format!("there is no {noun} {name} in any namespace"),
            (None, None) => format!("there is no {noun} {name} in these files"),
        })
    }

    /// Returns once a schedule that was listed may have changed, and at the latest after `limit`.
    pub fn wait_for_change(&self, limit: std::time::Duration) {
        match &self.0 {
            Store::Manifests(_) => std::thread::sleep(limit),
            Store::Live(live) => live.wait_for_change(limit),
        }
    }
}
