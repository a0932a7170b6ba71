//! The commands, and the flags that they share with kubectl.

use std::path::PathBuf;

use clap::{CommandFactory, FromArgMatches};
use scaling_manifest::LabelSelector;
use scaling_types::GoDuration;

use crate::{
    commands::{
        completion, describe, doctor, explain, forecast, lint, probe, status, timeline, version,
    },
    error::{Outcome, Result},
};

const HELP: &str = "{usage}\n\n{about-with-newline}\n{all-args}{after-help}";
const EXAMPLES: &str = "Examples:
  kubectl scaling status -A                 What each schedule serves now
  kubectl scaling lint -f manifests/        What the webhook would refuse
  kubectl scaling forecast --to +2d         The replicas that schedules will bring about

Exit codes: 0 fine, 1 findings or a failed check, 2 could not run.";

/// Show, check and forecast the schedules and HPA metrics of kube-metrics-adapter
#[derive(clap::Parser)]
#[command(name = "kubectl-scaling", bin_name = "kubectl scaling", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    pub kubectl: Kubectl,
}

#[derive(clap::Subcommand)]
enum Command {
    Status(status::Args),
    Describe(describe::Args),
    Timeline(timeline::Args),
    Forecast(forecast::Args),
    Lint(lint::Args),
    Explain(explain::Args),
    Probe(probe::Args),
    Doctor(doctor::Args),
    Completion(completion::Args),
    Version(version::Args),
    #[command(name = "__complete", hide = true)]
    Complete(completion::Query),
}

// As in kubectl, these may come before the command too.
#[derive(Debug, Clone, clap::Args)]
#[command(next_help_heading = "kubectl options")]
pub struct Kubectl {
    /// The namespace; by default that of the context, or all of them with -f
    #[arg(short, long, global = true, value_parser = namespace)]
    pub namespace: Option<String>,
    /// Look in all namespaces
    #[arg(short = 'A', long, global = true)]
    pub all_namespaces: bool,
    /// Only objects with these labels, such as team=shop
    #[arg(short = 'l', long, global = true)]
    pub selector: Option<LabelSelector>,
    /// The kubeconfig file
    #[arg(long, global = true, value_name = "FILE")]
    pub kubeconfig: Option<PathBuf>,
    /// The kubeconfig context
    #[arg(long, global = true, value_name = "NAME")]
    pub context: Option<String>,
    /// The user to impersonate
    #[arg(long = "as", global = true, value_name = "USER")]
    pub impersonate: Option<String>,
    /// A group to impersonate; repeatable
    #[arg(long = "as-group", global = true, value_name = "GROUP")]
    pub impersonate_groups: Vec<String>,
    /// How long to wait for each request; 0 waits for ever
    #[arg(long, global = true, value_name = "DURATION", default_value = "30s", value_parser = timeout)]
    pub request_timeout: GoDuration,
}

pub fn command() -> clap::Command {
    Cli::command().help_template(HELP).mut_subcommands(|command| command.help_template(HELP))
}

pub fn parse() -> Cli {
    Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit())
}

impl Cli {
    pub fn run(self) -> Result<Outcome> {
        let kubectl = &self.kubectl;
        match self.command {
            Command::Status(args) => status::run(args, kubectl),
            Command::Describe(args) => describe::run(args, kubectl),
            Command::Timeline(args) => timeline::run(args, kubectl),
            Command::Forecast(args) => forecast::run(args, kubectl),
            Command::Lint(args) => lint::run(args, kubectl),
            Command::Explain(args) => explain::run(args),
            Command::Probe(args) => probe::run(args, kubectl),
            Command::Doctor(args) => doctor::run(args, kubectl),
            Command::Completion(args) => completion::run(args),
            Command::Version(args) => version::run(args),
            Command::Complete(query) => completion::answer(query),
        }
    }
}

/// A namespace becomes part of a URL.
fn namespace(name: &str) -> std::result::Result<String, &'static str> {
    let valid = name.chars().all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-');
    valid
        .then(|| name.to_owned())
        .ok_or("a namespace has only lower-case letters, digits and dashes")
}

/// kubectl takes a bare number as seconds.
fn timeout(text: &str) -> std::result::Result<GoDuration, &'static str> {
    let duration = text.parse().map(GoDuration::from_secs).or_else(|_| text.parse());
    duration.ok().filter(|it| it.nanos() >= 0).ok_or("must be a duration such as 5s or 1m")
}
