//! How many pods the quotas admit and the nodes hold.
//!
//! A [`PodSpec`] passes its namespace's [`LimitRange`]s and has a [`Footprint`]. A [`Ledger`] counts
//! footprints against [`Quota`]s as the API server does. A [`Fleet`] packs pods onto [`Node`]s.
//! The types deserialize from the Kubernetes objects, and keep only what these sums need.

mod footprint;
mod ledger;
mod limit_range;
mod node;
mod packing;
mod placement;
mod pod;
mod quota;
mod resources;

pub use footprint::Footprint;
pub use ledger::{Ledger, Overdraft};
pub use limit_range::{LimitRange, Refusal};
pub use node::Node;
pub use packing::{Demand, Fleet, Growth, Room};
pub use placement::{Exclusion, Placement};
pub use pod::{PodSpec, Unmodelled};
pub use quota::Quota;
pub use resources::{Amount, Resources};
