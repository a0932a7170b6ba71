//! Reads schedules and HPAs from the text of a file as kubectl does, and finds their fields in it.

mod autoscaling_v1;
mod document;
mod excerpt;
mod locate;
mod objects;
mod selector;
mod template;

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

/// Where in a file an object is.
#[derive(Debug, Clone, Default)]
pub struct Address {
    /// The bytes of its document.
    document: Range<usize>,
    /// Its index in each List around it.
    items: Vec<usize>,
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
pub fn read(text: &str, mut visit: impl FnMut(Result<Manifest, Unreadable>)) {
    for (range, parsed) in document::parse_all(text) {
        let address = Address { document: range.clone(), ..Address::default() };
        let source = &text[range.clone()];
        let mut found = Vec::new();
        let template = match parsed {
            Ok(value) => {
                objects::pick(value, address, None, &mut |item| found.push(item));
                let is_ours = found.iter().any(Result::is_ok);
                if is_ours { template::find_in_values(source) } else { None }
            }
            Err((offset, finding)) => {
                found.push(Err(Unreadable {
                    finding,
                    at: UnreadableAt::Byte(range.start + offset),
                }));
                template::find_in_broken(source, offset)
            }
        };
        match template {
            Some(offset) => visit(Err(Unreadable {
                finding: template::finding(),
                at: UnreadableAt::Byte(range.start + offset),
            })),
            None => found.into_iter().for_each(&mut visit),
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
