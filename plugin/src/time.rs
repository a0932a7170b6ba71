//! Times as people type them and read them.

use std::env;

use chrono::{Datelike, NaiveDateTime, SubsecRound, TimeDelta, Utc};
pub use scaling_types::When;
use scaling_types::{Instant, Zone};

use crate::{
    error::{Error, Result},
    output,
};

#[derive(Debug, Clone, clap::Args)]
pub struct ZoneArgs {
    /// The zone in which times are read and shown; by default the local one
    #[arg(long, value_name = "ZONE")]
    tz: Option<Zone>,
}

/// The present, to the second, and the user's zone.
#[derive(Debug, Clone, Copy)]
pub struct Clock {
    pub now: Instant,
    pub zone: Zone,
}

impl ZoneArgs {
    pub fn clock(&self) -> Clock {
        Clock { now: now(), zone: self.tz.unwrap_or_else(local_zone) }
    }
}

pub fn now() -> Instant {
    Utc::now().trunc_subsecs(0)
}

fn local_zone() -> Zone {
    let Some(name) = env::var("TZ").ok().or_else(|| iana_time_zone::get_timezone().ok()) else {
        return Zone::UTC;
    };
    Zone::named(name.trim_start_matches(':')).unwrap_or_else(|| {
        output::note(
            "the local zone has no IANA name, so times are in UTC; choose another with --tz",
        );
        Zone::UTC
    })
}

impl Clock {
    /// The instant that was meant. A relative time counts from now.
    pub fn resolve(self, when: When) -> Result<Instant> {
        let instant = match when {
            When::Exact(instant) => Some(instant),
            When::Relative(delta) => self.now.checked_add_signed(delta),
            When::Wall(wall) => Some(self.only_instant(wall)?),
        };
        instant
            .filter(|it| (1..=9999).contains(&it.year()))
            .ok_or_else(|| Error::new("a time must be in the years 1 to 9999"))
    }

    /// Such as `Fri 2027-11-26 08:00`. The caller names the zone.
    pub fn show(self, at: Instant) -> String {
        let format =
            if at.timestamp() % 60 == 0 { "%a %Y-%m-%d %H:%M" } else { "%a %Y-%m-%d %H:%M:%S" };
        self.zone.wall_time(at).format(format).to_string()
    }

    fn only_instant(self, wall: NaiveDateTime) -> Result<Instant> {
        let (zone, as_utc) = (self.zone, wall.and_utc());
        let by_offset_of = |days| {
            let offset = zone.offset(as_utc.checked_add_signed(TimeDelta::days(days))?);
            as_utc.checked_sub_signed(offset).filter(|&at| zone.wall_time(at) == wall)
        };
        let cause = match (by_offset_of(-1), by_offset_of(1)) {
            (Some(earlier), Some(later)) if earlier != later => "happens twice",
            (Some(only), _) | (_, Some(only)) => return Ok(only),
            (None, None) => "is skipped",
        };
        Err(Error::new(format!(
            "{wall} {cause} in {zone} as the clocks change; give it in RFC 3339, with an offset"
        )))
    }
}

/// The two largest units, as kubectl shows an age: `45s`, `5m30s`, `3h`, `2d4h`.
pub fn rough(delta: TimeDelta) -> String {
    const UNITS: [(i64, &str); 4] = [(86_400, "d"), (3600, "h"), (60, "m"), (1, "s")];
    let seconds = delta.num_seconds().abs();
    let Some(&[(size, unit), (next_size, next_unit)]) =
        UNITS.windows(2).find(|pair| seconds >= pair[0].0)
    else {
        return format!("{seconds}s");
    };
    match seconds % size / next_size {
        0 => format!("{}{unit}", seconds / size),
        rest => format!("{}{unit}{rest}{next_unit}", seconds / size),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn resolve(text: &str) -> std::result::Result<String, String> {
        let clock = Clock {
            now: "2027-01-01T12:00:00Z".parse().unwrap(),
            zone: "Europe/Berlin".parse().unwrap(),
        };
        Ok(format!("{:?}", clock.resolve(text.parse()?).map_err(|error| error.to_string())?))
    }

    #[test]
    fn reads_times_as_people_type_them() {
        for (text, meant) in [
            ("2027-11-26T08:00:00+02:00", "2027-11-26T06:00:00Z"),
            ("2027-11-26T08:00Z", "2027-11-26T08:00:00Z"),
            ("2027-11-26 8:00", "2027-11-26T07:00:00Z"),
            (" 2027-07-01T08:00:30 ", "2027-07-01T06:00:30Z"),
            ("2027-11-26", "2027-11-25T23:00:00Z"),
            ("2027-03-28 03:00", "2027-03-28T01:00:00Z"),
            ("now", "2027-01-01T12:00:00Z"),
            ("+1d12h", "2027-01-03T00:00:00Z"),
            ("-90m", "2027-01-01T10:30:00Z"),
        ] {
            assert_eq!(resolve(text).as_deref(), Ok(meant), "{text}");
        }
    }

    #[test]
    fn names_the_cause_of_a_time_that_is_not_one() {
        for (text, cause) in [
            ("2027-03-28 02:30", "is skipped in Europe/Berlin"),
            ("2027-10-31 02:30", "happens twice in Europe/Berlin"),
            ("+99999999d", "years 1 to 9999"),
            ("26-11-27", "must be like"),
            ("+7", "must be like"),
            ("+", "must be like"),
        ] {
            assert!(resolve(text).unwrap_err().contains(cause), "{text}");
        }
    }

    #[test]
    fn rounds_a_duration_down_to_two_units() {
        let shown = [0, 59, 60, 330, 3601, 86_399, 187_200]
            .map(|seconds| rough(TimeDelta::seconds(seconds)));
        assert_eq!(shown, ["0s", "59s", "1m", "5m30s", "1h", "23h59m", "2d4h"]);
    }
}
