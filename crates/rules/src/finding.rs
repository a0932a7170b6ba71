//! One objection to one object.

use std::{
    fmt,
    hash::{BuildHasher, Hash, RandomState},
    num::NonZeroU64,
    sync::LazyLock,
};

use scaling_types::text::printable;
use serde::Serialize;

use crate::{FieldPath, Fix, Rule};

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
    /// The advice, which is printed from [`Finding::fix`] if there is one. Entries to paste come on lines of their own.
    pub help: String,
    /// Stands for the offending value, which may be a secret.
    pub(crate) fingerprint: u64,
    /// For a crash that the adapter may not reach today, stands for all that decides whether it does.
    pub(crate) conditions: Option<NonZeroU64>,
    fix: Option<Box<Fix>>,
    /// Whether the advice is entries in place of this one, which are only right if the rest of it is.
    pub(crate) replaces_entry: bool,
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
            fix: None,
            replaces_entry: false,
        }
    }

    /// The same finding with another severity.
    #[must_use]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// The edits that remove it, if we know what was meant.
    pub fn fix(&self) -> Option<&Fix> {
        self.fix.as_deref()
    }

    /// The same finding with a fix, whose sentence takes the place of the advice.
    #[must_use]
    pub fn with_fix(self, fix: impl Into<Option<Fix>>) -> Self {
        let Some(fix) = fix.into() else { return self };
        let (help, replaces_entry) = (fix.sentence(&self.field), fix.replaces_entry());
        Self { help, replaces_entry, fix: Some(Box::new(fix)), ..self }
    }

    /// The same finding with advice that only a person can follow.
    pub(crate) fn with_help(self, help: impl AsRef<str>) -> Self {
        Self { help: printable(help.as_ref()).into(), replaces_entry: false, ..self.without_fix() }
    }

    pub(crate) fn without_fix(self) -> Self {
        Self { fix: None, ..self }
    }

    /// Goes on with the advice, as with another way out.
    pub(crate) fn adding(mut self, words: &str) -> Self {
        self.help.push_str(&printable(words));
        self
    }

    pub(crate) fn make_fix_unsafe(&mut self, effect: &'static str) {
        self.fix.iter_mut().for_each(|fix| fix.make_unsafe(effect));
    }

    /// Names the offending value, by which an update's errors are told from the old ones.
    pub(crate) fn about(self, value: impl Hash) -> Self {
        Self { fingerprint: fingerprint(value), ..self }
    }

    /// Names what may keep the adapter from this crash. An update that changes it answers for the crash.
    pub(crate) fn depending_on(self, conditions: Option<u64>) -> Self {
        Self { conditions: conditions.map(|it| NonZeroU64::MIN | it), ..self }
    }

    /// Adds list items below the fix.
    pub(crate) fn with_items(mut self, items: impl IntoIterator<Item = String>) -> Self {
        self.replaces_entry = true;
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
