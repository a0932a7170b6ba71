//! What edits do to a document's value. The edited text must parse to exactly that.

use scaling_rules::{Action, Segment};
use serde_json::{Map, Value};

use crate::value;

/// An action at a path from the top of a document. A quote has become the string to set.
pub(super) type Step = (Vec<Segment>, Action);

pub(super) fn apply(document: &mut Value, mut steps: Vec<&Step>) -> Option<()> {
    // The deepest and last come first, so that no step moves the field of another.
    steps.sort_by(|a, b| b.0.cmp(&a.0));
    steps.dedup();
    steps.into_iter().try_for_each(|(path, action)| step(document, path, action))
}

fn step(document: &mut Value, path: &[Segment], action: &Action) -> Option<()> {
    let (last, above) = path.split_last()?;
    let parent = above.iter().try_fold(document, |value, segment| match segment {
        Segment::Index(index) => value.get_mut(index),
        named => {
            Some(value.as_object_mut()?.entry(value::key(named)?).or_insert(Map::new().into()))
        }
    })?;
    if let Segment::Index(index) = *last {
        let new = match action {
            Action::Set(value) => vec![value.clone()],
            Action::Replace(items) => items.clone(),
            Action::Remove => Vec::new(),
            _ => return None,
        };
        let items = parent.as_array_mut().filter(|items| index < items.len())?;
        items.splice(index..=index, new);
        return Some(());
    }
    let (fields, key) = (parent.as_object_mut()?, value::key(last)?);
    match action {
        Action::Set(value) => drop(fields.insert(key.to_owned(), value.clone())),
        Action::Remove => drop(fields.remove(key)?),
        Action::Rename(new) if !fields.contains_key(new) => {
            let value = fields.remove(key)?;
            fields.insert(new.clone(), value);
        }
        _ => return None,
    }
    Some(())
}

/// The steps that turn the value at `path` from `old` into `new`, and leave alone what both have.
pub(super) fn difference(path: &[Segment], old: Option<&Value>, new: &Value) -> Vec<Step> {
    let (Some(Value::Object(old)), Value::Object(new)) = (old, new) else {
        let set = || (path.to_vec(), Action::Set(new.clone()));
        return Vec::from_iter((old != Some(new)).then(set));
    };
    let within = |key: &String| [path, &[Segment::Key(key.clone())]].concat();
    let gone = old.keys().filter(|key| !new.contains_key(*key));
    // What is added to a mapping goes after what is added within its last field.
    let (kept, added): (Vec<_>, Vec<_>) = new.iter().partition(|(key, _)| old.contains_key(*key));
    let changed = kept.into_iter().chain(added);
    let changed = changed.flat_map(|(key, value)| difference(&within(key), old.get(key), value));
    gone.map(|key| (within(key), Action::Remove)).chain(changed).collect()
}
