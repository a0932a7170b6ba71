//! The sentence that tells a person to do what a fix does.

use scaling_types::text::{printable, quote};
use serde_json::{Map, Value};

use super::{Action, Edit, Fix};
use crate::{FieldPath, Segment};

/// The order in which people write an entry's fields.
const FIELD_ORDER: [&str; 8] =
    ["type", "value", "durationMinutes", "period", "days", "startTime", "endTime", "timezone"];
/// A longer value is cut in a sentence.
const SHOWN_CHARS: usize = 320;

impl Fix {
    /// The advice for a finding at `field`. Entries to paste come on lines of their own.
    pub(crate) fn sentence(&self, field: &FieldPath) -> String {
        let is_key =
            |it: &&Edit| matches!(it.action, Action::Rename(_)) && it.field.is_annotation();
        let has_keys = self.edits.iter().any(|edit| is_key(&edit));
        if let Some(name) = self.edits.iter().find_map(Edit::new_metric_name).filter(|_| has_keys) {
            return format!(
                "rename the metric to {}, in spec.metrics and in its annotations",
                quote(name)
            );
        }
        // One renamed annotation stands for all: that of the finding, or else the first.
        let own = self.edits.iter().filter(is_key).find(|edit| edit.field == *field);
        let shown = own.or_else(|| self.edits.iter().find(is_key));
        let edits = self.edits.iter().filter(|edit| !is_key(edit)).chain(shown);
        let clauses: Vec<_> = edits.map(|edit| edit.clause(field, self.edits.len() == 1)).collect();
        let siblings =
            if clauses.len() < self.edits.len() { ", and its siblings alike" } else { "" };
        clauses.join(" and ") + siblings
    }

    pub(crate) fn replaces_entry(&self) -> bool {
        let has_entries = |items: &[Value]| items.iter().any(Value::is_object);
        self.edits.iter().any(|it| matches!(&it.action, Action::Replace(all) if has_entries(all)))
    }
}

impl Edit {
    fn new_metric_name(&self) -> Option<&str> {
        let is_name = self.field.segments().ends_with(FieldPath::of("metric.name").segments());
        if let Action::Set(name) = &self.action { name.as_str().filter(|_| is_name) } else { None }
    }

    /// Whether the value alone would not tell a reader of a denial where it belongs.
    fn is_told_by_name(&self) -> bool {
        let fields = ["target.type", "describedObject.apiVersion"];
        fields.iter().any(|it| self.field.segments().ends_with(FieldPath::of(it).segments()))
    }

    fn clause(&self, finding: &FieldPath, is_alone: bool) -> String {
        let is_here = self.field == *finding;
        let name = self.name(finding);
        let subject = if is_here && self.field.is_annotation() { "it" } else { &name };
        let shown = |value| format!("{:.SHOWN_CHARS$}", printable(&flow_text(value)));
        match &self.action {
            Action::Set(value) if self.field.is_label() => {
                let key = name.rsplit('.').next().unwrap_or_default();
                format!("under metric.selector.matchLabels, set {key}: {}", shown(value))
            }
            Action::Set(value @ Value::Object(_)) => format!("add {name}: {}", shown(value)),
            Action::Set(value) if is_here && is_alone && name.ends_with("Time") => {
                format!("write it exactly like {}", shown(value))
            }
            Action::Set(value) if is_here && is_alone && self.is_told_by_name() => {
                format!("use {name}: {}", shown(value))
            }
            Action::Set(value) if is_here && is_alone => {
                format!("use {}", shown(value))
            }
            Action::Set(value) => format!("set {name}: {}", shown(value)),
            Action::Unquote(_) => "remove the quotes".to_owned(),
            Action::Quote => "put the value in quotes".to_owned(),
            Action::Rename(key) if is_here && !self.field.is_annotation() => {
                format!("use {}", printable(key))
            }
            Action::Rename(key) => format!("rename {subject} to {}", printable(key)),
            Action::Remove => format!("remove {subject}"),
            Action::Replace(items) if items.iter().any(Value::is_object) => {
                let lines = items.iter().map(|item| format!("\n- {}", shown(item)));
                format!("replace the entry with these:{}", lines.collect::<String>())
            }
            Action::Replace(items) => {
                format!("use {}", items.iter().map(shown).collect::<Vec<_>>().join(", "))
            }
        }
    }

    /// The field's path from where it parts from the finding's.
    fn name(&self, finding: &FieldPath) -> String {
        let (own, other) = (self.field.segments(), finding.segments());
        let shared = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        match own.last() {
            Some(Segment::Key(key)) if self.field.is_annotation() => {
                format!("the annotation {}", printable(key))
            }
            Some(Segment::Index(_)) => "the repeat".to_owned(),
            _ => {
                let names = own[shared.min(own.len().saturating_sub(1))..].iter();
                let names = names.filter_map(|segment| match segment {
                    Segment::Field(name) if name != "period" => Some(printable(name)),
                    Segment::Key(key) => Some(printable(key)),
                    _ => None,
                });
                names.collect::<Vec<_>>().join(".")
            }
        }
    }
}

/// The fields of a mapping that a fix writes, in the order in which people write them.
fn ordered_fields(fields: &Map<String, Value>) -> Vec<(&String, &Value)> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(key, _)| FIELD_ORDER.iter().position(|known| known == key));
    fields
}

/// A value as one line of YAML, with quotes only where some reader needs them.
pub fn flow_text(value: &Value) -> String {
    match value {
        Value::String(text) if is_plain(text) => text.clone(),
        Value::Array(items) => {
            format!("[{}]", items.iter().map(flow_text).collect::<Vec<_>>().join(", "))
        }
        Value::Object(fields) => {
            let field = |(key, value): (&String, _)| {
                format!("{}: {}", flow_text(&key.as_str().into()), flow_text(value))
            };
            let fields: Vec<_> = ordered_fields(fields).into_iter().map(field).collect();
            format!("{{{}}}", fields.join(", "))
        }
        _ => value.to_string(),
    }
}

fn is_plain(text: &str) -> bool {
    const NO_STRINGS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_duration =
        text.starts_with(|c: char| c.is_ascii_digit()) && text.ends_with(['s', 'm', 'h']);
    (is_duration || text.starts_with(|c: char| c.is_ascii_alphabetic() || "$/".contains(c)))
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_./+$".contains(c))
        && !NO_STRINGS.iter().any(|word| word.eq_ignore_ascii_case(text))
}
