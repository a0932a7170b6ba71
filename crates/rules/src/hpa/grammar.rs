//! The rules that need the whole PromQL grammar, which the webhook is built without.

use scaling_promql::{Error, ResultType};

use super::promql_queries;
use crate::{Finding, Object, rule};

/// The findings for an HPA's PromQL queries that [`Object::check`] leaves out.
pub fn check_promql(hpa: &Object) -> Vec<Finding> {
    let findings =
        promql_queries(hpa).into_iter().filter_map(|(field, query)| match scaling_promql::analyze(
            &query,
        )
        .map(|analysis| analysis.result_type())
        {
            Err(Error::Invalid(cause)) => Some(Finding::new(
                &rule::PROMQL_SYNTAX,
                field,
                format!("this is not standard PromQL, so Prometheus would refuse it: {cause}"),
                "try the query on the server; if that speaks a dialect, ignore this rule",
            )),
            Ok(result @ (ResultType::RangeVector | ResultType::String)) => Some(Finding::new(
                &rule::PROMQL_RESULT_TYPE,
                field,
                format!("the query yields {result}, for which the adapter reports 0"),
                "make it yield one number, as sum(rate(...)) or max(avg_over_time(...)) do",
            )),
            _ => None,
        });
    findings.collect()
}
