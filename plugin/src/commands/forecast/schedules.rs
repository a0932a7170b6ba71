//! The schedules that some HPAs refer to.

use std::collections::{BTreeMap, BTreeSet};

use scaling_adapter::schedule::{Failure, Timing};
use scaling_forecast::Range;
use scaling_rules::{Finding, Object};
use scaling_types::{Kind, Settings, text::quote};

use super::metrics::ScheduleId;
use crate::{
    commands::timeline::trace::Trace,
    error::Result,
    output,
    schedules::{self, full_name},
    settings::Resolved,
    source::{Access, Filter, Item, Source},
};

pub struct Schedules {
    objects: Vec<Object>,
    forbidden: Vec<Kind>,
}

/// Each schedule's timeline, worked out once however many HPAs use it.
pub struct Traces<'a> {
    by_id: BTreeMap<ScheduleId<'a>, (Trace<'a>, Option<Finding>)>,
    forbidden: &'a [Kind],
}

impl Schedules {
    pub fn read(source: &Source, hpas: &[Item], resolved: &Resolved) -> Result<Self> {
        let used = hpas.iter().flat_map(|hpa| ScheduleId::used_by(&hpa.object));
        let used: BTreeSet<_> = used.map(|(_, id)| id).collect();
        let (mut objects, mut forbidden) = (Vec::new(), Vec::new());
        for kind in
            Kind::SCHEDULES.into_iter().filter(|&kind| used.iter().any(|id| id.kind == kind))
        {
            let access = source.each(kind, Filter::default(), &mut |Item { object, .. }| {
                if crashes_adapter(&object, &resolved.settings) {
                    let name = full_name(&object);
                    output::note(format!(
                        "{name} crashes the adapter, which then serves no HPA at all"
                    ));
                }
                if used.contains(&ScheduleId::of(&object)) {
                    objects.push(object);
                }
            })?;
            forbidden.extend((access == Access::Forbidden).then_some(kind));
        }
        schedules::note_errors(&objects, resolved);
        Ok(Self { objects, forbidden })
    }

    /// Of manifests with one name the last counts, as when they are applied.
    pub fn trace(&self, resolved: &Resolved, range: Range) -> Result<Traces<'_>> {
        let traces = self.objects.iter().map(|object| {
            let trace = Trace::new(object, &resolved.settings, range)?;
            Ok((ScheduleId::of(object), (trace, schedules::first_error(object, resolved))))
        });
        Ok(Traces { by_id: traces.collect::<Result<_>>()?, forbidden: &self.forbidden })
    }
}

impl<'a> Traces<'a> {
    /// The schedule and its first error, or why it is not there.
    pub fn get(
        &self,
        id: ScheduleId<'a>,
    ) -> std::result::Result<&(Trace<'a>, Option<Finding>), String> {
        let (kind, name) = (id.kind, quote(id.name));
        self.by_id.get(&id).ok_or_else(|| match id.namespace {
            _ if self.forbidden.contains(&kind) => format!("you may not read {kind} {name}"),
            Some(namespace) => format!("{kind} {name} is missing from namespace {namespace}"),
            None => format!("{kind} {name} is missing"),
        })
    }
}

fn crashes_adapter(object: &Object, settings: &Settings) -> bool {
    use Failure::{MissingDate, MissingPeriod};
    schedules::parse(object, settings).is_ok_and(|schedule| {
        let mut timings = schedule.entries().iter().map(|entry| entry.timing);
        timings.any(|timing| matches!(timing, Timing::Broken(MissingDate(_) | MissingPeriod(_))))
    })
}
