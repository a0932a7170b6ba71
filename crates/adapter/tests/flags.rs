//! Reading the adapter's command line.

use scaling_adapter::Flags;
use scaling_types::GoDuration;

fn flags(line: &str) -> Flags {
    Flags::parse(&line.split(' ').map(str::to_owned).collect::<Vec<_>>())
}

#[test]
fn values_follow_an_equals_sign_or_a_space_and_the_last_wins() {
    let (settings, unreadable) = flags(
        "--scaling-schedule-ramp-steps=3 --scaling-schedule-ramp-steps 5 \
         --scaling-schedule-default-scaling-window=90s --scaling-schedule-default-time-zone=$(ZONE)",
    )
    .settings();
    assert_eq!(settings.ramp_steps.map(u32::from), Some(5));
    assert_eq!(settings.default_window, Some(GoDuration::from_secs(90)));
    assert_eq!(settings.default_time_zone, None);
    assert_eq!(unreadable, ["scaling-schedule-default-time-zone"]);
}

#[test]
fn a_switch_takes_no_following_value() {
    assert!(flags("--scaling-schedule false").serves_schedules());
    assert!(flags("--scaling-schedule=true").serves_schedules());
    assert!(!flags("--scaling-schedule=false").serves_schedules());
    assert!(!flags("--scaling-schedule-ramp-steps=5").serves_schedules());
}
