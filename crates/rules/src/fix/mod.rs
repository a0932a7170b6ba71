//! A finding's fix as data. It names fields, and knows nothing of the text that spells them.

mod wording;

use serde::Serialize;
use serde_json::Value;

pub use self::wording::flow_text;
use crate::FieldPath;

/// The edits that remove a finding, and how safe they are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fix {
    edits: Vec<Edit>,
    /// What changes, unless the fix is safe.
    effect: Option<&'static str>,
}

/// Whether a fix may be applied unseen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// The served values stay the same, or the API server refuses the text and it has one reading.
    Safe,
    /// It changes what is served, or takes the likeliest of several readings.
    Unsafe,
}

/// A change to one field. All edits of a fix name the fields as they are before it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The field.
    pub field: FieldPath,
    /// What happens to it.
    pub action: Action,
}

/// What happens to a field.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// It gets this value, and is added if it is absent.
    Set(Value),
    /// It becomes a string as it is spelt, which only the text knows: `0100` is read as 64.
    Quote,
    /// It becomes this number, which it holds as a string.
    Unquote(i64),
    /// It gets this key.
    Rename(String),
    /// It goes.
    Remove,
    /// These items take its place in its list.
    Replace(Vec<Value>),
}

impl Fix {
    /// A fix that may be applied unseen.
    pub fn safe(edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { edits: edits.into_iter().collect(), effect: None }
    }

    /// An unsafe fix. `effect` says what changes.
    pub fn changing(effect: &'static str, edits: impl IntoIterator<Item = Edit>) -> Self {
        Self { effect: Some(effect), ..Self::safe(edits) }
    }

    /// The same fix, which is safe after all if `is_safe`.
    #[must_use]
    pub(crate) fn safe_if(self, is_safe: bool) -> Self {
        Self { effect: self.effect.filter(|_| !is_safe), ..self }
    }

    pub(crate) fn make_unsafe(&mut self, effect: &'static str) {
        self.effect.get_or_insert(effect);
    }

    /// How safe it is.
    pub fn safety(&self) -> Safety {
        if self.effect.is_some() { Safety::Unsafe } else { Safety::Safe }
    }

    /// What an unsafe fix changes.
    pub fn effect(&self) -> Option<&'static str> {
        self.effect
    }

    /// The edits, which apply together or not at all.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }
}

impl Edit {
    /// See [`Action::Set`].
    pub fn set(field: FieldPath, value: impl Into<Value>) -> Self {
        Self { field, action: Action::Set(value.into()) }
    }

    pub(crate) fn quote(field: FieldPath) -> Self {
        Self { field, action: Action::Quote }
    }

    pub(crate) fn unquote(field: FieldPath, number: i64) -> Self {
        Self { field, action: Action::Unquote(number) }
    }

    pub(crate) fn rename(field: FieldPath, key: impl Into<String>) -> Self {
        Self { field, action: Action::Rename(key.into()) }
    }

    pub(crate) fn remove(field: FieldPath) -> Self {
        Self { field, action: Action::Remove }
    }

    pub(crate) fn replace(field: FieldPath, items: impl IntoIterator<Item = Value>) -> Self {
        Self { field, action: Action::Replace(items.into_iter().collect()) }
    }
}
