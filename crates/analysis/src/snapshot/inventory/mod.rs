//! The objects that decide whether pods can run.

use scaling_manifest::OtherObject;

/// Workloads, pods, quotas, LimitRanges and Nodes.
#[derive(Debug, Clone, Default)]
pub struct Inventory {
    manifests: Vec<OtherObject>,
}

impl Inventory {
    /// Keeps an object of a file. With a `namespace`, one in another is left out.
    pub(crate) fn add_manifest(&mut self, object: OtherObject, namespace: Option<&str>) {
        let own = object.value["metadata"]["namespace"].as_str();
        if own.zip(namespace).is_none_or(|(own, wanted)| own == wanted) {
            self.manifests.push(object);
        }
    }

    /// Adds the objects of a later file.
    pub(super) fn append(&mut self, other: Self) {
        self.manifests.extend(other.manifests);
    }
}
