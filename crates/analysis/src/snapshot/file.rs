//! Fills a snapshot from the text of a file.

use std::sync::Arc;

use scaling_manifest::{Address, Locator, Manifest, Place, Unreadable, UnreadableAt};
use scaling_rules::{FieldPath, Finding, Object};

use super::{Coverage, Hpa, Selection, Snapshot, Summarize};
use crate::{Bystander, ObjectId};

/// A file of manifests.
#[derive(Debug)]
pub struct File {
    pub(crate) name: FileName,
    pub(crate) text: String,
}

/// Files are reported in the order in which they were named.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FileName {
    pub order: usize,
    pub text: Arc<str>,
}

/// Where in a file an object is.
pub struct Position<'a, 'text> {
    pub(crate) file: &'a Arc<File>,
    pub(crate) address: &'a Address,
    pub(crate) locator: &'a mut Locator<'text>,
}

/// A document, or an object in one, that could not be read.
#[derive(Debug, Clone)]
pub(crate) struct Skipped {
    pub finding: Finding,
    pub file: FileName,
    pub place: Place,
    /// Present if its kind and metadata could be read.
    pub object: Option<Box<Object>>,
    /// False for an object that the selection would have left out anyway.
    pub is_selected: bool,
}

impl File {
    /// The file with this name and text. `order` is its place among all that are read.
    pub fn new(order: usize, name: &str, text: impl Into<String>) -> Self {
        Self { name: FileName { order, text: name.into() }, text: text.into() }
    }
}

impl Position<'_, '_> {
    pub(crate) fn place(&mut self, field: &FieldPath) -> Place {
        self.locator.field(self.address, field)
    }
}

impl Skipped {
    pub fn note(&self) -> String {
        let (Place { line, column, .. }, Finding { message, help, .. }) =
            (&self.place, &self.finding);
        format!("{}:{line}:{column} is left out: {message}; {help}", self.file.text)
    }
}

impl<S, H> Snapshot<S, H> {
    /// The selected objects of a file. With a `namespace`, those in others are left out.
    pub fn of_file(
        file: File,
        selection: Selection<'_>,
        namespace: Option<&str>,
        keep: &impl Summarize<Schedule = S, Hpa = H>,
    ) -> Self {
        let (mut snapshot, file) = (Self::new(Coverage::of_files(namespace)), Arc::new(file));
        let mut locator = Locator::new(&file.text);
        let other = |object| {
            if selection.inventory {
                snapshot.inventory.add_manifest(object, namespace);
            }
        };
        let ours = |read: Result<Manifest, Unreadable>| match read {
            Ok(mut manifest) => {
                let selected = select(&mut manifest, selection, namespace);
                let is_selected = selected.is_some();
                let anyway = || ObjectId::of(manifest.object.kind, &manifest.object.metadata);
                let Some(id) = selected.or_else(|| selection.inventory.then(anyway)) else {
                    return snapshot.coverage.add_bystanders(Bystander::of(&manifest.object));
                };
                let Manifest { object, address, .. } = manifest;
                let position =
                    Some(Position { file: &file, address: &address, locator: &mut locator });
                if id.kind.is_schedule() {
                    snapshot.schedules.extend([(id, keep.schedule(object, position))]);
                } else {
                    let hpa = Hpa::new(object, None).asked_about(is_selected);
                    snapshot.hpas.extend([(id, keep.hpa(hpa, position))]);
                }
            }
            Err(unreadable) => {
                let place = locator.unreadable(&unreadable);
                let (is_selected, object) = match unreadable.at {
                    UnreadableAt::Byte(_) => (true, None),
                    UnreadableAt::Object(mut manifest) => {
                        let id = select(&mut manifest, selection, namespace);
                        (id.is_some(), Some(Box::new(manifest.object)))
                    }
                };
                let (finding, file) = (unreadable.finding, file.name.clone());
                snapshot.coverage.skipped.push(Skipped {
                    finding,
                    file,
                    place,
                    object,
                    is_selected,
                });
            }
        };
        scaling_manifest::read_with_others(&file.text, ours, other);
        snapshot
    }
}

/// Puts a manifest into the namespace that `kubectl apply` would, and names it if it is selected.
fn select(
    manifest: &mut Manifest,
    selection: Selection<'_>,
    namespace: Option<&str>,
) -> Option<ObjectId> {
    let Object { kind, metadata, .. } = &mut manifest.object;
    let own = metadata.namespace.as_deref().filter(|name| !name.is_empty());
    let id = ObjectId::new(*kind, own.or(namespace), &metadata.name);
    metadata.namespace.clone_from(&id.namespace);
    let is_elsewhere =
        id.namespace.as_deref().zip(namespace).is_some_and(|(own, wanted)| own != wanted);
    (!is_elsewhere && selection.wanted(*kind).filter()?.matches(&id, &manifest.labels))
        .then_some(id)
}
