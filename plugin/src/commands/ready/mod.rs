//! `ready`: whether the pods will be Ready at a given time.

use crate::{
    args::Kubectl,
    error::{Error, Exit, Result},
};

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args;

pub fn run(_: Args, _: &Kubectl) -> Result<Exit> {
    Err(Error::new("ready is not built yet"))
}
