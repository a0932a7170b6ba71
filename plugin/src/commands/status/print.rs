//! The report in each format, whole or as the rows that changed.

use std::io::Write;

use clap::ValueEnum;
use scaling_analysis::{Clock, status::Report};

use super::table;
use crate::{error::Result, output};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Table,
    Wide,
    Json,
    Yaml,
    Name,
}

pub(super) struct Printer {
    pub format: Format,
    pub clock: Clock,
    pub headers: bool,
}

impl Printer {
    pub fn is_wide(&self) -> bool {
        self.format == Format::Wide
    }

    /// With `changed`, a table has only the rows that it marks. JSON and YAML are always whole.
    pub fn print(&self, report: &Report<'_>, changed: Option<&[bool]>) -> Result<()> {
        let shown = |index: usize| changed.is_none_or(|changed| changed[index]);
        let lines = match self.format {
            Format::Json => return output::json(report),
            Format::Yaml if changed.is_none() => return output::yaml(report),
            Format::Yaml => {
                return output::print(|out| writeln!(out, "---"))
                    .and_then(|()| output::yaml(report));
            }
            Format::Name => table::names(report),
            Format::Table | Format::Wide => table::build(report, self.clock, self.is_wide()),
        };
        // All rows are laid out even so, which keeps later ones under the header.
        let mut text = Vec::new();
        lines.write(&mut text)?;
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let header = if self.format == Format::Name { None } else { lines.next() };
        let header =
            header.filter(|_| self.headers && changed.is_none() && !report.items.is_empty());
        let rows = lines.enumerate().filter(|&(index, _)| shown(index)).map(|(_, line)| line);
        output::print(|out| header.into_iter().chain(rows).try_for_each(|line| out.write_all(line)))
    }
}
