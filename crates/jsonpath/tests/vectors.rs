//! Results recorded from the real adapter.
#![allow(clippy::unwrap_used, clippy::panic)]

use scaling_jsonpath::{ExtractError, Query, QueryErrorKind as Kind};
use serde_json::Value;

#[test]
fn every_vector_agrees_with_the_adapter() {
    for vector in scaling_vectors::vectors("jsonpath") {
        let query = match vector["key"].as_str() {
            Some(key) => Query::json_key(key),
            None => Query::json_eval(vector["eval"].as_str().unwrap()),
        };
        let aggregator = vector["aggregator"].as_str().map(|name| name.parse().unwrap());
        let outcome = query.map(|query| query.extract(&vector["document"], aggregator));

        let agrees = match (&outcome, vector["error"].as_str()) {
            (Ok(Ok(value)), None) => is_recorded_value(*value, &vector),
            (Ok(Err(error)), Some(message)) => {
                vector["parses"] == true && fails_alike(error, message)
            }
            (Err(error), Some(message)) => refuses_alike(error.kind(), message, &vector),
            _ => false,
        };
        assert!(agrees, "{vector}\ngot {outcome:?}");
    }
}

fn is_recorded_value(value: f64, vector: &Value) -> bool {
    match vector["nonFinite"].as_str() {
        Some("NaN") => value.is_nan(),
        Some(infinity) => value == infinity.parse::<f64>().unwrap(),
        None => Some(value) == vector["value"].as_f64(),
    }
}

const NO_MATCH: &str = "unexpected json: expected single numeric or array value";

fn fails_alike(error: &ExtractError, message: &str) -> bool {
    let expected: &[&str] = match error {
        // An expression reports a miss through whatever then trips over it.
        ExtractError::NoMatch { .. } => {
            &[NO_MATCH, "not parsed yet", "type <nil>", "wrong type of Node", "($.missing"]
        }
        ExtractError::NeedsAggregator { .. } => &["no aggregator function"],
        ExtractError::NotANumber { found: "a string" } => &["type string", "did not find numeric"],
        ExtractError::NotANumber { found: "a boolean" } => &["type bool"],
        ExtractError::NotANumber { found: "null" } => &["type <nil>"],
        ExtractError::NotANumber { found: "an object" } => &["type map"],
        ExtractError::WrongOperand { .. } => &["wrong type of Node", "node is not INT"],
        _ => &[],
    };
    expected.iter().any(|part| message.contains(part))
}

fn refuses_alike(kind: Kind, message: &str, vector: &Value) -> bool {
    let has_colon = vector["key"].as_str().is_some_and(|key| key.contains(':'));
    kind == match message {
        _ if vector["panic"] == true => Kind::Panics,
        // A malformed slice fails on an array, and matches nothing elsewhere.
        NO_MATCH if has_colon => Kind::Syntax,
        NO_MATCH | "unsupported type bool" | "wrong request: division by zero" => {
            Kind::NeverMatches
        }
        _ => Kind::Syntax,
    }
}
