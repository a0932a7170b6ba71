//! What the commands that show schedules share.

use scaling_adapter::schedule::Schedule;
use scaling_rules::{Finding, Object, Severity};
use scaling_types::{Settings, text::plural};

use crate::{
    error::Result,
    output,
    settings::Resolved,
    source::{Filter, Source},
};

/// The schedule, or why the adapter could not decode it.
pub fn parse(object: &Object, settings: &Settings) -> std::result::Result<Schedule, String> {
    match (object.flaw(), object.schedule()) {
        (Some(flaw), _) => Err(format!("{}: {}", flaw.field, flaw.message)),
        (None, Some(spec)) => Ok(Schedule::parse(spec, settings).0),
        (None, None) => Err("this is not a schedule".to_owned()),
    }
}

/// The schedules that `filter` selects, in order. Each name must be there.
pub fn read_schedules(source: &Source, filter: Filter<'_>) -> Result<Vec<Object>> {
    let mut objects = Vec::new();
    source.each_schedule(filter, &mut |object| objects.push(object))?;
    objects.sort_by_cached_key(|object| (object.kind, full_name(object)));
    match filter.names.iter().find(|name| !objects.iter().any(|object| name.matches(object))) {
        Some(name) => Err(source.not_found("schedule", name)),
        None => Ok(objects),
    }
}

/// The first finding for which the webhook would refuse a schedule.
pub fn first_error(object: &Object, resolved: &Resolved) -> Option<Finding> {
    let findings = resolved.config.judge(object, object.check(&resolved.settings));
    findings.into_iter().find(|finding| finding.severity == Severity::Error)
}

/// The schedules that have errors, though the adapter may serve them.
#[derive(Default)]
pub struct Faulty {
    first: Option<String>,
    count: usize,
}

impl Faulty {
    pub fn check(&mut self, object: &Object, resolved: &Resolved) {
        if first_error(object, resolved).is_some() {
            self.first.get_or_insert_with(|| full_name(object));
            self.count += 1;
        }
    }

    /// Points to `lint` if there are any.
    pub fn note(self) {
        let Some(first) = self.first else { return };
        let subject = match self.count - 1 {
            0 => format!("{first} has"),
            others => format!("{first} and {} have", plural(others, "other")),
        };
        output::note(format!(
            "{subject} errors; `kubectl scaling lint` shows them and their fixes"
        ));
    }
}

pub fn note_errors<'a>(objects: impl IntoIterator<Item = &'a Object>, resolved: &Resolved) {
    let mut faulty = Faulty::default();
    objects.into_iter().for_each(|object| faulty.check(object, resolved));
    faulty.note();
}

/// `NAMESPACE/NAME`, or the name alone.
pub fn full_name(object: &Object) -> String {
    match &object.metadata.namespace {
        Some(namespace) => format!("{namespace}/{}", object.metadata.name),
        None => object.metadata.name.clone(),
    }
}
