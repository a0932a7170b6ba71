//! What a check knows besides the object.

use scaling_adapter::{Flags, Release, hpa::Reader};
use scaling_types::{Instant, Settings, hpa::MetricType};

use crate::Finding;

/// The adapter that an object is checked for, and the time.
///
/// A fault that depends on flags that are not known here is a warning at most.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Context<'a> {
    /// The adapter's settings.
    pub settings: &'a Settings,
    /// Its release. Without one, the modelled commit stands for it.
    pub release: Option<Release>,
    /// Its command line.
    pub flags: Option<&'a Flags>,
    /// The types of metric whose API is known to lead to it, so that no other provider serves them.
    pub sole_provider_of: &'a [MetricType],
    /// The present.
    pub now: Option<Instant>,
    /// Whether findings keep their fixes as data. The advice is the same without, and takes less memory.
    pub keeps_fixes: bool,
}

impl<'a> Context<'a> {
    /// Knows the settings alone.
    pub fn new(settings: &'a Settings) -> Self {
        Self {
            settings,
            release: None,
            flags: None,
            sole_provider_of: &[],
            now: None,
            keeps_fixes: false,
        }
    }

    /// The same for this release, if one is known.
    #[must_use]
    pub fn with_release(self, release: Option<Release>) -> Self {
        Self { release, ..self }
    }

    /// The same for a caller that applies fixes.
    #[must_use]
    pub fn with_fixes(self) -> Self {
        Self { keeps_fixes: true, ..self }
    }

    /// The finding with no more than the caller needs.
    pub(crate) fn trimmed(&self, finding: Finding) -> Finding {
        if self.keeps_fixes { finding } else { finding.without_fix() }
    }

    pub(crate) fn reader(&self) -> Reader<'a> {
        Reader::new(self.release.unwrap_or_default(), self.flags)
    }

    /// The same at this time.
    #[must_use]
    pub fn at(self, now: Instant) -> Self {
        Self { now: Some(now), ..self }
    }
}
