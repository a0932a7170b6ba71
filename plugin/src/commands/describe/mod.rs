//! `describe`: all about one schedule, from its entries to what its HPAs make of it.

mod entries;
mod report;
mod text;
mod usage;

use scaling_types::Kind;

use self::{report::Describer, usage::Comparer};
use super::forecast::metrics::uses_schedules;
use crate::{
    args::Kubectl,
    error::{Outcome, Result},
    files::FileArgs,
    output::{self, Format},
    schedules::read_schedules,
    settings::SettingsArgs,
    source::MetricsApi,
    source::{Access, Filter, Name, Source},
    time::ZoneArgs,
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
    files: FileArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    #[command(flatten)]
    zone: ZoneArgs,
    #[command(flatten)]
    settings: SettingsArgs,
}

pub fn run(args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    let clock = args.zone.clock();
    let source = Source::open(&args.files, kubectl)?;
    let resolved = args.settings.resolve(source.cluster())?;
    let filter = Filter { names: &args.names, selector: kubectl.selector.as_ref() };
    let schedules = read_schedules(&source, filter)?;
    resolved.note_doubts();

    let mut hpas = Vec::new();
    let access = source.each(Kind::HorizontalPodAutoscaler, Filter::default(), &mut |item| {
        hpas.extend(uses_schedules(&item.object).then_some(item));
    })?;
    let shared = schedules.iter().any(|schedule| !schedule.kind.is_namespaced());
    if let Some(namespace) = source.namespace().filter(|_| shared) {
        output::note(format!("only the HPAs in namespace {namespace} are shown; -A shows all"));
    }

    let comparer = Comparer {
        hpas: &hpas,
        api: source.cluster().map(MetricsApi::new),
        settings: &resolved.settings,
        now: clock.now,
    };
    let comparer = (access != Access::Forbidden).then_some(comparer);
    let describer = Describer { cluster: source.cluster(), resolved: &resolved, comparer, clock };
    let report = describer.report(&schedules);
    source.outcome().after(match args.output {
        Format::Text => output::print(|out| text::write(out, &report, clock)),
        Format::Json => output::json(&report),
    })
}
