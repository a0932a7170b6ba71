//! Short ways to write schedules and HPAs.
#![allow(clippy::unwrap_used, dead_code, reason = "each test binary uses a part")]

use scaling_adapter::schedule::Schedule;
use scaling_forecast::{Range, Target, Timeline};
use scaling_types::{Instant, Settings, hpa::HpaSpec};
use serde_json::{Value, json};

pub fn at(text: &str) -> Instant {
    text.parse().unwrap()
}

pub fn range(from: &str, to: &str) -> Range {
    Range::new(at(from), at(to)).unwrap()
}

pub fn schedule(window: i64, entries: &[Value]) -> Schedule {
    let spec = json!({"scalingWindowDurationMinutes": window, "schedules": entries});
    Schedule::parse(&serde_json::from_value(spec).unwrap(), &Settings::default()).0
}

pub fn timeline(schedule: &Schedule, range: Range) -> Timeline {
    Timeline::new(schedule, &Settings::default(), range).unwrap()
}

pub fn once(date: &str, minutes: i64, value: i64) -> Value {
    json!({"type": "OneTime", "date": date, "durationMinutes": minutes, "value": value})
}

pub fn daily(start: &str, minutes: i64, value: i64) -> Value {
    let days = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
    let period = json!({"days": days, "startTime": start, "timezone": "UTC"});
    json!({"type": "Repeating", "period": period, "durationMinutes": minutes, "value": value})
}

pub fn hpa(min: i64, max: i64, behavior: Value) -> HpaSpec {
    let spec =
        json!({"scaleTargetRef": {}, "minReplicas": min, "maxReplicas": max, "behavior": behavior});
    serde_json::from_value(spec).unwrap()
}

pub fn average(quantity: &str) -> Target {
    Target::Average(quantity.parse().unwrap())
}
