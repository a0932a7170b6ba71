//! The schedule engine against the adapter's own results, and against brute force.
#![allow(clippy::unwrap_used)]

use chrono::TimeDelta;
use fastrand::Rng;
use scaling_adapter::schedule::{Failure, Phase, Schedule};
use scaling_types::{Instant, Settings, schedule::Day};
use scaling_vectors::vectors;
use serde_json::{Value, from_value, json};

fn parse(spec: &Value, settings: &Value) -> Schedule {
    let settings = Settings::default().with(&from_value(settings.clone()).unwrap());
    Schedule::parse(&from_value(spec.clone()).unwrap(), &settings).0
}

fn entries(entries: Value) -> Schedule {
    parse(&json!({"schedules": entries}), &json!({}))
}

fn instant(text: &str) -> Instant {
    text.parse().unwrap()
}

#[test]
fn values_are_the_adapters() {
    let cases = vectors("schedule_values");
    assert_eq!(cases.len(), 250);
    for case in cases {
        let schedule = parse(&case["spec"], &case["settings"]);
        for sample in case["samples"].as_array().unwrap() {
            let reading = schedule.at(instant(sample["at"].as_str().unwrap())).unwrap();
            let ours =
                json!({"at": sample["at"], "value": reading.value, "active": reading.active});
            assert_eq!(&ours, sample, "{}", case["id"]);
        }
    }
}

#[test]
fn odd_specs_fail_or_span_as_in_the_adapter() {
    let (from, until) = (instant("2025-05-10T00:00:00Z"), instant("2025-05-19T00:00:00Z"));
    for case in vectors("schedule_verdicts") {
        let schedule = parse(&case["spec"], &json!({}));
        let outcome = match schedule.changes(from, until).find_map(|change| change.value.err()) {
            None => "ok",
            Some(failure) if failure.crashes() => "panic",
            Some(_) => "error",
        };
        assert_eq!(outcome, case["adapter"], "{case}");

        if let Some((_, span)) = case["detail"].as_str().unwrap().split_once("first entry ") {
            let (start, end) =
                span.split_once("..").map(|(a, b)| (instant(a), instant(b))).unwrap();
            let ours = schedule.entries()[0].span_at(start).unwrap().unwrap();
            assert_eq!((ours.start, ours.end), (start, end), "{case}");
        }
    }
}

#[test]
fn phases_follow_the_span() {
    let sale = entries(json!([
        {"type": "OneTime", "date": "2026-11-27T08:00:00Z", "durationMinutes": 60, "value": 100},
    ]));
    let expected = [
        ("07:49:59", Phase::Idle, 0),
        ("07:50:00", Phase::RampUp, 0),
        ("07:59:59", Phase::RampUp, 90),
        ("08:00:00", Phase::Active, 100),
        ("09:00:00", Phase::RampDown, 100),
        ("09:10:00", Phase::Idle, 0),
    ];
    for (time, phase, value) in expected {
        let reading = sale.at(instant(&format!("2026-11-27T{time}Z"))).unwrap();
        assert_eq!((reading.phase, reading.value), (phase, value), "{time}");
    }
}

#[test]
fn a_value_too_large_for_thousandths_wraps() {
    let schedule = entries(json!([
        {"type": "OneTime", "date": "2026-11-27T08:00:00Z", "durationMinutes": 1, "value": 9_223_372_036_854_776_i64},
    ]));
    assert_eq!(schedule.at(instant("2026-11-27T08:00:00Z")).unwrap().value, -9_223_372_036_854_775);
}

#[test]
fn the_next_change_may_be_far_off_or_never() {
    let always = json!({"type": "Repeating", "value": 5, "durationMinutes": 1500, "period": {
        "days": Day::NAMES, "startTime": "00:00", "timezone": "Europe/Berlin",
    }});
    let far = json!({"type": "OneTime", "date": "2099-01-01T00:00:00Z", "durationMinutes": 1, "value": 100});
    let now = instant("2026-01-01T00:00:00Z");
    assert_eq!(entries(json!([])).next_change(now), None);
    assert_eq!(entries(json!([always])).next_change(now), None);
    let change = entries(json!([always, far])).next_change(now).unwrap();
    assert_eq!((change.at, change.value), (instant("2098-12-31T23:51:00Z"), Ok(10)));
}

#[test]
fn the_ends_of_time_are_no_trouble() {
    for case in vectors("schedule_verdicts") {
        let schedule = parse(&case["spec"], &json!({}));
        for now in [Instant::MIN_UTC, Instant::MAX_UTC] {
            assert!(schedule.next_change(now).is_none_or(|change| change.at > now));
            assert!(schedule.occurrences(now, now).len() <= schedule.entries().len());
        }
    }
}

/// Zones, each with an instant shortly before it changes its clocks; some do so at midnight.
const SHIFTS: [(&str, &str); 7] = [
    ("Europe/Berlin", "2026-03-28T21:00:00Z"),
    ("Europe/Berlin", "2026-10-24T21:00:00Z"),
    ("America/Santiago", "2026-09-06T01:00:00Z"),
    ("America/Santiago", "2026-04-05T00:00:00Z"),
    ("America/Havana", "2026-11-01T02:00:00Z"),
    ("Australia/Lord_Howe", "2026-04-04T12:00:00Z"),
    ("Pacific/Apia", "2011-12-30T07:00:00Z"),
];

fn random_entry(random: &mut Rng, zone: &str, from: Instant) -> Value {
    let mut time = || format!("{:02}:{:02}", (random.u32(..6) + 22) % 24, random.u32(..60));
    let (start, end) = (time(), time());
    let mut entry = if random.u8(..4) == 0 {
        let date = from + TimeDelta::milliseconds(random.i64(..14_400_000).rem_euclid(14_400_000));
        json!({"type": "OneTime", "date": date})
    } else {
        let days: Vec<_> = Day::NAMES.iter().filter(|_| random.u8(..4) > 0).collect();
        let start = if random.u8(..12) == 0 { "bad" } else { &start };
        json!({"type": "Repeating", "period": {
            "days": days, "startTime": start, "endTime": random.bool().then_some(end), "timezone": zone,
        }})
    };
    entry["value"] = random.choice([-3, 3, 61, 100, 100, 3974]).into();
    entry["durationMinutes"] = random.i64(-20..200).into();
    entry
}

#[test]
fn changes_are_those_that_brute_force_finds() {
    let mut random = Rng::with_seed(7);
    let mut seen = 0;
    for (zone, from) in SHIFTS.into_iter().cycle().take(42) {
        let from = instant(from);
        let entries: Vec<_> =
            (0..random.usize(1..4)).map(|_| random_entry(&mut random, zone, from)).collect();
        let spec = json!({"schedules": entries});
        let window = random.choice(["0s", "90s", "10m", "7m0.5s", "2h"]);
        let schedule =
            parse(&spec, &json!({"defaultWindow": window, "rampSteps": random.u32(1..30)}));

        let seconds = 6 * 3600;
        let mut expected: Vec<_> = (0..=seconds)
            .map(|second| from + TimeDelta::seconds(second))
            .map(|at| (at, schedule.at(at).map(|reading| (reading.value, reading.full_value))))
            .collect();
        expected.dedup_by_key(|(_, reading)| *reading);
        let found: Vec<_> = schedule
            .changes(from, from + TimeDelta::seconds(seconds))
            .with_full_value()
            .map(|change| (change.at, change.value.map(|value| (value, change.full_value))))
            .collect();
        assert_eq!(found, expected, "{spec} {window:?}");

        expected.dedup_by_key(|(_, reading)| reading.map(|(value, _)| value));
        for pair in expected.windows(2) {
            let just_before = pair[1].0 - TimeDelta::milliseconds(1000);
            for now in [pair[0].0, just_before] {
                assert_eq!(
                    schedule.next_change(now).map(|next| next.at),
                    Some(pair[1].0),
                    "{spec}"
                );
            }
            seen += 1;
        }
    }
    assert!(seen > 300, "only {seen} changes");
}

#[test]
fn entries_that_hide_each_other_lose_no_change() {
    let mut random = Rng::with_seed(8);
    for (zone, from) in SHIFTS.into_iter().cycle().take(30) {
        let from = instant(from);
        let crowd = std::iter::repeat_with(|| random_entry(&mut random, zone, from));
        let schedule =
            entries(crowd.filter(|entry| entry["period"]["startTime"] != "bad").take(12).collect());
        let changes: Vec<_> =
            schedule.changes(from, from + TimeDelta::hours(6)).with_full_value().collect();
        for at in (0..6 * 3600).step_by(29).map(|second| from + TimeDelta::seconds(second)) {
            let (change, reading) =
                (changes.iter().rfind(|it| it.at <= at).unwrap(), schedule.at(at).unwrap());
            assert_eq!(
                (change.value, change.full_value),
                (Ok(reading.value), reading.full_value),
                "{at}"
            );
        }
    }
}

#[test]
fn occurrences_are_cut_at_midnight() {
    let night =
        entries(json!([{"type": "Repeating", "value": 9, "durationMinutes": 480, "period": {
            "days": ["Fri"], "startTime": "22:00", "timezone": "Europe/Berlin",
        }}]));
    let found = night.occurrences(instant("2026-11-23T00:00:00Z"), instant("2026-11-30T00:00:00Z"));
    let [only] = found.as_slice() else { unreachable!("{found:?}") };
    assert_eq!(only.with_ramps.start, instant("2026-11-27T20:50:00Z"));
    assert_eq!(only.span.end, instant("2026-11-27T23:00:00Z"));
    assert_eq!((only.cut_before, only.cut_after), (false, true));
}

#[test]
fn only_a_missing_date_or_period_crashes_the_adapter() {
    let unparsable = json!({"type": "OneTime", "date": "soon", "value": 1});
    assert_eq!(entries(json!([unparsable])).crash(), None);
    for (kind, crash) in
        [("OneTime", Failure::MissingDate(1)), ("Repeating", Failure::MissingPeriod(1))]
    {
        assert_eq!(entries(json!([unparsable, {"type": kind, "value": 1}])).crash(), Some(crash));
    }
}

/// The search by days against the sweep, which the tests above hold to brute force.
#[test]
fn the_next_change_of_a_nearly_flat_schedule_is_the_first_that_a_sweep_finds() {
    let mut random = Rng::with_seed(9);
    let (mut never, mut distant) = (0, 0);
    for _ in 0..60 {
        let now = instant("2026-01-01T00:00:00Z")
            + TimeDelta::milliseconds(random.i64(0..30_000_000_000));
        let (zone, other_zone) =
            (random.choice(SHIFTS).unwrap().0, random.choice(SHIFTS).unwrap().0);
        let daily = |start: &str, minutes: i64, zone: &str| {
            json!({"type": "Repeating", "value": 100, "durationMinutes": minutes, "period": {
                "days": Day::NAMES, "startTime": start, "timezone": zone,
            }})
        };
        // These leave a gap on some days when clocks change, or on none.
        let mut all = vec![
            daily("00:00", random.choice([720, 780, 1440]).unwrap(), zone),
            daily("12:00", 720, zone),
            daily("03:00", random.i64(0..900), other_zone),
        ];
        for _ in 0..random.usize(..4) {
            let date = now + TimeDelta::milliseconds(random.i64(0..50_000_000_000));
            let (value, minutes) = (random.choice([99, 100, 100, 101]), random.i64(0..300_000));
            all.push(json!({"type": "OneTime", "date": date, "value": value, "durationMinutes": minutes}));
        }
        let schedule = entries(all.into());
        let swept = schedule.changes(now, now + TimeDelta::days(1200)).nth(1);
        assert_eq!(schedule.next_change(now), swept, "{now} {schedule:?}");
        never += usize::from(swept.is_none());
        distant += usize::from(swept.is_some_and(|next| next.at - now > TimeDelta::days(14)));
    }
    assert!(never > 5 && distant > 5, "{never} never change, {distant} after two weeks");
}
