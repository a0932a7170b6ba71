//! What keeps a schedule from reaching an HPA, or the HPA from acting.

use std::fmt;

use serde::{Serialize, Serializer};

/// One such thing. It serializes as its message.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// Where it lies.
    pub kind: ProblemKind,
    /// What is wrong.
    pub message: String,
    /// What to change.
    pub fix: String,
}

/// Where a [`Problem`] lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProblemKind {
    /// In a schedule, or in the metric that refers to it.
    Schedule,
    /// In the adapter, or on the way from it.
    Adapter,
    /// In the HPA itself, or in what it scales.
    Target,
    /// Between two objects.
    Conflict,
}

impl Problem {
    pub(super) fn new(
        kind: ProblemKind,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { kind, message: message.into(), fix: fix.into() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.message)
    }
}
