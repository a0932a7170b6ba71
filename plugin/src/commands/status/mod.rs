//! `status`: the value that the adapter serves for each schedule.

mod report;
mod table;
mod watch;

use std::io::Write;

use clap::ValueEnum;

use self::report::{Query, Report};
use crate::{
    args::Kubectl,
    error::{Outcome, Result},
    files::FileArgs,
    output,
    settings::SettingsArgs,
    source::{Filter, Name, Source},
    time::{When, ZoneArgs},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling status -A
  kubectl scaling status black-friday --at '2027-11-26 07:55' --tz Europe/Berlin
  kubectl scaling status -f manifests/ -o json
  kubectl scaling status -o wide --watch";

/// Show the value that each schedule serves, and when it changes next
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The schedules to show; by default all
    #[arg(value_name = "NAME")]
    names: Vec<Name>,
    #[command(flatten)]
    files: FileArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "table")]
    output: Format,
    /// Another time than now, such as '2027-11-26 08:00' or +2h
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    at: Option<When>,
    /// Keep running, and print what changes
    #[arg(short, long, conflicts_with = "at")]
    watch: bool,
    /// Leave out the table's first line
    #[arg(long)]
    no_headers: bool,
    #[command(flatten)]
    zone: ZoneArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Table,
    Wide,
    Json,
    Yaml,
    Name,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    let clock = args.zone.clock();
    let at = args.at.map(|when| clock.resolve(when)).transpose()?;
    let source = Source::open(&args.files, kubectl)?;
    let resolved = args.settings.resolve(source.cluster())?;
    let query = Query {
        source: &source,
        filter: Filter { names: &args.names, selector: kubectl.selector.as_ref() },
        resolved: &resolved,
        with_served: args.output == Format::Wide && at.is_none(),
    };
    let report = query.run(at.unwrap_or(clock.now))?;
    let missing = args.names.iter().find(|name| !report.items.iter().any(|row| row.is_named(name)));
    if !report.items.is_empty() {
        resolved.note_doubts();
    } else if missing.is_none() {
        output::note(source.namespace().map_or("no schedules found".to_owned(), |name| {
            format!("no schedules found in namespace {name}")
        }));
    }

    let printer = Printer { format: args.output, clock, headers: !args.no_headers };
    let printed = printer.print(&report, None);
    if args.watch {
        return printed.and_then(|()| watch::run(&query, &printer, report));
    }
    let outcome = source.outcome().after(printed)?;
    missing.map_or(Ok(outcome), |name| Err(source.not_found("schedule", name)))
}

struct Printer {
    format: Format,
    clock: crate::time::Clock,
    headers: bool,
}

impl Printer {
    /// With `changed`, a table has only the rows that it marks. JSON and YAML are always whole.
    fn print(&self, report: &Report, changed: Option<&[bool]>) -> Result<()> {
        let shown = |index: usize| changed.is_none_or(|changed| changed[index]);
        let lines = match self.format {
            Format::Json => return output::json(report),
            Format::Yaml if changed.is_none() => return output::yaml(report),
            Format::Yaml => {
                return output::print(|out| writeln!(out, "---"))
                    .and_then(|()| output::yaml(report));
            }
            Format::Name => table::names(report),
            Format::Table | Format::Wide => {
                table::build(report, self.clock, self.format == Format::Wide)
            }
        };
        // All rows are laid out even so, which keeps later ones under the header.
        let mut text = Vec::new();
        lines.write(&mut text)?;
        let mut lines = text.split_inclusive(|&byte| byte == b'\n');
        let header = if self.format == Format::Name { None } else { lines.next() };
        let header =
            header.filter(|_| self.headers && changed.is_none() && !report.items.is_empty());
        let rows = lines.enumerate().filter(|&(index, _)| shown(index)).map(|(_, line)| line);
        output::print(|out| {
            header.into_iter().chain(rows).try_for_each(|line| Write::write_all(out, line))
        })
    }
}
