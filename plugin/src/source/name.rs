//! An object as it is named on the command line.

use std::{fmt, str::FromStr};

use scaling_rules::Object;
use scaling_types::{Kind, text::quote};

/// `NAME` or `KIND/NAME`, as `-o name` prints it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Name {
    pub kind: Option<Kind>,
    pub name: String,
}

impl Name {
    pub fn matches(&self, object: &Object) -> bool {
        self.could_be(object.kind) && self.name == object.metadata.name
    }

    pub fn could_be(&self, kind: Kind) -> bool {
        self.kind.is_none_or(|own| own == kind)
    }
}

impl FromStr for Name {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some((resource, name)) = text.split_once('/') else {
            return Ok(Self { kind: None, name: text.to_owned() });
        };
        let lower = resource.to_lowercase();
        let word = lower.split('.').next().unwrap_or_default();
        let kind = match word.strip_suffix('s').unwrap_or(word) {
            "scalingschedule" | "schedule" | "sched" => Kind::ScalingSchedule,
            "clusterscalingschedule" | "cluster" | "clusterschedule" | "clustersched" | "cs" => {
                Kind::ClusterScalingSchedule
            }
            "horizontalpodautoscaler" | "hpa" => Kind::HorizontalPodAutoscaler,
            _ => {
                return Err(format!(
                    "{} is none of scalingschedule, clusterscalingschedule and hpa; a namespace goes after -n",
                    quote(resource)
                ));
            }
        };
        Ok(Self { kind: Some(kind), name: name.to_owned() })
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&quote(&self.name))
    }
}
