//! A value in a manifest that knows its place. The path is only built for a finding.

use serde_json::Value;

use crate::FieldPath;

/// An absent field is a node too, whose value is null.
pub(super) struct Node<'a> {
    pub value: &'a Value,
    parent: Option<(&'a Node<'a>, Step<'a>)>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Field(&'static str),
    Index(usize),
    Key(&'a str),
}

impl<'a> Node<'a> {
    pub fn root(value: &'a Value) -> Self {
        Self { value, parent: None }
    }

    pub fn field(&'a self, name: &'static str) -> Self {
        Self { value: &self.value[name], parent: Some((self, Step::Field(name))) }
    }

    pub fn items(&'a self) -> impl Iterator<Item = Self> {
        let items = self.value.as_array().into_iter().flatten().enumerate();
        items.map(move |(index, value)| Self { value, parent: Some((self, Step::Index(index))) })
    }

    pub fn entries(&'a self) -> impl Iterator<Item = (&'a str, Self)> {
        self.value.as_object().into_iter().flatten().map(move |(key, value)| {
            (key.as_str(), Self { value, parent: Some((self, Step::Key(key))) })
        })
    }

    pub fn is_set(&self) -> bool {
        !self.value.is_null()
    }

    /// Empty unless the value is a string, as Go reads an absent one.
    pub fn text(&self) -> &'a str {
        self.value.as_str().unwrap_or_default()
    }

    pub fn path(&self) -> FieldPath {
        match self.parent {
            None => FieldPath::default(),
            Some((parent, Step::Field(name))) => parent.path().field(name),
            Some((parent, Step::Index(index))) => parent.path().index(index),
            Some((parent, Step::Key(key))) => parent.path().key(key),
        }
    }
}
