//! Spans and ramps that the adapter cuts at midnight, unless another entry carries on.

use std::{cmp::Reverse, collections::BTreeMap};

use chrono::Weekday;
use scaling_adapter::schedule::Schedule;
use scaling_compose::{DAY, clock_time, shifted};

use super::{
    entry_path,
    split::{Daily, LAST_MINUTE, Week},
};
use crate::{Context, Finding, rule};

pub(super) fn check(schedule: &Schedule, context: &Context<'_>) -> Vec<Finding> {
    let week = Week::of(schedule, context);
    let mornings = Mornings::new(&week.dailies);
    let crossing = |it: &&Daily| it.span.start < week.window || it.span.end + week.window > DAY;
    let crossing = week.dailies.iter().filter(crossing);
    crossing.filter_map(|daily| check_entry(daily, &week, &mornings)).collect()
}

fn check_entry(daily: &Daily, week: &Week, mornings: &Mornings) -> Option<Finding> {
    let &Daily { index, zone, span } = daily;
    let advised = |rule, message| {
        let finding = Finding::new(rule, entry_path(index), message, "split the entry at midnight");
        week.replacement(span, zone).fixing(finding, index, false)
    };
    let finding = if mornings.carry_on(daily) {
        let (rule, message) = (&rule::RAMP_CUT_AT_MIDNIGHT, cut_ramps(daily, week)?);
        if week.window < LAST_MINUTE {
            advised(rule, message)
        } else {
            let help = "use a scalingWindowDurationMinutes well below a day";
            Finding::new(rule, entry_path(index), message, help)
        }
    } else {
        let beyond = span.end - DAY;
        let message =
            format!("the span runs {beyond} minutes past midnight, where the adapter cuts it");
        advised(&rule::SPAN_CUT_AT_MIDNIGHT, message)
    };
    Some(finding.about((span.start, span.end)))
}

/// Says which ramps are cut, if any is.
fn cut_ramps(&Daily { zone, span, .. }: &Daily, week: &Week) -> Option<String> {
    let midnights = week.midnights(zone);
    let (start, end) = (clock_time(span.start), clock_time(span.end));
    // The ramp down of a span that goes on belongs to the entry that carries it on.
    let after = midnights.missing_after(span).filter(|_| span.end <= DAY);
    Some(match (midnights.missing_before(span), after) {
        (None, None) => return None,
        (Some(_), None) => format!("the ramp up to {start} is cut at midnight, so the value jumps"),
        (None, Some(_)) => {
            format!("the ramp down from {end} is cut at midnight, so the value drops at once")
        }
        (Some(_), Some(_)) => {
            "both ramps are cut at midnight, so the value jumps and drops at once".to_owned()
        }
    })
}

/// By zone and day, each value that starts at 00:00, largest first, with the latest end so far.
struct Mornings(BTreeMap<(&'static str, u8), Vec<(i64, i64)>>);

impl Mornings {
    fn new(dailies: &[Daily]) -> Self {
        let mut mornings = BTreeMap::<_, Vec<_>>::new();
        for Daily { zone, span, .. } in dailies.iter().filter(|daily| daily.span.start == 0) {
            for day in span.days.iter(Weekday::Mon) {
                mornings.entry((zone.name(), day as u8)).or_default().push((span.value, span.end));
            }
        }
        for morning in mornings.values_mut() {
            morning.sort_unstable_by_key(|&(value, _)| Reverse(value));
            let mut latest = 0;
            for (_, end) in morning {
                latest = latest.max(*end);
                *end = latest;
            }
        }
        Self(mornings)
    }

    /// Whether all of the span that is after its first midnight is held by other entries.
    fn carry_on(&self, daily: &Daily) -> bool {
        let span = daily.span;
        (1..=(span.end - 1) / DAY).take(7).all(|by| {
            let minute = (span.end - by * DAY).min(LAST_MINUTE);
            shifted(span.days, by).iter(Weekday::Mon).all(|day| self.reaches(daily, day, minute))
        })
    }

    /// Whether at least this entry's value is held on `day` from 00:00 to `minute`.
    fn reaches(&self, daily: &Daily, day: Weekday, minute: i64) -> bool {
        self.0.get(&(daily.zone.name(), day as u8)).is_some_and(|morning| {
            let high_enough = morning.partition_point(|&(value, _)| value >= daily.span.value);
            morning[..high_enough].last().is_some_and(|&(_, end)| end >= minute)
        })
    }
}
