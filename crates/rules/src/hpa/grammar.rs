//! The rules that need the whole PromQL grammar, which the webhook is built without.

use scaling_promql::{Error, ResultType};

use super::queries_in;
use crate::{Context, Finding, Object, rule};

/// The findings for an HPA's PromQL queries that [`Object::check_in`] leaves out.
pub fn check_promql(hpa: &Object, context: &Context<'_>) -> Vec<Finding> {
    let findings = queries_in(hpa, context).into_iter().filter_map(|(field, query)| {
        match scaling_promql::analyze(&query).map(|it| (it.result_type(), it.yields_many_series()))
        {
            Err(Error::Invalid(cause)) if cause.contains("takes a range vector, not an instant") => Some(Finding::new(
                &rule::PROMQL_SYNTAX,
                field,
                format!("{cause}, so Prometheus would refuse the query"),
                "add a range after the series, as in rate(requests_total[5m]); for an expression, write (...)[5m:]",
            )),
            Err(Error::Invalid(cause)) => Some(Finding::new(
                &rule::PROMQL_SYNTAX,
                field,
                format!("this is not standard PromQL, so Prometheus would refuse it: {cause}"),
                "try the query on the server; if that speaks a dialect, ignore this rule",
            )),
            Ok((result @ (ResultType::RangeVector | ResultType::String), _)) => Some(Finding::new(
                &rule::PROMQL_RESULT_TYPE,
                field,
                format!("the query yields {result}, for which the adapter reports 0"),
                "make it yield one number, as sum(rate(...)) or max(avg_over_time(...)) do",
            )),
            Ok((_, true)) => Some(Finding::new(
                &rule::PROMQL_MANY_SERIES,
                field,
                "the query yields several series, and the adapter takes whichever comes first",
                "put sum(...), max(...) or avg(...) around it",
            )),
            _ => None,
        }
    });
    findings.collect()
}
