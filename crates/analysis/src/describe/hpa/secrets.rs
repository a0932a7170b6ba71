//! Keeps tokens and passwords out of a diagnosis, which people paste into tickets.

use std::collections::BTreeMap;

use scaling_adapter::hpa::Metric;

use super::Diagnosis;

const HIDDEN: &str = "<hidden>";
/// The settings whose whole value is a secret, or often holds one.
const SECRET_KEYS: [&str; 2] = ["token", "raw-query"];
/// The settings whose credentials and query are secrets.
const URL_KEYS: [&str; 4] = ["endpoint", "address", "prometheus-server", "path"];
/// Hiding a shorter value wherever it occurs would garble the text, and so give it away.
const MIN_SECRET_BYTES: usize = 4;
/// The controller prints a metric's selector as a Go struct, with any token among its labels.
const SELECTOR: (&str, &str) = ("/&LabelSelector{", ",}: ");

/// The settings that a metric's collector reads.
pub(super) fn settings(metric: &Metric<'_>) -> BTreeMap<String, String> {
    let Some(collector) = metric.collector else { return BTreeMap::new() };
    let annotated = metric.annotations.iter().flat_map(|it| &it.members).map(|it| it.0.setting);
    let keys = annotated.chain(metric.labels().keys().map(String::as_str));
    let read = keys.filter(|&key| collector.knows(key) || metric.named_key == Some(key));
    let shown = |key: &str, value: &str| {
        let hide = |text: String, secret| text.replacen(secret, HIDDEN, 1);
        secrets_in(key, value).into_iter().fold(value.to_owned(), hide)
    };
    read.filter_map(|key| Some((key.to_owned(), shown(key, metric.get(key)?.value)))).collect()
}

fn secrets_in<'a>(key: &str, value: &'a str) -> Vec<&'a str> {
    let parts = if SECRET_KEYS.contains(&key) {
        [Some(value), None]
    } else if URL_KEYS.contains(&key) {
        let rest = value.split_once("://").map_or(value, |(_, rest)| rest);
        let (credentials, host) = rest.rsplit_once('@').unzip();
        // An `@` may be in the query, and a `?` in the password.
        let is_ambiguous = credentials.is_some_and(|it| it.contains('?'));
        let query = host.unwrap_or(rest).split_once('?').map(|(_, query)| query);
        if is_ambiguous { [Some(rest), None] } else { [credentials, query] }
    } else {
        [None, None]
    };
    parts.into_iter().flatten().filter(|part| !part.is_empty()).collect()
}

/// The secrets of one HPA, which the cluster's messages may repeat.
pub(super) struct Secrets<'a>(Vec<&'a str>);

impl<'a> Secrets<'a> {
    pub fn of(metrics: &[Metric<'a>]) -> Self {
        let keys = || SECRET_KEYS.into_iter().chain(URL_KEYS);
        let settings = metrics.iter().flat_map(|it| keys().filter_map(move |key| it.get(key)));
        let secrets = settings.flat_map(|it| secrets_in(it.key, it.value));
        Self(secrets.filter(|secret| secret.len() >= MIN_SECRET_BYTES).collect())
    }

    pub fn hide_in(&self, diagnosis: &mut Diagnosis<'_>) {
        let evidence = diagnosis.causes.iter_mut().flat_map(|cause| &mut cause.evidence);
        let errors = diagnosis.metrics.iter_mut().filter_map(|row| row.served_error.as_mut());
        for text in evidence.chain(errors).chain(&mut diagnosis.unchecked) {
            if let Some((before, rest)) = text.split_once(SELECTOR.0) {
                let after = rest.split_once(SELECTOR.1).map_or("", |(_, after)| after);
                *text = format!("{before}: {after}");
            }
            self.0.iter().for_each(|secret| *text = text.replace(secret, HIDDEN));
        }
    }
}
