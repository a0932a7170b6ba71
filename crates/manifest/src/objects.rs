//! Picks our objects out of a document.

use scaling_rules::{FieldPath, Finding, Object, misspelt, rule};
use scaling_types::{Kind, api_group, text::quote};
use serde_json::Value;

use crate::{
    Address, Manifest, OtherObject, Unreadable, UnreadableAt, autoscaling_v1,
    document::Document,
    list::{Item, List},
    yaml::Parser,
};

/// The `apiVersion` and `kind` that a list's items may leave out.
type Implied<'a> = Option<(&'a str, &'a str)>;

/// Takes each object that is found.
pub(crate) type Visit<'a> = &'a mut dyn FnMut(Result<Manifest, Unreadable>);

/// Takes each object of another kind.
pub(crate) type VisitOther<'a> = &'a mut dyn FnMut(OtherObject);

pub(crate) fn pick_all(
    document: Document<'_>,
    address: Address,
    visit: Visit<'_>,
    other: VisitOther<'_>,
) {
    let List { fields, items } = match document {
        Document::Whole(value) => return pick(value, address, None, visit, other),
        Document::List(list) => list,
    };
    let text = |field: &str| fields.get(field).and_then(Value::as_str).unwrap_or_default();
    let implied = implied_by(text("apiVersion"), text("kind"));
    for (index, Item { json, text }) in items.into_iter().flatten().enumerate() {
        let address = Address { items: vec![index], item_text: text, ..address.clone() };
        // As for a whole document, YAML may read what JSON does not, such as a number too large.
        let value = serde_json::from_str(&json).or_else(|_| Parser::for_file(&json).parse(&json));
        match value {
            Ok(value) => pick(value, address, implied, visit, other),
            Err((offset, finding)) => {
                let at = address.document.start
                    + address.item_text.map_or(0, |it| it.bytes().start + offset);
                visit(Err(Unreadable { finding, at: UnreadableAt::Byte(at) }));
            }
        }
    }
}

/// What the items of this kind inherit, if it is a list.
fn implied_by<'a>(api_version: &'a str, kind: &'a str) -> Implied<'a> {
    // Each item reads both again, so a long one is cut. No name of ours comes near the limit.
    let cut = |text: &'a str| &text[..text.floor_char_boundary(512)];
    Some((cut(api_version), cut(kind.strip_suffix("List")?)))
}

fn pick(
    mut value: Value,
    mut address: Address,
    implied: Implied<'_>,
    visit: Visit<'_>,
    other: VisitOther<'_>,
) {
    let text = |field: &str| value.get(field).and_then(Value::as_str);
    let api_version = text("apiVersion").or(implied.map(|it| it.0)).unwrap_or_default().to_owned();
    let Some(name) = text("kind").or(implied.map(|it| it.1)).map(str::to_owned) else { return };

    if let implied @ Some(_) = implied_by(&api_version, &name) {
        let items = value.get_mut("items").and_then(Value::as_array_mut).map(std::mem::take);
        for (index, item) in items.into_iter().flatten().enumerate() {
            let mut address = address.clone();
            address.items.push(index);
            pick(item, address, implied, visit, other);
        }
        return;
    }
    let Some(kind) = value.is_object().then(|| our_kind(&api_version, &name)).flatten() else {
        return other(OtherObject { api_version, kind: name, value });
    };
    let labels = value["metadata"]["labels"].as_object().into_iter().flatten();
    let labels =
        labels.filter_map(|(key, value)| Some((key.clone(), value.as_str()?.to_owned()))).collect();
    let objection = match api_version.as_str() {
        _ if name != kind.name() => Some(misspelt_kind(kind, &name)),
        "zalando.org/v1" | "autoscaling/v2" => None,
        "autoscaling/v2beta1" | "autoscaling/v2beta2" => {
            autoscaling_v1::upgrade_beta(&api_version, &mut value);
            None
        }
        "autoscaling/v1" => {
            address.is_autoscaling_v1 = true;
            autoscaling_v1::upgrade(&mut value).err()
        }
        other => Some(unchecked_version(kind, other)),
    };
    let manifest = Manifest { object: Object::manifest(kind, value), labels, address };
    visit(match objection {
        None => Ok(manifest),
        Some(finding) => Err(Unreadable { finding, at: UnreadableAt::Object(Box::new(manifest)) }),
    });
}

/// Also despite a slip that no other product explains, as the object would else pass unchecked.
fn our_kind(api_version: &str, name: &str) -> Option<Kind> {
    let in_group = |kind: &Kind| {
        api_version.is_empty() || [api_group(api_version), api_version].contains(&kind.group())
    };
    let kinds = || Kind::ALL.into_iter().filter(in_group);
    let meant = misspelt(name, 2, kinds().map(Kind::name))?;
    kinds().find(|kind| kind.name() == meant)
}

fn misspelt_kind(kind: Kind, name: &str) -> Finding {
    let message = format!("there is no kind {}, so kubectl refuses the object", quote(name));
    Finding::new(&rule::SCHEMA_VIOLATION, FieldPath::of("kind"), message, format!("use {kind}"))
}

fn unchecked_version(kind: Kind, api_version: &str) -> Finding {
    let (field, help) = (
        FieldPath::of("apiVersion"),
        format!("write it for apiVersion: {}/{}", kind.group(), kind.version()),
    );
    if api_version.contains('/') {
        let message = format!(
            "no API server serves this {kind} in {}, so it is not checked",
            quote(api_version)
        );
        Finding::new(&rule::UNSUPPORTED_VERSION, field, message, help)
    } else {
        Finding::new(
            &rule::SYNTAX_ERROR,
            field,
            format!("this {kind} names no API version, so kubectl refuses it"),
            help,
        )
    }
}
