//! What every report goes by: the adapter's settings, where each came from, and the config file.

use std::fmt;

use scaling_adapter::Flags;
use scaling_rules::{Config, Finding, Object};
use scaling_types::{Overrides, Settings};
use serde::Serialize;

/// The adapter's settings, and the policy for findings. The default knows nothing but defaults.
#[derive(Clone)]
#[non_exhaustive]
pub struct Setup {
    /// The settings in force.
    pub settings: Settings,
    /// The config file.
    pub config: Config,
    /// The running adapter, or why it is not known.
    pub adapter: Result<Adapter, String>,
    flags: Overrides,
}

/// The adapter's Deployment.
#[derive(Clone)]
pub struct Adapter {
    namespace: String,
    name: String,
    /// Its command line.
    pub flags: Flags,
}

/// Where a setting came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Origin {
    /// One of the plugin's flags.
    Flag,
    /// The config file.
    ConfigFile,
    /// The adapter's Deployment, by a flag or by the lack of one.
    Adapter,
    /// Nothing named it, so the adapter's default is a guess.
    Assumed,
}

impl Setup {
    /// `flags` beat the config file, which beats the adapter's Deployment. `None` means no cluster.
    pub fn new(flags: Overrides, config: Config, adapter: Option<Result<Adapter, String>>) -> Self {
        let adapter = adapter.unwrap_or_else(|| Err("no cluster is read".to_owned()));
        let deployed = adapter.as_ref().map(|it| it.flags.settings().0).unwrap_or_default();
        let settings = Settings::default().with(&deployed).with(&config.adapter).with(&flags);
        Self { settings, config, adapter, flags }
    }

    /// A note for each of the adapter's flags whose value is not known.
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let unreadable = self.adapter.iter().flat_map(|adapter| adapter.flags.settings().1);
        unreadable.map(|flag| {
            format!("cannot read the value of the adapter's --{flag}, so its default is assumed")
        })
    }

    /// The findings that depend on this object alone, as the config file weighs them.
    pub(crate) fn findings(&self, object: &Object) -> Vec<Finding> {
        self.config.judge(object, object.check(&self.settings))
    }

    /// The origin of the setting that `is_set` looks for.
    pub(crate) fn origin(&self, is_set: fn(&Overrides) -> bool) -> Origin {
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

    /// Why the values that we compute may not be those that the adapter serves.
    pub(crate) fn doubt(&self) -> Option<String> {
        let reason = match &self.adapter {
            Ok(adapter) if adapter.flags.serves_schedules() => return None,
            Ok(adapter) => {
                return Some(format!(
                    "{adapter} runs without --scaling-schedule, so it serves none of these values"
                ));
            }
            Err(reason) => reason,
        };
        let Settings { default_window, ramp_steps, default_time_zone, .. } = self.settings;
        let guess = |is_set, flag: String| (self.origin(is_set) == Origin::Assumed).then_some(flag);
        let guesses = [
            guess(|it| it.default_window.is_some(), format!("--default-window={default_window}")),
            guess(|it| it.ramp_steps.is_some(), format!("--ramp-steps={ramp_steps}")),
            guess(
                |it| it.default_time_zone.is_some(),
                format!("--default-time-zone={default_time_zone}"),
            ),
        ];
        let assumed = guesses.into_iter().flatten().collect::<Vec<_>>().join(" ");
        (!assumed.is_empty())
            .then(|| format!("{reason}, so the adapter's defaults are assumed: {assumed}"))
    }
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(Overrides::default(), Config::default(), None)
    }
}

impl Adapter {
    /// The Deployment of this name, whose container runs with these flags.
    pub fn new(namespace: String, name: String, flags: Flags) -> Self {
        Self { namespace, name, flags }
    }
}

impl fmt::Display for Adapter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Deployment {}/{}", self.namespace, self.name)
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
