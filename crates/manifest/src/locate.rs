//! Finds a field in the text. This parses a second time, so that only a file with findings pays.

use std::{collections::HashMap, fmt, ops::Range};

use scaling_rules::{FieldPath, Segment};
use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_saphyr::{Location, Spanned};

use crate::{Address, Excerpt, Unreadable, UnreadableAt, autoscaling_v1, document};

/// The distance between known positions. It keeps lookups quick in JSON that is all one line.
const CHECKPOINT_BYTES: usize = 4096;

/// A position in a file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Place {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// What stands there.
    pub excerpt: Option<Excerpt>,
}

/// Looks up places in one file, most quickly if asked about one document after another.
pub struct Locator<'a> {
    text: &'a str,
    /// A byte, its line and its column.
    checkpoints: Vec<(usize, usize, usize)>,
    parsed: Option<(Range<usize>, Node)>,
}

impl<'a> Locator<'a> {
    /// For the text that [`read`](crate::read) was given.
    pub fn new(text: &'a str) -> Self {
        Self { text, checkpoints: vec![(0, 1, 1)], parsed: None }
    }

    /// The name of [`Locator::unreadable`] in release 0.1.0.
    #[doc(hidden)]
    pub fn fault(&mut self, fault: &Unreadable) -> Place {
        self.unreadable(fault)
    }

    /// The place of what cannot be read. A line that does not parse may hold a secret, so it has no excerpt.
    pub fn unreadable(&mut self, unreadable: &Unreadable) -> Place {
        match &unreadable.at {
            UnreadableAt::Byte(offset) => self.place(*offset, None),
            UnreadableAt::Object(manifest) => self.field(
                &Address { is_autoscaling_v1: false, ..manifest.address.clone() },
                &unreadable.finding.field,
            ),
        }
    }

    /// The place of a field or, if it is absent, of the nearest field around it.
    pub fn field(&mut self, address: &Address, field: &FieldPath) -> Place {
        let range = address.document.clone();
        let source = self.text.get(range.clone()).unwrap_or_default();
        self.parsed.take_if(|(parsed, _)| *parsed != range);
        let (_, root) = self.parsed.get_or_insert_with(|| {
            (range.clone(), document::from_yaml(source).unwrap_or_default())
        });

        let in_lists = address
            .items
            .iter()
            .flat_map(|&index| [Segment::Field("items".into()), Segment::Index(index)]);
        let path: Vec<Segment> =
            in_lists.chain(as_written(address, field).segments().iter().cloned()).collect();
        let Some((key, value_end)) = root.find(&path) else { return self.place(range.start, None) };
        let key = range.start + key.start..range.start + key.end;
        self.place(key.start, Excerpt::new(self.text, key, range.start + value_end))
    }

    fn place(&mut self, offset: usize, excerpt: Option<Excerpt>) -> Place {
        let offset = self.text.floor_char_boundary(offset);
        while let Some(&last) =
            self.checkpoints.last().filter(|last| last.0 + CHECKPOINT_BYTES < offset)
        {
            self.checkpoints
                .push(self.advance(last, self.text.floor_char_boundary(last.0 + CHECKPOINT_BYTES)));
        }
        let before = self.checkpoints.partition_point(|checkpoint| checkpoint.0 <= offset);
        let (_, line, column) = self.advance(self.checkpoints[before - 1], offset);
        Place { line, column, excerpt }
    }

    fn advance(
        &self,
        (from, line, column): (usize, usize, usize),
        to: usize,
    ) -> (usize, usize, usize) {
        let step = |(line, column), c| if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        let (line, column) = self.text[from..to].chars().fold((line, column), step);
        (to, line, column)
    }
}

fn as_written(address: &Address, field: &FieldPath) -> FieldPath {
    let is_under = |parent| {
        address.is_autoscaling_v1 && field.segments().starts_with(FieldPath::of(parent).segments())
    };
    if is_under("spec.metrics") {
        FieldPath::annotation(autoscaling_v1::METRICS)
    } else if is_under("spec.behavior") {
        FieldPath::annotation(autoscaling_v1::BEHAVIOR)
    } else {
        field.clone()
    }
}

/// A document with nothing but the bytes of each part.
#[derive(Default)]
enum Node {
    #[default]
    Scalar,
    List(Vec<Spanned<Node>>),
    Map(HashMap<String, (Range<usize>, Spanned<Node>)>),
}

impl Node {
    /// The bytes of the key that `path` leads to, or gets nearest to, and the end of its value.
    fn find(&self, path: &[Segment]) -> Option<(Range<usize>, usize)> {
        let (segment, rest) = path.split_first()?;
        let (key, child) = match (self, segment) {
            (Self::Map(fields), Segment::Field(name)) => {
                fields.get(name.as_ref()).map(|it| (it.0.clone(), &it.1))?
            }
            (Self::Map(fields), Segment::Key(name)) => {
                fields.get(name).map(|it| (it.0.clone(), &it.1))?
            }
            (Self::List(items), Segment::Index(index)) => {
                items.get(*index).map(|it| (bytes(it.defined), it))?
            }
            _ => return None,
        };
        let end =
            if matches!(child.value, Self::Scalar) { bytes(child.defined).end } else { key.end };
        child.value.find(rest).or(Some((key.clone(), end.max(key.end))))
    }
}

fn bytes(location: Location) -> Range<usize> {
    let span = location.span();
    let start = span.byte_offset().unwrap_or(0) as usize;
    start..start + span.byte_len().unwrap_or(0) as usize
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Node::Scalar)
    }
}

impl<'de> Visitor<'de> for Node {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any YAML")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Self::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self, A::Error> {
        let mut fields = HashMap::new();
        while let Some((key, value)) = entries.next_entry::<Spanned<String>, _>()? {
            fields.insert(key.value, (bytes(key.defined), value));
        }
        Ok(Self::Map(fields))
    }

    fn visit_str<E: Error>(self, _: &str) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_i64<E: Error>(self, _: i64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_u64<E: Error>(self, _: u64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_f64<E: Error>(self, _: f64) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_bool<E: Error>(self, _: bool) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_unit<E: Error>(self) -> Result<Self, E> {
        Ok(self)
    }
}
