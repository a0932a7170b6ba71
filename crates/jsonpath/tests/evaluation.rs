//! What a query extracts. The numbers are those that ajson 0.9.6 gives.
#![allow(clippy::unwrap_used, clippy::panic)]

use scaling_jsonpath::{Aggregator, ExtractError, Query};
use serde_json::json;

fn evaluate(text: &str) -> Result<f64, ExtractError> {
    let document = json!({
        "a": [1, 2, 4, 8, 16],
        "rows": [[1, 2], [10, 20, 30]],
        "pool": {"busy": 3, "Idle": 5, "1.5": 9},
        "names": ["mail-1", "x{y}", "٣"],
        "zero": 0,
    });
    Query::json_eval(text).unwrap().extract(&document, Some(Aggregator::Sum))
}

#[test]
fn quirks_are_mirrored() {
    for (text, expected) in [
        ("$.rows[*][-1]", 22.0),
        ("$.a[9::-2]", 10.0),
        ("$.a[0:2:1:7]", 3.0),
        ("$.a[0,(@.length-1)]", 17.0),
        ("$.a[?(7)].x", 7.0),
        ("$.pool[busy,Idle]", 3.0),
        ("$.pool[(1.5)]", 9.0),
        ("$.pool[?(key(@) == 'Idle')]", 5.0),
        ("length($.a[(-1)])", 0.0),
        ("length($.missing[0:3:0])", 0.0),
        ("size(parent($.pool.busy))", 3.0),
        ("size(root(first($.a[1:])))", 4.0),
        ("1 ^ 2 * 3", 9.0),
        ("1 2 +", 3.0),
        ("1 << 64", 0.0),
        ("pow10($.missing)", 0.0),
        ("pow10(-5)", 1e-5),
        ("factorial(66)", 0.0),
        ("floor(log10(1e15))", 14.0),
        ("round(erfinv(0.5) * 1e9)", 476_936_276.0),
        ("length(b64decode('/w'))", 1.0),
    ] {
        assert_eq!(evaluate(text), Ok(expected), "{text}");
    }
}

#[test]
fn regular_expressions_have_go_syntax() {
    for (pattern, matched) in
        [(r"\\d", "mail-1"), ("{y}", "x{y}"), (r"^\\Qx{\\E", "x{y}"), ("[[{&&]", "x{y}")]
    {
        let text = format!("length($.names[?(@ =~ '{pattern}')])");
        assert_eq!(evaluate(&text), Ok(matched.len() as f64), "{pattern}");
    }
}

#[test]
fn failures_are_explained() {
    for (text, expected) in [
        (
            "sum($.rows[5]) + 1",
            r#""[5]" matches nothing in "$.rows", which is an array of length 2"#,
        ),
        (
            "$.pool.bsy",
            r#"".bsy" matches nothing in "$.pool", which is an object with the keys "1.5", "Idle", "busy""#,
        ),
        ("$.names", "the query yields a string, not a number"),
        ("$.pool + 1", r#""+" needs a number, but gets an object"#),
        ("1 / $.zero", "division by zero"),
        ("1 % $.zero", r#"the adapter would panic on "%" with a divisor of 0"#),
        ("length($.a[0:3:0])", "the step of a slice is 0"),
        ("randint(5)", "the result of rand and randint cannot be predicted"),
    ] {
        assert_eq!(evaluate(text).unwrap_err().to_string(), expected);
    }
}

#[test]
fn runaway_work_is_cut_short() {
    let deep = (0..100).fold(json!(1), |inner, _| json!([inner, 1, 2]));
    let query = Query::json_key("$..*..*..*..*..*").unwrap();
    assert_eq!(query.extract(&deep, None), Err(ExtractError::TooMuchWork));

    let ever_longer = format!("length(@{})", " b64encode()".repeat(300));
    let query = Query::json_eval(&ever_longer).unwrap();
    assert_eq!(query.extract(&json!("a"), None), Err(ExtractError::TooMuchWork));
}

#[test]
fn aggregators_are_named_exactly() {
    use Aggregator::{Avg, Max, Min, Sum};
    assert_eq!(Aggregator::NAMES.map(str::parse), [Avg, Min, Max, Sum].map(Ok));
    let error = "Sum".parse::<Aggregator>().unwrap_err();
    assert_eq!(error.to_string(), r#"unknown aggregator "Sum": must be avg, min, max or sum"#);
}
