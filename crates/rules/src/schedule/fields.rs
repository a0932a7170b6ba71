//! Names each problem that the adapter has with a single field.

use std::collections::BTreeMap;

use scaling_adapter::schedule::{Field, MAX_MINUTES, MAX_VALUE, Problem, ProblemKind};
use scaling_types::{
    Settings,
    schedule::{Day, WINDOW_FIELD},
    text::quote,
};

use super::entry_path;
use crate::{FieldPath, Finding, Rule, rule, suggest};

/// A search of all zones is slow enough to matter thousands of times over.
const MAX_ZONE_SEARCHES: usize = 16;
/// An entry can have nine repeated days and ignored fields, and each finding takes memory.
const MAX_HARMLESS: usize = 5000;
const ANY_ZONE: &str = "use an IANA name such as Europe/Berlin or America/New_York";

type Text = (&'static Rule, String, String);

/// The problems that do not crash.
pub(super) fn check(problems: &[Problem], settings: &Settings) -> Vec<Finding> {
    let mut zones = BTreeMap::new();
    let mut harmless = 0;
    let listed = problems.iter().filter(|problem| {
        let is_harmless = matches!(problem.kind, ProblemKind::Duplicate | ProblemKind::Ignored);
        harmless += usize::from(is_harmless);
        problem.kind != ProblemKind::Missing && !(is_harmless && harmless > MAX_HARMLESS)
    });
    let findings = listed.map(|problem| match problem.field {
        Field::Timezone => finding(problem, zone(problem, settings, &mut zones)),
        _ => finding(problem, describe(problem)),
    });
    findings.collect()
}

pub(super) fn crash(problem: &Problem) -> Finding {
    finding(problem, describe(problem))
}

fn finding(problem: &Problem, (rule, message, help): Text) -> Finding {
    Finding::new(rule, path(problem), message, help).about(&problem.value)
}

fn path(problem: &Problem) -> FieldPath {
    let entry = problem.entry.map_or_else(|| FieldPath::of("spec"), entry_path);
    entry_field(entry, problem.field)
}

pub(super) fn entry_field(entry: FieldPath, field: Field) -> FieldPath {
    entry.field(match field {
        Field::Window => WINDOW_FIELD,
        Field::Type => "type",
        Field::Value => "value",
        Field::DurationMinutes => "durationMinutes",
        Field::Date => "date",
        Field::EndDate => "endDate",
        Field::Period => "period",
        Field::Days | Field::Day(_) => "period.days",
        Field::StartTime => "period.startTime",
        Field::EndTime => "period.endTime",
        Field::Timezone => "period.timezone",
    })
}

fn describe(problem: &Problem) -> Text {
    let value = &problem.value;
    let text = |rule, message: &str, help: &str| (rule, message.to_owned(), help.to_owned());
    match (problem.kind, problem.field) {
        (ProblemKind::Missing, Field::Period) => text(
            &rule::MISSING_PERIOD,
            "a Repeating entry without a period crashes the adapter for the whole cluster",
            "add a period with days, startTime and timezone, or use type OneTime with a date",
        ),
        (ProblemKind::Missing, _) => text(
            &rule::MISSING_DATE,
            "a OneTime entry without a date crashes the adapter for the whole cluster",
            "add a date such as 2027-11-26T08:00:00+01:00, or use type Repeating with a period",
        ),
        (ProblemKind::Unparsable | ProblemKind::RefusedByCrd, _) => clock(problem),
        (ProblemKind::Negative | ProblemKind::Overflow, _) => number(problem),
        (ProblemKind::Duplicate, _) => text(
            &rule::DUPLICATE_DAY,
            &format!("{value} is listed more than once, which changes nothing"),
            "remove the repeat, or name the day that was meant",
        ),
        (ProblemKind::Empty, _) => text(
            &rule::NO_DAYS,
            "no day is listed, so the entry never applies",
            "list days such as [Mon, Fri], or remove the entry",
        ),
        (ProblemKind::Ignored, Field::Period) => text(
            &rule::IGNORED_FIELD,
            "a OneTime entry ignores its period, and applies only once",
            "remove the period, or use type Repeating",
        ),
        (ProblemKind::Ignored, _) => text(
            &rule::IGNORED_FIELD,
            "a Repeating entry ignores date and endDate, and repeats without end",
            "remove the field, or use type OneTime",
        ),
        (ProblemKind::Unknown | ProblemKind::LocalZone, Field::Type) => {
            text(&rule::SCHEMA_VIOLATION, "must be one of OneTime, Repeating", "use one of them")
        }
        (ProblemKind::Unknown | ProblemKind::LocalZone, _) => text(
            &rule::SCHEMA_VIOLATION,
            &format!("each day must be one of {}", Day::NAMES.join(", ")),
            "use three letters",
        ),
    }
}

fn clock(problem: &Problem) -> Text {
    let (rule, format, example, when) = match problem.field {
        Field::Date | Field::EndDate => {
            (&rule::INVALID_DATE, "an RFC 3339 date", "2027-11-26T08:00:00+01:00", "at all")
        }
        _ => (&rule::INVALID_TIME, "HH:MM", "\"09:00\"", "on this entry's days"),
    };
    let effect = match problem.kind {
        ProblemKind::RefusedByCrd => "the API server refuses it".to_owned(),
        _ => format!("the adapter serves no value for the schedule {when}"),
    };
    let help = match (problem.field, problem.value.as_str()) {
        (Field::EndTime | Field::EndDate, "") => "remove the field".to_owned(),
        (Field::EndTime, "24:00") => {
            "to end at midnight, remove endTime and set durationMinutes".to_owned()
        }
        _ => format!("write it exactly like {example}"),
    };
    (rule, format!("{} is not {format}, so {effect}", quote(&problem.value)), help)
}

fn number(problem: &Problem) -> Text {
    let value = &problem.value;
    if problem.kind == ProblemKind::Overflow {
        let max = if problem.field == Field::Value { MAX_VALUE } else { MAX_MINUTES };
        let message =
            format!("{value} is too large, and wraps around to another number in the adapter");
        return (&rule::NUMBER_OVERFLOW, message, format!("use at most {max}"));
    }
    let effect = match problem.field {
        Field::Window => "the adapter serves no value for the schedule",
        Field::Value => "the adapter serves 0 instead",
        _ => "it adds nothing to the span",
    };
    (
        &rule::NEGATIVE_NUMBER,
        format!("{value} is negative, so {effect}"),
        "use 0 or more".to_owned(),
    )
}

fn zone<'a>(
    problem: &'a Problem,
    settings: &Settings,
    searched: &mut BTreeMap<&'a str, Option<&'static str>>,
) -> Text {
    let (name, fallback) = (problem.value.as_str(), settings.default_time_zone);
    match problem.kind {
        ProblemKind::Empty => (
            &rule::EMPTY_TIME_ZONE,
            format!("the zone is empty, so the adapter uses its default, {fallback}"),
            format!("name the zone, such as {fallback}"),
        ),
        ProblemKind::LocalZone => (
            &rule::LOCAL_TIME_ZONE,
            "\"Local\" is the zone of the adapter's container, usually UTC, and not yours"
                .to_owned(),
            ANY_ZONE.to_owned(),
        ),
        _ => {
            if searched.len() < MAX_ZONE_SEARCHES {
                searched.entry(name).or_insert_with(|| suggest::zone(name));
            }
            let meant = searched.get(name).copied().flatten();
            (
                &rule::UNKNOWN_TIME_ZONE,
                format!(
                    "{} is not a time zone, so the adapter silently uses {fallback}",
                    quote(name)
                ),
                meant.map_or(ANY_ZONE.to_owned(), |zone| format!("use {zone}")),
            )
        }
    }
}
