//! The settings that the pod and HTTP collectors share.

use scaling_jsonpath::{Aggregator, Query};

use crate::hpa::{Metric, Problem};

/// How a number is taken from a JSON document.
#[derive(Debug, Clone)]
pub struct Extraction {
    /// The json-key or json-eval.
    pub query: Query,
    /// How several numbers become one.
    pub aggregator: Option<Aggregator>,
}

pub(super) fn read(metric: &mut Metric<'_>) {
    metric.check("aggregator", "avg, min, max or sum", |name| name.parse::<Aggregator>().is_ok());
    let (setting, parsed) = match (metric.non_empty("json-key"), metric.non_empty("json-eval")) {
        (Some(key), None) => (key, Query::json_key(key.value)),
        (None, Some(eval)) => (eval, Query::json_eval(eval.value)),
        (Some(key), Some(eval)) => return metric.problems.push(Problem::Conflicting(key, eval)),
        (None, None) => {
            let what = "a path such as $.queue.length (or use json-eval)";
            return metric.problems.push(Problem::Missing { key: "json-key", what });
        }
    };
    let query = match parsed {
        Ok(query) => query,
        Err(error) => return metric.problems.push(Problem::InvalidQuery { setting, error }),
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
