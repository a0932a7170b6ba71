//! The range of time that a command looks at.

use chrono::TimeDelta;
use scaling_forecast::Range;

use crate::{
    error::{Error, Result},
    time::{Clock, When},
};

const DEFAULT_LENGTH: TimeDelta = TimeDelta::days(7);

#[derive(clap::Args)]
pub struct RangeArgs {
    /// The start, such as '2027-11-25 18:00' or +2h
    #[arg(long, value_name = "TIME", default_value = "now", allow_hyphen_values = true)]
    from: When,
    /// The end, at most 400 days later; by default 7. After a date in --from, +2d counts from it
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    to: Option<When>,
}

impl RangeArgs {
    pub fn resolve(&self, clock: Clock) -> Result<Range> {
        let from = clock.resolve(self.from)?;
        let after_from = |length| Clock { now: from, ..clock }.resolve(When::Relative(length));
        let to = match (self.from, self.to) {
            (_, None) => after_from(DEFAULT_LENGTH),
            (When::Exact(_) | When::Wall(_), Some(When::Relative(length)))
                if length > TimeDelta::zero() =>
            {
                after_from(length)
            }
            (_, Some(to)) => clock.resolve(to),
        }?;
        Range::new(from, to).map_err(|error| {
            let (from, to) = (clock.show(from), clock.show(to));
            Error::new(format!("{error} ({from} to {to}, {}); change --from or --to", clock.zone))
        })
    }
}

/// The range and its zone, as a heading.
pub fn caption(range: Range, clock: Clock) -> String {
    format!("{} to {}, {}", clock.show(range.from()), clock.show(range.to()), clock.zone)
}
