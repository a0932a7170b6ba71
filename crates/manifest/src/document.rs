//! From text to documents. Each is parsed alone, so a broken one hides no other.

use std::{iter, ops::Range};

use serde_json::Value;

use crate::{
    list::List,
    yaml::{self, SyntaxError},
};

pub(crate) enum Document<'a> {
    Whole(Value),
    List(List<'a>),
}

pub(crate) fn parse_all(
    text: &str,
) -> impl Iterator<Item = (Range<usize>, Result<Document<'_>, SyntaxError>)> {
    let mut parser = yaml::Parser::for_file(text);
    let (mut parts, mut rest) = (split(text), 0..0);
    iter::from_fn(move || {
        while text[rest.clone()].trim_ascii_start().is_empty() {
            rest = parts.next()?;
        }
        let source = &text[rest.clone()];
        // YAML in flow style also starts with a brace, and its parser has the better messages.
        let (length, parsed) = match leading_json(source) {
            Some((length, document)) => (length, Ok(document)),
            None => (source.len(), from_yaml(source, &mut parser)),
        };
        rest.start += length;
        Some((rest.start - length..rest.start, parsed))
    })
}

/// Cuts at each `---` that starts a line, as kubectl does, whatever the YAML around it.
pub(crate) fn split(text: &str) -> impl Iterator<Item = Range<usize>> {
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
fn leading_json(source: &str) -> Option<(usize, Document<'_>)> {
    if !source.trim_ascii_start().starts_with('{') {
        return None;
    }
    match List::from_json(source) {
        Some((length, list)) if list.is_list() => return Some((length, Document::List(list))),
        Some((length, List { fields, items: None })) => {
            return Some((length, Document::Whole(fields.into())));
        }
        // It has `items`, but is no List or they are no array.
        _ => {}
    }
    let mut stream = serde_json::Deserializer::from_str(source).into_iter::<Value>();
    let value = stream.next()?.ok()?;
    Some((stream.byte_offset(), Document::Whole(value)))
}

fn from_yaml<'a>(source: &str, parser: &mut yaml::Parser) -> Result<Document<'a>, SyntaxError> {
    let may_be_list = source.starts_with("items:") || source.contains("\nitems:");
    match may_be_list.then(|| List::from_yaml(source, parser)).flatten() {
        Some(Ok(list)) => Ok(Document::List(list)),
        Some(Err(error)) if !yaml::is_tight_comment(source, &error) => Err(error),
        _ => parser.parse(source).map(Document::Whole),
    }
}
