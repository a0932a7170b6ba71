//! The settings that the pod and HTTP collectors share.

use scaling_jsonpath::{Aggregator, Batch, Query, QueryError};

use crate::hpa::{Metric, Problem, Setting};

/// The settings that hold a query.
pub const QUERY_KEYS: [&str; 2] = ["json-key", "json-eval"];

/// How a number is taken from a JSON document.
#[derive(Debug, Clone)]
pub struct Extraction {
    /// The json-key or json-eval.
    pub query: Query,
    /// How several numbers become one.
    pub aggregator: Option<Aggregator>,
}

/// Parses the query in one of the [`QUERY_KEYS`].
pub fn parse<'a>(setting: Setting<'a>, queries: &mut Batch<'a>) -> Result<Query, QueryError> {
    if setting.key == "json-key" {
        queries.json_key(setting.value)
    } else {
        queries.json_eval(setting.value)
    }
}

pub(super) fn read<'a>(metric: &mut Metric<'a>, queries: &mut Batch<'a>) {
    metric.check("aggregator", "avg, min, max or sum", |name| name.parse::<Aggregator>().is_ok());
    let setting = match (metric.non_empty("json-key"), metric.non_empty("json-eval")) {
        (Some(setting), None) | (None, Some(setting)) => setting,
        (Some(key), Some(eval)) => return metric.problems.push(Problem::Conflicting(key, eval)),
        (None, None) => {
            let what = "a path such as $.queue.length (or use json-eval)";
            return metric.problems.push(Problem::Missing { key: "json-key", what });
        }
    };
    let query = match parse(setting, queries) {
        Ok(query) => query,
        Err(error) => {
            metric.invalid_query = Some(setting);
            return metric.problems.push(Problem::InvalidQuery { setting, error });
        }
    };
    let aggregator = metric.get("aggregator");
    if query.selects_many() && aggregator.is_none() {
        metric.problems.push(Problem::NoAggregator(setting));
    }
    if let Some(effect) = query.doubt() {
        let instead = "try it on a real document with `kubectl scaling probe`";
        metric.problems.push(Problem::Doubtful { setting, effect, instead });
    }
    if let Ok(aggregator) = aggregator.map(|setting| setting.value.parse()).transpose() {
        metric.extraction = Some(Extraction { query, aggregator });
    }
}
