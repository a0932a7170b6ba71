//! What keeps pods from being Ready in time.

use serde::{Serialize, Serializer};

/// Something that keeps pods from being Ready in time.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Obstacle {
    /// Its kind.
    pub kind: ObstacleKind,
    /// What is wrong.
    pub message: String,
    /// What to change.
    pub fix: String,
}

/// The kinds of [`Obstacle`], from the schedule to the running pod.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ObstacleKind {
    /// The schedule is missing, broken or too brief.
    Schedule,
    /// The adapter does not serve it.
    Adapter,
    /// What the HPA scales is missing, is at zero, or has pods that do not start.
    Target,
    /// Another object gets in the way.
    Conflict,
    /// The HPA may not go higher.
    MaxReplicas,
    /// The HPA stops close to what is wanted.
    Tolerance,
    /// The HPA may not go faster.
    Behavior,
    /// A quota or a LimitRange refuses pods.
    Quota,
    /// The nodes have no room.
    Capacity,
    /// The pods come, but too late.
    Late,
}

impl Obstacle {
    pub(super) fn new(
        kind: ObstacleKind,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self { kind, message: message.into(), fix: fix.into() }
    }
}

impl ObstacleKind {
    /// Its name in JSON and in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Schedule => "schedule",
            Self::Adapter => "adapter",
            Self::Target => "target",
            Self::Conflict => "conflict",
            Self::MaxReplicas => "maxReplicas",
            Self::Tolerance => "tolerance",
            Self::Behavior => "behavior",
            Self::Quota => "quota",
            Self::Capacity => "capacity",
            Self::Late => "late",
        }
    }
}

impl Serialize for ObstacleKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
