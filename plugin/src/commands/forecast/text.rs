//! Forecasts for a terminal.

use std::{
    cmp::Reverse,
    collections::HashMap,
    io::{self, Write},
};

use scaling_forecast::{Forecast, Outcome, Range, total};
use scaling_types::text::{plural, printable};

use super::{LOWER_BOUND, advice, prospect::Prospect};
use crate::{
    commands::{
        range::caption,
        timeline::{chart, plot::Plot, windows::time_on},
    },
    output::Table,
    schedules::full_name,
    time::Clock,
};

const MAX_ROWS: usize = 12;

pub fn write(
    out: &mut dyn Write,
    prospects: &[Prospect<'_>],
    range: Range,
    clock: Clock,
) -> io::Result<()> {
    if prospects.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}", caption(range, clock))?;
    for prospect in prospects {
        writeln!(out, "\n{}", printable(&heading(prospect)))?;
        if let Some(forecast) = &prospect.forecast {
            list_windows(out, prospect, forecast, clock)?;
        }
        for (label, lines) in [("Problem", &prospect.problems), ("Fix", &prospect.fixes)] {
            lines.iter().try_for_each(|line| writeln!(out, "{label}: {}", printable(line)))?;
        }
    }

    let totals = total(prospects.iter().filter_map(|prospect| prospect.forecast.as_ref()));
    if let Some(&(at, pods)) = totals.iter().min_by_key(|&&(_, pods)| Reverse(pods)) {
        writeln!(out, "\nPeak total: {} at {}", plural(pods as usize, "pod"), clock.show(at))?;
        let steps = totals.into_iter().map(|(at, pods)| (at, Some(pods))).collect();
        chart::write(out, &Plot { range, zone: clock.zone, steps, marks: Vec::new() })?;
    }
    writeln!(out, "\n{LOWER_BOUND}")
}

fn heading(prospect: &Prospect<'_>) -> String {
    let name = full_name(prospect.hpa);
    let start = prospect.forecast.as_ref().and_then(|forecast| forecast.steps.first());
    let Some((spec, start)) = prospect.hpa.hpa().zip(start) else { return format!("HPA {name}") };
    let (min, max) = (spec.min_replicas.unwrap_or(1), spec.max_replicas);
    let state = if prospect.current.is_some() { "the current" } else { "a steady" };
    format!("HPA {name}: {min} to {max} replicas, starting from {state} {}", start.replicas)
}

fn list_windows(
    out: &mut dyn Write,
    prospect: &Prospect<'_>,
    forecast: &Forecast,
    clock: Clock,
) -> io::Result<()> {
    let mut rows = fold(&forecast.outcomes);
    if rows.is_empty() {
        return writeln!(out, "No window in this range.");
    }
    // Shortfalls are the last to be left out.
    rows.sort_by_key(|(outcome, _)| outcome.obstacle.is_none());
    let left_out: usize = rows.drain(rows.len().min(MAX_ROWS)..).map(|(_, count)| count).sum();
    rows.sort_by_key(|(outcome, _)| outcome.window.span.start);

    let mut table = Table::default();
    table.row(["WINDOW", "SCHEDULE", "WANTED", "REACHED", "AT", "LIMITED BY"]);
    for (outcome, count) in rows {
        let start = clock.zone.wall_time(outcome.window.span.start);
        let repeats = if count > 1 { format!(" ({count}×)") } else { String::new() };
        let late = if outcome.slow { "(late)" } else { "-" };
        table.row([
            format!("{}{repeats}", start.format("%a %d %b %H:%M")),
            prospect.metrics[outcome.feed].schedule.name.to_owned(),
            outcome.wanted.to_string(),
            outcome.reached.replicas.to_string(),
            time_on(start.date(), outcome.reached.at, clock.zone),
            outcome.obstacle.map_or(late, advice::name).to_owned(),
        ]);
    }
    table.write(out)?;
    if left_out > 0 {
        writeln!(out, "And {}; -o json lists them all.", plural(left_out, "more window"))?;
    }
    Ok(())
}

/// The first of each entry's windows that fare alike, and how many they are.
fn fold(outcomes: &[Outcome]) -> Vec<(&Outcome, usize)> {
    let (mut rows, mut positions) = (Vec::new(), HashMap::new());
    for it in outcomes {
        let delay = it.reached.at - it.window.span.start;
        let key = (it.feed, it.window.entry, it.reached.replicas, it.obstacle, delay);
        let position = *positions.entry(key).or_insert(rows.len());
        match rows.get_mut(position) {
            Some((_, count)) => *count += 1,
            None => rows.push((it, 1)),
        }
    }
    rows
}
