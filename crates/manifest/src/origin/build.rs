//! Follows a kustomization as kustomize does, only to learn which file sets which field.
//!
//! The objects that are checked are always kustomize's own. A place counts only where this arrives
//! at the value that kustomize did, so a step that is not followed here costs the line and no more.

use std::path::{Path, PathBuf};

use scaling_rules::Segment;
use serde_json::Value;

use super::{
    Origin, Repository,
    kustomization::{matches, selects},
    layer::Layer,
    traced::{Site, Traced},
};
use crate::value::{self, text};

/// The objects of ours in one build.
pub(super) struct Build {
    /// The outermost kustomization.
    pub file: PathBuf,
    objects: Vec<Object>,
}

pub(super) struct Object {
    pub kind: String,
    /// Each namespace and name that it has had, as a patch may use any. The last is its own.
    pub names: Vec<(String, String)>,
    pub fields: Traced,
    /// The last kustomization with a step that is not followed.
    pub opaque: Option<PathBuf>,
}

impl Build {
    pub fn follow(folder: &Path, repository: &dyn Repository) -> Self {
        let (layer, mut objects) = (Layer::open(folder, repository), Vec::new());
        layer.iter().for_each(|layer| layer.apply(&mut objects, 0));
        objects.sort_by(|a, b| a.name().1.cmp(b.name().1));
        Self { file: layer.map_or(folder.to_owned(), |it| it.site.source.file.clone()), objects }
    }

    /// Where a field of a built object was set, or `None` if nothing is known of that.
    pub fn origin(&self, built: &Value, path: &[Segment]) -> Option<Origin> {
        let name = (text(&built["metadata"], "namespace"), text(&built["metadata"], "name"));
        let first = self.objects.partition_point(|it| it.name().1 < name.1);
        let namesakes = self.objects[first..].iter().take_while(|it| it.name().1 == name.1);
        let mut same = namesakes.filter(|it| it.name() == name && built["kind"] == *it.kind);
        let object = same.next()?;
        match object.site(built, path) {
            Some(site) if object.opaque.is_none() => Some(site.origin()),
            Some(site) => Some(Origin { span: None, ..site.origin() }),
            None => object.opaque.clone().map(Origin::file),
        }
    }
}

impl Object {
    pub fn name(&self) -> (&str, &str) {
        self.names.last().map_or(("", ""), |(namespace, name)| (namespace, name))
    }

    /// The site of a field, of its removal, or of the nearest field around it.
    fn site(&self, mut built: &Value, path: &[Segment]) -> Option<&Site> {
        let mut traced = &self.fields;
        for (depth, segment) in path.iter().enumerate() {
            // In a list of another length, the index may stand for another item.
            if built.is_array() && built.as_array()?.len() != traced.value().as_array()?.len() {
                return None;
            }
            match (traced.get(segment), value::at(built, &path[depth..=depth])) {
                (Some(inner), Some(its_value)) => (traced, built) = (inner, its_value),
                (Some(removed), None) => return removed.value().is_null().then_some(&removed.site),
                (None, Some(_)) => return None,
                (None, None) => return Some(&traced.site),
            }
        }
        (traced.value() == *built).then_some(&traced.site)
    }

    pub fn is_target(&self, target: &Value) -> bool {
        let is_named = |(namespace, name): &(String, String)| {
            let namespace = if namespace.is_empty() { "default" } else { namespace };
            matches(target, "name", name) && matches(target, "namespace", namespace)
        };
        matches(target, "kind", &self.kind)
            && self.names.first().into_iter().chain(self.names.last()).any(is_named)
            && selects(target, "labelSelector", &self.fields.metadata("labels"))
            && selects(target, "annotationSelector", &self.fields.metadata("annotations"))
    }

    pub fn is_named_by(&self, patch: &Value) -> bool {
        let (namespace, name) = name_of(patch);
        let is_same = |other: &str| match (namespace.as_str(), other) {
            ("" | "default", "" | "default") => true,
            (one, other) => one == other || self.kind.starts_with("Cluster"),
        };
        patch["kind"] == *self.kind && self.names.iter().any(|it| it.1 == name && is_same(&it.0))
    }
}

pub(super) fn name_of(object: &Value) -> (String, String) {
    let field = |name| text(&object["metadata"], name).to_owned();
    (field("namespace"), field("name"))
}
