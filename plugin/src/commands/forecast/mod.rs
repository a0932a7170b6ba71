//! `forecast`: the replicas that schedules will bring about.

mod advice;
mod json;
pub(super) mod metrics;
mod prospect;
mod replicas;
mod schedules;
mod text;

use std::num::NonZeroU16;

use scaling_forecast::Model;
use scaling_types::{GoDuration, Kind, text::plural};

use self::{metrics::uses_schedules, prospect::Forecaster, schedules::Schedules};
use super::range::RangeArgs;
use crate::{
    args::Kubectl,
    error::{Error, Outcome, Result},
    files::FileArgs,
    output::{self, Format},
    schedules::full_name,
    settings::SettingsArgs,
    source::{Access, Filter, Item, Name, Source},
    time::ZoneArgs,
};

const EXAMPLES: &str = "Examples:
  kubectl scaling forecast -A
  kubectl scaling forecast cart --from '2027-11-25 22:00' --to +6h --tz Europe/Berlin
  kubectl scaling forecast -f manifests/ --from 2027-11-25 --to 2027-11-28 --check
  kubectl scaling forecast --no-nudge -o json";

const LOWER_BOUND: &str =
    "This is what schedules alone bring about; other metrics can only add to it.";

/// Predict the replicas that schedules will bring about, and what limits them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The HPAs to forecast; by default all that use a schedule
    #[arg(value_name = "HPA")]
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
    /// Exit 1 if an HPA never reaches what a window wants, or its schedule is missing or broken
    #[arg(long)]
    check: bool,
    /// Model an adapter from before December 2024, whose ramps can end up to 10% short
    #[arg(long)]
    no_nudge: bool,
    /// How often the HPA controller syncs
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = period)]
    sync_period: NonZeroU16,
    /// How long the HPA controller waits to scale down, unless an HPA says otherwise
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = seconds)]
    downscale_stabilization: u16,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    let clock = args.zone.clock();
    let range = args.range.resolve(clock)?;
    let source = Source::open(&args.files, kubectl)?;
    let resolved = args.settings.resolve(source.cluster())?;
    let hpas =
        read_hpas(&source, Filter { names: &args.names, selector: kubectl.selector.as_ref() })?;
    if hpas.is_empty() {
        output::note("no HPA that uses a schedule was found");
    } else {
        resolved.note_doubts();
    }
    let model = Model {
        tolerance: resolved.settings.tolerance,
        sync_period: args.sync_period,
        downscale_stabilization: args.downscale_stabilization,
        nudge: !args.no_nudge,
    };
    let schedules = Schedules::read(&source, &hpas, &resolved)?;
    let traces = schedules.trace(&resolved, range)?;
    let forecaster =
        Forecaster { cluster: source.cluster(), resolved: &resolved, traces, model, range, clock };
    let prospects: Vec<_> = hpas.iter().map(|hpa| forecaster.prospect(hpa)).collect();

    let printed = match args.output {
        Format::Text => output::print(|out| text::write(out, &prospects, range, clock)),
        Format::Json => {
            output::note(LOWER_BOUND);
            output::json(&json::report(&prospects, range, resolved.settings, &model))
        }
    };
    let failing = prospects.iter().filter(|prospect| args.check && !prospect.passes()).count();
    if failing == 0 {
        return source.outcome().after(printed);
    }
    output::note(format!("the check fails for {failing} of {}", plural(prospects.len(), "HPA")));
    Outcome::Failed.after(printed)
}

/// The HPAs that `filter` selects and that use a schedule, in order. Each name must be there.
fn read_hpas(source: &Source, filter: Filter<'_>) -> Result<Vec<Item>> {
    let mut hpas = Vec::new();
    let access = source.each(Kind::HorizontalPodAutoscaler, filter, &mut |item| hpas.push(item))?;
    if access == Access::Forbidden {
        return Err(Error::new("you may not list HPAs here; choose a namespace of yours with -n"));
    }
    for name in filter.names {
        let hpa = hpas.iter().find(|hpa| name.matches(&hpa.object));
        if !uses_schedules(&hpa.ok_or_else(|| source.not_found("HPA", name))?.object) {
            output::note(format!("HPA {name} uses no schedule"));
        }
    }
    hpas.retain(|hpa| uses_schedules(&hpa.object));
    hpas.sort_by_cached_key(|hpa| full_name(&hpa.object));
    Ok(hpas)
}

fn seconds(text: &str) -> std::result::Result<u16, &'static str> {
    let duration = text.parse().map(GoDuration::delta).ok().filter(|it| it.subsec_nanos() == 0);
    let seconds = duration.and_then(|it| it.num_seconds().try_into().ok());
    seconds.filter(|&seconds| seconds <= 3600).ok_or("must be whole seconds up to 1h, such as 30s")
}

fn period(text: &str) -> std::result::Result<NonZeroU16, &'static str> {
    NonZeroU16::new(seconds(text)?).ok_or("must be at least 1s")
}
