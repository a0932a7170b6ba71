//! The bytes of a field are given only where the text spells out that very field.
#![allow(clippy::unwrap_used)]

use scaling_manifest::{Contents, Locator};
use scaling_types::Settings;

/// For each finding, the text of its key and value.
fn spans(text: &str) -> Vec<Option<String>> {
    let manifest = Contents::parse(text).manifests.remove(0);
    let mut locator = Locator::new(text);
    let findings = manifest.object.check(&Settings::default());
    let spans = findings.iter().map(|finding| locator.span(&manifest.address, &finding.field));
    spans
        .map(|it| it.map(|it| [&text[it.key.unwrap()], &text[it.value.unwrap()]].join("=")))
        .collect()
}

#[test]
fn an_alias_a_merge_and_an_absent_field_have_none() {
    let text = "# größe\n---\napiVersion: zalando.org/v1\nkind: ScalingSchedule\nmetadata: {name: a}\nspec:\n  schedules:
  - {type: Repeating, value: 1, period: &p {days: [Mon], startTime: '09:00', endTime: '10:00', timezone: 'X'}}
  - {type: Repeating, value: 1, period: *p}
  - {type: Repeating, value: 1, period: {<<: *p}}
  - {type: Repeating, value: 1}\n";
    assert_eq!(spans(text), [Some("timezone='X'".to_owned()), None, None, None]);
}

#[test]
fn an_item_of_a_list_has_its_own() {
    let text = r#"{"kind": "List", "items": [{"apiVersion": "zalando.org/v1", "kind": "ScalingSchedule",
        "metadata": {"name": "a"}, "spec": {"schedules": [], "scalingWindowDurationMinutes": -1}}]}"#;
    assert!(spans(text).contains(&Some("\"scalingWindowDurationMinutes\"=-1".to_owned())));
}
