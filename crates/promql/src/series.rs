//! How many series an expression yields, as far as its text shows.

use std::collections::BTreeSet;

pub type Labels = BTreeSet<String>;

/// The `by` or `without` clause of an aggregation.
pub enum Grouping {
    By(Labels),
    Without(Labels),
}

pub enum Series {
    AtMostOne,
    /// All that a selector finds, which may be one. Each `pinned` label has one value.
    Selected {
        pinned: Labels,
    },
    /// One for each value of these labels, of which there is at least one.
    PerLabel(Labels),
    /// As many as a `topk` asks for.
    Several,
    /// What a filter or a join has left, which may be one by design.
    Unknown,
}

impl Series {
    pub fn are_many(&self) -> bool {
        matches!(self, Self::PerLabel(_) | Self::Several)
    }

    fn per_label(labels: Labels) -> Self {
        if labels.is_empty() { Self::AtMostOne } else { Self::PerLabel(labels) }
    }

    /// After a step that may drop series or change their labels.
    pub fn obscured(self) -> Self {
        match self {
            Self::AtMostOne => self,
            _ => Self::Unknown,
        }
    }

    /// After an aggregation that leaves one series of each group.
    pub fn grouped(self, grouping: &Grouping) -> Self {
        match (self, grouping) {
            (_, Grouping::By(labels)) if labels.is_empty() => Self::AtMostOne,
            (Self::Selected { pinned }, Grouping::By(labels)) => Self::per_label(labels - &pinned),
            (Self::PerLabel(varying), Grouping::By(labels)) => Self::per_label(labels & &varying),
            (Self::PerLabel(mut varying), Grouping::Without(labels)) => {
                for label in labels {
                    varying.remove(label);
                }
                Self::per_label(varying)
            }
            (other, _) => other.obscured(),
        }
    }

    /// After `topk` or its like, which keeps `count` series of each group.
    pub fn limited(self, count: Option<f64>, grouping: &Grouping) -> Self {
        match (self, count) {
            (Self::Selected { .. } | Self::PerLabel(_), Some(2.0..)) => Self::Several,
            (series, Some(1.0)) => series.grouped(grouping).keeping_all_labels(),
            (series, _) => series.obscured(),
        }
    }

    /// The same number of series, but with more labels than those that they were grouped by.
    fn keeping_all_labels(self) -> Self {
        if self.are_many() { Self::Several } else { self }
    }

    /// After arithmetic between two vectors, which pairs the series with equal labels.
    pub fn paired(self, other: Self) -> Self {
        match (self, other) {
            (Self::AtMostOne, _) | (_, Self::AtMostOne) => Self::AtMostOne,
            (Self::PerLabel(left), Self::PerLabel(right)) => Self::per_label(&left & &right),
            (Self::Selected { pinned: left }, Self::Selected { pinned: right }) => {
                // Into the larger set, or a long chain of operators would take quadratic time.
                let (mut pinned, fewer) =
                    if left.len() < right.len() { (right, left) } else { (left, right) };
                pinned.extend(fewer);
                Self::Selected { pinned }
            }
            _ => Self::Unknown,
        }
    }

    /// After `or`. The right side is mostly a fallback, so only the left one counts.
    pub fn with_fallback(self) -> Self {
        if self.are_many() { Self::Several } else { Self::Unknown }
    }
}
