//! `kubectl scaling`: reads manifests or a cluster, calls the crates that know the adapter, and prints.

mod args;
mod cli;
mod cluster;
mod commands;
mod error;
mod files;
mod output;
mod schedules;
mod settings;
mod source;
mod time;

use std::process::ExitCode;

use crate::error::Outcome;

fn main() -> ExitCode {
    match cli::parse().run() {
        Ok(Outcome::Fine) => ExitCode::SUCCESS,
        Ok(Outcome::Failed) => ExitCode::from(1),
        Err(error) if error.is_closed_pipe() => ExitCode::SUCCESS,
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}
