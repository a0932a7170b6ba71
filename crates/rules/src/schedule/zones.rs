//! Zones that the adapter does not read as they were meant.

use std::collections::BTreeMap;

use scaling_adapter::schedule::{Problem, ProblemKind};
use scaling_types::{Settings, text::quote};

use super::fields::{finding, path};
use crate::{Edit, Finding, Fix, rule, suggest};

/// A search of all zones is slow enough to matter thousands of times over.
const MAX_ZONE_SEARCHES: usize = 16;
const ANY_ZONE: &str = "use an IANA name such as Europe/Berlin or America/New_York";

pub(super) fn check<'a>(
    problem: &'a Problem,
    settings: &Settings,
    searched: &mut BTreeMap<&'a str, Option<&'static str>>,
) -> Finding {
    let (name, fallback) = (problem.value.as_str(), settings.default_time_zone);
    let named = |rule, message| finding(problem, (rule, message, ANY_ZONE.to_owned()));
    let set = |effect, zone: &str| Fix::changing(effect, [Edit::set(path(problem), zone)]);
    match problem.kind {
        ProblemKind::Empty => {
            let message = format!("the zone is empty, so the adapter uses its default, {fallback}");
            named(&rule::EMPTY_TIME_ZONE, message)
                .with_fix(set(
                    "the entry no longer follows the adapter's default zone",
                    fallback.name(),
                ))
                .adding(", or the zone that is meant")
        }
        ProblemKind::LocalZone => named(
            &rule::LOCAL_TIME_ZONE,
            "\"Local\" is the zone of the adapter's container, usually UTC, and not yours"
                .to_owned(),
        ),
        _ => {
            if searched.len() < MAX_ZONE_SEARCHES {
                searched.entry(name).or_insert_with(|| suggest::zone(name));
            }
            let meant = searched.get(name).copied().flatten();
            let message = format!(
                "{} is not a time zone, so the adapter silently uses {fallback}",
                quote(name)
            );
            named(&rule::UNKNOWN_TIME_ZONE, message)
                .with_fix(meant.map(|zone| set("the entry follows the clocks of that zone", zone)))
        }
    }
}
