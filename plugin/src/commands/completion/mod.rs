//! `completion`.

use crate::error::{Error, Outcome, Result};

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args) -> Result<Outcome> {
    Err(Error::new("completion is not in this build"))
}

pub use self::{Args as Query, run as answer};
