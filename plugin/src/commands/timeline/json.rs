//! Timelines for scripts.

use scaling_forecast::Range;
use scaling_types::{Instant, Kind, Settings, Zone};
use serde::Serialize;

use super::{trace::Trace, windows::WindowJson};
use crate::time::Clock;

#[derive(Serialize)]
pub struct Report<'a> {
    from: Instant,
    to: Instant,
    settings: Settings,
    items: Vec<Item<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Item<'a> {
    kind: Kind,
    namespace: Option<&'a str>,
    name: &'a str,
    changes: Vec<Change>,
    windows: Vec<WindowJson>,
    clock_shifts: Vec<ClockShift>,
    /// The first reason for a change without a value.
    error: Option<String>,
}

#[derive(Serialize)]
struct Change {
    at: Instant,
    value: Option<i64>,
}

#[derive(Serialize)]
struct ClockShift {
    at: Instant,
    zone: Zone,
    minutes: i64,
}

pub fn report<'a>(
    traces: &[Trace<'a>],
    range: Range,
    clock: Clock,
    settings: Settings,
) -> Report<'a> {
    let items = traces.iter().map(|trace| {
        let (changes, shifts) =
            (trace.changes().into_iter(), trace.clock_shifts(clock.zone).into_iter());
        Item {
            kind: trace.object.kind,
            namespace: trace.object.metadata.namespace.as_deref(),
            name: &trace.object.metadata.name,
            changes: changes.map(|(at, value)| Change { at, value: value.ok() }).collect(),
            windows: trace.windows().iter().map(WindowJson::from).collect(),
            clock_shifts: shifts
                .map(|it| ClockShift { at: it.at, zone: it.zone, minutes: it.by.num_minutes() })
                .collect(),
            error: trace.failure().map(|(_, reason)| reason),
        }
    });
    Report { from: range.from(), to: range.to(), settings, items: items.collect() }
}
