//! Applies every rule to an object, wherever it came from.

use scaling_adapter::schedule::{Schedule, Timing};
use scaling_rules::{Finding, Object, across::Surroundings};
use scaling_types::{Instant, Kind};

use super::promql::Parser;
use crate::{error::Result, settings::Resolved, time};

#[derive(Clone, Copy)]
pub(super) struct Checker<'a> {
    resolved: &'a Resolved,
    now: Instant,
}

/// All that HPAs need to know of a schedule, which can then be dropped.
pub(super) struct Peak {
    kind: Kind,
    namespace: Option<String>,
    name: String,
    value: i64,
}

/// Checks HPAs, once it has been given the peak of every schedule.
pub(super) struct HpaChecker<'a> {
    checker: Checker<'a>,
    pub surroundings: Surroundings,
    promql: Parser,
}

impl<'a> Checker<'a> {
    pub fn new(resolved: &'a Resolved) -> Self {
        Self { resolved, now: time::now() }
    }

    pub fn judge(self, object: &Object, findings: Vec<Finding>) -> Vec<Finding> {
        self.resolved.config.judge(object, findings)
    }

    pub fn schedule(self, object: &Object) -> (Vec<Finding>, Peak) {
        let peak = Peak {
            kind: object.kind,
            namespace: object.metadata.namespace.clone(),
            name: object.metadata.name.clone(),
            value: self.future_peak(object).unwrap_or(0),
        };
        (self.judge(object, object.check(&self.resolved.settings)), peak)
    }

    /// Last year's sale asks for nothing.
    fn future_peak(self, object: &Object) -> Option<i64> {
        let (schedule, _) = Schedule::parse(object.schedule()?, &self.resolved.settings);
        let ahead = schedule.entries().iter().filter(|entry| match entry.timing {
            Timing::Once { .. } => {
                matches!(entry.span_at(self.now), Ok(Some(span)) if span.end > self.now)
            }
            Timing::Weekly(weekly) => !weekly.days.is_empty(),
            Timing::Never | Timing::Broken(_) => false,
        });
        ahead.map(|entry| entry.value).max()
    }

    pub fn for_hpas(self, peaks: impl IntoIterator<Item = Peak>) -> Result<HpaChecker<'a>> {
        let mut surroundings = Surroundings::default();
        for Peak { kind, namespace, name, value } in peaks {
            surroundings.add_schedule(kind, namespace.as_deref(), &name, value);
        }
        Ok(HpaChecker { checker: self, surroundings, promql: Parser::start()? })
    }
}

impl HpaChecker<'_> {
    pub fn hpa(&mut self, object: &Object) -> Vec<Finding> {
        let Resolved { config, settings, .. } = self.checker.resolved;
        let mut findings = object.check(settings);
        if object.flaw().is_none() {
            findings.extend(self.surroundings.check_hpa(object));
        }
        if Parser::RULES.iter().any(|rule| config.severity(rule).is_some()) {
            findings.extend(self.promql.check(object));
        }
        self.checker.judge(object, findings)
    }
}
