//! The report of `monitor`, held to `ready` and to itself.
#![allow(clippy::unwrap_used)]

mod agreement;
mod fleet;
mod limits;
mod targets;
