//! The rendered installs, on a real API server.
#![allow(clippy::expect_used, clippy::panic, clippy::unwrap_used)]

mod certificates;
mod certmanager;
mod components;
mod doctor;
mod guards;
mod manifests;
mod observability;
mod self_signed;
mod support;
