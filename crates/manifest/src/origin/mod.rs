//! From a field of rendered output back to the line that a person can edit.

mod build;
mod chart;
mod kustomization;
mod layer;
mod traced;

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use scaling_rules::FieldPath;
use serde_json::Value;

pub use self::kustomization::Kustomization;
use self::{build::Build, chart::Charts};
use crate::{Address, Place, Span, value, yaml::Parser};

/// The files that rendered output was made from.
pub trait Repository {
    /// The one name of a file or folder, without links or `..`, if it exists.
    fn resolve(&self, path: &Path) -> Option<PathBuf>;
    /// The text of a file, if there is one.
    fn read(&self, path: &Path) -> Option<String>;
    /// Each folder that holds a `Chart.yaml`.
    fn charts(&self) -> Vec<PathBuf>;
}

/// Where a rendered field comes from.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The file.
    pub file: PathBuf,
    /// The place in it, only if that is certain.
    pub place: Option<Place>,
    /// The bytes of the field, only if the file spells out that very field and its value.
    pub span: Option<Span>,
}

/// Finds origins. It reads a file only once a field leads there.
pub struct Tracer<'a> {
    repository: &'a dyn Repository,
    builds: HashMap<PathBuf, Build>,
    charts: Option<Charts>,
}

impl<'a> Tracer<'a> {
    /// For output that was rendered from this repository.
    pub fn new(repository: &'a dyn Repository) -> Self {
        Self { repository, builds: HashMap::new(), charts: None }
    }

    /// The base or the patch that set a field in `text`, which kustomize built from `folder`.
    pub fn in_build(
        &mut self,
        folder: &Path,
        text: &str,
        field: Option<(&Address, &FieldPath)>,
    ) -> Origin {
        let build = self.builds.entry(folder.to_owned());
        let build = build.or_insert_with(|| Build::follow(folder, self.repository));
        let traced = field.and_then(|(address, field)| {
            build.origin(&value_at(text, address)?, address.as_written(field).segments())
        });
        traced.unwrap_or_else(|| Origin::file(build.file.clone()))
    }

    /// The template of the document around the byte `at` of `text`, if Helm's `# Source:` names one.
    pub fn in_chart(
        &mut self,
        text: &str,
        at: usize,
        field: Option<(&Address, &FieldPath)>,
    ) -> Option<Origin> {
        let source = chart::source(text, at)?;
        let charts = self.charts.get_or_insert_with(|| Charts::find(self.repository));
        let Some((file, template)) = charts.template(source, self.repository) else {
            return Some(Origin::file(source.into()));
        };
        let place = field.and_then(|(address, field)| {
            chart::place(&template, &value_at(text, address)?, &address.as_written(field))
        });
        Some(Origin { file, place, span: None })
    }
}

impl Origin {
    fn file(file: PathBuf) -> Self {
        Self { file, place: None, span: None }
    }
}

/// An object as it is written.
fn value_at(text: &str, address: &Address) -> Option<Value> {
    let source = text.get(address.document.clone())?;
    let document: Value = Parser::for_file(source).parse(source).ok()?;
    value::at(&document, &address.path_in_document(&[])).cloned()
}
