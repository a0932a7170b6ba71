//! `lint`: the webhook's rules and those that need more than one object, on files or on a cluster.

mod github;
mod sarif;
mod text;

use std::path::PathBuf;

use clap::ValueEnum;
use scaling_analysis::{
    lint::{self, Linter},
    snapshot::{Selection, Wanted},
};

use crate::{
    args::{Kubectl, SettingsArgs, SourceArgs},
    error::{Exit, Result},
    output,
    source::{Source, now},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling lint -f manifests/ -R
  kustomize build overlays/live | kubectl scaling lint -f - --strict
  kubectl scaling lint -A                   Audit the cluster before installing the webhook";

/// Check schedules and HPAs, in manifests or in the cluster
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// More manifests, as a shell pattern or a pre-commit hook gives them
    #[arg(value_name = "FILE")]
    more_paths: Vec<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
    /// Exit with 1 for warnings too
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    settings: SettingsArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

pub fn run(mut args: Args, kubectl: &Kubectl) -> Result<Exit> {
    args.source.paths.append(&mut args.more_paths);
    let source = args.source.open(kubectl)?;
    let setup = args.settings.setup(&source)?;
    let (linter, subject) = (Linter::new(&setup, now()), kubectl.subject(&[]));
    let mut snapshot = source.read_quietly(Selection::new(subject, subject), &linter)?;
    if kubectl.selector.is_some() && snapshot.coverage.is_cluster() {
        // An HPA with the labels may use a schedule without them.
        let all_schedules = Selection::new(Wanted::Related, Wanted::Nothing);
        snapshot.append(source.read_quietly(all_schedules, &linter.for_reference())?);
    }
    if snapshot.hpas.is_empty() && snapshot.schedules.iter().all(|(id, _)| id.namespace.is_none()) {
        source.require_namespace()?;
    }
    let report = output::working("checking the HPAs", || lint::report(snapshot, &linter));

    output::notes(report.notes.iter());
    if let Source::Files { files, .. } = &source
        && let Some(folder) = files.skipped_folder()
    {
        let folder = folder.display();
        output::note(format!("folders such as {folder} were not read; add -R to read them"));
    }
    Exit::failed_if(!report.passes(args.strict)).after(match args.output {
        Format::Text => text::print(&report),
        Format::Json => output::json(&report),
        Format::Sarif => output::json(&sarif::log(&report)),
        Format::Github => output::print(|out| github::write(out, &report)),
    })
}
