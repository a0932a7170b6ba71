//! `--watch`: wakes when an object changes, and when the clock changes a value.

use std::{collections::HashMap, thread, time::Duration};

use chrono::Utc;

use super::{
    Printer,
    report::{Query, Report},
};
use crate::{
    error::{Outcome, Result},
    output, time,
};

/// Phases, HPAs and served values also change, with no event to wake us.
const MAX_WAIT: Duration = Duration::from_secs(10);
/// Lets a burst of changes settle before all is listed again.
const MIN_WAIT: Duration = Duration::from_millis(500);

pub(super) fn run(query: &Query<'_>, printer: &Printer, mut last: Report) -> Result<Outcome> {
    loop {
        thread::sleep(MIN_WAIT);
        let next = last.items.iter().filter_map(|row| Some(row.next.as_ref()?.at)).min();
        let until_next = next.map_or(MAX_WAIT, |at| (at - Utc::now()).to_std().unwrap_or_default());
        query.source.wait_for_change(until_next.min(MAX_WAIT));

        let report = query.run(time::now())?;
        let mut before: HashMap<_, Vec<_>> = HashMap::new();
        last.items.iter().for_each(|row| before.entry(row.id()).or_default().push(row));
        let is_known =
            |row| before.get(&super::report::Row::id(row)).is_some_and(|rows| rows.contains(&row));
        let changed: Vec<bool> = report.items.iter().map(|row| !is_known(row)).collect();
        report.items.iter().for_each(|row| drop(before.remove(&row.id())));
        for (kind, _, name) in before.keys() {
            output::note(format!("{kind} {name} is gone as of {}", printer.clock.show(report.at)));
        }
        if changed.contains(&true) || !before.is_empty() {
            // A table that was empty has had no header yet.
            printer.print(&report, (!last.items.is_empty()).then_some(&changed))?;
        }
        last = report;
    }
}
