//! How one HPA fares.

use scaling_forecast::{Forecast, Obstacle, WindowForecast};
use scaling_types::hpa::HpaSpec;

use super::{Descent, Problem};
use crate::ObjectId;

/// One HPA's forecast, with all that is wrong on the way from its schedules to it.
#[derive(Debug)]
#[non_exhaustive]
pub struct HpaForecast<'a> {
    /// The HPA.
    pub id: &'a ObjectId,
    /// Its spec.
    pub spec: Option<&'a HpaSpec>,
    /// The replicas that it starts from, if not from the steady state.
    pub current: Option<i32>,
    /// Absent for an HPA that the API server would refuse.
    pub forecast: Option<Forecast>,
    /// What keeps a schedule from reaching the HPA, or the HPA from acting.
    pub problems: Vec<Problem>,
    /// What to change.
    pub fixes: Vec<String>,
    /// For a range without windows, when its schedules had their last or have their next.
    pub remarks: Vec<String>,
    /// The schedule of each metric that went into the forecast.
    pub(super) schedules: Vec<ObjectId>,
    /// One for each window.
    pub(super) descents: Vec<Option<Descent>>,
    /// Whether another HPA on its target keeps it from acting at all.
    pub(super) is_blocked: bool,
}

impl<'a> HpaForecast<'a> {
    pub(super) fn new(id: &'a ObjectId, spec: Option<&'a HpaSpec>) -> Self {
        Self {
            id,
            spec,
            current: None,
            forecast: None,
            problems: Vec::new(),
            fixes: Vec::new(),
            remarks: Vec::new(),
            schedules: Vec::new(),
            descents: Vec::new(),
            is_blocked: false,
        }
    }

    /// Whether nothing is wrong, and every window gets the replicas that it wants.
    pub fn passes(&self) -> bool {
        self.problems.is_empty() && self.windows().all(|(_, window)| window.obstacle.is_none())
    }

    /// Each window with its schedule, by their start.
    pub fn windows(&self) -> impl Iterator<Item = (&ObjectId, &WindowForecast)> {
        let windows = self.forecast.iter().flat_map(|forecast| &forecast.outcomes);
        windows.filter_map(|window| Some((self.schedules.get(window.feed)?, window)))
    }

    /// For each of the [`windows`](Self::windows), when the replicas come down after it.
    pub fn descents(&self) -> impl Iterator<Item = Option<Descent>> {
        self.descents.iter().copied()
    }

    /// The name, in JSON and in tables, of the reason why fewer replicas come than are wanted.
    pub fn shortfall(
        &self,
        wanted: i64,
        replicas: i32,
        obstacle: Option<Obstacle>,
    ) -> Option<&'static str> {
        let is_blocked = self.is_blocked && wanted > replicas.into();
        obstacle.map(super::obstacle_name).or(is_blocked.then_some("conflict"))
    }
}
