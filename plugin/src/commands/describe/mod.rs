//! `describe`: all about one schedule, from its entries to what its HPAs make of it.

mod text;

use scaling_analysis::{
    describe,
    snapshot::{Name, Selection, Wanted, Whole},
};

use crate::{
    args::{Kubectl, SettingsArgs, SourceArgs, ZoneArgs},
    error::{Exit, Result},
    output::{self, Format},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling describe office-hours -n shop
  kubectl scaling describe cluster/black-friday -A --tz Europe/Berlin
  kubectl scaling describe office-hours -f manifests/ -o json";

/// Explain a schedule, and compare its value with what the adapter serves and its HPAs see
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The schedules to describe, of either kind
    #[arg(value_name = "NAME", required = true)]
    names: Vec<Name>,
    #[command(flatten)]
    source: SourceArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    zone: ZoneArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Exit> {
    let clock = args.zone.clock();
    let source = args.source.open(kubectl)?;
    let setup = args.settings.setup(&source)?;
    let mut snapshot =
        source.read(Selection::new(kubectl.subject(&args.names), Wanted::Related), &Whole)?;
    source.ask_served(describe::metric_queries(&snapshot), &mut snapshot.answers);
    source.ask_window_managers(snapshot.schedules.iter().map(|(id, _)| id), &mut snapshot.answers);
    let report = describe::report(&snapshot, &setup, &args.names, clock)?;

    output::notes(report.notes.iter());
    Exit::failed_if(snapshot.coverage.lacks_documents()).after(match args.output {
        Format::Text => output::print(|out| text::write(out, &report, clock)),
        Format::Json => output::json(&report),
    })
}
