//! Lists objects in a cluster, as many as the user may see.

use std::collections::BTreeSet;

use scaling_analysis::{
    ObjectId,
    snapshot::{Access, Filter, Hpa},
};
use scaling_rules::Object;
use scaling_types::{Kind, Metadata, text::plural};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    cluster::{ApiError, Bookmark, Cluster, collection, escape},
    output,
};

pub struct Lists {
    pub cluster: Cluster,
    pub all_namespaces: bool,
}

/// The objects of one kind, and where a watch can go on from.
pub struct Listing<T> {
    pub items: Vec<(ObjectId, T)>,
    pub access: Access,
    pub bookmarks: Vec<Bookmark>,
}

/// An object as the API server has it.
#[derive(Deserialize)]
pub struct Stored<'a> {
    metadata: Metadata,
    #[serde(borrow)]
    spec: Option<&'a RawValue>,
    #[serde(borrow)]
    status: Option<&'a RawValue>,
}

impl Stored<'_> {
    pub fn id(&self, kind: Kind) -> ObjectId {
        ObjectId::of(kind, &self.metadata)
    }

    pub fn into_object(self, kind: Kind) -> Object {
        Object::stored(kind, self.metadata, self.spec)
    }

    pub fn into_hpa(self) -> Hpa {
        let status = self.status.and_then(|status| serde_json::from_str(status.get()).ok());
        Hpa::new(self.into_object(Kind::HorizontalPodAutoscaler), status)
    }
}

impl Lists {
    /// The one namespace that is looked in, or `None` for all.
    pub fn namespace(&self) -> Option<&str> {
        (!self.all_namespaces).then(|| self.cluster.namespace())
    }

    /// A kind that the user may not list, or that the cluster lacks, is empty and no error.
    pub fn list<T>(
        &self,
        kind: Kind,
        filter: Filter<'_>,
        keep: impl Fn(Stored<'_>) -> T,
    ) -> Result<Listing<T>, ApiError> {
        self.list_in_scope(self.namespace(), kind, filter, keep)
    }

    /// The same in another namespace than that of the command, or in all.
    pub fn list_in_scope<T>(
        &self,
        namespace: Option<&str>,
        kind: Kind,
        filter: Filter<'_>,
        keep: impl Fn(Stored<'_>) -> T,
    ) -> Result<Listing<T>, ApiError> {
        let mut listed = self.list_in(namespace, kind, filter, &keep);
        if namespace.is_none()
            && kind.is_namespaced()
            && listed.as_ref().is_err_and(ApiError::is_forbidden)
        {
            let own = self.cluster.namespace();
            listed = self.list_in(Some(own), kind, filter, &keep);
            listed = listed.map(|it| Listing { access: Access::OnlyIn(own.to_owned()), ..it });
        }
        match listed {
            Err(error) if error.is_forbidden() => Ok(Listing::empty(Access::Forbidden)),
            Err(error) if error.is_not_found() => Ok(Listing::empty(Access::NotInstalled)),
            other => other,
        }
    }

    fn list_in<T>(
        &self,
        namespace: Option<&str>,
        kind: Kind,
        filter: Filter<'_>,
        keep: impl Fn(Stored<'_>) -> T,
    ) -> Result<Listing<T>, ApiError> {
        let (mut listing, mut count) = (Listing::empty(Access::Listed), 0);
        for query in queries(kind, namespace, filter) {
            let (mut items, bookmark) = self.cluster.list(query, |json| {
                let stored: Stored<'_> = serde_json::from_str(json)?;
                count += 1;
                output::progress(|| format!("read {}", plural(count, kind.name())));
                Ok((stored.id(kind), keep(stored)))
            })?;
            items.splice(..0, listing.items);
            listing.items = items;
            listing.bookmarks.push(bookmark);
        }
        Ok(listing)
    }
}

impl<T> Listing<T> {
    fn empty(access: Access) -> Self {
        Self { items: Vec::new(), access, bookmarks: Vec::new() }
    }
}

/// One query for each name, or else one for all.
fn queries(kind: Kind, namespace: Option<&str>, filter: Filter<'_>) -> BTreeSet<String> {
    let labels = filter.labels.map(ToString::to_string).unwrap_or_default();
    let all = format!("{}?labelSelector={}", collection(kind, namespace), escape(&labels));
    if filter.names.is_empty() {
        return BTreeSet::from([all]);
    }
    // No object has a name with these characters, and a field selector would read them as syntax.
    let names =
        filter.names.iter().filter(|it| it.could_be(kind) && !it.name.contains([',', '=', '\\']));
    names.map(|it| format!("{all}&fieldSelector=metadata.name%3D{}", escape(&it.name))).collect()
}
