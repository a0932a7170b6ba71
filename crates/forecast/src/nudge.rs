//! The adapter's own scaling, which closes the gap that the HPA's tolerance leaves.

use crate::Target;

/// How often the adapter looks, in seconds.
pub(crate) const PERIOD: i64 = 10;

/// The replicas that the adapter sets, if any, given each schedule's target and full value.
///
/// `current` is the HPA's `status.currentReplicas`: the count from before its last sync.
pub(crate) fn nudge(
    schedules: impl Iterator<Item = (Target, i64)>,
    current: i32,
    max_replicas: i32,
    tolerance: f64,
) -> Option<i32> {
    let (mut expected, mut ratio) = (0.0, 0.0);
    for (target, value) in schedules {
        let Target::Average(average) = target else { continue };
        // In whole units, which can round otherwise than the controller's thousandths.
        let replicas = (value as f64 / average.units()).ceil();
        if replicas > expected {
            (expected, ratio) = (replicas, value as f64 / (average.units() * f64::from(current)));
        }
    }
    let expected = (expected as i32).min(max_replicas);
    let gap = (1.0 - ratio).abs();
    (current != 0 && expected > current && gap > 0.0 && gap <= tolerance).then_some(expected)
}
