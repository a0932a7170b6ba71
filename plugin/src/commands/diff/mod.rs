//! `diff`: what a change does to the pods.

use crate::{
    args::Kubectl,
    error::{Error, Exit, Result},
};

#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args;

pub fn run(_: Args, _: &Kubectl) -> Result<Exit> {
    Err(Error::new("diff is not built yet"))
}
