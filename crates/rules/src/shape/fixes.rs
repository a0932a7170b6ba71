//! What was meant by a value or a field that the schema refuses.

use chrono::{Weekday, WeekdaySet};
use scaling_types::schedule::Day;
use serde_json::{Map, Value, json};

use super::schema::{Field, Shape};
use crate::{
    Edit, FieldPath, Fix, Segment,
    suggest::{field_named, is_same_word, misspelt},
    typed,
};

const GUESS: &str = "the likeliest reading of what was written takes effect";

/// The fix for a value that does not have its shape. `listed` has the days that its list has so far.
pub(super) fn value(
    field: &FieldPath,
    shape: Shape,
    value: &Value,
    listed: &mut WeekdaySet,
) -> Option<Fix> {
    let name = match field.segments().last()? {
        Segment::Field(name) => name.as_ref(),
        _ => "",
    };
    let set = |value: Value| [Edit::set(field.clone(), value)];
    match (shape, value) {
        (Shape::OneOf(names), Value::String(text)) if names == Day::NAMES => {
            let (days, is_sure) = days(text)?;
            let new: Vec<_> = days.into_iter().filter(|&day| listed.insert(day)).map(day).collect();
            let edit = match &new[..] {
                [] => Edit::remove(field.clone()),
                _ => Edit::replace(field.clone(), new),
            };
            Some(Fix::changing(GUESS, [edit]).safe_if(is_sure))
        }
        (Shape::List(_), Value::String(text)) if name == "days" => {
            let (days, is_sure) = days(text)?;
            Some(Fix::changing(GUESS, set(days.into_iter().map(day).collect())).safe_if(is_sure))
        }
        (Shape::OneOf(names), Value::String(text)) => {
            let same = names.iter().copied().find(|name| is_same_word(name, text));
            let meant =
                same.or_else(|| misspelt(text, (text.len() / 3).min(2), names.iter().copied()))?;
            // Max is two letters from Min.
            let is_sure = same.is_some() || meant.len() > 5;
            Some(Fix::changing(GUESS, set(meant.into())).safe_if(is_sure))
        }
        // A number below 1000 may have been read as octal, or have lost a 0 as in 9.30.
        (Shape::Text, Value::Number(number)) if name.ends_with("Time") => {
            let number = number.as_u64().filter(|number| (1000..2400).contains(number))?;
            let minute = typed::minute_of_day(&number.to_string())?;
            Some(Fix::safe(set(format!("{:02}:{:02}", minute / 60, minute % 60).into())))
        }
        (Shape::Text, _) if ["date", "endDate", "timezone"].contains(&name) => None,
        (Shape::Text, Value::Number(_) | Value::Bool(_)) if !name.ends_with("Time") => {
            Some(Fix::safe([Edit::quote(field.clone())]))
        }
        (Shape::Int32 | Shape::Int64, Value::String(text))
            if let Some(number) = text.parse::<i64>().ok().filter(|it| it.to_string() == *text) =>
        {
            Some(Fix::safe([Edit::unquote(field.clone(), number)]))
        }
        (Shape::Int32 | Shape::Int64, Value::String(text)) => {
            let in_unit = || match name {
                _ if name.ends_with("Minutes") => typed::duration_in(text, 60),
                _ if name.ends_with("Seconds") => typed::duration_in(text, 1),
                "averageUtilization" => text.strip_suffix('%')?.trim().parse().ok(),
                _ => None,
            };
            Some(Fix::safe(set(typed::whole_number(text).or_else(in_unit)?.into())))
        }
        _ => None,
    }
}

/// The days in a text, and whether that is its one reading.
fn days(text: &str) -> Option<(Vec<Weekday>, bool)> {
    typed::days(text).map(|days| (days, true)).or_else(|| Some((typed::likely_days(text)?, false)))
}

fn day(day: Weekday) -> Value {
    json!(day.to_string())
}

/// The days that a list names as it should.
pub(super) fn listed_days(items: &[Value]) -> WeekdaySet {
    let names = items.iter().filter_map(Value::as_str).filter(|name| Day::NAMES.contains(name));
    names.filter_map(|name| name.parse().ok()).collect()
}

/// The fields that a mapping could still get.
pub(super) fn absent_fields(fields: &[Field], map: &Map<String, Value>) -> Vec<&'static str> {
    fields.iter().map(|field| field.name).filter(|name| !map.contains_key(*name)).collect()
}

/// The fix for an unknown field, if it stands for one that is absent.
pub(super) fn unknown(field: &FieldPath, name: &str, absent: &[&'static str]) -> Option<Fix> {
    let (meant, is_sure) = field_named(name, absent.iter().copied())?;
    Some(Fix::changing(GUESS, [Edit::rename(field.clone(), meant)]).safe_if(is_sure))
}
