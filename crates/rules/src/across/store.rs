//! The adapter's store, in which the values of different HPAs can get mixed up.

use std::collections::HashMap;

use scaling_types::{ObjectId, hpa::MetricType, text::quote};

use super::summary::StoredValue;
use crate::{FieldPath, Finding, finding::fingerprint, rule};

#[derive(Default)]
pub(super) struct Store {
    /// The first HPA with each place and set of labels, and its settings.
    writers: HashMap<u64, (Box<str>, u64)>,
}

impl Store {
    /// Takes note of a value, and says if it gets mixed up with an earlier one.
    pub fn insert(&mut self, hpa: &ObjectId, value: &StoredValue) -> Option<Finding> {
        if value.r#type != MetricType::External {
            return None;
        }
        let (other, its_settings) = self
            .writers
            .entry(fingerprint((value.place, &value.labels)))
            .or_insert_with(|| (hpa.name.as_str().into(), value.settings));
        // With equal settings, each overwrites the other with the same value.
        (**other != hpa.name && *its_settings != value.settings).then(|| {
            Finding::new(
                &rule::COLLIDING_EXTERNAL_METRIC,
                FieldPath::of("spec.metrics").index(value.index).field("external.metric.name"),
                format!("HPA {} has a metric with this name and these labels, so each overwrites the other's value", quote(other)),
                "rename the metric and its annotations",
            )
        })
    }
}
