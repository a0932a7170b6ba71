//! The running adapter: which Deployment it is, and whether the metrics APIs lead to it.

mod api;
mod deployment;

use std::fmt;

use scaling_adapter::{Flags, Release};

pub use self::{
    api::{ApiFault, ApiService, MetricsApi, Service},
    deployment::{Deployment, NAME},
};

/// What a cluster shows of the adapter.
#[derive(Clone)]
#[non_exhaustive]
pub struct Installation {
    /// The adapter, or why it is not known.
    pub adapter: Result<Adapter, String>,
    /// The APIServices of the two metrics APIs, unless the user may not read them.
    pub api_services: Option<Vec<ApiService>>,
}

/// The adapter's Deployment.
#[derive(Clone)]
#[non_exhaustive]
pub struct Adapter {
    /// Its namespace.
    pub namespace: String,
    /// Its name.
    pub name: String,
    /// Its command line.
    pub flags: Flags,
    /// The tag of its image, if that has one.
    pub tag: Option<String>,
    /// The name of its service account.
    pub service_account: String,
    pod_labels: std::collections::BTreeMap<String, String>,
}

impl Installation {
    /// With the adapter that [`Deployment::choose`] found.
    pub fn new(adapter: Result<Adapter, String>, api_services: Option<Vec<ApiService>>) -> Self {
        Self { adapter, api_services }
    }
}

impl Adapter {
    /// The release that its image names.
    pub fn release(&self) -> Option<Release> {
        Release::of_tag(self.tag.as_deref()?)
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Deployment {}/{}", self.namespace, self.name)
    }
}
