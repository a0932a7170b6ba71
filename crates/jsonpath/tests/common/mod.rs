use serde_json::Value;

/// The lines of `jsonpath.jsonl`.
pub fn vectors() -> Vec<Value> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/vectors/jsonpath.jsonl");
    let lines = std::fs::read_to_string(path).unwrap();
    assert!(!lines.is_empty());
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}
