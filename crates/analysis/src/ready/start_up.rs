//! How long a new pod takes to become Ready.

use chrono::TimeDelta;
use serde::{Serialize, Serializer};

use super::census::Group;

/// A pod that became Ready later than this after its creation had been Ready before.
const MAX_SAMPLE: TimeDelta = TimeDelta::hours(2);
/// So had one that took this many times the median, and `SLACK` more.
const MAX_TIMES_MEDIAN: i32 = 3;
const SLACK: TimeDelta = TimeDelta::minutes(15);

/// The time from a pod's creation until it is Ready.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct StartUp {
    /// How long.
    #[serde(rename = "seconds", serialize_with = "seconds")]
    pub time: TimeDelta,
    /// How that is known.
    pub source: StartUpSource,
}

/// Where a start-up time is from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum StartUpSource {
    /// The user gave it.
    Flag,
    /// It is that of the slowest of the target's pods.
    Measured,
    /// It is what the probes' initial delays add up to.
    Probes,
    /// Nothing tells, so it is taken to be 0.
    Unknown,
}

impl StartUp {
    pub(super) fn new(given: Option<TimeDelta>, group: Option<&Group<'_>>) -> Self {
        let probes = || {
            let (spec, _) = group?.template.as_deref()?;
            Some(TimeDelta::seconds(spec.probe_seconds().into())).filter(|it| !it.is_zero())
        };
        // Pods that were faster than the probes allow are of an older template.
        let measured = || measure(group?).filter(|&time| Some(time) >= probes());
        let (time, source) = (given.map(|it| (it, StartUpSource::Flag)))
            .or_else(|| Some((measured()?, StartUpSource::Measured)))
            .or_else(|| Some((probes()?, StartUpSource::Probes)))
            .unwrap_or((TimeDelta::zero(), StartUpSource::Unknown));
        Self { time, source }
    }
}

impl StartUpSource {
    /// A word or two for people.
    pub fn label(self) -> &'static str {
        match self {
            Self::Flag => "--start-up",
            Self::Measured => "measured",
            Self::Probes => "probes",
            Self::Unknown => "unknown",
        }
    }
}

/// A pod records only when it last became Ready, so those that lost readiness since are left out.
fn measure(group: &Group<'_>) -> Option<TimeDelta> {
    let samples = group.pods.iter().filter_map(|pod| Some(pod.first_ready? - pod.created?));
    let plausible = TimeDelta::zero()..=MAX_SAMPLE;
    let mut samples: Vec<_> = samples.filter(|it| plausible.contains(it)).collect();
    samples.sort_unstable();
    let median = *samples.get(samples.len() / 2)?;
    samples.into_iter().rfind(|&it| it <= median * MAX_TIMES_MEDIAN + SLACK)
}

fn seconds<S: Serializer>(time: &TimeDelta, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_i64(time.num_seconds())
}
