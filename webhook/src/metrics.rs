//! Prometheus metrics. Every label value is a `&'static str` or a status code, so no name of a
//! user's object can get in, and the number of series is bounded.

use std::{cell::RefCell, fmt, sync::Arc, time::Duration};

use actix_web::http::StatusCode;
use prometheus_client::{
    encoding::{EncodeLabelSet, text},
    metrics::{counter::Counter, family::Family, gauge::Gauge, histogram::Histogram, info::Info},
    registry::{Registry, Unit},
};

use crate::admission::{Outcome, Route};

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// From an ordinary review up to the timeout in the webhook configurations, in seconds.
const BUCKETS: [f64; 10] = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1.0, 5.0];

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct ReviewLabels {
    route: &'static str,
    kind: &'static str,
    verdict: &'static str,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, EncodeLabelSet)]
struct FindingLabels {
    rule: &'static str,
    severity: &'static str,
    dry_run: bool,
}

pub struct Metrics {
    registry: Registry,
    reviews: Family<ReviewLabels, Counter>,
    durations: Family<[(&'static str, &'static str); 1], Histogram>,
    findings: Family<FindingLabels, Counter>,
    refusals: Family<[(&'static str, u16); 1], Counter>,
    pub certificate: CertificateMetrics,
    pub dropped_log_lines: Counter,
}

#[derive(Debug, Clone, Default)]
pub struct CertificateMetrics {
    pub expiry: Gauge,
    pub failures: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("scaling_webhook"),
            reviews: Family::default(),
            durations: Family::new_with_constructor(|| Histogram::new(BUCKETS)),
            findings: Family::default(),
            refusals: Family::default(),
            certificate: CertificateMetrics::default(),
            dropped_log_lines: Counter::default(),
        };
        let Self {
            registry,
            reviews,
            durations,
            findings,
            refusals,
            certificate,
            dropped_log_lines,
        } = &mut metrics;
        let version = Info::new([("version", env!("CARGO_PKG_VERSION"))]);
        registry.register("build", "The running version", version);
        registry.register("reviews", "Reviews answered", reviews.clone());
        registry.register_with_unit(
            "review_duration",
            "Time from a review's headers to its answer",
            Unit::Seconds,
            durations.clone(),
        );
        registry.register("findings", "Errors and warnings reported", findings.clone());
        registry.register("refused_requests", "Requests that got no review", refusals.clone());
        registry.register_with_unit(
            "certificate_expiry_timestamp",
            "When the serving certificate expires, or 0 while there is none",
            Unit::Seconds,
            certificate.expiry.clone(),
        );
        registry.register(
            "certificate_failures",
            "Failed attempts to load or renew the certificate",
            certificate.failures.clone(),
        );
        registry.register(
            "dropped_log_lines",
            "Log lines that standard error did not take",
            dropped_log_lines.clone(),
        );
        metrics
    }

    pub fn encode(&self) -> Result<String, fmt::Error> {
        let mut page = String::new();
        text::encode(&mut page, &self.registry).map(|()| page)
    }
}

/// One worker's way into [`Metrics`]. It keeps the few series that it has used, which spares each
/// review two locked and hashed lookups.
pub struct Recorder {
    metrics: Arc<Metrics>,
    series: RefCell<Vec<(ReviewLabels, Counter, Histogram)>>,
}

impl Recorder {
    pub fn new(metrics: Arc<Metrics>) -> Self {
        Self { metrics, series: RefCell::default() }
    }

    pub fn review(&self, route: Route, outcome: &Outcome, took: Duration) {
        let (route, verdict) = (route.as_str(), outcome.verdict.as_str());
        self.count(ReviewLabels { route, kind: outcome.kind, verdict }, took);
        let Some(report) = &outcome.report else { return };
        for finding in &report.findings {
            let (rule, severity) = (finding.rule.id, finding.severity.as_str());
            let labels = FindingLabels { rule, severity, dry_run: report.dry_run };
            self.metrics.findings.get_or_create(&labels).inc();
        }
    }

    pub fn refusal(&self, status: StatusCode) {
        self.metrics.refusals.get_or_create(&[("code", status.as_u16())]).inc();
    }

    fn count(&self, labels: ReviewLabels, took: Duration) {
        let mut series = self.series.borrow_mut();
        let index = series.iter().position(|(known, ..)| *known == labels).unwrap_or_else(|| {
            let reviews = self.metrics.reviews.get_or_create_owned(&labels);
            let durations = self.metrics.durations.get_or_create_owned(&[("route", labels.route)]);
            series.push((labels, reviews, durations));
            series.len() - 1
        });
        let (_, reviews, durations) = &series[index];
        reviews.inc();
        durations.observe(took.as_secs_f64());
    }
}
