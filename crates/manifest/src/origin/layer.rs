//! What one kustomization does to the objects below it.

use std::{
    path::{Path, PathBuf},
    rc::Rc,
};

use scaling_rules::Segment;
use serde_json::Value;

use super::{
    Kustomization, Repository,
    build::{Object, name_of},
    kustomization::{Patch, is_ours},
    traced::{Site, Source, Traced},
};
use crate::{
    document, glance,
    value::{items, text},
    yaml::Parser,
};

const MAX_DEPTH: usize = 32;
/// The fields of a kustomization that can change any value, and are not followed.
const OPAQUE: [&str; 3] = ["replacements", "transformers", "vars"];

/// One kustomization that is being followed.
pub(super) struct Layer<'a> {
    repository: &'a dyn Repository,
    folder: PathBuf,
    kustomization: Kustomization,
    pub site: Site,
}

fn documents(source: Source) -> Vec<(Value, Site)> {
    let source = Rc::new(source);
    let mut parser = Parser::for_file(&source.text);
    let parse = |document: std::ops::Range<usize>| {
        let value = parser.parse(&source.text[document.clone()]).ok()?;
        Some((value, Site { source: Rc::clone(&source), document, path: Vec::new() }))
    };
    document::split(&source.text).filter_map(parse).collect()
}

impl<'a> Layer<'a> {
    pub fn open(folder: &Path, repository: &'a dyn Repository) -> Option<Self> {
        let folder = repository.resolve(folder)?;
        let mut files = Kustomization::FILE_NAMES.iter();
        let source = files.find_map(|name| read(&folder.join(name), repository))?;
        let (value, site) = documents(source).into_iter().find(|(it, _)| it.is_object())?;
        Some(Self { repository, folder, kustomization: Kustomization(value), site })
    }

    /// Adds this layer's resources to `objects`, and changes them all in kustomize's order.
    pub fn apply(&self, objects: &mut Vec<Object>, depth: usize) {
        let inner = |name| Self::open(&self.folder.join(name), self.repository);
        let inner = |name| inner(name).filter(|_| depth < MAX_DEPTH);
        for name in self.kustomization.resources() {
            let mut added = Vec::new();
            match read(&self.folder.join(name), self.repository) {
                Some(source) if !glance::may_mention_ours(&source.text) => {}
                Some(source) => {
                    documents(source).iter().for_each(|it| add(&it.0, &it.1, &mut added))
                }
                None => inner(name).iter().for_each(|base| base.apply(&mut added, depth + 1)),
            }
            objects.append(&mut added);
        }
        let components = self.kustomization.texts("components").filter_map(inner);
        components.for_each(|component| component.apply(objects, depth + 1));
        self.patch("patchesStrategicMerge", objects);
        self.patch("patches", objects);
        objects.iter_mut().for_each(|object| self.relabel(object));
        self.patch("patchesJson6902", objects);
        if OPAQUE.iter().any(|field| !items(&self.kustomization.0, field).is_empty()) {
            objects.iter_mut().for_each(|it| it.opaque = Some(self.site.source.file.clone()));
        }
    }

    fn patch(&self, field: &str, objects: &mut Vec<Object>) {
        for (index, entry) in items(&self.kustomization.0, field).iter().enumerate() {
            let site = self.site.field(field).step(Segment::Index(index));
            let source = match Patch::of(entry) {
                Patch::File(name) => read(&self.folder.join(name), self.repository),
                Patch::Inline(text) => Some(Source {
                    file: site.source.file.clone(),
                    text: text.to_owned(),
                    within: Some(if entry.is_string() { site } else { site.field("patch") }),
                }),
            };
            for (patch, site) in source.into_iter().flat_map(documents) {
                objects.retain_mut(|object| match &entry["target"] {
                    Value::Null if !object.is_named_by(&patch) => true,
                    target if !object.is_target(target) => true,
                    _ => change(object, &patch, &site),
                });
            }
        }
    }

    /// Sets the namespace, the name, the labels and the annotations.
    fn relabel(&self, object: &mut Object) {
        let fields = &self.kustomization.0;
        let common = [
            ("namespace", "namespace"),
            ("commonLabels", "labels"),
            ("commonAnnotations", "annotations"),
        ];
        for (field, into) in common.into_iter().filter(|it| !fields[it.0].is_null()) {
            object.fields.merge_metadata(into, Traced::new(&fields[field], self.site.field(field)));
        }
        for (index, labels) in items(fields, "labels").iter().enumerate() {
            let site = self.site.field("labels").step(Segment::Index(index)).field("pairs");
            object.fields.merge_metadata("labels", Traced::new(&labels["pairs"], site));
        }
        let (own, name) = object.name();
        let namespace = fields["namespace"].as_str().filter(|it| !it.is_empty()).unwrap_or(own);
        let name = [text(fields, "namePrefix"), name, text(fields, "nameSuffix")].concat();
        object.names.push((namespace.to_owned(), name));
    }
}

fn read(path: &Path, repository: &dyn Repository) -> Option<Source> {
    let file = repository.resolve(path)?;
    Some(Source { text: repository.read(&file)?, file, within: None })
}

fn add(value: &Value, site: &Site, objects: &mut Vec<Object>) {
    let kind = text(value, "kind");
    if is_ours(kind) {
        let (names, fields) = (vec![name_of(value)], Traced::new(value, site.clone()));
        objects.push(Object { kind: kind.to_owned(), names, fields, opaque: None });
    }
    for (index, item) in items(value, "items").iter().enumerate() {
        add(item, &site.field("items").step(Segment::Index(index)), objects);
    }
}

/// Applies a patch of either form. Returns whether the object stays.
fn change(object: &mut Object, patch: &Value, site: &Site) -> bool {
    match patch {
        Value::Array(operations) => {
            for (index, operation) in operations.iter().enumerate() {
                object.fields.apply(operation, &site.step(Segment::Index(index)));
                if let ("/metadata/name", Some(name)) =
                    (text(operation, "path"), operation["value"].as_str())
                {
                    object.names.push((object.name().0.to_owned(), name.to_owned()));
                }
            }
        }
        Value::Object(fields) => {
            // What names the object is not patched.
            let mut fields = fields.clone();
            fields.retain(|name, _| !["apiVersion", "kind"].contains(&name.as_str()));
            if let Some(Value::Object(metadata)) = fields.get_mut("metadata") {
                metadata.retain(|name, _| !["name", "namespace"].contains(&name.as_str()));
            }
            object.fields.merge(Traced::new(&fields.into(), site.clone()));
        }
        _ => {}
    }
    patch["$patch"] != "delete"
}
