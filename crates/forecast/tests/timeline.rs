//! Ranges, and the windows of a timeline.
#![allow(clippy::unwrap_used)]

mod common;

use chrono::TimeDelta;
use common::{at, daily, once, range, schedule, timeline};
use scaling_adapter::schedule::Failure;
use scaling_forecast::{InvalidRange, Range, Timeline, Window};
use scaling_types::{Instant, Settings};
use serde_json::{Value, json};

fn windows(entries: &[Value]) -> Vec<Window> {
    let range = range("2027-01-04T12:00:00Z", "2027-01-05T11:00:00Z");
    timeline(&schedule(10, entries), range).windows().to_vec()
}

#[test]
fn a_range_runs_forward_for_at_most_400_days() {
    let (from, second) = (at("2027-01-01T00:00:00Z"), TimeDelta::seconds(1));
    let longest = from + TimeDelta::days(400);
    assert!(Range::new(from, from).is_ok() && Range::new(from, longest).is_ok());
    assert_eq!(Range::new(from, longest + second), Err(InvalidRange::TooLong));
    assert_eq!(Range::new(from, from - second), Err(InvalidRange::Reversed));
    assert_eq!(Range::new(Instant::MAX_UTC, Instant::MAX_UTC), Err(InvalidRange::OutOfEra));
}

#[test]
fn a_cut_is_marked_only_where_the_value_jumps() {
    let cuts = |entries: &[Value]| -> Vec<_> {
        windows(entries).iter().map(|window| (window.cut_before, window.cut_after)).collect()
    };
    assert_eq!(cuts(&[daily("22:00", 240, 100)]), [(false, true)]);
    assert_eq!(cuts(&[daily("00:00", 60, 100)]), [(true, false)]);
    assert_eq!(cuts(&[daily("22:00", 120, 100), daily("00:00", 60, 100)]), [(false, false); 2]);
}

#[test]
fn a_window_is_covered_when_others_together_span_it() {
    let entries = [daily("13:00", 60, 100), daily("13:30", 60, 50), daily("14:00", 60, 100)];
    let covered = |entries| windows(entries).iter().map(|it| it.covered).collect::<Vec<_>>();
    assert_eq!(covered(&entries), [false, true, false]);
    assert_eq!(covered(&entries[..2]), [false, false]);
}

#[test]
fn lists_no_window_that_the_adapter_does_not_serve() {
    let mut broken = daily("09:00:00", 60, 1);
    broken["period"]["days"] = json!(["Mon"]);
    let entries = [broken, daily("13:00", 60, 100), daily("08:00", 60, 200), daily("09:00", 5, -3)];
    assert_eq!(windows(&entries).iter().map(|it| it.value).collect::<Vec<_>>(), [200]);

    let range = range("2027-01-03T00:00:00Z", "2027-01-06T00:00:00Z");
    let failure = timeline(&schedule(10, &entries), range).failure();
    assert_eq!(failure, Some((at("2027-01-04T00:00:00Z"), Failure::InvalidTime(0))));
}

#[test]
fn the_limit_is_on_events_and_not_on_entries_or_days() {
    let year = range("2027-01-01T00:00:00Z", "2028-02-01T00:00:00Z");
    let attempt =
        |entry| Timeline::new(&schedule(10, &vec![entry; 5000]), &Settings::default(), year);
    assert_eq!(attempt(once("2027-06-01T08:00:00Z", 60, 100)).unwrap().changes().count(), 21);
    let refusal = attempt(daily("08:00", 60, 100)).unwrap_err().to_string();
    assert!(refusal.contains("the limit is 5000000"), "{refusal}");
}
