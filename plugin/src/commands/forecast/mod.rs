//! `forecast`: the replicas that schedules will bring about.

mod text;

use scaling_analysis::{
    forecast,
    snapshot::{Name, Selection, Wanted},
};

use crate::{
    args::{Kubectl, ModelArgs, RangeArgs, SettingsArgs, SourceArgs, ZoneArgs},
    error::{Exit, Result},
    output::{self, Format},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling forecast -A
  kubectl scaling forecast cart --from '2027-11-25 22:00' --to +6h --tz Europe/Berlin
  kubectl scaling forecast -f manifests/ --from 2027-11-25 --to 2027-11-28 --check
  kubectl scaling forecast --nudge -o json";

/// Predict the replicas that schedules will bring about, and what limits them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The HPAs to forecast; by default all that use a schedule
    #[arg(value_name = "HPA")]
    names: Vec<Name>,
    #[command(flatten)]
    source: SourceArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    zone: ZoneArgs,
    /// Exit 1 if an HPA never reaches what a window wants, or has a problem
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Exit> {
    let clock = args.zone.clock();
    let range = args.range.range(clock)?;
    let source = args.source.open(kubectl)?;
    let setup = args.settings.setup(&source)?;
    let options = args.model.options(&source, &setup, range, clock);
    let selection = Selection::new(Wanted::Related, kubectl.subject(&args.names));
    let snapshot = source.read_for_forecast(selection, options)?;
    let report = output::working("playing the HPAs forward", || {
        forecast::report(&snapshot, &setup, &args.names, options)
    })?;

    output::notes(report.notes.iter());
    let printed = match args.output {
        Format::Text => output::print(|out| text::write(out, &report)),
        Format::Json => {
            output::note(text::LOWER_BOUND);
            output::json(&report)
        }
    };
    let failure = if args.check { report.check()? } else { None };
    output::notes(&failure);
    Exit::failed_if(failure.is_some() || snapshot.coverage.lacks_documents()).after(printed)
}
