//! The json-key and json-eval parsers, and the evaluator.
#![no_main]

use scaling_jsonpath::Query;
use serde_json::json;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let document =
        json!({"a": [1, -2.5, {"b": "é", "a": [0, null]}], "b": {"c": 1e308, "d": true}});
    for query in [Query::json_key(text), Query::json_eval(text)].into_iter().flatten() {
        query.doubt();
        query.extract(&document, "avg".parse().ok()).ok();
        query.extract(&document, None).ok();
    }
});
