//! The rules that need the whole PromQL grammar.

use scaling_promql::{Error, ResultType};
use scaling_rules::{Finding, Object, promql_queries, rule};

pub(super) fn check(hpa: &Object) -> impl Iterator<Item = Finding> {
    promql_queries(hpa).into_iter().filter_map(|(field, query)| {
        match scaling_promql::analyze(&query).map(|analysis| analysis.result_type()) {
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
        }
    })
}
