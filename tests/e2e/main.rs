//! The webhook and the plugin as users meet them, on a real API server.
#![allow(clippy::panic, clippy::unwrap_used)]

mod admit_hpas;
mod admit_schedules;
mod audit;
mod cli;
mod connect;
mod defaulting;
mod lint_files;
mod probe;
mod reviews;
mod rule_docs;
mod status;
mod status_files;
mod support;
