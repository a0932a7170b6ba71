//! What we object to in a schedule or an HPA, and how strongly.
//!
//! The webhook and `lint` both read an [`Object`], [`check`](Object::check) it, and have
//! [`Config::judge`] settle each finding's severity. The webhook then applies [`ratchet`].

pub mod across;
mod config;
mod finding;
mod hpa;
mod object;
mod path;
mod policy;
pub mod rule;
mod schedule;
mod shape;
mod suggest;

pub use config::{Config, ConfigError};
pub use finding::{Finding, Severity};
pub use hpa::{MAX_METRICS, promql_queries};
pub use object::{Object, Spec};
pub use path::{FieldPath, Segment};
pub use policy::ratchet;
pub use rule::Rule;
pub use schedule::MAX_ENTRIES;
pub use suggest::misspelt;
