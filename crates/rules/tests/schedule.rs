//! What the schedule rules say, and that their fixes work.

mod support;

use chrono::TimeDelta;
use scaling_adapter::schedule::Schedule;
use scaling_rules::{MAX_ENTRIES, Object};
use scaling_types::{Instant, Kind, Settings, schedule::Day};
use serde_json::{Value, json};
use support::{findings, ids, schedule, yaml};

fn repeating(days: &[&str], start: &str, end: &str, value: i64) -> Value {
    let period = json!({"days": days, "startTime": start, "endTime": end, "timezone": "UTC"});
    json!({"type": "Repeating", "value": value, "period": period})
}

fn of(entries: &[Value]) -> Object {
    schedule(json!({"schedules": entries}))
}

fn suggested(help: &str) -> Vec<Value> {
    help.lines().skip(1).map(|line| yaml(line.trim_start_matches("- "))).collect()
}

#[test]
fn an_overnight_span_is_shown_as_two_entries() {
    let found = findings(&of(&[repeating(&["Fri", "Sun"], "22:00", "06:00", 7)]));
    assert_eq!(ids(&found), ["empty-span"]);
    assert_eq!(found[0].field.to_string(), "spec.schedules[0].period.endTime");
    assert_eq!(
        found[0].help,
        "replace the entry with these:\n\
         - {type: Repeating, value: 7, durationMinutes: 120, period: {days: [Fri, Sun], startTime: \"22:00\", timezone: UTC}}\n\
         - {type: Repeating, value: 7, period: {days: [Mon, Sat], startTime: \"00:00\", endTime: \"06:00\", timezone: UTC}}"
    );
}

#[test]
fn an_end_at_midnight_is_given_its_duration() {
    let found = findings(&of(&[repeating(&["Fri"], "18:30", "00:00", 7)]));
    assert_eq!(ids(&found), ["empty-span"]);
    let entries = suggested(&found[0].help);
    assert_eq!(entries[0]["durationMinutes"], 330);
    assert_eq!(findings(&of(&entries)), []);
}

#[test]
fn midnight_is_quiet_only_where_as_much_carries_on() {
    let friday = repeating(&["Fri"], "22:00", "23:59", 100);
    let count = |next: Value| findings(&of(&[friday.clone(), next])).len();
    assert_eq!(count(repeating(&["Sat"], "00:00", "06:00", 100)), 0);
    assert_eq!(count(repeating(&["Sat"], "00:00", "06:00", 99)), 1);
    assert_eq!(count(repeating(&["Sun"], "00:00", "06:00", 100)), 2);
    assert_eq!(findings(&of(&[repeating(&Day::NAMES, "00:00", "23:59", 5)])), []);
    assert_eq!(
        findings(&schedule(json!({"scalingWindowDurationMinutes": 0, "schedules": [friday]}))),
        []
    );
}

#[test]
fn expired_and_overlapping_entries_are_fine() {
    let expired = json!({"type": "OneTime", "value": 1, "date": "2001-01-01T00:00:00Z", "durationMinutes": 1});
    let entries = [
        expired,
        repeating(&["Mon"], "09:00", "12:00", 1),
        repeating(&["Mon"], "10:00", "13:00", 2),
    ];
    assert_eq!(findings(&of(&entries)), []);
}

#[test]
fn each_suggested_split_is_clean_and_serves_the_whole_span() {
    let mut random = fastrand::Rng::with_seed(1);
    let monday: Instant = "2027-01-04T00:00:00Z".parse().unwrap();
    let mut fixed = 0;
    for _ in 0..1000 {
        let day = random.usize(..7);
        let start = random.choice([0, 3, 600, 1320, 1435, 1439]).unwrap();
        let minutes = random.choice([1, 115, 120, 480, 1439, 1440, 3000, 20_000]).unwrap();
        let window = random.choice([0, 10, 45, 700]).unwrap();
        let days = [Day::NAMES[day], Day::NAMES[(day + random.usize(1..7)) % 7]];
        let period = json!({"days": days, "startTime": format!("{:02}:{:02}", start / 60, start % 60), "timezone": "UTC"});
        let entry =
            json!({"type": "Repeating", "value": 9, "durationMinutes": minutes, "period": period});
        let with = |entries| {
            schedule(json!({"scalingWindowDurationMinutes": window, "schedules": entries}))
        };
        let Some(finding) = findings(&with(vec![entry.clone()])).pop() else { continue };

        let split = with(suggested(&finding.help));
        assert_eq!(findings(&split), [], "{entry} with window {window}: {}", finding.help);
        let (served, _) = Schedule::parse(split.schedule().unwrap(), &Settings::default());
        let from = monday + TimeDelta::minutes(day as i64 * 1440 + start);
        let until = from + TimeDelta::minutes(minutes) - TimeDelta::seconds(1);
        assert!(
            served.changes(from, until).all(|change| change.value == Ok(9)),
            "{entry}: {}",
            finding.help
        );
        fixed += 1;
    }
    assert!(fixed > 500, "{fixed}");
}

#[test]
fn the_limit_on_entries_hides_no_crash() {
    let mut entries = vec![repeating(&["Mon"], "09:00", "17:00", 1); MAX_ENTRIES];
    assert_eq!(findings(&of(&entries)), []);
    entries.push(json!({"type": "OneTime", "value": 1}));
    assert_eq!(ids(&findings(&of(&entries))), ["too-many-entries", "missing-date"]);
    assert_eq!(findings(&of(&entries))[1].field.to_string(), "spec.schedules[5000].date");
}

#[test]
fn findings_do_not_grow_with_a_huge_object() {
    let stored = |kind, list: &str, item: &str| {
        let spec = format!(r#"{{"{list}": [{}]}}"#, vec![item; 400_000].join(","));
        let spec = serde_json::value::RawValue::from_string(spec).unwrap();
        findings(&Object::stored(kind, Default::default(), Some(&spec)))
    };
    let dateless = stored(Kind::ScalingSchedule, "schedules", r#"{"type": "OneTime", "value": 1}"#);
    assert_eq!(dateless.len(), MAX_ENTRIES + 1);
    assert_eq!(
        ids(&stored(Kind::ScalingSchedule, "schedules", "{}")),
        ["schema-violation", "unreadable-object"]
    );
    assert_eq!(ids(&stored(Kind::HorizontalPodAutoscaler, "metrics", "{}")), ["too-many-metrics"]);
    assert_eq!(findings(&of(&vec![json!({}); 50_000])).len(), 10_001);
}

#[test]
fn a_schema_error_is_reported_once_and_hides_no_other_entry() {
    let found = findings(&schedule(yaml(
        "schedules:
         - {type: OneTime, value: 1.0, date: '2027-01-01T00:00:00Z', durationMinutes: '60'}
         - {type: Repeating, value: 1, durationMinutes: 5, period: {days: [Monday], startTime: 900}}
         - null
         - {type: Repeating, value: 1, peroid: {}}",
    )));
    let found: Vec<String> =
        found.iter().map(|it| format!("{} {}: {}", it.rule.id, it.field, it.help)).collect();
    let expected = [
        "schema-violation spec.schedules[0].durationMinutes: remove the quotes",
        "schema-violation spec.schedules[1].period.days[0]: use Mon",
        "schema-violation spec.schedules[1].period.startTime: write it exactly like \"09:00\"",
        "schema-violation spec.schedules[1].period.timezone: add timezone, as a string",
        "schema-violation spec.schedules[2]: write a mapping",
        "missing-period spec.schedules[3].period: add a period with days, startTime, endTime and timezone, or use type OneTime with a date",
        "unknown-field spec.schedules[3].peroid: use period",
    ];
    assert_eq!(found, expected);
}
