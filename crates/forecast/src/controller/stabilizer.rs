//! Stabilization windows: the controller's memory of what it recommended.

use std::collections::VecDeque;

use scaling_types::hpa::ScalingRules;

use super::InvalidHpa;

const MAX_WINDOW_SECONDS: i32 = 3600;

#[derive(Debug, Clone)]
pub(super) struct Stabilizer {
    up_window: i64,
    down_window: i64,
    /// Each run of equal recommendations, with the time of its last.
    history: VecDeque<(i64, i32)>,
}

impl Stabilizer {
    pub fn new(
        up: Option<&ScalingRules>,
        down: Option<&ScalingRules>,
        default_down_window: u16,
    ) -> Result<Self, InvalidHpa> {
        let window = |rules: Option<&ScalingRules>, default: u16| match rules
            .and_then(|rules| rules.stabilization_window_seconds)
        {
            Some(seconds @ 0..=MAX_WINDOW_SECONDS) => Ok(i64::from(seconds)),
            Some(_) => Err(InvalidHpa::StabilizationWindow),
            None => Ok(i64::from(default)),
        };
        Ok(Self {
            up_window: window(up, 0)?,
            down_window: window(down, default_down_window)?,
            history: VecDeque::new(),
        })
    }

    /// For how many seconds a recommendation counts.
    pub fn memory(&self) -> i64 {
        self.up_window.max(self.down_window)
    }

    /// The controller takes the replicas that it first finds for a recommendation.
    pub fn start(&mut self, now: i64, replicas: i32) {
        if self.history.is_empty() {
            self.history.push_back((now, replicas));
        }
    }

    /// Adds a recommendation. Gives the lowest in the window for scaling up, and the highest in
    /// that for scaling down.
    pub fn bounds(&mut self, now: i64, recommended: i32) -> (i32, i32) {
        let forgotten = now - self.memory();
        while self.history.pop_front_if(|(at, _)| *at <= forgotten).is_some() {}
        self.history.pop_back_if(|(_, replicas)| *replicas == recommended);
        self.history.push_back((now, recommended));

        let within = |window: i64| {
            let recent = self.history.iter().filter(move |(at, _)| *at > now - window);
            recent.map(|&(_, replicas)| replicas)
        };
        let lowest = within(self.up_window).fold(recommended, i32::min);
        (lowest, within(self.down_window).fold(recommended, i32::max))
    }
}
