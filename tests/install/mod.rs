//! The rendered installs, on a real API server.

mod certmanager;
mod components;
mod doctor;
mod manifests;
mod self_signed;
mod stand_ins;
