//! CSV with a span, or a holiday, in each row.

mod columns;
mod number;

use std::ops::Range;

use csv::{ReaderBuilder, StringRecord, Trim};
use scaling_analysis::Clock;
use scaling_compose::start_of_day;
use scaling_types::{Instant, Zone};

use self::columns::Columns;
use crate::{
    PerPod,
    dates::{self, Date, Order},
    error::{Error, Result},
    found::Found,
};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// Room for a title and remarks above the header.
const HEADER_WITHIN_ROWS: usize = 50;

/// What the rows are for.
#[derive(Clone, Copy)]
pub(crate) enum Rows {
    /// Spans, with the value for a row that has none.
    Spans(Option<i64>, PerPod),
    /// Holidays, which need no header.
    Holidays,
}

pub(crate) fn read(found: &mut Found, text: &str, kind: Rows) -> Result<()> {
    let (columns, rows) = match (with_header(text)?, kind) {
        (Some(table), _) => table,
        (None, Rows::Holidays) => without_header(text)?,
        (None, Rows::Spans(..)) => {
            return Err(Error::new(
                "it is neither iCalendar nor CSV with a header that names start and end",
            ));
        }
    };
    if rows.is_empty() {
        return Err(Error::new("it has no rows"));
    }
    let times: Vec<_> = rows.iter().map(|row| columns.times(row)).collect();
    let order = dates::order_of(times.iter().flatten().map(String::as_str));
    let mut ends_with_a_day = false;
    for (row, [start, end]) in rows.iter().zip(&times) {
        let mut add = || {
            let clock = Clock::new(found.clock.now, columns.zone(row)?.unwrap_or(found.clock.zone));
            let value = match kind {
                Rows::Spans(default, per_pod) => columns.value(row, default, per_pod)?,
                Rows::Holidays => 1,
            };
            let (span, whole_days) = span(clock, start, end, order)?;
            if end.is_empty() && columns.has_end() && matches!(kind, Rows::Spans(..)) {
                return Err(Error::new("it has no end"));
            }
            ends_with_a_day |= whole_days;
            found.add(span, value)
        };
        add().map_err(|error| error.at(format!("line {}", line(text, row))))?;
    }
    found.has_pods |= columns.has_pods();
    if ends_with_a_day && matches!(kind, Rows::Spans(..)) {
        found.notes.push("an end without a time includes that whole day".to_owned());
    }
    Ok(())
}

/// The span of a row, and whether its end is only a day.
pub(crate) fn span(
    clock: Clock,
    start: &str,
    end: &str,
    order: Option<Order>,
) -> Result<(Range<Instant>, bool)> {
    let first = dates::parse(start, order)?;
    let last = match (first, end) {
        (Date::Day(_), "") => first,
        (_, "") => return Err(Error::new("it has a time and no end")),
        _ => dates::parse(end, order)?,
    };
    let start = match first {
        Date::Day(day) => start_of_day(clock.zone, day),
        _ => clock.resolve(first.when())?,
    };
    Ok(match last {
        Date::Day(day) => (start..end_of_day(clock.zone, day), !end.is_empty()),
        _ => (start..clock.resolve(last.when())?, false),
    })
}

fn end_of_day(zone: Zone, day: chrono::NaiveDate) -> Instant {
    start_of_day(zone, day.succ_opt().unwrap_or(day))
}

/// The delimiter is the one with which a row reads as a header.
fn with_header(text: &str) -> Result<Option<(Columns, Vec<StringRecord>)>> {
    for delimiter in DELIMITERS {
        let mut rows = rows(text, delimiter);
        let header = rows.by_ref().take(HEADER_WITHIN_ROWS).find_map(|row| Columns::of(&row));
        if let Some(columns) = header {
            return Ok(Some((columns?, rows.collect())));
        }
    }
    Ok(None)
}

/// A list with a date at the start of each line. One line of other text may stand above it.
fn without_header(text: &str) -> Result<(Columns, Vec<StringRecord>)> {
    let has_date = |row: &StringRecord| dates::parse(&row[0], Some(Order::DayFirst)).is_ok();
    let dates = |&it: &u8| rows(text, it).take(HEADER_WITHIN_ROWS).filter(has_date).count();
    // A name may also follow its date after a space.
    let delimiter = DELIMITERS.into_iter().chain([b' ']).rev().max_by_key(dates).unwrap_or(b',');
    let mut rows: Vec<_> = rows(text, delimiter).collect();
    if rows.len() > 1 && !rows[0].as_slice().contains(|c: char| c.is_ascii_digit()) {
        rows.remove(0);
    }
    match rows.iter().find(|row| row.iter().skip(1).any(dates::looks_like_date)) {
        Some(row) => Err(Error::new("it has two dates; add a header that names start and end")
            .at(format!("line {}", line(text, row)))),
        None => Ok((Columns::dates_first(), rows)),
    }
}

/// The rows that are neither empty nor a comment.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(Trim::All);
    // Text in memory with rows of any width gives no errors.
    let rows = builder.from_reader(text.as_bytes()).into_records().flatten();
    rows.filter(|row| !row.as_slice().is_empty() && !is_comment(row))
}

/// `#` also heads a column of row numbers.
fn is_comment(row: &StringRecord) -> bool {
    row.get(0).is_some_and(|first| first.starts_with('#') && (first != "#" || row.len() == 1))
}

/// The reader's own count is of the line where the row before ended.
fn line(text: &str, row: &StringRecord) -> usize {
    let from = row.position().map_or(0, |position| position.byte() as usize);
    let rest = text.get(from..).unwrap_or_default().trim_start_matches(['\r', '\n']);
    let before = &text[..text.len() - rest.len()];
    before.matches('\n').count().max(before.matches('\r').count()) + 1
}
