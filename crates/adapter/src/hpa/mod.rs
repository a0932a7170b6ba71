//! How the adapter reads an HPA: its annotations, and which collector gets each metric.

mod annotations;
mod collector;
mod dispatch;
mod metric;
mod problem;

pub use annotations::{Annotations, Group, Key, PREFIX};
pub use collector::{Collector, Extraction};
pub use metric::{Metric, Setting};
pub use problem::Problem;
