//! Finds where a number, a string, a word or an embedded path ends.
//!
//! Each function takes text that starts with the thing, and splits it into the thing and the rest.

use super::Result;
use crate::error::QueryError;

pub(super) const WHITESPACE: [char; 4] = [' ', '\t', '\r', '\n'];

/// For characters that ajson trips over even where they are only part of a key.
pub(super) const QUOTE_THE_KEY: &str = "if this is part of a key, quote the key, as in $['a-b']";

/// Each character with its offset, and whether a backslash escapes it.
pub(super) fn with_escapes(text: &str) -> impl Iterator<Item = (usize, char, bool)> {
    text.char_indices().scan(false, |escapes_next, (offset, c)| {
        let escaped = *escapes_next;
        *escapes_next = c == '\\' && !escaped;
        Some((offset, c, escaped))
    })
}

/// ajson's letters run from `A` to `z`, which takes in the six characters between the cases.
fn is_word(c: char) -> bool {
    matches!(c, 'A'..='z' | '0'..='9')
}

/// A word, or else a single character.
pub(super) fn word(text: &str) -> (&str, &str) {
    let end = text.find(|c| !is_word(c)).unwrap_or(text.len());
    text.split_at(text.ceil_char_boundary(end.max(1)))
}

/// A JSON number. There is no backtracking, so `5e` is an error although `5x` is two tokens.
pub(super) fn number(text: &str) -> Result<(&str, &str)> {
    let rest = after_number(text).ok_or_else(|| {
        let help =
            format!("write numbers as in 0.5 or -1e3, and negate with -1 * x; {QUOTE_THE_KEY}");
        QueryError::syntax("malformed number", text, help)
    })?;
    Ok(split_before(text, rest))
}

fn after_number(text: &str) -> Option<&str> {
    fn after_digits(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < text.len()).then_some(rest)
    }

    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let mut rest = unsigned.strip_prefix('0').or_else(|| after_digits(unsigned))?;
    if let Some(fraction) = rest.strip_prefix('.') {
        rest = after_digits(fraction)?;
    }
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        rest = after_digits(exponent.strip_prefix(['+', '-']).unwrap_or(exponent))?;
    }
    (!rest.starts_with(|c| c < ' ' && !WHITESPACE.contains(&c))).then_some(rest)
}

/// Splits `text` where its suffix `rest` begins.
pub(super) fn split_before<'a>(text: &'a str, rest: &str) -> (&'a str, &'a str) {
    text.split_at(text.len() - rest.len())
}

/// A JSON string in either kind of quotes, decoded.
pub(super) fn string(text: &str) -> Result<(String, &str)> {
    let mut chars = text.chars();
    let quote = chars.next();
    // UTF-16, so that escaped surrogates pair up, and lone ones become U+FFFD as in Go.
    let mut units = Vec::new();
    loop {
        let at = chars.as_str();
        match chars.next() {
            None => {
                return Err(QueryError::syntax("unclosed string", text, "add the closing quote"));
            }
            c if c == quote => return Ok((String::from_utf16_lossy(&units), chars.as_str())),
            Some('\\') => units.push(escape(&mut chars, quote).ok_or_else(|| {
                QueryError::syntax("unknown escape", at, r"double the backslash, as in '\\d'")
            })?),
            Some(..' ') => {
                let help = r"remove it, or write an escape such as \n";
                return Err(QueryError::syntax("control character in a string", at, help));
            }
            Some(c) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
        }
    }
}

fn escape(chars: &mut std::str::Chars<'_>, quote: Option<char>) -> Option<u16> {
    let code = match chars.next()? {
        'b' => 0x08,
        'f' => 0x0c,
        'n' => 0x0a,
        'r' => 0x0d,
        't' => 0x09,
        'u' => (0..4).try_fold(0, |code, _| Some(code * 16 + chars.next()?.to_digit(16)?))?,
        c if c == '\\' || c == '/' || Some(c) == quote => c.into(),
        _ => return None,
    };
    code.try_into().ok()
}

/// What a key in quotes stands for, or `None` if it is not in quotes.
pub(crate) fn unquote(key: &str) -> Option<String> {
    let is_in = |quote| key.len() > 1 && key.starts_with(quote) && key.ends_with(quote);
    (is_in('\'') || is_in('"')).then(|| match string(key) {
        Ok((name, "")) => name,
        // ajson ignores the failure, so `'a' 'b'` is the empty key.
        _ => String::new(),
    })
}

/// A path within an expression. It takes in `*` and `^`, but stops at `-` and at non-ASCII letters.
pub(super) fn embedded_path(text: &str) -> Result<(&str, &str)> {
    let unbalanced = || {
        QueryError::syntax("unbalanced path", text, "close every quote, bracket and parenthesis")
    };
    let mut closers = Vec::new();
    let mut chars = with_escapes(text);
    while let Some((offset, c, _)) = chars.next() {
        match c {
            '\'' | '"' => {
                chars.find(|&(_, next, escaped)| next == c && !escaped).ok_or_else(unbalanced)?;
            }
            '[' => closers.push(']'),
            '(' => closers.push(')'),
            ']' | ')' => match closers.pop() {
                None => return Ok(text.split_at(offset)),
                Some(closer) if closer == c => {}
                Some(_) => return Err(unbalanced()),
            },
            '.' | '@' | '$' | '?' | '*' => {}
            _ if is_word(c) || !closers.is_empty() => {}
            _ => return Ok(text.split_at(offset)),
        }
    }
    if closers.is_empty() { Ok((text, "")) } else { Err(unbalanced()) }
}
