//! Sets of instants, or of minutes.

use std::ops::Range;

/// Half-open ranges in order, of which none is empty and no two touch.
#[derive(Debug, Clone)]
pub(crate) struct Ranges<T>(Vec<Range<T>>);

impl<T: Ord + Copy> Ranges<T> {
    pub fn iter(&self) -> impl Iterator<Item = Range<T>> + '_ {
        self.0.iter().cloned()
    }

    /// The parts of `range` that are not in the set.
    pub fn gaps(&self, range: Range<T>) -> Vec<Range<T>> {
        let (mut gaps, mut from) = (Vec::new(), range.start);
        for held in self.overlapping(&range) {
            gaps.push(from..held.start);
            from = held.end;
        }
        gaps.push(from..range.end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }

    pub fn covers(&self, range: &Range<T>) -> bool {
        self.gaps(range.clone()).is_empty()
    }

    pub fn overlaps(&self, range: &Range<T>) -> bool {
        self.overlapping(range).next().is_some()
    }

    pub fn add(&mut self, more: impl IntoIterator<Item = Range<T>>) {
        *self = self.0.drain(..).chain(more).collect();
    }

    fn overlapping(&self, range: &Range<T>) -> impl Iterator<Item = &Range<T>> {
        let first = self.0.partition_point(|held| held.end <= range.start);
        self.0[first..].iter().take_while(|held| held.start < range.end)
    }
}

impl<T> Default for Ranges<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Ord + Copy> FromIterator<Range<T>> for Ranges<T> {
    fn from_iter<I: IntoIterator<Item = Range<T>>>(ranges: I) -> Self {
        let mut ranges: Vec<_> = ranges.into_iter().filter(|it| !it.is_empty()).collect();
        ranges.sort_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        Self(ranges)
    }
}
