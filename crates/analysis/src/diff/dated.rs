//! The dated entries that a change bears on, and the range that covers them.

use std::collections::{BTreeMap, BTreeSet};

use scaling_adapter::schedule::{Span, Timing};
use scaling_forecast::Range;
use scaling_types::Settings;

use super::{Comparison, comparison::Definitions};
use crate::{Clock, ObjectId, schedules};

/// One `OneTime` entry.
#[derive(Debug)]
pub(super) struct Dated {
    schedule: ObjectId,
    span: Span,
}

/// The dated entries that only one side has, or all of them if an HPA that uses them changed.
pub(super) fn differing(
    id: &ObjectId,
    sides: [&Definitions<'_>; 2],
    is_rescaled: bool,
    settings: &Settings,
) -> Vec<Dated> {
    let [old, new] = sides.map(|side| {
        let object = side.get(id).and_then(|all| all.last());
        let schedule = object.and_then(|object| schedules::parse(object, settings).ok());
        let entries = schedule.iter().flat_map(|schedule| {
            schedule.entries().iter().filter_map(|entry| {
                let Timing::Once { start, .. } = entry.timing else { return None };
                let span = entry.span_at(start).ok()??;
                Some((span.start, span.end, entry.value, schedule.window()))
            })
        });
        entries.collect::<BTreeSet<_>>()
    });
    let entries = if is_rescaled { &old | &new } else { &old ^ &new };
    let spans = entries.into_iter().map(|(start, end, ..)| Span { start, end });
    spans.map(|span| Dated { schedule: id.clone(), span }).collect()
}

impl Comparison {
    /// Lengthens a range over the dated entries whose pods may differ, as far as a range can go.
    pub fn cover_dated_entries(&self, range: Range) -> Range {
        let edges = self.dated.iter().flat_map(|it| [it.span.start, it.span.end]);
        let longer = edges.filter_map(|edge| Range::new(range.from(), edge).ok());
        longer.chain([range]).max_by_key(|range| range.to()).unwrap_or(range)
    }

    /// A sentence for each schedule with such an entry after the range.
    pub(super) fn dated_after(&self, range: Range, clock: Clock) -> Vec<String> {
        let mut firsts = BTreeMap::new();
        for it in self.dated.iter().filter(|it| it.span.start > range.to()) {
            firsts.entry(&it.schedule).or_insert(it.span.start);
        }
        let sentences = firsts.into_iter().map(|(id, start)| {
            let (kind, start) = (id.kind, clock.show(start));
            format!("{kind} {id} has an entry after the range, on {start}; compare it with --from")
        });
        sentences.collect()
    }
}
