//! What the text of a document tells without being parsed.

use std::sync::LazyLock;

use regex::Regex;
use scaling_types::Kind;

use crate::stack_set;

/// Whether `text` has a word that each object of ours has, even with a slip in its kind or group.
pub(crate) fn may_mention_ours(text: &str) -> bool {
    // Zeros are between the letters of UTF-16 that lacks its byte order mark.
    static WORDS: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?i-u)autoscal|scalingsched|zalando|\x00").ok());
    WORDS.as_ref().is_none_or(|words| words.is_match(text))
}

/// Whether a document's own `kind` is one of ours. A mere mention, as in a policy, does not count.
pub(crate) fn names_our_kind(source: &str) -> bool {
    let source = source.replace('\0', "");
    let lines = || source.split(['\n', '\r']).filter(|line| is_content(line));
    let first = lines().find(|line| !line.trim_start().starts_with("{{")).unwrap_or_default();
    let is_nested =
        first.trim_start().starts_with(['{', '[']) || lines().any(|it| it.starts_with("items:"));
    let is_own = |line: &&str| is_nested || indent(line) <= indent(first) + 1;
    let is_ours = |kind: &str| {
        Kind::ALL.iter().any(|known| kind.eq_ignore_ascii_case(known.name()))
            || (kind == stack_set::KIND && source.contains("calingSchedule"))
    };
    lines().filter(is_own).any(|line| {
        let words = || line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
        let mut pairs = words().zip(words().skip(1)).take(if is_nested { usize::MAX } else { 1 });
        pairs.any(|(key, value)| key.eq_ignore_ascii_case("kind") && is_ours(value))
    })
}

/// Where the fields of an object start over for lack of a `---`, if one of the objects is ours.
pub(crate) fn second_object(source: &str) -> Option<usize> {
    let second = |key: &str| {
        let first_line = source.starts_with(&key[1..]).then_some(0);
        first_line.into_iter().chain(source.match_indices(key).map(|(at, _)| at + 1)).nth(1)
    };
    let start = second("\nkind:")?.min(second("\nmetadata:")?);
    names_our_kind(source).then(|| second("\napiVersion:").map_or(start, |at| at.min(start)))
}

/// The start of the first line that is neither blank nor a comment.
pub(crate) fn first_content(source: &str) -> usize {
    source.split_inclusive('\n').take_while(|line| !is_content(line)).map(str::len).sum()
}

fn is_content(line: &str) -> bool {
    line.trim_start().chars().next().is_some_and(|first| first != '#')
}

fn indent(line: &str) -> usize {
    line.chars().take_while(|c| c.is_whitespace()).count()
}
