//! A [`Snapshot`] of objects goes in, and reports come out.
//!
//! Each report has a module of its own, serializes to the JSON that the plugin prints, and carries
//! its notes as data. Nothing here does I/O or reads a clock. Where a report needs more of a cluster
//! than its lists, its module says what to ask, and the answers go into [`Snapshot::answers`].
//!
//! ```
//! use scaling_analysis::{Setup, Snapshot, snapshot::{File, Selection}, status};
//!
//! let text = "
//! apiVersion: zalando.org/v1
//! kind: ScalingSchedule
//! metadata: {name: sale}
//! spec:
//!   schedules: [{type: OneTime, date: 2027-11-26T08:00:00Z, durationMinutes: 60, value: 400}]
//! ";
//! let setup = Setup::default();
//! let reader = status::Reader::new(&setup, "2027-11-26T08:30:00Z".parse()?);
//! let snapshot = Snapshot::of_file(File::new(0, "sale.yaml", text), Selection::all(), None, &reader);
//! let report = status::report(&snapshot, &reader, &[]);
//! assert_eq!(report.items[0].state.value, Some(400));
//! # Ok::<(), chrono::ParseError>(())
//! ```

pub mod adapter;
mod bystander;
mod cache;
mod clock;
pub mod describe;
pub mod diff;
pub mod doctor;
mod error;
pub mod forecast;
mod json;
pub mod lint;
mod metrics;
pub mod monitor;
mod notes;
pub mod probe;
pub mod ready;
mod retry;
mod schedules;
mod setup;
mod shell;
pub mod snapshot;
pub mod status;
pub mod timeline;

pub use bystander::Bystander;
pub use clock::{Clock, rough};
pub use error::Error;
pub use notes::Notes;
pub use scaling_types::ObjectId;
pub use setup::{Origin, Setup};
pub use snapshot::Snapshot;
