//! `doctor`.

use crate::error::{Error, Outcome, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, _: &crate::cli::Kubectl) -> Result<Outcome> {
    Err(Error::new("doctor is not in this build"))
}
