//! The flags that several commands share.

mod connection;
mod kubectl;

pub use kubectl::Kubectl;
