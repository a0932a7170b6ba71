//! `explain`.

use crate::error::{Error, Outcome, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Outcome> {
    Err(Error::new("explain is not in this build"))
}
