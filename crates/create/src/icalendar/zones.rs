//! Gives the iCalendar library our zones, so that it needs no database of its own.

use std::{collections::BTreeSet, iter};

use chrono::Datelike;
use ical::{
    ical::Ical,
    recur::{IcalRecurDateTime, set::IcalRecurSet},
    tz::{IcalTz, IcalTzObservance},
};
use scaling_types::{Instant, Zone};

use super::zone_name;

const LAST_YEAR: i32 = 2100;

/// The zones that a calendar names. An IANA name beats the file's own definition, which may be old.
pub(super) fn of(calendar: &Ical) -> Vec<IcalTz> {
    let props = calendar.components.iter().flat_map(|component| &component.props);
    let names: BTreeSet<_> =
        props.filter_map(zone_name).chain(IcalTz::x_wr_timezone(calendar)).collect();
    let known = names.into_iter().filter_map(Zone::named).map(converted);
    known.chain(IcalTz::of_components(&calendar.components)).collect()
}

fn converted(zone: Zone) -> IcalTz {
    let offset = |at| zone.offset(at).num_seconds() as i32;
    let mut before = offset(Instant::UNIX_EPOCH);
    let mut observances: Vec<IcalTzObservance> = Vec::new();
    let changes = iter::successors(Some(Instant::UNIX_EPOCH), |&at| zone.next_transition(at));
    for at in changes.take_while(|at| at.year() <= LAST_YEAR) {
        let (from, to) = (before, offset(at));
        let onset = IcalRecurDateTime::from_seconds(at.timestamp() + i64::from(from));
        match observances.iter_mut().find(|it| (it.from, it.to) == (from, to)) {
            Some(observance) => observance.onsets.dates.push(onset),
            None => {
                let onsets = IcalRecurSet { start: Some(onset), ..IcalRecurSet::default() };
                observances.push(IcalTzObservance { daylight: to > from, from, to, onsets });
            }
        }
        before = to;
    }
    IcalTz { id: zone.name().to_owned(), observances, until: None }
}
