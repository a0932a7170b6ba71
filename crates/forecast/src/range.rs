//! The stretch of time that is looked at.

use std::{error::Error, fmt};

use chrono::{Datelike, TimeDelta};
use scaling_types::Instant;

const MAX_DAYS: i64 = 400;
/// The longest local day and a little more, so that a window open at the end is seen to its own.
const LOOK_AHEAD: TimeDelta = TimeDelta::hours(26);

/// From one instant to another, both included.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Range {
    from: Instant,
    to: Instant,
}

/// Why two instants make no range.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum InvalidRange {
    /// The end comes first.
    Reversed,
    /// They are more than 400 days apart.
    TooLong,
    /// One of them cannot be written in RFC 3339.
    OutOfEra,
}

impl Range {
    /// The range `from..=to`.
    pub fn new(from: Instant, to: Instant) -> Result<Self, InvalidRange> {
        if to < from {
            Err(InvalidRange::Reversed)
        } else if to - from > TimeDelta::days(MAX_DAYS) {
            Err(InvalidRange::TooLong)
        } else if from.year() < 1 || to.year() > 9999 {
            Err(InvalidRange::OutOfEra)
        } else {
            Ok(Self { from, to })
        }
    }

    /// The first instant.
    pub fn from(self) -> Instant {
        self.from
    }

    /// The last instant.
    pub fn to(self) -> Instant {
        self.to
    }

    /// How far the work goes on, so that the end of the range is not taken for a shortfall.
    pub(crate) fn horizon(self) -> Instant {
        self.to + LOOK_AHEAD
    }
}

impl fmt::Display for InvalidRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reversed => f.write_str("the range ends before it starts"),
            Self::TooLong => write!(f, "the range is longer than {MAX_DAYS} days"),
            Self::OutOfEra => f.write_str("the range must lie within the years 1 to 9999"),
        }
    }
}

impl Error for InvalidRange {}
