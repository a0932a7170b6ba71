//! The number that the adapter would take from a JSON document.

use std::cell::LazyCell;

use scaling_adapter::hpa::{Annotations, Collector, Extraction, Metric};
use scaling_rules::{Object, Severity};
use scaling_types::{Settings, text::quote};

use crate::{
    Snapshot,
    error::{Error, Result},
    snapshot::Name,
};

/// A result, or why the adapter would get none. That is an answer, and no failure to run.
pub type Answer<T> = std::result::Result<T, String>;

/// The value that `extraction` takes from the text of a document.
pub fn extract(extraction: &Extraction, document: &str) -> Answer<f64> {
    let document = serde_json::from_str(document)
        .map_err(|error| format!("the document is not JSON: {error}"))?;
    match extraction.query.extract(&document, extraction.aggregator) {
        Ok(value) if value.is_finite() => Ok(value),
        Ok(value) => {
            Err(format!("the result is {value}, which the adapter turns into a meaningless number"))
        }
        Err(error) => Err(error.to_string()),
    }
}

/// How the one metric of a snapshot that reads JSON does so. `hpa` and `metric` narrow the choice.
pub fn extraction(
    snapshot: &Snapshot,
    hpa: Option<&Name>,
    metric: Option<&str>,
) -> Result<Answer<Extraction>> {
    if let Some(name) = hpa.filter(|_| snapshot.hpas.is_empty()) {
        return Err(snapshot.coverage.not_found("HPA", name));
    }
    let all = snapshot.hpas.iter().flat_map(|(_, hpa)| json_metrics(&hpa.object, metric));
    let mut found: Vec<_> = all.take(10).collect();
    if found.len() > 1 {
        let choices = found.into_iter().map(|(choice, _)| choice).collect::<Vec<_>>().join(", ");
        return Err(Error::new(format!("several metrics read JSON; choose one: {choices}")));
    }
    found.pop().map(|(_, extraction)| extraction).ok_or_else(|| {
        let named = metric.map(|name| format!(" named {}", quote(name))).unwrap_or_default();
        let advice = "`kubectl scaling lint` finds annotations that miss theirs";
        Error::new(format!("there is no json-path metric{named}; {advice}"))
    })
}

/// Each metric that reads JSON, with the arguments that choose it.
fn json_metrics(hpa: &Object, name: Option<&str>) -> Vec<(String, Answer<Extraction>)> {
    let annotations = Annotations::parse(&hpa.metadata.annotations);
    let metrics = hpa.hpa().map(|spec| Metric::read_all(spec, &annotations)).unwrap_or_default();
    let errors = LazyCell::new(|| {
        let findings = hpa.check(&Settings::default()).into_iter();
        let errors = findings.filter(|it| it.severity == Severity::Error).take(3);
        let texts = errors.map(|it| format!("{}: {}; {}", it.field, it.message, it.help));
        texts.collect::<Vec<_>>().join("; ")
    });
    metrics
        .into_iter()
        .filter(|metric| matches!(metric.collector, Some(Collector::Pod | Collector::Http)))
        .filter(|metric| name.is_none_or(|name| name == metric.name()))
        .map(|metric| {
            let choice = format!("{} --metric {}", hpa.metadata.name, metric.name());
            (choice, metric.extraction.ok_or_else(|| errors.clone()))
        })
        .collect()
}
