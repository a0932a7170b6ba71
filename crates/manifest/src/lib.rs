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

/// The schedules and HPAs in a file.
#[derive(Debug, Default)]
pub struct Contents {
    /// Those that could be read.
    pub manifests: Vec<Manifest>,
    /// The documents that could not.
    pub faults: Vec<Fault>,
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
pub struct Fault {
    /// The reason.
    pub finding: Finding,
    /// Where.
    pub at: FaultAt,
}

/// What a [`Fault`] is in.
#[derive(Debug, Clone)]
pub enum FaultAt {
    /// The text, at this byte.
    Byte(usize),
    /// An object, of which only the kind and the metadata count.
    Object(Box<Manifest>),
}

impl Contents {
    /// Reads YAML documents, a stream of JSON objects, or Lists of either. Other kinds are passed over.
    pub fn parse(text: &str) -> Self {
        let mut contents = Self::default();
        for (range, parsed) in document::parse_all(text) {
            let address = Address { document: range.clone(), ..Address::default() };
            let source = &text[range.clone()];
            let (manifests, faults) = (contents.manifests.len(), contents.faults.len());
            let template = match parsed {
                Ok(value) => {
                    contents.add(value, address, None);
                    let is_ours = contents.manifests.len() > manifests;
                    if is_ours { template::find_in_values(source) } else { None }
                }
                Err((offset, finding)) => {
                    contents
                        .faults
                        .push(Fault { finding, at: FaultAt::Byte(range.start + offset) });
                    template::find_in_broken(source, offset)
                }
            };
            if let Some(offset) = template {
                contents.manifests.truncate(manifests);
                contents.faults.truncate(faults);
                contents.faults.push(Fault {
                    finding: template::finding(),
                    at: FaultAt::Byte(range.start + offset),
                });
            }
        }
        contents
    }
}
