//! No text makes the crate panic, and every message is one line.
#![allow(clippy::unwrap_used, clippy::panic)]

use fastrand::Rng;
use scaling_jsonpath::{Aggregator, Query};
use serde_json::{Value, json};

const TOKENS: &str = r#"$ @ . .. * [ ] ( ) [?( )] [( , : ' " \ \u \ud800 $.a $.b @.a $..* .length
    [*] [::-1] [0,-1] 0 1 -1 0.5 64 1e308 9223372036854775807 -9223372036854775808 'a' '[a-' '\\Q'
    + - / % ** << >> &^ ^ == < =~ && || ! é 𝄞 null true sum( first( parent( root( key( pow10(
    factorial( erfinv( randint( b64encode( b64decode("#;

fn token(rng: &mut Rng) -> &'static str {
    let tokens: Vec<_> = TOKENS.split_whitespace().chain([" ", "\n", "\0"]).collect();
    rng.choice(tokens).unwrap()
}

fn exercise(text: &str, document: &Value) {
    for query in [Query::json_key(text), Query::json_eval(text)] {
        let messages = match query {
            Ok(query) => {
                let failure = query.extract(document, Some(Aggregator::Sum)).err();
                [query.doubt(), failure.map(|error| error.to_string())]
            }
            Err(error) => [Some(error.to_string()), Some(error.help())],
        };
        for message in messages.into_iter().flatten() {
            assert!(
                !message.is_empty() && !message.contains(char::is_control),
                "{text:?}: {message:?}"
            );
        }
    }
}

#[test]
fn mutated_vectors() {
    let mut rng = Rng::with_seed(1);
    for vector in scaling_vectors::vectors("jsonpath") {
        let original = vector["key"].as_str().or(vector["eval"].as_str()).unwrap();
        for _ in 0..50 {
            let mut text = original.to_owned();
            for _ in 0..rng.usize(1..=3) {
                let start = text.floor_char_boundary(rng.usize(..=text.len()));
                let end = text.ceil_char_boundary(start + rng.usize(..3));
                text.replace_range(start..end, token(&mut rng));
            }
            exercise(&text, &vector["document"]);
        }
    }
}

#[test]
fn composed_tokens() {
    let mut rng = Rng::with_seed(2);
    let document = json!({"a": [1, [2, 3], {"a": "x"}, [], null], "b": 4, "": {"\n": true}});
    for _ in 0..10_000 {
        let start = rng.choice(["", "$", "$.a[", "$.b "]).unwrap();
        let rest: String = (0..rng.usize(1..8)).map(|_| token(&mut rng)).collect();
        exercise(&format!("{start}{rest}"), &document);
    }
}
