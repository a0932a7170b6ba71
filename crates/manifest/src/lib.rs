//! Reads schedules and HPAs from the text of a file as kubectl does, and finds their fields in it.

mod autoscaling_v1;
mod document;
mod excerpt;
mod list;
mod locate;
mod objects;
mod outline;
mod selector;
mod template;
mod yaml;

use std::{collections::BTreeMap, ops::Range};

use scaling_rules::{Finding, Object};

pub use excerpt::Excerpt;
pub use locate::{Locator, Place};
pub use selector::LabelSelector;

// The names of release 0.1.0.
#[doc(hidden)]
pub use {Unreadable as Fault, UnreadableAt as FaultAt};

/// The schedules and HPAs in a file.
#[derive(Debug, Default)]
pub struct Contents {
    /// Those that could be read.
    pub manifests: Vec<Manifest>,
    /// The documents that could not.
    pub faults: Vec<Unreadable>,
}

/// One object in a file.
#[derive(Debug, Clone)]
pub struct Manifest {
    /// The object.
    pub object: Object,
    /// Its labels.
    pub labels: BTreeMap<String, String>,
    /// Where it is, for a [`Locator`].
    pub address: Address,
}

/// An object that is neither a schedule nor an HPA.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct OtherObject {
    /// Its `apiVersion`, or that of its list.
    pub api_version: String,
    /// Its `kind`, or the one that its list implies.
    pub kind: String,
    /// All of it.
    pub value: serde_json::Value,
}

/// Where in a file an object is.
#[derive(Debug, Clone, Default)]
pub struct Address {
    /// The bytes of its document.
    document: Range<usize>,
    /// Its index in each List around it.
    items: Vec<usize>,
    /// The text of its item in the outermost List.
    item_text: Option<list::ItemText>,
    is_autoscaling_v1: bool,
}

/// Why a document, or an object in it, is not checked.
#[derive(Debug, Clone)]
pub struct Unreadable {
    /// The reason.
    pub finding: Finding,
    /// Where.
    pub at: UnreadableAt,
}

/// Where something [`Unreadable`] is.
#[derive(Debug, Clone)]
pub enum UnreadableAt {
    /// The text, at this byte.
    Byte(usize),
    /// An object, of which only the kind and the metadata count.
    Object(Box<Manifest>),
}

/// Hands over each schedule and HPA in `text`, or the reason why one cannot be read, in their order.
///
/// It reads YAML documents, a stream of JSON objects, or Lists of either, and skips other kinds.
pub fn read(text: &str, visit: impl FnMut(Result<Manifest, Unreadable>)) {
    read_with_others(text, visit, drop);
}

/// As [`read`], and also hands each object of another kind to `other`.
pub fn read_with_others(
    text: &str,
    mut visit: impl FnMut(Result<Manifest, Unreadable>),
    mut other: impl FnMut(OtherObject),
) {
    for (range, parsed) in document::parse_all(text) {
        let address = Address { document: range.clone(), ..Address::default() };
        let source = &text[range.clone()];
        let unreadable_at =
            |offset, finding| Unreadable { finding, at: UnreadableAt::Byte(range.start + offset) };
        match parsed {
            Ok(document) => match template::find_in_values(source) {
                None => objects::pick_all(document, address, &mut visit, &mut other),
                // Template actions only matter in a document that holds an object of ours.
                Some(offset) => {
                    let (mut is_ours, mut unreadable) = (false, Vec::new());
                    let mut sort = |found: Result<Manifest, Unreadable>| {
                        is_ours |= found.is_ok();
                        unreadable.extend(found.err());
                    };
                    objects::pick_all(document, address, &mut sort, &mut other);
                    if is_ours {
                        unreadable = vec![unreadable_at(offset, template::finding())];
                    }
                    unreadable.into_iter().map(Err).for_each(&mut visit);
                }
            },
            Err((offset, finding)) => visit(Err(match template::find_in_broken(source, offset) {
                Some(offset) => unreadable_at(offset, template::finding()),
                None => unreadable_at(offset, finding),
            })),
        }
    }
}

impl Contents {
    /// Collects all that [`read`] hands over.
    pub fn parse(text: &str) -> Self {
        let mut contents = Self::default();
        read(text, |item| match item {
            Ok(manifest) => contents.manifests.push(manifest),
            Err(unreadable) => contents.faults.push(unreadable),
        });
        contents
    }
}
