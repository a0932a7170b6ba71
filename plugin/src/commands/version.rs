//! `version`: ours, and those of what our numbers depend on.

use std::io::Write;

use scaling_adapter::MODELLED_COMMIT;
use scaling_types::Zone;
use serde_json::json;

use crate::{
    error::{Exit, Result},
    output::{self, Format},
};

const EXAMPLES: &str = "Examples:
  kubectl scaling version
  kubectl scaling version -o json";

/// Show the version, the adapter commit that is modelled, and the tzdata release
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The output format
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

pub fn run(args: Args) -> Result<Exit> {
    let (version, tzdata) = (env!("CARGO_PKG_VERSION"), Zone::database_version());
    Exit::Fine.after(match args.output {
        Format::Json | Format::Yaml => args
            .output
            .data(&json!({"version": version, "adapterCommit": MODELLED_COMMIT, "tzdata": tzdata})),
        Format::Text => output::print(|out| {
            writeln!(
                out,
                "kubectl-scaling {version}\nkube-metrics-adapter {MODELLED_COMMIT}\ntzdata {tzdata}"
            )
        }),
    })
}
