//! Finds the spans that others make redundant.

use std::{cmp::Reverse, collections::BTreeMap};

use scaling_adapter::schedule::Span;
use scaling_types::Instant;

/// For each span and its height, whether other spans at least as high cover all of it.
///
/// Of two that are the same, the first is not covered.
pub(crate) fn covered(spans: &[(Span, i64)]) -> Vec<bool> {
    let mut order: Vec<_> = spans.iter().enumerate().collect();
    order.sort_by_key(|(_, (span, height))| (Reverse(height), span.start, Reverse(span.end)));

    let mut union = Union::default();
    let mut covered = vec![false; spans.len()];
    for (index, &(span, _)) in order {
        covered[index] = union.contains(span);
        union.add(span);
    }
    covered
}

/// The end of each stretch by its start. No two touch.
#[derive(Default)]
struct Union(BTreeMap<Instant, Instant>);

impl Union {
    fn contains(&self, span: Span) -> bool {
        let before = self.0.range(..=span.start).next_back();
        before.is_some_and(|(_, &end)| end > span.start && end >= span.end)
    }

    fn add(&mut self, mut span: Span) {
        if span.start >= span.end {
            return;
        }
        while let Some((&start, &end)) =
            self.0.range(..=span.end).next_back().filter(|&(_, &end)| end >= span.start)
        {
            self.0.remove(&start);
            span = Span { start: span.start.min(start), end: span.end.max(end) };
        }
        self.0.insert(span.start, span.end);
    }
}
