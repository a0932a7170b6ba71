//! Finds the resource of a kind, and a target's scale, as the HPA controller does.

use std::{cell::RefCell, collections::HashMap};

use scaling_analysis::{
    describe::evidence::{NoTarget, Scale},
    snapshot::ScaleTarget,
};
use scaling_types::api_group;
use serde::Deserialize;

use crate::cluster::{ApiError, Cluster, escape};

/// The cluster's discovery, which is asked once for each kind.
pub struct Resources<'a> {
    cluster: &'a Cluster,
    known: RefCell<HashMap<(String, String), Option<Resource>>>,
}

#[derive(Clone)]
pub struct Resource {
    /// Such as `deployments`.
    pub name: String,
    /// Such as `/apis/apps/v1`.
    prefix: String,
    is_scalable: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Discovery {
    versions: Vec<Entry>,
    resources: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    version: String,
    name: String,
    kind: String,
}

impl<'a> Resources<'a> {
    pub fn new(cluster: &'a Cluster) -> Self {
        Self { cluster, known: RefCell::default() }
    }

    /// The resource of a kind, in the first version that has it.
    pub fn find(&self, group: &str, kind: &str) -> Result<Option<Resource>, ApiError> {
        let key = (group.to_owned(), kind.to_owned());
        if let Some(known) = self.known.borrow().get(&key) {
            return Ok(known.clone());
        }
        let found = self.discover(group, kind)?;
        self.known.borrow_mut().insert(key, found.clone());
        Ok(found)
    }

    /// The resource of a target.
    pub fn of(&self, target: &ScaleTarget) -> Result<Option<Resource>, ApiError> {
        self.find(api_group(&target.api_version), &target.kind)
    }

    /// A target's scale, or why it has none.
    pub fn scale(&self, target: &ScaleTarget) -> Result<Result<Scale, NoTarget>, ApiError> {
        let resource = match self.of(target)? {
            None => return Ok(Err(NoTarget::UnknownKind)),
            Some(resource) if !resource.is_scalable => return Ok(Err(NoTarget::NotScalable)),
            Some(resource) => resource,
        };
        match self.cluster.get(&format!("{}/scale", resource.path(target))) {
            Err(error) if error.is_not_found() => Ok(Err(NoTarget::Absent)),
            scale => Ok(Ok(Scale::read(&scale?))),
        }
    }

    fn discover(&self, group: &str, kind: &str) -> Result<Option<Resource>, ApiError> {
        let prefixes = if group.is_empty() {
            vec!["/api/v1".to_owned()]
        } else {
            let path = format!("/apis/{}", escape(group));
            let versions = self.get(&path)?.versions.into_iter();
            versions.map(|it| format!("{path}/{}", escape(&it.version))).collect()
        };
        for prefix in prefixes {
            let all = self.get(&prefix)?.resources;
            if let Some(found) = all.iter().find(|it| it.kind == kind && !it.name.contains('/')) {
                let (name, scale) = (found.name.clone(), format!("{}/scale", found.name));
                let is_scalable = all.iter().any(|it| it.name == scale);
                return Ok(Some(Resource { name, prefix, is_scalable }));
            }
        }
        Ok(None)
    }

    fn get(&self, path: &str) -> Result<Discovery, ApiError> {
        match self.cluster.get(path) {
            Err(error) if error.is_not_found() => Ok(Discovery::default()),
            answer => answer,
        }
    }
}

impl Resource {
    /// The path of a target of this resource.
    pub fn path(&self, target: &ScaleTarget) -> String {
        let [namespace, resource, name] =
            [&target.namespace, &self.name, &target.name].map(|part| escape(part));
        format!("{}/namespaces/{namespace}/{resource}/{name}", self.prefix)
    }
}
