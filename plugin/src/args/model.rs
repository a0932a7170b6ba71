//! The flags that say how the HPA controller and the adapter act.

use std::num::NonZeroU16;

use scaling_forecast::Model;
use scaling_types::{GoDuration, Settings};

#[derive(clap::Args)]
pub struct ModelArgs {
    /// Model an adapter from before December 2024, whose ramps can end up to 10% short
    #[arg(long)]
    no_nudge: bool,
    /// How often the HPA controller syncs
    #[arg(long, value_name = "DURATION", default_value = "15s", value_parser = period)]
    sync_period: NonZeroU16,
    /// How long the HPA controller waits to scale down, unless an HPA says otherwise
    #[arg(long, value_name = "DURATION", default_value = "5m", value_parser = seconds)]
    downscale_stabilization: u16,
}

impl ModelArgs {
    pub fn model(&self, settings: &Settings) -> Model {
        Model {
            tolerance: settings.tolerance,
            sync_period: self.sync_period,
            downscale_stabilization: self.downscale_stabilization,
            nudge: !self.no_nudge,
        }
    }
}

fn seconds(text: &str) -> Result<u16, &'static str> {
    let duration = text.parse().map(GoDuration::delta).ok().filter(|it| it.subsec_nanos() == 0);
    let seconds = duration.and_then(|it| it.num_seconds().try_into().ok());
    seconds.filter(|&seconds| seconds <= 3600).ok_or("must be whole seconds up to 1h, such as 30s")
}

fn period(text: &str) -> Result<NonZeroU16, &'static str> {
    NonZeroU16::new(seconds(text)?).ok_or("must be at least 1s")
}
