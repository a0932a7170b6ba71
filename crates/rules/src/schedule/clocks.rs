//! The fixes for a time or a date that the adapter cannot read.

use scaling_adapter::schedule::{Field, Problem, Schedule, Timing};
use scaling_compose::WeeklySpan;
use scaling_types::schedule::ScheduleSpec;

use super::split::{DAY, Week, clock};
use crate::{Edit, Finding, Fix, shape, typed};

const SERVES_AGAIN: &str = "the adapter serves the schedule, where it failed";
const NOON: i64 = DAY / 2;

pub(super) fn with_fix(
    finding: Finding,
    problem: &Problem,
    (spec, schedule): (&ScheduleSpec, &Schedule),
    week: &Week,
) -> Finding {
    let (text, field) = (problem.value.as_str(), finding.field.clone());
    let is_date = matches!(problem.field, Field::Date | Field::EndDate);
    let is_stored = if is_date { shape::is_date_time(text) } else { shape::contains_time(text) };
    let fix = |edit| Some(Fix::changing(SERVES_AGAIN, [edit]).safe_if(!is_stored));
    if is_date {
        return finding.with_fix(typed::date(text).and_then(|date| fix(Edit::set(field, date))));
    }
    let (Some(index), Some(minute)) = (problem.entry, typed::minute_of_day(text)) else {
        return finding;
    };
    let entry = spec.schedules.get(index);
    let start = entry.and_then(|it| typed::minute_of_day(&it.period.as_ref()?.start_time));
    let start = start.filter(|&start| problem.field == Field::EndTime && start < DAY);
    let has_duration =
        entry.is_some_and(|it| it.duration_minutes.is_some_and(|minutes| minutes > 0));
    match (start, schedule.entries().get(index)) {
        // 9:00 to 5:00 may end in the afternoon.
        (Some(start), _)
            if (1..NOON).contains(&minute)
                && (minute..minute + NOON).contains(&start)
                && !text.contains(['m', 'M']) =>
        {
            let (morning, afternoon) = (clock(minute), clock(minute + NOON));
            finding.with_help(format!(
                "use {afternoon:?}, or {morning:?} if the next morning is meant"
            ))
        }
        (Some(start), Some(entry))
            if let Timing::Weekly(weekly) = entry.timing
                && (minute % DAY == 0 || minute < start)
                && !has_duration =>
        {
            let span = WeeklySpan::new(weekly.days, start, DAY + minute % DAY, entry.value);
            let is_safe = !is_stored && span.end == DAY;
            week.replacement(span, weekly.zone).fixing(finding, index, is_safe)
        }
        _ if minute == DAY => finding,
        _ => finding.with_fix(fix(Edit::set(field, clock(minute)))),
    }
}
