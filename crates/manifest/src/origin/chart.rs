//! Finds the template that Helm made a document from.

use std::path::{Path, PathBuf};

use scaling_rules::{FieldPath, Segment};
use serde_json::Value;

use super::Repository;
use crate::{Address, Locator, Place, document, template, value, yaml::Parser};

/// The folder of each chart, and its name. Helm's paths start with the name, which may be another.
pub(super) struct Charts(Vec<(String, PathBuf)>);

/// The path in the `# Source:` comment of the document around the byte `at`.
pub(super) fn source(text: &str, at: usize) -> Option<&str> {
    let start = text.get(..at)?.rfind("\n---").map_or(0, |marker| marker + 1);
    text[start..].lines().take(2).find_map(|line| line.strip_prefix("# Source: ")).map(str::trim)
}

impl Charts {
    pub fn find(repository: &dyn Repository) -> Self {
        let named = |folder: PathBuf| {
            let text = repository.read(&folder.join("Chart.yaml"))?;
            let chart: Value = Parser::for_file(&text).parse(&text).ok()?;
            Some((chart["name"].as_str()?.to_owned(), folder))
        };
        Self(repository.charts().into_iter().filter_map(named).collect())
    }

    /// The file and text of a source such as `shop/templates/hpa.yaml`, if just one chart has it.
    pub fn template(&self, source: &str, repository: &dyn Repository) -> Option<(PathBuf, String)> {
        let only = |source: &str| {
            let (name, within) = source.split_once('/').filter(|_| !source.contains(".."))?;
            let within = Some(Path::new(within)).filter(|path| path.is_relative())?;
            let charts = self.0.iter().filter(|(known, _)| known == name);
            let mut files = charts.filter_map(|(_, chart)| repository.resolve(&chart.join(within)));
            files.next().filter(|_| files.next().is_none())
        };
        // A subchart may be packed in its parent, and have its folder elsewhere.
        let file = only(source).or_else(|| only(source.rsplit_once("/charts/")?.1))?;
        repository.read(&file).map(|text| (file, text))
    }
}

/// The line of `text`, a template, that wrote a field of `rendered`, if no other line could have.
pub(super) fn place(text: &str, rendered: &Value, field: &FieldPath) -> Option<Place> {
    let masked = template::mask(text);
    let mut candidates = Vec::new();
    for bytes in document::split(text) {
        let source = masked.get(bytes.clone())?;
        let written: Value = Parser::for_file(source).parse(source).ok()?;
        if written["kind"] == rendered["kind"] {
            candidates.push((bytes, written));
        }
    }
    let [(document, written)] = &candidates[..] else { return None };
    let (source, path) = (&text[document.clone()], field.segments());
    let is_in_list = path.iter().any(|it| matches!(it, Segment::Index(_)));
    let spec = source.split_once("\nspec:").map_or(source, |(_, spec)| spec);
    if template::has_branches(source) || (is_in_list && template::adds_lines(spec)) {
        return None;
    }
    // A field that is missing from the output is reported at the one around it.
    let length = (0..=path.len()).rfind(|&it| value::at(rendered, &path[..it]).is_some())?;
    let agrees = |length| match (
        value::at(written, &path[..length]),
        value::at(rendered, &path[..length]),
    ) {
        (Some(Value::Array(written)), Some(Value::Array(made))) => written.len() == made.len(),
        (Some(Value::Object(_)), Some(Value::Object(_))) => true,
        (Some(Value::String(written)), _) if template::has_placeholder(written) => true,
        (written, made) => written == made,
    };
    let address = Address { document: document.clone(), is_masked: true, ..Address::default() };
    let field = path[..length].iter().cloned().collect();
    (length > 0 && (1..=length).all(agrees)).then(|| Locator::new(text).field(&address, &field))
}
