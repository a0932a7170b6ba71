//! Reads the `--config` file, once: a change rolls the pods, so that a bad file stops the rollout.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use scaling_rules::{Config, ConfigError};
use scaling_types::GoDuration;

#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("{0}: {1}")]
    Invalid(PathBuf, ConfigError),
}

/// The settings in `file`, or the defaults, with the flag laid over them.
pub fn load(file: Option<&Path>, default_window: Option<GoDuration>) -> Result<Config, LoadError> {
    let mut config = file.map(read).transpose()?.unwrap_or_default();
    config.adapter.default_window = default_window.or(config.adapter.default_window);
    Ok(config)
}

fn read(file: &Path) -> Result<Config, LoadError> {
    let bytes = fs::read(file).map_err(|error| LoadError::Read(file.into(), error))?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    Config::from_yaml(&text).map_err(|error| LoadError::Invalid(file.into(), error))
}
