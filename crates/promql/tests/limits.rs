//! Deep, long and damaged queries.

use std::thread;

use scaling_promql::{Error, analyze};

#[test]
fn deep_nesting_is_too_large_and_fits_a_threads_usual_stack() {
    let shapes = [
        ("", "(", "x", ")", ""),
        ("", "-", "x", "", ""),
        ("", "x^", "x", "", ""),
        ("", "abs(", "x", ")", ""),
        ("", "sum by (a) (", "x", ")", ""),
        ("x[", "(", "1", ")", "]"),
        ("x offset ", "max_of(1,", "1", ")", ""),
    ];
    let check = move || {
        for (start, open, core, close, end) in shapes {
            let query = |n| [start, &open.repeat(n), core, &close.repeat(n), end].concat();
            assert!(analyze(&query(100)).is_ok(), "{open}");
            assert_eq!(analyze(&query(100_000)), Err(Error::TooLarge), "{open}");
        }
    };
    thread::Builder::new().stack_size(2 << 20).spawn(check).unwrap().join().unwrap();
}

#[test]
fn length_alone_is_no_limit() {
    let numbered =
        |text: &str| -> String { (0..5_000).map(|n| text.replace('N', &n.to_string())).collect() };
    for query in [
        format!("x{{{}}}", numbered(r"aN=~`\pL{200}`,")),
        format!("{}x", numbered("x{aN='b'} + ")),
        format!("x * on ({}) group_left ({}) y", numbered("aN,"), numbered("bN,")),
        format!("x{{a=~'{}{}'}}", numbered("("), numbered(")")),
        format!("x[{}1]", numbered("-N+")),
    ] {
        assert!(analyze(&query).is_ok(), "{query:.40}");
    }
}

#[test]
fn a_damaged_query_gets_a_short_printable_cause() {
    let query =
        r#"topk(5, sum by (é) (rate(x{a=~`(?i)[\w-é]{2}\x41`,"b"!="\u00e9"}[1h5m:1e1] @ 0x1F)))"#;
    let long = "é".repeat(500);
    let pieces = ["\u{1b}", "\u{202e}", "\n", "\\", "\"", "é", "_", ".", "(", "[", "{", "", &long];
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..3_000 {
        let mut parts: Vec<&str> = query.split_inclusive(|_| true).collect();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(..parts.len());
            parts[at] = random.choice(pieces).unwrap();
        }
        if let Err(Error::Invalid(cause)) = analyze(&parts.concat()) {
            assert!(
                cause.chars().count() < 150 && !cause.contains(['\u{1b}', '\u{202e}', '\n']),
                "{cause}"
            );
            refused += 1;
        }
    }
    assert!(refused > 1_000, "{refused}");
}
