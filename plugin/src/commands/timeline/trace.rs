//! One schedule object followed through a range.

use std::iter;

use chrono::TimeDelta;
use scaling_adapter::schedule::Timing;
use scaling_forecast::{Range, Timeline, Window};
use scaling_rules::Object;
use scaling_types::{Instant, Settings, Zone};

use super::plot::{Mark, Plot};
use crate::{
    error::{Error, Result},
    output,
    schedules::{full_name, parse},
};

pub struct Trace<'a> {
    pub object: &'a Object,
    /// The timeline, or why the adapter could not decode the object.
    pub timeline: std::result::Result<Timeline, String>,
    range: Range,
    /// Those of its repeating entries.
    zones: Vec<Zone>,
}

/// A zone's clocks go forward or back.
pub struct ClockShift {
    pub at: Instant,
    pub zone: Zone,
    pub by: TimeDelta,
}

impl<'a> Trace<'a> {
    pub fn new(object: &'a Object, settings: &Settings, range: Range) -> Result<Self> {
        output::progress(|| "working out the schedules".to_owned());
        let schedule = match parse(object, settings) {
            Ok(schedule) => schedule,
            Err(flaw) => return Ok(Self { object, timeline: Err(flaw), range, zones: Vec::new() }),
        };
        let timeline = Timeline::new(&schedule, settings, range).map_err(|error| {
            Error::new(format!("{}: {error}; choose a shorter range", full_name(object)))
        })?;
        let zones = schedule.entries().iter().filter_map(|entry| match entry.timing {
            Timing::Weekly(weekly) => Some(weekly.zone),
            _ => None,
        });
        Ok(Self { object, timeline: Ok(timeline), range, zones: zones.collect() })
    }

    pub fn title(&self) -> String {
        format!("{} {}", self.object.kind, full_name(self.object))
    }

    /// The value from each instant on, or why there is none.
    pub fn changes(&self) -> Vec<(Instant, std::result::Result<i64, String>)> {
        match &self.timeline {
            Ok(timeline) => {
                let changes = timeline.changes();
                changes.map(|(at, value)| (at, value.map_err(|it| it.to_string()))).collect()
            }
            Err(flaw) => vec![(self.range.from(), Err(flaw.clone()))],
        }
    }

    /// The first instant without a value, and why.
    pub fn failure(&self) -> Option<(Instant, String)> {
        match &self.timeline {
            Ok(timeline) => timeline.failure().map(|(at, failure)| (at, failure.to_string())),
            Err(flaw) => Some((self.range.from(), flaw.clone())),
        }
    }

    pub fn windows(&self) -> &[Window] {
        self.timeline.as_ref().map_or(&[], Timeline::windows)
    }

    /// Those in the zones of its entries, and in the zone that it is shown in.
    pub fn clock_shifts(&self, shown_in: Zone) -> Vec<ClockShift> {
        let mut zones: Vec<_> = self.zones.iter().copied().chain([shown_in]).collect();
        zones.sort_by_key(|zone| zone.name());
        zones.dedup();
        let in_zone = |zone| ClockShift::between(zone, self.range.from(), self.range.to());
        let mut shifts: Vec<_> = zones.into_iter().flat_map(in_zone).collect();
        shifts.sort_by_key(|shift| shift.at);
        shifts
    }

    pub fn plot(&self, zone: Zone) -> Plot {
        let cuts = self.windows().iter().flat_map(|window| {
            let outer = window.with_ramps;
            [window.cut_before.then_some(outer.start), window.cut_after.then_some(outer.end)]
        });
        let cuts = cuts.flatten().filter(|&at| at <= self.range.to());
        let shifts = self.clock_shifts(zone).into_iter().map(|it| (it.at, Mark::ClockShift));
        let mut marks: Vec<_> = cuts.map(|at| (at, Mark::MidnightCut)).chain(shifts).collect();
        // Where two share a place, the rarer one is drawn last.
        marks.sort_by_key(|&(at, mark)| (mark, at));
        marks.dedup();
        let steps = self.changes().into_iter().map(|(at, value)| (at, value.ok())).collect();
        Plot { range: self.range, zone, steps, marks }
    }
}

impl ClockShift {
    pub fn between(zone: Zone, from: Instant, to: Instant) -> impl Iterator<Item = Self> {
        iter::successors(zone.next_transition(from), move |&at| zone.next_transition(at))
            .take_while(move |&at| at <= to)
            .map(move |at| Self {
                at,
                zone,
                by: zone.offset(at) - zone.offset(at - TimeDelta::seconds(1)),
            })
            .filter(|shift| !shift.by.is_zero())
    }
}
