//! The flags that several commands share.

mod connection;
mod kubectl;
mod model;
mod settings;
mod source;
mod time;

pub use self::{
    kubectl::Kubectl,
    model::ModelArgs,
    settings::SettingsArgs,
    source::SourceArgs,
    time::{RangeArgs, ZoneArgs},
};
