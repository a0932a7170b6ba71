//! A module for each command, with its flags in `Args` and its work in `run`.

pub mod completion;
pub mod describe;
pub mod doctor;
pub mod explain;
pub mod forecast;
pub mod lint;
pub mod probe;
mod range;
pub mod status;
pub mod timeline;
pub mod version;
