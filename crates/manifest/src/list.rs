//! Reads a List without holding it as one tree, which would take up to 30 times its text.
//!
//! kubectl writes `kind` after `items`, so each item waits as JSON text until the rest is known.

use std::{borrow::Cow, fmt, ops::Range};

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value, value::RawValue};
use serde_saphyr::Spanned;

use crate::yaml::{self, SyntaxError};

/// A mapping, with its `items` set apart.
#[derive(Default)]
pub(crate) struct List<'a> {
    pub fields: Map<String, Value>,
    pub items: Option<Vec<Item<'a>>>,
}

pub(crate) struct Item<'a> {
    pub json: Cow<'a, str>,
    pub text: Option<ItemText>,
}

/// The bytes of a document that hold one item, and can be parsed without the rest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum ItemText {
    Json(Range<usize>),
    /// Whole lines, the first of which has the item's dash.
    Yaml(Range<usize>),
}

impl ItemText {
    pub fn bytes(&self) -> Range<usize> {
        let (Self::Json(bytes) | Self::Yaml(bytes)) = self;
        bytes.clone()
    }
}

impl<'a> List<'a> {
    /// The JSON object that `source` starts with, and its length.
    pub fn from_json(source: &'a str) -> Option<(usize, Self)> {
        let mut list = Self::default();
        let mut json = serde_json::Deserializer::from_str(source);
        json.deserialize_map(JsonList { list: &mut list, source }).ok()?;
        Some((json.into_iter::<Value>().byte_offset(), list))
    }

    /// The YAML List in `source`, or `None` if it holds something else.
    pub fn from_yaml(source: &str, parser: &mut yaml::Parser) -> Option<Result<Self, SyntaxError>> {
        let mut list = Self::default();
        match parser.parse_with(source, YamlList { list: &mut list, source }) {
            Ok(()) => list.is_list().then_some(Ok(list)),
            // Before the first item, the error may only say that the shape is not that of a List.
            Err(error) => list.items.is_some().then_some(Err(error)),
        }
    }

    pub fn is_list(&self) -> bool {
        self.fields.get("kind").and_then(Value::as_str).is_some_and(|kind| kind.ends_with("List"))
    }
}

struct JsonList<'l, 'a> {
    list: &'l mut List<'a>,
    source: &'a str,
}

impl<'a> Visitor<'a> for JsonList<'_, 'a> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a List")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut entries: A) -> Result<(), A::Error> {
        let item = |raw: &'a RawValue| {
            let start = raw.get().as_ptr().addr() - self.source.as_ptr().addr();
            Item {
                json: raw.get().into(),
                text: Some(ItemText::Json(start..start + raw.get().len())),
            }
        };
        while let Some(key) = entries.next_key::<String>()? {
            if key == "items" {
                self.list.items =
                    Some(entries.next_value::<Vec<_>>()?.into_iter().map(item).collect());
            } else {
                self.list.fields.insert(key, entries.next_value()?);
            }
        }
        Ok(())
    }
}

struct YamlList<'l, 'a> {
    list: &'l mut List<'a>,
    source: &'l str,
}

impl YamlList<'_, '_> {
    /// The start of the line of `at`, if nothing but `lead` and spaces come before it there.
    fn line_start<T>(&self, at: &Spanned<T>, lead: &str) -> Option<usize> {
        let before = self.source.get(..at.referenced.span().byte_offset()? as usize)?;
        let before = before.trim_end_matches(' ').strip_suffix(lead)?.trim_end_matches(' ');
        before.ends_with('\n').then_some(before.len())
    }

    /// Ends the text of the last item, which so far runs to the end of the document.
    fn end_item(&mut self, at: Option<usize>) {
        let last = self.list.items.as_mut().and_then(|items| items.last_mut());
        if let Some(Item { text: Some(ItemText::Yaml(lines)), .. }) = last {
            lines.end = lines.end.min(at.filter(|&at| at > lines.start).unwrap_or(usize::MAX));
        }
    }
}

impl<'de> DeserializeSeed<'de> for YamlList<'_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for YamlList<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a List")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        while let Some(key) = entries.next_key::<Spanned<String>>()? {
            self.end_item(self.line_start(&key, ""));
            if key.value == "items" {
                self.list.items = None;
                entries.next_value_seed(YamlItems(&mut self))?;
            } else {
                self.list.fields.insert(key.value, entries.next_value()?);
            }
        }
        Ok(())
    }
}

struct YamlItems<'y, 'l, 'a>(&'y mut YamlList<'l, 'a>);

impl<'de> DeserializeSeed<'de> for YamlItems<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for YamlItems<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the items of a List")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        let mut buffer = Vec::new();
        while let Some(item) = items.next_element::<Spanned<Value>>()? {
            let start = self.0.line_start(&item, "-");
            self.0.end_item(start);
            buffer.clear();
            serde_json::to_writer(&mut buffer, &item.value).map_err(A::Error::custom)?;
            let json = str::from_utf8(&buffer).map_err(A::Error::custom)?.to_owned().into();
            let text = start.map(|start| ItemText::Yaml(start..self.0.source.len()));
            self.0.list.items.get_or_insert_default().push(Item { json, text });
        }
        Ok(())
    }
}
