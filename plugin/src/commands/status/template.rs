//! kubectl's `-o jsonpath`, `-o custom-columns` and `--sort-by`, on the JSON of a report.

use std::{cmp::Ordering, str::FromStr};

use jsonpath_rust::{
    parser::{model::JpQuery, parse_json_path},
    query::js_path_process,
};
use scaling_types::text::{printable, quote};
use serde_json::Value;

use crate::output::Table;

/// The library's parser takes a time that doubles with each level of brackets.
const MAX_BRACKETS: usize = 16;
const MAX_RANGES: usize = 8;
const NONE: &str = "<none>";

/// A path such as `.next.at`, `{.name}` or `value`.
#[derive(Clone)]
pub struct Path {
    query: JpQuery,
    /// Whether it starts with `$`, and so at the top of the report also within a range.
    is_absolute: bool,
}

/// Text with paths in braces, such as `{range .items[*]}{.name}{"\n"}{end}`.
#[derive(Clone)]
pub struct Template(Vec<Part>);

#[derive(Clone)]
enum Part {
    Text(String),
    Values(Path),
    Range(Path, Template),
}

/// Such as `NAME:.name,VALUE:.value`.
#[derive(Clone)]
pub struct Columns(Vec<(String, Path)>);

impl FromStr for Path {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bare =
            text.strip_prefix('{').and_then(|it| it.strip_suffix('}')).unwrap_or(text).trim();
        let steps = bare.strip_prefix(['$', '@']).unwrap_or(bare);
        let steps = if steps == "." { "" } else { steps };
        let dot = if steps.is_empty() || steps.starts_with(['.', '[']) { "" } else { "." };
        let is_small = steps.matches(['(', '[']).count() <= MAX_BRACKETS;
        let query = is_small.then(|| parse_json_path(&format!("${dot}{steps}")).ok()).flatten();
        let query =
            query.ok_or_else(|| format!("{} is not a path such as .next.at", quote(text)))?;
        Ok(Self { query, is_absolute: bare.starts_with('$') })
    }
}

impl Path {
    pub fn select<'a>(&self, value: &'a Value) -> Vec<&'a Value> {
        let found = js_path_process(&self.query, value).unwrap_or_default();
        found.into_iter().map(|it| it.val()).collect()
    }

    /// Numbers go by size and all else by its text. What is absent comes first.
    pub fn compare(&self, one: &Value, other: &Value) -> Ordering {
        let first = |item| self.select(item).into_iter().find(|it| !it.is_null());
        match (first(one), first(other)) {
            (Some(Value::Number(a)), Some(Value::Number(b))) => a.as_i64().cmp(&b.as_i64()),
            (a, b) => a.map(text).cmp(&b.map(text)),
        }
    }
}

impl FromStr for Template {
    type Err = String;

    fn from_str(mut rest: &str) -> Result<Self, String> {
        let (mut parts, mut open) = (Vec::new(), Vec::new());
        while let Some((before, after)) = rest.split_once('{') {
            parts.push(Part::Text(before.to_owned()));
            let (action, after) = split_action(after).ok_or("a { is never closed")?;
            rest = after;
            if let Some(path) = action.strip_prefix("range ").filter(|_| open.len() < MAX_RANGES) {
                open.push((path.parse()?, std::mem::take(&mut parts)));
            } else if action == "end" {
                let (path, outer) = open.pop().ok_or("an {end} has no {range}")?;
                let body = Self(std::mem::replace(&mut parts, outer));
                parts.push(Part::Range(path, body));
            } else if let Some(quoted) =
                action.strip_prefix(['"', '\'']).and_then(|it| it.strip_suffix(['"', '\'']))
            {
                let text = serde_json::from_str(&format!("\"{quoted}\""));
                parts.push(Part::Text(text.map_err(|_| format!("cannot read {}", quote(action)))?));
            } else {
                parts.push(Part::Values(action.parse()?));
            }
        }
        parts.push(Part::Text(rest.to_owned()));
        if open.is_empty() { Ok(Self(parts)) } else { Err("a {range} has no {end}".to_owned()) }
    }
}

/// What stands before the first `}` outside quotes, and what follows it.
fn split_action(text: &str) -> Option<(&str, &str)> {
    let (mut quote, mut is_escaped) = (None, false);
    let end = text.find(|c| {
        if !is_escaped && matches!(c, '"' | '\'') && quote.is_none_or(|open| open == c) {
            quote = quote.xor(Some(c));
        }
        is_escaped = c == '\\' && !is_escaped;
        c == '}' && quote.is_none()
    })?;
    Some((text[..end].trim(), &text[end + 1..]))
}

impl Template {
    pub fn render(&self, report: &Value) -> String {
        self.render_at(report, report)
    }

    fn render_at(&self, report: &Value, current: &Value) -> String {
        let select = |path: &Path| path.select(if path.is_absolute { report } else { current });
        let part = |part: &Part| match part {
            Part::Text(text) => text.clone(),
            Part::Values(path) => join(select(path), " "),
            Part::Range(path, body) => {
                // As in kubectl, a range over one list goes over its items.
                let found = match select(path)[..] {
                    [Value::Array(items)] => items.iter().collect(),
                    ref found => found.to_vec(),
                };
                found.into_iter().map(|item| body.render_at(report, item)).collect()
            }
        };
        self.0.iter().map(part).collect()
    }
}

impl FromStr for Columns {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let column = |column: &str| {
            let parts = column.split_once(':');
            let (header, path) =
                parts.ok_or_else(|| format!("{} is not HEADER:PATH", quote(column)))?;
            Ok((header.to_owned(), path.parse()?))
        };
        text.split(',').map(column).collect::<Result<_, _>>().map(Self)
    }
}

impl Columns {
    pub fn table(&self, items: impl Iterator<Item = Value>) -> Table {
        let mut table = Table::default();
        table.row(self.0.iter().map(|(header, _)| header));
        for item in items {
            let cells = self.0.iter().map(|(_, path)| join(path.select(&item), ","));
            table.row(cells.map(|cell| if cell.is_empty() { NONE.to_owned() } else { cell }));
        }
        table
    }
}

fn join(values: Vec<&Value>, separator: &str) -> String {
    values.into_iter().filter(|it| !it.is_null()).map(text).collect::<Vec<_>>().join(separator)
}

fn text(value: &Value) -> String {
    printable(&value.as_str().map_or_else(|| value.to_string(), str::to_owned)).into_owned()
}
