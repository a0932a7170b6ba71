//! `describe` and `probe`.

mod probe;
mod schedule_cluster;
mod schedule_files;
