//! Numbers, durations and strings. Each reader takes the rest of the query, and returns the value
//! at its start with its length in bytes.

use std::str::Chars;

use crate::{Error, invalid, quote};

const DAY: f64 = 86_400.0;
/// In the order in which a duration must have them.
const UNITS: [(&str, f64); 7] = [
    ("y", 365.0 * DAY),
    ("w", 7.0 * DAY),
    ("d", DAY),
    ("h", 3_600.0),
    ("m", 60.0),
    ("s", 1.0),
    ("ms", 0.001),
];
/// Go counts a duration's nanoseconds in an `i64`.
const MAX_SECONDS: f64 = i64::MAX as f64 / 1e9;

/// A number, or a duration in seconds.
pub fn number(rest: &str) -> Result<(f64, usize), Error> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
    let end_from = |start| rest.len() - rest[start..].trim_start_matches(is_part).len();
    let mut text = &rest[..end_from(0)];
    let value = if let Some(digits) = text.strip_prefix("0x").or(text.strip_prefix("0X")) {
        hexadecimal(digits.strip_prefix('_').unwrap_or(digits))
    } else {
        if text.ends_with(['e', 'E']) && rest[text.len()..].starts_with(['+', '-']) {
            text = &rest[..end_from(text.len() + 1)];
        }
        decimal(text).or_else(|| duration(text))
    };
    match value {
        Some(value) => Ok((value, text.len())),
        None => invalid(format!("{} is no valid number or duration", quote(text))),
    }
}

fn hexadecimal(digits: &str) -> Option<f64> {
    i64::from_str_radix(&without_underscores(digits, 16)?, 16).ok().map(|value| value as f64)
}

fn decimal(text: &str) -> Option<f64> {
    without_underscores(text, 10)?.parse().ok().filter(|value: &f64| value.is_finite())
}

/// An underscore may only stand between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let between_digits =
        |(at, _)| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(between_digits).then(|| text.replace('_', ""))
}

fn duration(mut text: &str) -> Option<f64> {
    let (mut seconds, mut units) = (0.0, UNITS.iter());
    while !text.is_empty() {
        let (count, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let unit;
        (unit, text) = rest.split_at(rest.find(|c: char| c.is_ascii_digit()).unwrap_or(rest.len()));
        let (_, length) = units.find(|&&(name, _)| name == unit)?;
        seconds += count.parse::<f64>().ok()? * length;
    }
    (seconds <= MAX_SECONDS).then_some(seconds)
}

/// A string in any of the three kinds of quotes. Only backticks make a raw one.
pub fn string(rest: &str) -> Result<(String, usize), Error> {
    let (mut chars, mut value) = (rest.chars(), String::new());
    let opening = chars.next();
    let raw = opening == Some('`');
    while let Some(c) = chars.next() {
        match c {
            _ if Some(c) == opening => return Ok((value, rest.len() - chars.as_str().len())),
            '\n' if !raw => break,
            '\\' if !raw => match escape(&mut chars, opening) {
                Some(c) => value.push(c),
                None => {
                    return invalid("a string has an unknown escape; write \\\\ for a backslash");
                }
            },
            _ => value.push(c),
        }
    }
    invalid("a string is not closed")
}

/// The character that the text after a backslash stands for.
fn escape(chars: &mut Chars<'_>, opening: Option<char>) -> Option<char> {
    let first = chars.next()?;
    let mut code = |start, count, radix| {
        (0..count)
            .try_fold(start, |code: u32, _| Some(code * radix + chars.next()?.to_digit(radix)?))
    };
    match first {
        'a' => Some('\x07'),
        'b' => Some('\x08'),
        'f' => Some('\x0c'),
        'n' => Some('\n'),
        'r' => Some('\r'),
        't' => Some('\t'),
        'v' => Some('\x0b'),
        '0'..='3' => char::from_u32(code(first.to_digit(8)?, 2, 8)?),
        'x' => char::from_u32(code(0, 2, 16)?),
        'u' => char::from_u32(code(0, 4, 16)?),
        'U' => char::from_u32(code(0, 8, 16)?),
        _ => (first == '\\' || Some(first) == opening).then_some(first),
    }
}
