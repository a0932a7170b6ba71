//! One objection to one object.

use std::{
    fmt,
    hash::{BuildHasher, Hash, RandomState},
    sync::LazyLock,
};

use scaling_types::text::printable;
use serde::Serialize;

use crate::{FieldPath, Rule};

/// A rule that an object breaks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The rule.
    pub rule: &'static Rule,
    /// The rule's own severity, until a policy changes it.
    pub severity: Severity,
    /// Where.
    pub field: FieldPath,
    /// What is wrong and what would happen, on one printable line.
    pub message: String,
    /// The fix. Entries to paste come on lines of their own.
    pub help: String,
    /// Stands for the offending value, which may be a secret.
    pub(crate) fingerprint: u64,
    /// For a crash that the adapter may not reach today, stands for all that decides whether it does.
    pub(crate) conditions: Option<u64>,
}

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The adapter would crash, fail, or never deliver what is written.
    Error,
    /// It delivers, but not as written; or we cannot be sure.
    Warning,
}

impl Finding {
    /// A finding of the rule's own severity.
    pub fn new(
        rule: &'static Rule,
        field: FieldPath,
        message: impl AsRef<str>,
        help: impl AsRef<str>,
    ) -> Self {
        let (message, help) = (printable(message.as_ref()).into(), printable(help.as_ref()).into());
        Self {
            rule,
            severity: rule.severity,
            field,
            message,
            help,
            fingerprint: 0,
            conditions: None,
        }
    }

    /// The same finding with another severity.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Names the offending value, by which an update's errors are told from the old ones.
    pub(crate) fn about(self, value: impl Hash) -> Self {
        Self { fingerprint: fingerprint(value), ..self }
    }

    /// Names what may keep the adapter from this crash. An update that changes it answers for the crash.
    pub(crate) fn depending_on(self, conditions: Option<u64>) -> Self {
        Self { conditions, ..self }
    }

    /// Adds list items below the fix.
    pub(crate) fn with_items(mut self, items: impl IntoIterator<Item = String>) -> Self {
        self.help.extend(items.into_iter().map(|item| format!("\n- {}", printable(&item))));
        self
    }
}

/// A hash under a key that each process draws, so that nobody can prepare two values that collide.
pub(crate) fn fingerprint(value: impl Hash) -> u64 {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    KEY.hash_one(value)
}

impl Severity {
    /// `error` or `warning`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}
