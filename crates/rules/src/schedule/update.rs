//! Updates that take pods away from a window that is open.

use scaling_adapter::schedule::Schedule;

use super::MAX_ENTRIES;
use crate::{Context, FieldPath, Finding, Object, rule};

impl Object {
    /// The value that a schedule holds at the context's time, ramps aside, if it has one.
    pub fn held_value(&self, context: &Context<'_>) -> Option<i64> {
        let is_whole = self.read_error().is_none();
        let spec =
            self.schedule().filter(|spec| is_whole && spec.schedules.len() <= MAX_ENTRIES)?;
        Schedule::parse(spec, context.settings).0.held_at(context.now?).ok()
    }

    /// The finding for an update to this object from one whose [`Object::held_value`] is `before`.
    pub fn check_update(&self, before: i64, context: &Context<'_>) -> Option<Finding> {
        let message = match self.held_value(context)? {
            after if after >= before - after => return None,
            0 => format!("this ends a window that is open now, at a value of {before}"),
            after => format!("this lowers a window that is open now from {before} to {after}"),
        };
        Some(Finding::new(
            &rule::OPEN_WINDOW_CUT,
            FieldPath::of("spec.schedules"),
            format!("{message}, so its HPAs may scale down"),
            "if the pods are still needed, put the entry back until the window closes",
        ))
    }
}
