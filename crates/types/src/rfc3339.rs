//! Writes an [`Instant`] with the same bytes as chrono, but without the cost of `fmt`.
//!
//! A fleet's forecast holds a million of them. Use it as `#[serde(serialize_with = "rfc3339::serialize")]`.

use chrono::{Datelike, Timelike};
use serde::{Serialize, Serializer, ser::Error};

use crate::Instant;

/// Serializes an instant as `2027-11-26T08:00:00Z`.
pub fn serialize<S: Serializer>(at: &Instant, serializer: S) -> Result<S::Ok, S::Error> {
    let time = at.naive_utc();
    let (Ok(year @ ..=9999), 0) = (u32::try_from(time.year()), time.nanosecond()) else {
        return at.serialize(serializer);
    };
    let mut text = *b"0000-00-00T00:00:00Z";
    let pairs = [
        year / 100,
        year % 100,
        time.month(),
        time.day(),
        time.hour(),
        time.minute(),
        time.second(),
    ];
    for (position, pair) in [0, 2, 5, 8, 11, 14, 17].into_iter().zip(pairs) {
        text[position] += (pair / 10) as u8;
        text[position + 1] += (pair % 10) as u8;
    }
    serializer.serialize_str(str::from_utf8(&text).map_err(S::Error::custom)?)
}
