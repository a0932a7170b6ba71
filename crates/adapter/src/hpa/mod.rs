//! How the adapter reads an HPA: its annotations, and which collector gets each metric.

// A new collector or problem must not compile until every place handles it.
#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod annotations;
mod collector;
mod crash;
mod dispatch;
mod lookup;
mod metric;
mod problem;
mod reader;

pub use annotations::{Annotations, Group, Key, PREFIX};
pub use collector::{Collector, Extraction};
pub use lookup::LookupFault;
pub use metric::{Metric, Setting};
pub use problem::Problem;
pub use reader::Reader;
