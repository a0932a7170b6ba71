//! The bytes to change for one member of a list or mapping, in the style of those around it.

use std::ops::Range;

use scaling_rules::flow_text;
use serde_json::Value;
use serde_saphyr::granit_parser::ScalarStyle;

use super::{
    Editor, Replacement,
    tree::{Kind, Member, Node},
};

impl Editor<'_> {
    fn spell(&self, value: &Value) -> String {
        if self.is_json { value.to_string() } else { flow_text(value) }
    }

    /// Writes a value over a key or a value, and keeps the quotes that it has.
    pub(super) fn overwrite(&self, node: &Node, value: &Value) -> Option<Replacement> {
        let text = match (&node.kind, value) {
            (Kind::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded), _) => return None,
            (Kind::Scalar(_, ScalarStyle::DoubleQuoted), Value::String(_)) => value.to_string(),
            (Kind::Scalar(_, ScalarStyle::SingleQuoted), Value::String(text)) => {
                format!("'{}'", text.replace('\'', "''"))
            }
            (Kind::List(_) | Kind::Map(_), _) if !node.is_flow() => return None,
            _ => self.spell(value),
        };
        self.replacement(node.bytes.clone(), text).filter(|_| !node.bytes.is_empty())
    }

    pub(super) fn add_field(&self, map: &Node, key: &str, value: &Value) -> Option<Replacement> {
        let field = format!("{}: {}", self.spell(&key.into()), self.spell(value));
        let Some(last) = self.tree.last_member(map) else {
            return self.insertion(map.bytes.start + 1, field);
        };
        self.add_after(last, &field)
    }

    pub(super) fn add_item(&self, previous: Member<'_>, item: &Value) -> Option<Replacement> {
        // A list of strings in quotes gets another in the same quotes.
        let alike = previous.value.text().and_then(|_| self.overwrite(previous.value, item));
        self.add_after(previous, &alike.map_or_else(|| self.spell(item), |it| it.text))
    }

    fn add_after(&self, previous: Member<'_>, text: &str) -> Option<Replacement> {
        let (bytes, line_end) = (previous.bytes(), self.line_end);
        let lead = self.lead(bytes.start)?;
        if previous.parent.is_flow() {
            let gap = if is_blank(lead) { format!("{line_end}{lead}") } else { " ".to_owned() };
            return self.insertion(bytes.end, format!(",{gap}{text}"));
        }
        let lead = match previous.key {
            Some(_) => " ".repeat(lead.len()),
            None => format!("{}- ", self.lead(self.dash(previous)?)?),
        };
        self.insertion(self.end_of_line(bytes.end)?, format!("{line_end}{lead}{text}"))
    }

    pub(super) fn remove(&self, member: Member<'_>) -> Option<Replacement> {
        let (parent, mut bytes) = (member.parent, member.bytes());
        let next = self.tree.member(parent, member.position + 1).map(|next| next.bytes().start);
        let up_to_next = |start| self.replacement(start..next?, String::new());
        if parent.is_flow() {
            let previous =
                member.position.checked_sub(1).and_then(|at| self.tree.member(parent, at));
            let start = previous.map_or(bytes.start, |previous| previous.bytes().end);
            let from_previous = self.replacement(start..bytes.end, String::new());
            return match previous {
                None if next.is_some() => up_to_next(bytes.start),
                _ => from_previous.or_else(|| up_to_next(bytes.start)),
            };
        }
        if member.key.is_none() {
            bytes.start = self.dash(member)?;
        }
        if parent.len() == 1 {
            let empty = if member.key.is_some() { "{}" } else { "[]" };
            return self.replacement(bytes, empty.to_owned());
        }
        let (lead, end) = (self.lead(bytes.start)?, self.end_of_line(bytes.end)?);
        let comment = self.source.get(bytes.end..end)?.trim_ascii_start();
        if !comment.is_empty() {
            self.replacement(bytes.start..end - comment.len(), String::new())
        } else if is_blank(lead) {
            let above = self.source.get(..bytes.start - lead.len())?.strip_suffix(['\r', '\n'])?;
            self.replacement(above.strip_suffix('\r').unwrap_or(above).len()..end, String::new())
        } else {
            up_to_next(bytes.start)
        }
    }

    /// The dash of an item in a block list, which may be on an earlier line.
    fn dash(&self, item: Member<'_>) -> Option<usize> {
        let mut end = item.value.bytes.start;
        loop {
            let lead = self.lead(end)?;
            let content = lead.trim_ascii_start();
            if content.starts_with('-') {
                return Some(end - content.len());
            }
            end = (end - lead.len()).checked_sub(1)?;
        }
    }

    /// What stands before a byte on its line.
    fn lead(&self, at: usize) -> Option<&str> {
        self.source.get(..at)?.rsplit(['\r', '\n']).next()
    }

    fn end_of_line(&self, at: usize) -> Option<usize> {
        let rest = self.source.get(at..)?;
        Some(at + rest.find(['\r', '\n']).unwrap_or(rest.len()))
    }

    fn insertion(&self, at: usize, text: String) -> Option<Replacement> {
        self.replacement(at..at, text)
    }

    /// No fix may cost a comment.
    fn replacement(&self, bytes: Range<usize>, text: String) -> Option<Replacement> {
        self.source.get(bytes.clone())?;
        (!self.tree.has_comment(self.source, bytes.clone())).then_some(Replacement { bytes, text })
    }
}

fn is_blank(text: &str) -> bool {
    text.trim_ascii().is_empty()
}
