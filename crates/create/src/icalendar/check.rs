//! Refuses what the iCalendar library would pass over in silence.

use ical::{
    component::IcalComponent,
    prop::{IcalProp, IcalPropKind as Kind, IcalPropName},
    recur::{IcalRecurDateTime, IcalRecurRule},
    tz::IcalTz,
    value::duration::IcalDuration,
};
use scaling_types::text::quote;

use super::{prop, texts, zone_name};
use crate::error::{Error, Result};

pub(super) fn event(event: &IcalComponent, zones: &[IcalTz]) -> Result<()> {
    event
        .props
        .iter()
        .try_for_each(|prop| property(prop, zones).map_err(|it| it.at(&*prop.name)))?;
    let start = prop(event, Kind::DtStart).ok_or_else(|| Error::new("it has no DTSTART"))?;
    let end = prop(event, Kind::DtEnd).and_then(|end| seconds(end, zones));
    if end.is_some() && end < seconds(start, zones) {
        return Err(Error::new("it ends before it starts"));
    }
    Ok(())
}

fn property(prop: &IcalProp, zones: &[IcalTz]) -> Result<()> {
    let is_valid: fn(&str) -> bool = match prop.name {
        IcalPropName::Kind(
            Kind::DtStart | Kind::DtEnd | Kind::RDate | Kind::ExDate | Kind::RecurrenceId,
        ) => |text| IcalRecurDateTime::parse(text.split('/').next().unwrap_or(text)).is_ok(),
        IcalPropName::Kind(Kind::RRule | Kind::ExRule) => |text| {
            // Another calendar than the Gregorian one would give no dates at all.
            let is_gregorian = |name: &String| name.eq_ignore_ascii_case("GREGORIAN");
            IcalRecurRule::parse(text).is_ok_and(|rule| rule.scale.iter().all(is_gregorian))
        },
        IcalPropName::Kind(Kind::Duration) => {
            |text| IcalDuration(text.into()).seconds().is_some_and(|it| (0..1 << 32).contains(&it))
        }
        _ => return Ok(()),
    };
    let texts = texts(prop);
    if let Some(text) =
        texts.iter().find(|text| !is_valid(text)).or(texts.is_empty().then_some(&""))
    {
        return Err(Error::new(format!("cannot read {}", quote(text))));
    }
    match zone_name(prop).filter(|&name| !zones.iter().any(|zone| zone.id == name)) {
        Some(name) => Err(Error::new(format!(
            "{} is no IANA time zone, and the file does not define it",
            quote(name)
        ))),
        None => Ok(()),
    }
}

fn seconds(prop: &IcalProp, zones: &[IcalTz]) -> Option<i64> {
    let wall = IcalRecurDateTime::parse(texts(prop).first()?).ok()?;
    let zone = zones.iter().find(|zone| zone_name(prop) == Some(&zone.id));
    Some(zone.map_or(wall.seconds(), |zone| zone.resolve(wall).literal_instant(wall)))
}
