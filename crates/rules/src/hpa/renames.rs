//! Fixes that rename a metric or its annotations, which only work together.

use scaling_adapter::hpa::{Group, Key, Metric, PREFIX};

use super::{annotation_key, source_path};
use crate::{Edit, FieldPath, Fix};

/// More than any collector reads. Each metric of a name would have its own copy of the edits.
const MAX_SIBLINGS: usize = 32;
/// The most bytes before the slash of an annotation's key.
const MAX_PREFIX_BYTES: usize = 253;

pub(super) const COLLECTED: &str = "the adapter collects the metric, and the HPA scales by it";
pub(super) const TAKES_EFFECT: &str = "the setting takes effect";

/// Whether the API server takes a metric's name within an annotation's key, and the adapter reads it.
pub(super) fn fits_in_key(name: &str) -> bool {
    name == name_for_keys(name) && !name.is_empty() && name.len() < MAX_PREFIX_BYTES
}

/// The nearest name that fits in an annotation's key.
pub(super) fn name_for_keys(name: &str) -> String {
    let fitting = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    name.chars().take(MAX_PREFIX_BYTES).map(fitting).collect::<String>().trim_matches('-').into()
}

/// Gives each annotation of a group the key that `new` says, unless two would get the same.
fn keys(group: &Group<'_>, new: impl Fn(Key<'_>) -> String) -> Option<Vec<Edit>> {
    let members = Some(&group.members).filter(|members| members.len() <= MAX_SIBLINGS)?;
    let renamed: Vec<_> = members.iter().map(|&(key, _)| (key.text, new(key))).collect();
    let is_unique = |at: usize| renamed[..at].iter().all(|(_, other)| *other != renamed[at].1);
    let is_possible = (0..renamed.len()).all(is_unique);
    let changed = renamed.into_iter().filter(|(old, new)| old != new);
    is_possible
        .then(|| changed.map(|(old, new)| Edit::rename(FieldPath::annotation(old), new)).collect())
}

/// Addresses all annotations of a group to `metric` and to one collector.
pub(super) fn readdress(
    group: &Group<'_>,
    metric: &Metric<'_>,
    collector: &str,
    effect: &'static str,
) -> Option<Fix> {
    let edits = keys(group, |key| annotation_key(metric, collector, key.setting))?;
    (!edits.is_empty() && fits_in_key(metric.name())).then(|| Fix::changing(effect, edits))
}

/// Renames a metric, and its annotations with it.
pub(super) fn metric(metric: &Metric<'_>, name: &str) -> Option<Fix> {
    let mut edits = vec![Edit::set(source_path(metric).field("metric.name"), name)];
    if let Some(group) = metric.annotations {
        let new = |key: Key<'_>| {
            format!("{PREFIX}{}.{name}.{}/{}", key.type_segment, key.collector, key.setting)
        };
        edits.extend(keys(group, new)?);
    }
    Some(Fix::changing(COLLECTED, edits))
}

/// Renames one of several metrics of a name, and gives it its own copy of their annotations.
pub(super) fn namesake(metric: &Metric<'_>, name: &str) -> Option<Fix> {
    let members = metric.annotations.map_or(&[][..], |group| &group.members);
    let copies = members.iter().map(|(key, value)| {
        let key = format!("{PREFIX}{}.{name}.{}/{}", key.type_segment, key.collector, key.setting);
        Edit::set(FieldPath::annotation(&key), *value)
    });
    // A copy would repeat the values in the advice, and one of them may be a secret.
    let is_plain = |(key, _): &(Key<'_>, &str)| ["interval", "backend"].contains(&key.setting);
    let can_copy = members.is_empty() || (members.iter().all(is_plain) && fits_in_key(name));
    let renamed = Edit::set(source_path(metric).field("metric.name"), name);
    (can_copy && members.len() <= MAX_SIBLINGS)
        .then(|| Fix::changing(COLLECTED, std::iter::once(renamed).chain(copies)))
}

/// Takes the dots out of a metric's name, there and in the keys that the adapter drops for them.
pub(super) fn dotted(metric: &Metric<'_>, dropped: &[&str]) -> Option<Fix> {
    let (old, new) = (metric.name(), name_for_keys(metric.name()));
    let start = format!("{PREFIX}{}.", metric.r#type.field());
    let renamed = Some(dropped).filter(|all| all.len() <= MAX_SIBLINGS)?.iter().filter_map(|key| {
        let rest = key.strip_prefix(&start)?.strip_prefix(old).filter(|it| it.starts_with('.'))?;
        Some(Edit::rename(FieldPath::annotation(key), format!("{start}{new}{rest}")))
    });
    let name = Edit::set(source_path(metric).field("metric.name"), new.as_str());
    Some(Fix::changing(COLLECTED, renamed.chain([name])))
}
