//! Timelines for a spreadsheet: a row for each change.

use std::io::{self, Write};

use scaling_types::{Zone, text::printable};

use super::trace::Trace;

pub fn write(out: &mut dyn Write, traces: &[Trace<'_>], zone: Zone) -> io::Result<()> {
    writeln!(out, "kind,namespace,name,at,value,local_time,zone,error")?;
    for trace in traces {
        let (kind, metadata) = (trace.object.kind, &trace.object.metadata);
        let namespace = field(metadata.namespace.as_deref().unwrap_or_default());
        let name = field(&metadata.name);
        for (at, value) in trace.changes() {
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
