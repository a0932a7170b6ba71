//! One JSON object a line on standard error. A review without findings logs nothing.

mod queue;

use std::{fmt::Display, io, panic, sync::Arc, time::Duration};

use prometheus_client::metrics::counter::Counter;
use scaling_rules::Finding;
use scaling_types::text;
use tracing::Level;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use self::queue::Queue;
use crate::admission::{Outcome, Report};

/// One review must not be able to flood the log.
const MAX_FINDINGS: usize = 10;
const MAX_CHARS: usize = 300;
/// How long the exit waits for a reader of the last lines.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(2);

/// Writes the last lines when it is dropped.
pub struct Log(Arc<Queue>);

impl Log {
    /// Says why the process ends, as plain text.
    pub fn fatal(&self, error: impl Display) {
        self.0.push(format!("error: {error}\n").as_bytes());
    }
}

impl Drop for Log {
    fn drop(&mut self) {
        self.0.wait_until_empty(FLUSH_TIMEOUT);
    }
}

/// Starts the log. `dropped` counts the lines that standard error does not take.
pub fn init(dropped: Counter) -> io::Result<Log> {
    let queue = Queue::start(io::stderr(), dropped)?;
    // Not kube, which logs a response that it cannot parse. That response may be the CA's Secret.
    let filter = Targets::new()
        .with_target(env!("CARGO_CRATE_NAME"), Level::INFO)
        .with_target("actix_server", Level::WARN);
    let lines =
        fmt::layer().json().flatten_event(true).with_target(false).with_writer(Arc::clone(&queue));
    tracing_subscriber::registry().with(lines).with(filter).init();
    // The default hook writes to standard error itself, and would block a worker on a full pipe.
    panic::set_hook(Box::new(|panic| tracing::error!(error = tame(&panic.to_string()), "panic")));
    Ok(Log(queue))
}

/// Logs a denial or a warning. Argo CD shows no warnings, so this may be their only trace.
pub fn review(outcome: &Outcome, report: &Report) {
    let mut rules: Vec<&str> = report.findings.iter().map(|finding| finding.rule.id).collect();
    rules.sort_unstable();
    rules.dedup();
    let details: Vec<String> = report.findings.iter().take(MAX_FINDINGS).map(describe).collect();
    tracing::info!(
        verdict = outcome.verdict.as_str(),
        operation = report.operation,
        kind = outcome.kind,
        namespace = tame(&report.namespace),
        name = tame(&report.name),
        user = tame(&report.user),
        dry_run = report.dry_run,
        uid = tame(&report.uid),
        rules = rules.join(","),
        findings = report.findings.len(),
        details = details.join("; "),
        "review"
    );
}

fn describe(finding: &Finding) -> String {
    let Finding { rule, severity, field, message, .. } = finding;
    tame(&format!("{}[{}] {field}: {message}", severity.as_str(), rule.id))
}

/// JSON's own escapes leave some controls as they are, and `jq -r` undoes the others.
fn tame(value: &str) -> String {
    let end = value.char_indices().nth(MAX_CHARS).map_or(value.len(), |(index, _)| index);
    text::printable(&value[..end]).into_owned()
}
