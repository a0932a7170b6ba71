//! The report for people.

use scaling_types::Kind;

use super::report::{Hpa, Report, Row};
use crate::{
    output::Table,
    time::{Clock, rough},
};

const NONE: &str = "-";
/// A schedule for a whole cluster can have hundreds.
const MAX_HPAS: usize = 3;

type Cell<'a> = &'a dyn Fn(&Row) -> Option<String>;

pub(super) fn build(report: &Report, clock: Clock, wide: bool) -> Table {
    let next_at = format!("AT ({})", clock.zone);
    let has_errors = report.items.iter().any(|row| row.error.is_some());
    let columns: [(bool, &str, Cell<'_>); 12] = [
        (report.namespace.is_none(), "NAMESPACE", &|row| row.namespace.clone()),
        (true, "NAME", &|row| Some(name(row))),
        (true, "VALUE", &|row| row.value.map(|value| value.to_string())),
        (wide, "SERVED", &|row| row.served.clone()),
        (true, "PHASE", &|row| {
            Some(row.phase.map_or("error".to_owned(), |phase| phase.to_string()))
        }),
        (true, "NEXT", &|row| {
            Some(row.next.as_ref()?.value.map_or("error".to_owned(), |value| value.to_string()))
        }),
        (true, &next_at, &|row| Some(clock.show(row.next.as_ref()?.at))),
        (true, "IN", &|row| Some(rough(row.next.as_ref()?.at - report.at))),
        (wide, "WINDOW", &|row| row.window.map(rough)),
        (wide, "ENTRIES", &|row| row.entries.map(|count| count.to_string())),
        (true, "HPAS", &|row| hpas(row, report, wide)),
        (has_errors, "ERROR", &|row| row.error.clone()),
    ];
    let shown = || columns.iter().filter(|(is_shown, ..)| *is_shown);
    let mut table = Table::default();
    table.row(shown().map(|(_, header, _)| header));
    for row in &report.items {
        table.row(shown().map(|(.., cell)| cell(row).unwrap_or_else(|| NONE.to_owned())));
    }
    table
}

/// As `kubectl get -o name` prints them.
pub(super) fn names(report: &Report) -> Table {
    let mut table = Table::default();
    for row in &report.items {
        table.row([format!(
            "{}.{}/{}",
            row.kind.name().to_lowercase(),
            row.kind.group(),
            row.name
        )]);
    }
    table
}

/// The two kinds may share a name.
fn name(row: &Row) -> String {
    if row.kind == Kind::ClusterScalingSchedule {
        format!("cluster/{}", row.name)
    } else {
        row.name.clone()
    }
}

fn hpas(row: &Row, report: &Report, wide: bool) -> Option<String> {
    let Some(hpas) = &row.hpas else { return Some("<unknown>".to_owned()) };
    let name = |hpa: &Hpa| match &hpa.namespace {
        Some(namespace) if row.namespace.is_none() && report.namespace.is_none() => {
            format!("{namespace}/{}", hpa.name)
        }
        _ => hpa.name.clone(),
    };
    let mut names: Vec<String> =
        hpas.iter().take(if wide { usize::MAX } else { MAX_HPAS }).map(name).collect();
    if hpas.len() > names.len() {
        names.push(format!("+{}", hpas.len() - names.len()));
    }
    (!names.is_empty()).then(|| names.join(","))
}
