//! Times as people type them and read them.

use chrono::{Datelike, TimeDelta};
use scaling_forecast::Range;
use scaling_types::{Instant, When, Zone};

use crate::error::{Error, Result};

const DEFAULT_RANGE: TimeDelta = TimeDelta::days(7);

/// The present, and the zone in which the user reads and types times.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Clock {
    /// The present.
    pub now: Instant,
    /// The user's zone.
    pub zone: Zone,
}

impl Clock {
    /// A clock that stands at `now`.
    pub fn new(now: Instant, zone: Zone) -> Self {
        Self { now, zone }
    }

    /// The instant that was meant. A relative time counts from now.
    pub fn resolve(self, when: When) -> Result<Instant> {
        let instant = match when {
            When::Exact(instant) => Some(instant),
            When::Relative(delta) => self.now.checked_add_signed(delta),
            When::Wall(wall) if wall.year() > 9999 => None,
            When::Wall(wall) => Some(self.zone.resolve(wall).map_err(|cause| {
                let advice = "give it in RFC 3339, with an offset";
                Error::new(format!(
                    "{wall} {cause} in {} as the clocks change; {advice}",
                    self.zone
                ))
            })?),
        };
        instant
            .filter(|it| (1..=9999).contains(&it.year()))
            .ok_or_else(|| Error::new("a time must be in the years 1 to 9999"))
    }

    /// The range that was meant: a week without `to`. After a date, a relative end counts from it.
    pub fn range(self, from: When, to: Option<When>) -> Result<Range> {
        let start = self.resolve(from)?;
        let after_start = |length| Self { now: start, ..self }.resolve(When::Relative(length));
        let end = match (from, to) {
            (_, None) => after_start(DEFAULT_RANGE),
            (When::Exact(_) | When::Wall(_), Some(When::Relative(length)))
                if length > TimeDelta::zero() =>
            {
                after_start(length)
            }
            (_, Some(to)) => self.resolve(to),
        }?;
        Range::new(start, end).map_err(|error| {
            Error::new(format!("{error} ({}); change --from or --to", self.show_both(start, end)))
        })
    }

    /// Such as `Fri 2027-11-26 08:00`. The caller names the zone.
    pub fn show(self, at: Instant) -> String {
        let format =
            if at.timestamp() % 60 == 0 { "%a %Y-%m-%d %H:%M" } else { "%a %Y-%m-%d %H:%M:%S" };
        self.zone.wall_time(at).format(format).to_string()
    }

    /// Both ends of a range, and the zone.
    pub fn show_range(self, range: Range) -> String {
        self.show_both(range.from(), range.to())
    }

    pub(crate) fn show_both(self, from: Instant, to: Instant) -> String {
        format!("{} to {}, {}", self.show(from), self.show(to), self.zone)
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
