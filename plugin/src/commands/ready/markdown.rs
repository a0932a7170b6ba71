//! The report for a ticket.

use std::io::{self, Write};

use scaling_analysis::ready::{Report, Requests};

use super::rows;
use crate::output::markdown::{Table, escape};

/// `context` is absent for files.
pub fn write(out: &mut dyn Write, report: &Report, context: Option<&str>) -> io::Result<()> {
    let verdict = match report.failure() {
        Some(reason) => format!("**Not ready:** {reason}."),
        None => "**Ready.**".to_owned(),
    };
    let place = context.map_or("manifests".to_owned(), |name| format!("context {}", escape(name)));
    writeln!(out, "## {}\n", escape(rows::title(report)))?;
    writeln!(
        out,
        "{verdict} Checked against {place} on {}.\n",
        report.clock.show(report.clock.now)
    )?;

    let mut table = Table::new(&[
        "HPA",
        "Wanted",
        "Ready",
        "CPU",
        "Memory",
        "All ready",
        "Start-up",
        "Obstacles",
    ]);
    for item in &report.items {
        let unknown = || ["?", "?"].map(str::to_owned);
        let [cpu, memory] = item.requests.as_ref().map_or_else(unknown, Requests::cpu_and_memory);
        let [hpa, wanted, ready, all_ready, start_up, kinds] = rows::cells(report, item);
        table.row([hpa, wanted, ready, cpu, memory, all_ready, start_up, kinds]);
    }
    let total = report.total();
    let [cpu, memory] = total.requests.cpu_and_memory();
    table.row([
        "Total",
        &total.wanted.to_string(),
        &total.ready.to_string(),
        &cpu,
        &memory,
        "",
        "",
        "",
    ]);
    table.write(out)?;

    let obstacles = report.items.iter().flat_map(|item| {
        let obstacles = item.obstacles.iter();
        obstacles
            .map(|it| format!("{}, {}: {}. Fix: {}.", item.id, it.kind.name(), it.message, it.fix))
    });
    list(out, "Obstacles", obstacles)?;
    let uncovered = report.uncovered.iter().map(|it| format!("{}: {}", it.id, it.reason));
    list(out, "No window at that time", uncovered)?;
    list(out, "Not checked", report.unchecked.iter().cloned())?;
    list(out, "Notes", report.notes.iter().map(str::to_owned))
}

fn list(out: &mut dyn Write, heading: &str, lines: impl Iterator<Item = String>) -> io::Result<()> {
    let mut lines = lines.peekable();
    if lines.peek().is_some() {
        writeln!(out, "\n### {heading}\n")?;
    }
    lines.try_for_each(|line| writeln!(out, "- {}", escape(line)))
}
