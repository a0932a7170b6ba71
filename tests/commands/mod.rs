//! The plugin's commands, mostly on files.

mod cli;
mod describe;
mod forecast;
mod lint;
mod probe;
mod rule_docs;
mod status;
mod timeline;
