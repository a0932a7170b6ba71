//! The flags that say how long pods and nodes take to start.

use chrono::TimeDelta;
use scaling_analysis::{forecast, ready::Options};
use scaling_types::Instant;

use super::duration;

#[derive(clap::Args)]
pub struct StartUpArgs {
    /// How long a pod takes to become Ready; by default measured, or else from its probes
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    start_up: Option<TimeDelta>,
    /// A node autoscaler adds nodes in this time, so a lack of room only delays pods
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    node_start_up: Option<TimeDelta>,
}

impl StartUpArgs {
    /// A check for the time `by`, with these flags.
    pub fn options(&self, by: Instant, forecast: forecast::Options) -> Options {
        let mut options = Options::new(by, forecast);
        (options.start_up, options.node_start_up) = (self.start_up, self.node_start_up);
        options
    }
}
