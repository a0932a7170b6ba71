//! Lists in all namespaces whatever `-n` says, because all of them share the nodes.

use std::collections::BTreeMap;

use scaling_analysis::{
    ObjectId,
    snapshot::{Access, Entry, Filter, Hpa, InventoryKind},
};
use scaling_types::{Kind, text::plural};
use serde::Deserialize;

use super::lists::{Listing, Lists, Stored};
use crate::{
    cluster::{ApiError, Bookmark, collection, escape},
    output,
};

/// The objects of one kind, and where a watch can go on from.
pub struct WideListing<T> {
    pub items: Vec<T>,
    pub access: Access,
    pub bookmarks: Vec<Bookmark>,
}

#[derive(Deserialize)]
struct Labelled {
    metadata: Labels,
}

#[derive(Deserialize)]
struct Labels {
    labels: Option<BTreeMap<String, String>>,
}

impl Lists {
    pub fn list_inventory(&self, kind: InventoryKind) -> Result<WideListing<Entry>, ApiError> {
        let path = |namespace: Option<&str>| {
            let root = if kind.api_version().contains('/') { "apis" } else { "api" };
            let scope = namespace.filter(|_| kind.is_namespaced());
            let scope = scope.map(|it| format!("namespaces/{}/", escape(it))).unwrap_or_default();
            format!("/{root}/{}/{scope}{}", kind.api_version(), kind.plural())
        };
        self.list_widely(kind.name(), path, Entry::reader(kind))
    }

    /// All schedules of a kind, or all HPAs. `keep` also gets the JSON.
    pub fn list_all<T>(
        &self,
        kind: Kind,
        keep: impl Fn(Stored<'_>, &str) -> T,
    ) -> Result<Listing<T>, ApiError> {
        let read = |json: &str| {
            let stored: Stored<'_> = serde_json::from_str(json)?;
            Ok((stored.id(kind), keep(stored, json)))
        };
        let WideListing { items, access, bookmarks } =
            self.list_widely(kind.name(), |namespace| collection(kind, namespace), read)?;
        Ok(Listing { items, access, bookmarks })
    }

    /// An HPA of a list that no server has filtered, marked by whether the filter would let it through.
    pub fn sort_hpa(&self, stored: Stored<'_>, json: &str, filter: Filter<'_>) -> Hpa {
        let id: ObjectId = stored.id(Kind::HorizontalPodAutoscaler);
        let labelled = filter.labels.and_then(|_| serde_json::from_str::<Labelled>(json).ok());
        let labels = labelled.and_then(|it| it.metadata.labels).unwrap_or_default();
        let is_here = self.namespace().is_none_or(|it| id.namespace.as_deref() == Some(it));
        stored.into_hpa().asked_about(is_here && filter.matches(&id, &labels))
    }

    /// Falls back on the user's own namespace. A kind that is forbidden or absent is no error.
    fn list_widely<T>(
        &self,
        noun: &str,
        path: impl Fn(Option<&str>) -> String,
        mut read: impl FnMut(&str) -> serde_json::Result<T>,
    ) -> Result<WideListing<T>, ApiError> {
        let mut list = |namespace, access| {
            let mut count = 0;
            let query = format!("{}?labelSelector=", path(namespace));
            let (items, bookmark) = self.cluster.list(query, |json| {
                count += 1;
                output::progress(|| format!("read {}", plural(count, noun)));
                read(json)
            })?;
            Ok(WideListing { items, access, bookmarks: vec![bookmark] })
        };
        let own = self.cluster.namespace();
        let mut listed = list(None, Access::Listed);
        if listed.as_ref().is_err_and(ApiError::is_forbidden) && path(Some(own)) != path(None) {
            listed = list(Some(own), Access::OnlyIn(own.to_owned()));
        }
        let empty = |access| Ok(WideListing { items: Vec::new(), access, bookmarks: Vec::new() });
        match listed {
            Err(error) if error.is_forbidden() => empty(Access::Forbidden),
            Err(error) if error.is_not_found() => empty(Access::NotInstalled),
            other => other,
        }
    }
}
