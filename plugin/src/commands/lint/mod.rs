//! `lint`: the webhook's rules and those that need more than one object, on files or on a cluster.

mod audit;
mod checker;
mod github;
mod manifests;
mod promql;
mod report;
mod sarif;
mod text;

use std::path::PathBuf;

use clap::ValueEnum;

use crate::{
    args::Kubectl,
    error::{Outcome, Result},
    files::FileArgs,
    output,
    settings::SettingsArgs,
    source::Source,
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
    files: FileArgs,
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

pub fn run(mut args: Args, kubectl: &Kubectl) -> Result<Outcome> {
    args.files.paths.append(&mut args.more_paths);
    let report = if args.files.paths.is_empty() {
        let source = Source::open(&args.files, kubectl)?;
        audit::run(&source, kubectl, &args.settings.resolve(source.cluster())?)?
    } else {
        manifests::run(&args.files, kubectl, &args.settings.resolve(None)?)?
    };
    let failed = report.errors > 0 || (args.strict && report.warnings > 0);
    Outcome::failed_if(failed).after(match args.output {
        Format::Text => text::print(&report),
        Format::Json => output::json(&report),
        Format::Sarif => output::json(&sarif::log(&report)),
        Format::Github => output::print(|out| github::write(out, &report)),
    })
}
