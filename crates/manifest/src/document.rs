//! From text to documents. Each is parsed alone, so a broken one hides no other.

use std::{iter, ops::Range};

use scaling_rules::{FieldPath, Finding, rule};
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_saphyr::{DuplicateKeyPolicy, NonFiniteFloatPolicy, UserMessageFormatter};

/// A document's value, or why it has none and at which of its bytes.
pub(crate) type Parsed = Result<Value, (usize, Finding)>;

/// How many nodes aliases may add to a document, which bounds a "billion laughs".
const MAX_EXPANSION: usize = 1_000_000;
const MAX_MESSAGE_CHARS: usize = 200;

pub(crate) fn parse_all(text: &str) -> impl Iterator<Item = (Range<usize>, Parsed)> {
    split(text).flat_map(move |mut rest| {
        iter::from_fn(move || {
            let source =
                Some(&text[rest.clone()]).filter(|source| !source.trim_ascii().is_empty())?;
            // YAML in flow style also starts with a brace, and its parser has the better messages.
            let (length, parsed) =
                leading_json(source).unwrap_or_else(|| (source.len(), yaml(source)));
            rest.start += length;
            Some((rest.start - length..rest.start, parsed))
        })
    })
}

/// Cuts at each `---` that starts a line, as kubectl does, whatever the YAML around it.
fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
    let is_marker = |&at: &usize| {
        text[at + 3..].chars().next().is_none_or(|c| c.is_ascii_whitespace() || c == '#')
    };
    let first = text.starts_with("---").then_some(0);
    let markers = first
        .into_iter()
        .chain(text.match_indices("\n---").map(|(at, _)| at + 1))
        .filter(is_marker);
    let mut start = 0;
    markers
        .chain(iter::once(text.len()))
        .map(move |end| std::mem::replace(&mut start, end + 3)..end)
}

/// The JSON object that `source` starts with, and its length. More of them may follow.
fn leading_json(source: &str) -> Option<(usize, Parsed)> {
    if !source.trim_ascii_start().starts_with('{') {
        return None;
    }
    let mut stream = serde_json::Deserializer::from_str(source).into_iter::<Value>();
    let value = stream.next()?.ok()?;
    Some((stream.byte_offset(), Ok(value)))
}

fn yaml(source: &str) -> Parsed {
    from_yaml(source).map_err(|error| {
        let offset = error.location().and_then(|at| at.span().byte_offset()).unwrap_or(0);
        let text = error.render_with_formatter(&UserMessageFormatter);
        // The parser counts lines from the start of the document, not of the file.
        let cause = text.rsplit_once(" at line ").map_or(text.as_str(), |(cause, _)| cause);
        let offset = source.floor_char_boundary(offset as usize);
        let help = if cause.starts_with("tab") {
            "indent with spaces, not tabs"
        } else if source.contains('\u{a0}') {
            "replace each no-break space, as copied from a web page, with a plain one"
        } else if source.contains("\r---") {
            "save the file with LF or CRLF line ends"
        } else if source.contains('\0') {
            "save the file as UTF-8"
        } else {
            "check the indentation, quotes and brackets here and just above"
        };
        let message = format!("this document does not parse: {cause:.MAX_MESSAGE_CHARS$}");
        (offset, Finding::new(&rule::SYNTAX_ERROR, FieldPath::default(), message, help))
    })
}

/// YAML as kubectl reads it: version 1.1, where `0100` is 64, and the last of two keys wins.
pub(crate) fn from_yaml<T: DeserializeOwned>(source: &str) -> Result<T, serde_saphyr::Error> {
    // Without aliases, nothing can outgrow the text, whose size the caller limits.
    let room = source.len().saturating_mul(4) + MAX_EXPANSION;
    let options = serde_saphyr::options! {
        legacy_octal_numbers: true,
        duplicate_keys: DuplicateKeyPolicy::LastWins,
        non_finite_float_policy: NonFiniteFloatPolicy::AsString,
        strict_indentation: false,
        with_snippet: false,
        budget: serde_saphyr::budget! {
            max_events: room,
            max_nodes: room,
            max_aliases: room,
            max_anchors: room,
            max_merge_keys: room,
            max_total_scalar_bytes: room.saturating_mul(16),
            max_total_comment_bytes: room,
            max_depth: 128,
            enforce_alias_anchor_ratio: false,
        },
    };
    serde_saphyr::from_str_with_options(source, options)
}
