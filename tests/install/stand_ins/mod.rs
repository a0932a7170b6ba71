//! Stand-ins for the parts of a cluster that need nodes. Each works from the rendered manifests
//! alone, so a wrong name, port or path in them fails a test.

pub mod cert_manager;
pub mod helm;
mod install;
mod kubelet;
mod load;
pub mod monitor;
mod plane;
mod rendered;
mod service;

use base64::prelude::{BASE64_STANDARD, Engine};
use scaling_tests::Cluster;
use serde_json::{Value, json};

pub use self::{
    install::Install, kubelet::Pod, load::under_load, plane::Plane, rendered::Rendered,
};
pub use crate::support::{items, metric, scrape, text, trial};

/// A field of bytes, such as a `caBundle`, which may be absent.
pub fn decoded(value: &Value) -> String {
    String::from_utf8(BASE64_STANDARD.decode(value.as_str().unwrap_or_default()).unwrap()).unwrap()
}

/// Makes another project's kinds known, with no schema. `tests/upstream` has the real ones.
fn define_kinds(cluster: &Cluster, group: &str, kinds: &[&str]) {
    for kind in kinds {
        let plural = format!("{}s", kind.to_lowercase());
        let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
        cluster.apply(json!({
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": format!("{plural}.{group}")},
            "spec": {
                "group": group,
                "scope": "Namespaced",
                "names": {"kind": kind, "plural": plural},
                "versions": [{
                    "name": "v1",
                    "served": true,
                    "storage": true,
                    "schema": {"openAPIV3Schema": schema},
                }],
            },
        }));
    }
}
