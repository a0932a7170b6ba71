//! The events of an iCalendar file.

mod check;
mod series;
mod zones;

use std::collections::BTreeMap;

use ical::{
    component::IcalComponent,
    param::IcalParam,
    prop::{IcalProp, IcalPropKind, IcalPropName},
    tree::cst::IcalCst,
    tz::IcalTz,
    value::IcalValue,
};
use scaling_types::text::quote;

use crate::{
    error::{Error, Result},
    found::Found,
};

pub(crate) fn is_icalendar(text: &str) -> bool {
    text.trim_start().get(..6).is_some_and(|start| start.eq_ignore_ascii_case("BEGIN:"))
}

/// Each event that is not cancelled wants `value`. Only with `may_repeat` can it become weekly.
pub(crate) fn read(found: &mut Found, text: &str, value: i64, may_repeat: bool) -> Result<()> {
    let mut count = 0;
    let text = without_padding(text);
    for tree in IcalCst::parse_many(&text) {
        let tree = tree.map_err(|error| Error::new(error).at("it is not valid iCalendar"))?;
        let mut calendar = tree.decode();
        let zones = zones::of(&calendar);
        IcalTz::apply_x_wr_timezone(&mut calendar, &zones);

        let mut by_uid = BTreeMap::<String, Vec<IcalComponent>>::new();
        for event in calendar.components {
            if event.name.eq_ignore_ascii_case("VEVENT") {
                count += 1;
                check::event(&event, &zones).map_err(|error| error.at(name(&event)))?;
                let uid = text_of(&event, IcalPropKind::Uid).unwrap_or_default();
                by_uid.entry(uid.to_owned()).or_default().push(event);
            }
        }
        for events in by_uid.into_values().flat_map(series::split) {
            let name = events.first().map(name).unwrap_or_default();
            series::read(found, events, &zones, value, may_repeat).map_err(|it| it.at(name))?;
        }
    }
    if count == 0 { Err(Error::new("it has no events")) } else { Ok(()) }
}

/// Spaces at the end of a line would count as part of its value, as they must before a fold.
fn without_padding(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut lines = text.trim().split(['\r', '\n']).filter(|it| !it.trim().is_empty()).peekable();
    while let Some(line) = lines.next() {
        let is_folded = lines.peek().is_some_and(|next| next.starts_with([' ', '\t']));
        clean.extend([if is_folded { line } else { line.trim_end() }, "\r\n"]);
    }
    clean
}

/// How a message points to an event.
fn name(event: &IcalComponent) -> String {
    let name = text_of(event, IcalPropKind::Summary).or_else(|| text_of(event, IcalPropKind::Uid));
    let start = text_of(event, IcalPropKind::DtStart).map(|it| format!(" at {}", quote(it)));
    format!(
        "the event {}{}",
        name.map_or("without a name".into(), quote),
        start.unwrap_or_default()
    )
}

fn is(prop: &IcalProp, kind: IcalPropKind) -> bool {
    matches!(prop.name, IcalPropName::Kind(own) if own == kind)
}

fn prop<'e, 'a>(event: &'e IcalComponent<'a>, kind: IcalPropKind) -> Option<&'e IcalProp<'a>> {
    event.props.iter().find(|prop| is(prop, kind))
}

fn text_of<'e>(event: &'e IcalComponent, kind: IcalPropKind) -> Option<&'e str> {
    texts(prop(event, kind)?).first().copied()
}

/// The value as it is written, or each item of a list.
fn texts<'p>(prop: &'p IcalProp) -> Vec<&'p str> {
    match &prop.value {
        IcalValue::Text(it) => vec![&it.0],
        IcalValue::Integer(it) => vec![&it.0],
        IcalValue::Date(it) => vec![&it.0],
        IcalValue::DateTime(it) => vec![&it.0],
        IcalValue::Duration(it) => vec![&it.0],
        IcalValue::Recur(it) => vec![&it.0],
        IcalValue::DateTimeList(list) => list.0.iter().map(AsRef::as_ref).collect(),
        _ => Vec::new(),
    }
}

fn zone_name<'p>(prop: &'p IcalProp) -> Option<&'p str> {
    prop.params.iter().find_map(|param| match param {
        IcalParam::TzId(name) => Some(name.as_ref()),
        _ => None,
    })
}
