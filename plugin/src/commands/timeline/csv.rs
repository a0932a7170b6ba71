//! Timelines for a spreadsheet: a row for each change.

use std::io::{self, Write};

use scaling_analysis::timeline::Report;
use scaling_types::text::printable;

pub fn write(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    writeln!(out, "kind,namespace,name,at,value,local_time,zone,error")?;
    for timeline in &report.items {
        let (kind, zone) = (timeline.id.kind, report.zone);
        let namespace = field(timeline.id.namespace.as_deref().unwrap_or_default());
        let name = field(&timeline.id.name);
        for (at, value) in timeline.changes() {
            let (value, error) = match value {
                Ok(value) => (value.to_string(), String::new()),
                Err(reason) => (String::new(), field(&reason)),
            };
            let local_time = zone.wall_time(at);
            writeln!(out, "{kind},{namespace},{name},{at:?},{value},{local_time},{zone},{error}")?;
        }
    }
    Ok(())
}

/// Text as one field, which a spreadsheet does not take for a formula.
fn field(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
