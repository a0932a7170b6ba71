//! The list of commands.

use clap::{CommandFactory, FromArgMatches};

use crate::{
    args::Kubectl,
    commands::{
        completion, create, describe, diff, doctor, explain, forecast, lint, monitor, probe, ready,
        status, timeline, version,
    },
    error::{Exit, Result},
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
    Ready(ready::Args),
    Monitor(monitor::Args),
    Create(create::Args),
    Lint(lint::Args),
    Diff(diff::Args),
    Explain(explain::Args),
    Probe(probe::Args),
    Doctor(doctor::Args),
    Completion(completion::Args),
    Version(version::Args),
    #[command(name = "__complete", hide = true)]
    Complete(completion::Query),
}

fn command() -> clap::Command {
    Cli::command().help_template(HELP).mut_subcommands(|command| command.help_template(HELP))
}

pub fn parse() -> Cli {
    Cli::from_arg_matches(&command().get_matches()).unwrap_or_else(|error| error.exit())
}

impl Cli {
    pub fn run(self) -> Result<Exit> {
        let kubectl = &self.kubectl;
        match self.command {
            Command::Status(args) => status::run(args, kubectl),
            Command::Describe(args) => describe::run(args, kubectl),
            Command::Timeline(args) => timeline::run(args, kubectl),
            Command::Forecast(args) => forecast::run(args, kubectl),
            Command::Ready(args) => ready::run(args, kubectl),
            Command::Monitor(args) => monitor::run(args, kubectl),
            Command::Create(args) => create::run(args, kubectl),
            Command::Diff(args) => diff::run(args, kubectl),
            Command::Lint(args) => lint::run(args, kubectl),
            Command::Explain(args) => explain::run(args),
            Command::Probe(args) => probe::run(args, kubectl),
            Command::Doctor(args) => doctor::run(args, kubectl),
            Command::Completion(args) => completion::run(args, command()),
            Command::Version(args) => version::run(args),
            Command::Complete(query) => completion::answer(query, command()),
        }
    }
}
