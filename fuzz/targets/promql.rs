//! The PromQL parser.
#![no_main]

use scaling_promql::{Error, analyze};
use scaling_types::text::is_unprintable;

libfuzzer_sys::fuzz_target!(|query: &str| {
    match analyze(query) {
        Err(error) => assert!(!error.to_string().contains(is_unprintable)),
        Ok(analysis) => {
            // The line break ends any comment.
            let in_parentheses = analyze(&format!("({query}\n)"));
            assert!(in_parentheses == Ok(analysis) || in_parentheses == Err(Error::TooLarge));
        }
    }
});
