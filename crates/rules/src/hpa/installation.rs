//! The rules that need to know how the adapter is installed.

use scaling_adapter::hpa::Metric;
use scaling_types::text::quote;

use super::source_path;
use crate::{Context, Finding, rule};

pub(super) fn disabled_collector(metric: &Metric<'_>, context: &Context<'_>) -> Option<Finding> {
    let flag = metric.missing_flag(context.flags?)?;
    Some(Finding::new(
        &rule::DISABLED_COLLECTOR,
        source_path(metric).field("metric"),
        format!(
            "the adapter runs without {flag:.120}, so {} is never collected",
            quote(metric.name())
        ),
        "add the flag to the adapter's Deployment, or use what it has enabled",
    ))
}
