//! Users' text in CSV.

use scaling_types::text::printable;

/// Text as one field, which a spreadsheet does not take for a formula.
pub fn field(text: &str) -> String {
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    let text = format!("{guard}{}", printable(text));
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
