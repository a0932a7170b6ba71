//! The rendered installs, on a real API server.

mod certmanager;
mod chart;
mod components;
mod doctor;
mod manifests;
mod overlays;
mod rollout;
mod self_signed;
mod stand_ins;
