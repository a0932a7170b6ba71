//! Weekly spans as `Repeating` entries, none of which the adapter lets cross midnight.

use std::collections::BTreeMap;

use chrono::WeekdaySet;
use scaling_types::Zone;

use crate::{
    DAY, Midnights, Planned, Purpose, WeeklySpan,
    week::{stretches, weekday},
};

/// An entry for each distinct part of a day, then one-minute entries for ramps that midnight cuts.
///
/// `others` has the window, and any entries that will stand beside these.
pub fn repeating(spans: &[WeeklySpan], zone: Zone, others: &Midnights) -> Vec<Planned> {
    let mut parts = by_day(spans);
    let mut midnights = others.clone();
    parts.iter().for_each(|&part| midnights.add(part));
    let mut entries: Vec<_> =
        parts.iter().map(|&part| Planned::weekly(part, zone, Purpose::Span)).collect();

    // The highest ramps go first, as they carry the lower ones too.
    parts.sort_by_key(|part| (-part.value, part.start.min(DAY - part.end)));
    for part in parts {
        let (up, down) = (midnights.missing_before(part), midnights.missing_after(part));
        for (ramp, purpose) in [(up, Purpose::RampUp), (down, Purpose::RampDown)] {
            if let Some(ramp) = ramp {
                midnights.add(ramp);
                entries.push(Planned::weekly(ramp, zone, purpose));
            }
        }
    }
    entries
}

/// Splits at each midnight, and joins the parts that differ only in their day.
fn by_day(spans: &[WeeklySpan]) -> Vec<WeeklySpan> {
    let mut parts: Vec<WeeklySpan> = Vec::new();
    let mut places = BTreeMap::new();
    for (value, stretches) in stretches(spans) {
        for stretch in stretches {
            for day in stretch.start / DAY..=(stretch.end - 1) / DAY {
                let start = (stretch.start - day * DAY).max(0);
                let end = (stretch.end - day * DAY).min(DAY);
                let place = *places.entry((value, start, end)).or_insert_with(|| {
                    parts.push(WeeklySpan::new(WeekdaySet::EMPTY, start, end, value));
                    parts.len() - 1
                });
                parts[place].days.insert(weekday(day));
            }
        }
    }
    parts
}
