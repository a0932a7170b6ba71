//! What the HPA controller asks a metric by: the object it is about, or the pods of a scale.

use scaling_types::hpa::Selector;
use serde::Deserialize;

/// What a metric is about, which decides where it is asked for.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum About {
    /// One object.
    #[expect(missing_docs, reason = "as in a describedObject")]
    Object { group: String, kind: String, name: String },
    /// The pods that this selector matches.
    Pods(String),
    /// Something outside the cluster.
    External,
}

/// A target's `scale` subresource.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scale {
    /// The replicas that it asks for.
    pub replicas: i32,
    /// The pods that exist.
    pub pods: i32,
    /// The selector of those pods, if it has one.
    pub selector: Option<String>,
}

impl Scale {
    /// Reads the subresource, which leaves out a count of 0.
    pub fn read(scale: &serde_json::Value) -> Self {
        let count = |part: &str| i32::deserialize(&scale[part]["replicas"]).unwrap_or(0);
        let selector = scale["status"]["selector"].as_str().filter(|text| !text.is_empty());
        Self {
            replicas: count("spec"),
            pods: count("status"),
            selector: selector.map(str::to_owned),
        }
    }
}

pub(crate) fn selector_text(selector: &Selector) -> String {
    let labels = selector.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
    let expressions = selector.match_expressions.iter().map(|it| match it.operator.as_str() {
        "Exists" => it.key.clone(),
        "DoesNotExist" => format!("!{}", it.key),
        set => format!("{} {} ({})", it.key, set.to_lowercase(), it.values.join(",")),
    });
    labels.chain(expressions).collect::<Vec<_>>().join(",")
}
