//! Gives a schedule the window that the adapter would assume, without causing drift.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use scaling_types::{GoDuration, schedule::WINDOW_FIELD};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{json, value::RawValue};

use super::{UnusableWindow, request::Request};

pub struct Defaulter {
    /// The JSON Patch, in base64.
    patch: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Window {
    scaling_window_duration_minutes: Option<IgnoredAny>,
}

impl Defaulter {
    pub fn new(window: GoDuration) -> Result<Self, UnusableWindow> {
        let minutes =
            window.whole_minutes().filter(|&minutes| minutes >= 0).ok_or(UnusableWindow(window))?;
        // "add" also replaces the null that server-side apply can leave.
        let patch =
            json!([{"op": "add", "path": format!("/spec/{WINDOW_FIELD}"), "value": minutes}]);
        Ok(Self { patch: BASE64_STANDARD.encode(patch.to_string()) })
    }

    pub fn patch(&self, request: &Request<'_>) -> Option<&str> {
        // serde would also read a struct from a list, to which the patch does not apply.
        let spec = request.object.as_ref()?.spec.filter(|spec| spec.get().starts_with('{'))?;
        let window: Window = serde_json::from_str(spec.get()).ok()?;
        if window.scaling_window_duration_minutes.is_some() {
            return None;
        }
        // Otherwise a mere label would change an older object's spec, which shows as drift.
        let old_spec = request.old_object().and_then(|old| old.spec);
        let unchanged =
            old_spec.is_some_and(|old| old.get() == spec.get() || pruned(old) == pruned(spec));
        (!unchanged).then_some(&self.patch)
    }
}

/// The fields of a spec that will be stored. The API server spells equal values alike.
fn pruned(spec: &RawValue) -> Option<Vec<(String, &str)>> {
    let fields: BTreeMap<String, Option<&RawValue>> = serde_json::from_str(spec.get()).ok()?;
    Some(fields.into_iter().filter_map(|(name, value)| Some((name, value?.get()))).collect())
}
