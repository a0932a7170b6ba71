//! Objects from the cluster, as many as the user may see.

use std::{cell::RefCell, collections::BTreeSet, time::Duration};

use scaling_rules::Object;
use scaling_types::{Kind, Metadata, text::plural};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Access, Filter, Item};
use crate::{
    args::Kubectl,
    cluster::{ApiError, Bookmark, Cluster, collection, escape},
    error::Result,
    output,
};

pub(super) struct Live {
    pub cluster: Cluster,
    all_namespaces: bool,
    /// The lists of schedules since the last wait. HPAs change too often to be worth watching.
    bookmarks: RefCell<Vec<Bookmark>>,
}

#[derive(Deserialize)]
struct Stored<'a> {
    metadata: Metadata,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    #[serde(borrow)]
    status: Option<&'a RawValue>,
}

impl Live {
    pub fn new(kubectl: &Kubectl) -> Result<Self> {
        Ok(Self {
            cluster: Cluster::connect(&kubectl.cluster_options())?,
            all_namespaces: kubectl.all_namespaces,
            bookmarks: RefCell::default(),
        })
    }

    pub fn namespace(&self) -> Option<&str> {
        (!self.all_namespaces).then(|| self.cluster.namespace())
    }

    pub fn each(
        &self,
        kind: Kind,
        filter: Filter<'_>,
        visit: &mut dyn FnMut(Item),
    ) -> Result<Access> {
        let mut listed = self.list(kind, self.namespace(), filter, visit).map(|()| Access::Listed);
        if self.all_namespaces
            && kind.is_namespaced()
            && listed.as_ref().is_err_and(ApiError::is_forbidden)
        {
            listed = self
                .list(kind, Some(self.cluster.namespace()), filter, visit)
                .map(|()| Access::OwnNamespace);
        }
        let access = match listed {
            Err(error) if error.is_forbidden() => Access::Forbidden,
            Err(error) if error.is_not_found() => Access::NotInstalled,
            other => other?,
        };
        let (resource, namespace) = (kind.plural(), self.cluster.namespace());
        match access {
            Access::OwnNamespace => output::note(format!(
                "you may not list {resource} in all namespaces, so only those in {namespace} are read"
            )),
            Access::Forbidden => {
                output::note(format!("you may not list {resource}, so they are left out"))
            }
            Access::Listed | Access::NotInstalled => {}
        }
        Ok(access)
    }

    pub fn wait_for_change(&self, limit: Duration) {
        self.cluster.wait_for_change(&self.bookmarks.take(), limit);
    }

    fn list(
        &self,
        kind: Kind,
        namespace: Option<&str>,
        filter: Filter<'_>,
        visit: &mut dyn FnMut(Item),
    ) -> std::result::Result<(), ApiError> {
        let labels = filter.selector.map(ToString::to_string).unwrap_or_default();
        let query = format!("{}?labelSelector={}", collection(kind, namespace), escape(&labels));
        // No object has a name with these, and a field selector would read them as syntax.
        let possible = filter
            .names
            .iter()
            .filter(|it| it.could_be(kind) && !it.name.contains([',', '=', '\\']));
        let by_name = possible
            .map(|it| format!("{query}&fieldSelector=metadata.name%3D{}", escape(&it.name)));
        let queries: BTreeSet<String> =
            by_name.chain(filter.names.is_empty().then(|| query.clone())).collect();

        let mut count = 0;
        for query in queries {
            let bookmark = self.cluster.list(query, |json| {
                let Stored { metadata, spec, status } = serde_json::from_str(json)?;
                let hpa_status = status
                    .filter(|_| !kind.is_schedule())
                    .and_then(|it| serde_json::from_str(it.get()).ok());
                visit(Item { object: Object::stored(kind, metadata, spec), hpa_status });
                count += 1;
                output::progress(|| format!("read {}", plural(count, kind.name())));
                Ok(())
            })?;
            self.bookmarks.borrow_mut().extend(kind.is_schedule().then_some(bookmark));
        }
        Ok(())
    }
}
