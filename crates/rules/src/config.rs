//! The config file that both binaries take.

use std::collections::BTreeMap;

use scaling_types::{
    Overrides, null_as_default,
    text::{printable, quote},
};
use serde::Deserialize;

use crate::Rule;

/// The contents of the `--config` file.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Config {
    /// The adapter's settings, where they differ from its defaults.
    #[serde(deserialize_with = "null_as_default")]
    pub adapter: Overrides,
    /// Whether the webhook adds the window to a schedule that has none.
    pub defaulting: bool,
    pub(crate) mode: Mode,
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) warn_only_namespaces: Vec<String>,
    #[serde(deserialize_with = "null_as_default")]
    pub(crate) rules: BTreeMap<String, Level>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    Enforce,
    Warn,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Error,
    Warning,
    Ignore,
}

/// Why a config file is refused.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl Default for Config {
    fn default() -> Self {
        Self {
            adapter: Overrides::default(),
            defaulting: true,
            mode: Mode::Enforce,
            warn_only_namespaces: Vec::new(),
            rules: BTreeMap::new(),
        }
    }
}

impl Config {
    /// Reads a config file. An unknown key or rule id is an error, so that no typo goes unseen.
    pub fn from_yaml(text: &str) -> Result<Self, ConfigError> {
        let options = serde_saphyr::options! { with_snippet: false };
        let config: Option<Self> = serde_saphyr::from_str_with_options(text, options)
            .map_err(|error| ConfigError(printable(&error.to_string()).into()))?;
        let config = config.unwrap_or_default();
        config.validate().map_err(ConfigError)?;
        Ok(config)
    }

    fn validate(&self) -> Result<(), String> {
        for (id, &level) in &self.rules {
            let Some(rule) = Rule::named(id) else {
                let hint = Rule::nearest(id).map(|id| format!("; did you mean {id}?"));
                return Err(format!(
                    "rules: there is no rule {}{}",
                    quote(id),
                    hint.unwrap_or_default()
                ));
            };
            if rule.crashes && level != Level::Error {
                return Err(format!(
                    "rules: {id} guards against a crash of the adapter and cannot be lowered"
                ));
            }
        }
        let Overrides { tolerance, default_window, collection_interval, .. } = self.adapter;
        if tolerance.is_some_and(|tolerance| !(tolerance.is_finite() && tolerance >= 0.0)) {
            return Err("adapter.tolerance must be a number such as 0.1, and not negative".into());
        }
        if default_window.is_some_and(|window| window.nanos() < 0) {
            return Err("adapter.defaultWindow must not be negative".into());
        }
        if collection_interval.is_some_and(|interval| interval.nanos() <= 0) {
            return Err("adapter.collectionInterval must be positive".into());
        }
        Ok(())
    }
}
