//! The adapter's settings, and where each came from.

use std::{fmt, num::NonZeroU32, path::PathBuf};

use scaling_rules::Config;
use scaling_types::{GoDuration, Overrides, Settings, Zone};
use serde::Serialize;

use crate::{
    cluster::Cluster,
    error::{Error, Result},
    files, output,
    source::Adapter,
};

#[derive(Debug, Clone, Default, clap::Args)]
#[command(
    next_help_heading = "Adapter settings (these beat the config file, which beats the adapter's Deployment)"
)]
pub struct SettingsArgs {
    /// The window of a schedule that names none, such as 10m
    #[arg(long, value_name = "DURATION", value_parser = window)]
    default_window: Option<GoDuration>,
    /// How many steps a ramp has
    #[arg(long, value_name = "N")]
    ramp_steps: Option<NonZeroU32>,
    /// The zone of an entry whose own is empty or unknown
    #[arg(long, value_name = "ZONE")]
    default_time_zone: Option<Zone>,
    /// The config file that the webhook takes too
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

/// Where a setting came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Origin {
    Flag,
    ConfigFile,
    /// The adapter's Deployment, by a flag or by the lack of one.
    Adapter,
    /// Nothing said, so the adapter's default is a guess.
    Assumed,
}

pub struct Resolved {
    pub settings: Settings,
    pub config: Config,
    /// The adapter's Deployment, or why it is not known.
    pub adapter: std::result::Result<Adapter, String>,
    flags: Overrides,
}

impl SettingsArgs {
    pub fn resolve(&self, cluster: Option<&Cluster>) -> Result<Resolved> {
        let config = match &self.config {
            Some(file) => Config::from_yaml(&files::read(file)?)
                .map_err(|error| Error::new(format!("{}: {error}", file.display())))?,
            None => Config::default(),
        };
        let adapter = match cluster {
            Some(cluster) => Adapter::find(cluster)?,
            None => Err("no cluster is read".to_owned()),
        };
        let (deployed, unreadable) =
            adapter.as_ref().map(|it| it.flags.settings()).unwrap_or_default();
        for flag in unreadable {
            output::note(format!(
                "cannot read the value of the adapter's --{flag}, so its default is assumed"
            ));
        }
        let Self { default_window, ramp_steps, default_time_zone, .. } = *self;
        let flags =
            Overrides { default_window, ramp_steps, default_time_zone, ..Overrides::default() };
        let settings = Settings::default().with(&deployed).with(&config.adapter).with(&flags);
        Ok(Resolved { settings, config, adapter, flags })
    }
}

impl Resolved {
    /// The origin of the setting that `is_set` looks for.
    pub fn origin(&self, is_set: impl Fn(&Overrides) -> bool) -> Origin {
        if is_set(&self.flags) {
            Origin::Flag
        } else if is_set(&self.config.adapter) {
            Origin::ConfigFile
        } else if self.adapter.is_ok() {
            Origin::Adapter
        } else {
            Origin::Assumed
        }
    }

    /// Says where values that we compute may not be those that the adapter serves.
    pub fn note_doubts(&self) {
        let reason = match &self.adapter {
            Ok(adapter) if adapter.flags.serves_schedules() => return,
            Ok(adapter) => {
                return output::note(format!(
                    "{adapter} runs without --scaling-schedule, so it serves none of these values"
                ));
            }
            Err(reason) => reason,
        };
        let Settings { default_window, ramp_steps, default_time_zone, .. } = self.settings;
        let guesses = [
            (
                self.origin(|it| it.default_window.is_some()),
                format!("--default-window={default_window}"),
            ),
            (self.origin(|it| it.ramp_steps.is_some()), format!("--ramp-steps={ramp_steps}")),
            (
                self.origin(|it| it.default_time_zone.is_some()),
                format!("--default-time-zone={default_time_zone}"),
            ),
        ];
        let assumed: Vec<String> =
            guesses.into_iter().filter(|it| it.0 == Origin::Assumed).map(|it| it.1).collect();
        if !assumed.is_empty() {
            output::note(format!(
                "{reason}, so the adapter's defaults are assumed: {}",
                assumed.join(" ")
            ));
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Flag => "flag",
            Self::ConfigFile => "config file",
            Self::Adapter => "the adapter's Deployment",
            Self::Assumed => "assumed default",
        })
    }
}

fn window(text: &str) -> std::result::Result<GoDuration, &'static str> {
    text.parse()
        .ok()
        .filter(|it: &GoDuration| it.nanos() >= 0)
        .ok_or("must be a duration such as 10m, and not negative")
}
