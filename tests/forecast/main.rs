//! `describe`, `timeline` and `forecast`, against the real HPA controller.
#![allow(clippy::unwrap_used)]

mod controller_manager;
mod describe;
mod live;
mod manifests;
mod metrics_api;
mod objects;
mod real_controller;
mod timeline;
