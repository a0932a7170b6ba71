//! Columns as kubectl prints them.

use std::{
    fmt::Display,
    io::{self, Write},
};

use scaling_types::text::printable;
use tabwriter::TabWriter;

/// Rows of cells, each of which is made printable.
#[derive(Default)]
pub struct Table(String);

impl Table {
    pub fn row(&mut self, cells: impl IntoIterator<Item = impl Display>) {
        let cells: Vec<String> =
            cells.into_iter().map(|cell| printable(&cell.to_string()).into()).collect();
        self.0.push_str(cells.join("\t").trim_end());
        self.0.push('\n');
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut aligned = TabWriter::new(out).minwidth(0).padding(3);
        aligned.write_all(self.0.as_bytes())?;
        aligned.flush()
    }
}
