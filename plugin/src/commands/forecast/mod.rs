//! `forecast`: the replicas that schedules will bring about.

mod text;

use scaling_analysis::{
    forecast::{self, Options},
    snapshot::{Name, Selection, Wanted, Whole},
};
use scaling_types::text::plural;

use crate::{
    args::{Kubectl, ModelArgs, RangeArgs, SettingsArgs, SourceArgs, ZoneArgs},
    error::{Exit, Result},
    output::{self, Format},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling forecast -A
  kubectl scaling forecast cart --from '2027-11-25 22:00' --to +6h --tz Europe/Berlin
  kubectl scaling forecast -f manifests/ --from 2027-11-25 --to 2027-11-28 --check
  kubectl scaling forecast --no-nudge -o json";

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
    /// Exit 1 if an HPA never reaches what a window wants, or its schedule is missing or broken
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
    let options = Options::new(range, clock, args.model.model(&setup.settings));
    let mut snapshot =
        source.read(Selection::new(Wanted::Related, kubectl.subject(&args.names)), &Whole)?;
    source.ask_replicas(forecast::scale_targets(&snapshot, options), &mut snapshot.answers);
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
    let failing = if args.check { report.failing() } else { 0 };
    if failing > 0 {
        output::note(format!(
            "the check fails for {failing} of {}",
            plural(report.items.len(), "HPA")
        ));
    }
    Exit::failed_if(failing > 0 || snapshot.coverage.lacks_documents()).after(printed)
}
