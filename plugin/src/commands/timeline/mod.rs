//! `timeline`: the values that schedules serve over a range of time.

pub(super) mod chart;
mod csv;
mod json;
pub(super) mod plot;
mod svg;
mod text;
pub(super) mod trace;
pub(super) mod windows;

use self::trace::Trace;
use super::range::{RangeArgs, caption};
use crate::{
    args::Kubectl,
    error::{Outcome, Result},
    files::FileArgs,
    output, schedules,
    settings::SettingsArgs,
    source::{Filter, Name, Source},
    time::ZoneArgs,
};

const EXAMPLES: &str = "Examples:
  kubectl scaling timeline
  kubectl scaling timeline black-friday --from 2027-11-25 --to +3d --tz Europe/Berlin
  kubectl scaling timeline -f manifests/ -o svg > week.svg
  kubectl scaling timeline -A --to +30d -o csv";

/// Chart the values that schedules serve, by default for the next 7 days
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The schedules to show; by default all
    #[arg(value_name = "NAME")]
    names: Vec<Name>,
    #[command(flatten)]
    files: FileArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    range: RangeArgs,
    #[command(flatten)]
    zone: ZoneArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
    Csv,
    Svg,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    let clock = args.zone.clock();
    let range = args.range.resolve(clock)?;
    let source = Source::open(&args.files, kubectl)?;
    let resolved = args.settings.resolve(source.cluster())?;
    let filter = Filter { names: &args.names, selector: kubectl.selector.as_ref() };
    let objects = schedules::read_schedules(&source, filter)?;
    if objects.is_empty() {
        output::note("no schedules found");
    } else {
        resolved.note_doubts();
    }
    schedules::note_errors(&objects, &resolved);
    let traces = objects.iter().map(|object| Trace::new(object, &resolved.settings, range));
    let traces = traces.collect::<Result<Vec<_>>>()?;

    let printed = match args.output {
        Format::Text => output::print(|out| text::write(out, &traces, range, clock)),
        Format::Json => output::json(&json::report(&traces, range, clock, resolved.settings)),
        Format::Csv => output::print(|out| csv::write(out, &traces, clock.zone)),
        Format::Svg => {
            let panels: Vec<_> =
                traces.iter().map(|it| (it.title(), it.plot(clock.zone))).collect();
            output::print(|out| svg::write(out, &caption(range, clock), &panels))
        }
    };
    source.outcome().after(printed)
}
