//! Advice about midnight, followed in zones whose clocks change.
#![allow(clippy::unwrap_used)]

mod support;

use chrono::{Datelike, TimeDelta, Timelike};
use scaling_adapter::schedule::Schedule;
use scaling_types::{Instant, Settings, Zone, schedule::Day};
use serde_json::{Value, json};
use support::{findings, ids, schedule, yaml};

const WEEK: i64 = 7 * 1440;

fn followed(entry: &Value) -> Schedule {
    let found = findings(&schedule(json!({"schedules": [entry]})));
    assert_eq!(found.len(), 1, "{entry}: {found:?}");
    let entries: Vec<_> = found[0].help.lines().skip(1).map(|line| yaml(&line[2..])).collect();
    let followed = schedule(json!({"schedules": entries}));
    assert_eq!(findings(&followed), [], "{entry}: {}", found[0].help);
    Schedule::parse(followed.schedule().unwrap(), &Settings::default()).0
}

#[test]
fn the_advised_entries_are_exact_in_the_weeks_when_the_clocks_change() {
    let zones = ["Europe/Berlin", "America/Havana", "America/Santiago", "Australia/Lord_Howe"];
    // The day, start and length of a span, and its `endTime` if it is written with one.
    let spans = [
        (4, 18 * 60, 3600, None),
        (5, 22 * 60, 480, Some("06:00")),
        (5, 18 * 60, 360, Some("00:00")),
        (6, 18 * 60, 360, Some("00:00")),
        (6, 0, 1440, Some("00:00")),
        (6, 0, 360, None),
    ];
    for (name, (day, start, minutes, end)) in
        zones.iter().flat_map(|it| spans.map(|span| (it, span)))
    {
        let period = json!({"days": [Day::NAMES[day]], "startTime": format!("{:02}:00", start / 60), "timezone": name});
        let mut entry = json!({"type": "Repeating", "value": 40, "period": period});
        match end {
            Some(end) => entry["period"]["endTime"] = json!(end),
            None => entry["durationMinutes"] = json!(minutes),
        }
        let (served, zone) = (followed(&entry), Zone::named(name).unwrap());
        let spring = zone.next_transition("2027-01-01T00:00:00Z".parse().unwrap()).unwrap();
        for change in [spring, zone.next_transition(spring).unwrap()] {
            for minute in -3 * 1440..2 * 1440 {
                let at: Instant = change + TimeDelta::seconds(minute * 60 + 30);
                let wall = zone.wall_time(at);
                let in_week =
                    wall.weekday() as i64 * 1440 + i64::from(wall.hour() * 60 + wall.minute());
                let is_meant = (in_week - day as i64 * 1440 - start).rem_euclid(WEEK) < minutes;
                assert_eq!(served.at(at).unwrap().value == 40, is_meant, "{entry} at {wall}");
            }
        }
    }
}

#[test]
fn only_the_duration_of_the_longest_day_may_pass_midnight() {
    let found = |day: &str, minutes: i64| {
        let period = json!({"days": [day], "startTime": "00:00", "timezone": "Europe/Berlin"});
        let entry =
            json!({"type": "Repeating", "value": 9, "durationMinutes": minutes, "period": period});
        ids(&findings(&schedule(json!({"scalingWindowDurationMinutes": 0, "schedules": [entry]}))))
    };
    assert_eq!(found("Sun", 1500), [""; 0]);
    assert_eq!(found("Sun", 1501), ["span-cut-at-midnight"]);
    assert_eq!(found("Sat", 1500), ["span-cut-at-midnight"]);
}
