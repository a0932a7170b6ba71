//! Markdown for tickets and pull requests, in which users' text stays text.

use std::{
    fmt::Display,
    io::{self, Write},
};

use scaling_types::text::printable;

/// What starts emphasis, code, a link, HTML, a cell or a formula anywhere in a line.
const MARKUP: &str = "\\`*_[]<>&|~$";

/// Text that shows as it is, within a line or a cell.
pub fn escape(text: impl Display) -> String {
    let mut escaped = String::new();
    for c in printable(&text.to_string()).chars() {
        escaped.extend(MARKUP.contains(c).then_some('\\'));
        escaped.push(c);
        // GitHub and GitLab notify whoever is named after an `@`, even an escaped one.
        if c == '@' {
            escaped.push_str("&#8203;");
        }
    }
    escaped
}

/// A table whose cells are escaped.
pub struct Table(String);

impl Table {
    pub fn new(headings: &[&str]) -> Self {
        let mut table = Self(String::new());
        table.row(headings);
        table.row(headings.iter().map(|_| "---"));
        table
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        let cells: Vec<String> = cells.into_iter().map(escape).collect();
        self.0.push_str(&format!("| {} |\n", cells.join(" | ")));
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(self.0.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_cannot_leave_its_place_or_become_markup() {
        let mut table = Table::new(&["A", "B"]);
        table.row(["a|b\n<img> [x](y)", "@all"]);
        let expected = r"| a\|b\\n\<img\> \[x\](y) | @&#8203;all |";
        assert_eq!(table.0, format!("| A | B |\n| --- | --- |\n{expected}\n"));
    }
}
