//! `behavior` policies: how far the replicas may move, given how they moved before.

use scaling_types::hpa::{Behavior, PolicyType, ScalingPolicy, ScalingRules, SelectPolicy};

use super::InvalidHpa;

const MAX_PERIOD_SECONDS: i32 = 1800;
const FOUR_PODS: ScalingPolicy =
    ScalingPolicy { r#type: PolicyType::Pods, value: 4, period_seconds: 15 };
const ALL_PODS: ScalingPolicy =
    ScalingPolicy { r#type: PolicyType::Percent, value: 100, period_seconds: 15 };

/// The policies of both directions, with the API server's defaults filled in.
#[derive(Debug, Clone)]
pub(super) struct Pace {
    up: Direction,
    down: Direction,
}

#[derive(Debug, Clone)]
struct Direction {
    select: SelectPolicy,
    policies: Vec<ScalingPolicy>,
    longest_period: i64,
    /// When the controller scaled this way, and by how much.
    events: Vec<(i64, i64)>,
}

impl Pace {
    pub fn new(behavior: &Behavior) -> Result<Self, InvalidHpa> {
        Ok(Self {
            up: Direction::new(behavior.scale_up.as_ref(), &[FOUR_PODS, ALL_PODS])?,
            down: Direction::new(behavior.scale_down.as_ref(), &[ALL_PODS])?,
        })
    }

    pub fn can_scale_up(&self) -> bool {
        self.up.select != SelectPolicy::Disabled
    }

    /// Whether an earlier change still counts against a policy.
    pub fn remembers(&self, now: i64) -> bool {
        let since = now - self.up.longest_period.max(self.down.longest_period);
        self.up.moved(since) + self.down.moved(since) > 0
    }

    /// As much of the way from `current` to `desired` as the policies allow.
    pub fn limit(&self, now: i64, current: i32, desired: i32) -> i32 {
        let (direction, sign) = if desired > current { (&self.up, 1) } else { (&self.down, -1) };
        let allowed = direction.policies.iter().map(|policy| {
            let since = now - i64::from(policy.period_seconds);
            let start = i64::from(current) - self.up.moved(since) + self.down.moved(since);
            let share = 1.0 + sign as f64 * f64::from(policy.value) / 100.0;
            let limit = match policy.r#type {
                PolicyType::Pods => start + sign * i64::from(policy.value),
                PolicyType::Percent if sign > 0 => (start as f64 * share).ceil() as i64,
                PolicyType::Percent => (start as f64 * share) as i64,
            };
            limit.saturating_sub(current.into()).saturating_mul(sign)
        });
        let allowed = match direction.select {
            SelectPolicy::Max => allowed.max(),
            SelectPolicy::Min => allowed.min(),
            SelectPolicy::Disabled => None,
        };
        let distance = allowed.unwrap_or(0).clamp(0, desired.abs_diff(current).into());
        (i64::from(current) + sign * distance) as i32
    }

    pub fn record(&mut self, now: i64, from: i32, to: i32) {
        let direction = if to > from { &mut self.up } else { &mut self.down };
        let event = (now, to.abs_diff(from).into());
        // The controller reuses the slot, though the other direction's policies may still count it.
        let outdated = now - direction.longest_period;
        match direction.events.iter_mut().rfind(|(at, _)| *at <= outdated) {
            Some(slot) => *slot = event,
            None => direction.events.push(event),
        }
    }
}

impl Direction {
    fn new(rules: Option<&ScalingRules>, default: &[ScalingPolicy]) -> Result<Self, InvalidHpa> {
        let policies = rules.and_then(|rules| rules.policies.as_deref()).unwrap_or(default);
        let is_valid = |policy: &ScalingPolicy| {
            policy.value > 0 && (1..=MAX_PERIOD_SECONDS).contains(&policy.period_seconds)
        };
        if policies.is_empty() || !policies.iter().all(is_valid) {
            return Err(InvalidHpa::Policies);
        }
        let select = rules.and_then(|rules| rules.select_policy).unwrap_or(SelectPolicy::Max);
        let longest_period = policies.iter().map(|it| it.period_seconds.into()).fold(0, i64::max);
        Ok(Self { select, policies: policies.to_vec(), longest_period, events: Vec::new() })
    }

    fn moved(&self, since: i64) -> i64 {
        self.events.iter().filter(|(at, _)| *at > since).map(|(_, change)| change).sum()
    }
}
