//! Timelines for a terminal.

use std::io::{self, Write};

use chrono::TimeDelta;
use scaling_forecast::Range;
use scaling_types::text::{plural, printable};

use super::{chart, trace::Trace, windows};
use crate::{
    commands::range::caption,
    time::{Clock, rough},
};

/// Three a day for a week.
const MAX_WINDOWS: usize = 21;

pub fn write(
    out: &mut dyn Write,
    traces: &[Trace<'_>],
    range: Range,
    clock: Clock,
) -> io::Result<()> {
    if !traces.is_empty() {
        writeln!(out, "{}", caption(range, clock))?;
    }
    for trace in traces {
        writeln!(out, "\n{}", printable(&trace.title()))?;
        chart::write(out, &trace.plot(clock.zone))?;
        list_windows(out, trace, clock)?;
        if let Some((at, reason)) = trace.failure() {
            writeln!(out, "No value from {}: {}.", clock.show(at), printable(&reason))?;
        }
        for shift in trace.clock_shifts(clock.zone) {
            let direction = if shift.by > TimeDelta::zero() { "forward" } else { "back" };
            let (at, by) = (clock.show(shift.at), rough(shift.by));
            writeln!(out, "DST shift at {at}: clocks in {} go {direction} {by}.", shift.zone)?;
        }
    }
    Ok(())
}

fn list_windows(out: &mut dyn Write, trace: &Trace<'_>, clock: Clock) -> io::Result<()> {
    let all = trace.windows();
    if all.is_empty() {
        return writeln!(out, "No window in this range.");
    }
    let (shown, rest) = all.split_at(all.len().min(MAX_WINDOWS));
    windows::table(shown, clock.zone).write(out)?;
    if !rest.is_empty() {
        writeln!(out, "And {}; -o json lists them all.", plural(rest.len(), "more window"))?;
    }
    Ok(())
}
