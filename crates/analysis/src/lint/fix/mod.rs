//! The texts that a report's files have once their findings are fixed.

mod document;
mod found;

use std::{collections::BTreeMap, ops::Range};

use scaling_manifest::{Locator, Place};
use scaling_rules::{Action, Finding, Fix, Safety};

use self::document::Fixer;
use super::{Entry, Linter, Report};
use crate::snapshot::File;

/// A file with fixes in it.
#[derive(Debug)]
#[non_exhaustive]
pub struct FixedFile<'a> {
    /// Its name, as in the report.
    pub name: &'a str,
    /// The text that was checked.
    pub before: &'a str,
    /// The text with the fixes.
    pub after: String,
    /// What was fixed, including faults that only came to light on the way.
    pub findings: Vec<Finding>,
    is_kustomized: bool,
}

impl FixedFile<'_> {
    /// Whether a kustomization lists it, and an entry has moved or a key has another name or is gone.
    pub fn may_break_patches(&self) -> bool {
        let mut edits = self.findings.iter().filter_map(Finding::fix).flat_map(Fix::edits);
        self.is_kustomized
            && edits.any(|it| {
                matches!(it.action, Action::Rename(_) | Action::Replace(_) | Action::Remove)
            })
    }
}

/// A part of a file, and what a fix puts there.
#[derive(Debug)]
#[non_exhaustive]
pub struct PlacedEdit {
    /// Its first character.
    pub start: Place,
    /// The character after it.
    pub end: Place,
    /// The new text.
    pub text: String,
}

/// The entries of each document of one file, by the document's first byte and the byte after it.
type Documents<'a> = BTreeMap<(usize, usize), Vec<(usize, &'a Entry)>>;

impl Report {
    /// Each file that changes when the fixes up to `limit` are applied.
    ///
    /// Rendered output, templates and patches are left alone. So is a fix that would bring up
    /// another finding in its object, or that is not right for every use of an anchor.
    pub fn fixed_files(&self, linter: &Linter<'_>, limit: Safety) -> Vec<FixedFile<'_>> {
        let files = self.editable(limit).into_values().filter_map(|(file, documents)| {
            let (mut after, mut findings, mut done) = (String::new(), Vec::new(), 0);
            for ((start, end), entries) in documents {
                let text = &file.text[start..end];
                let (fixer, found) = Fixer::new(linter, limit, text, &entries);
                let fixed = fixer.fix(text, found);
                after.extend([&file.text[done..start], &fixed.text]);
                findings.extend(fixed.findings);
                done = end;
            }
            after.push_str(&file.text[done..]);
            let (name, before) = (&*file.name.text, file.text.as_str());
            let is_kustomized = file.listed_in.is_some();
            (!findings.is_empty()).then_some(FixedFile {
                name,
                before,
                after,
                findings,
                is_kustomized,
            })
        });
        files.collect()
    }

    /// The edits of each finding whose fix can be applied as it is, by the finding's index.
    pub fn placed_fixes(&self, linter: &Linter<'_>) -> BTreeMap<usize, Vec<PlacedEdit>> {
        let mut placed = BTreeMap::new();
        for (file, documents) in self.editable(Safety::Unsafe).into_values() {
            let mut locator = Locator::new(&file.text);
            for ((start, end), entries) in documents {
                let text = &file.text[start..end];
                let (fixer, found) = Fixer::new(linter, Safety::Unsafe, text, &entries);
                let groups = fixer.step(text, &found).map(|(_, groups)| groups).unwrap_or_default();
                let mut indices = BTreeMap::<_, Vec<usize>>::new();
                for &(index, it) in entries.iter().rev() {
                    let key = (it.name.clone(), it.field.clone(), it.message.as_str());
                    indices.entry(key).or_default().push(index);
                }
                for (it, patch) in groups.iter().flatten() {
                    let Finding { field, message, .. } = &it.finding;
                    let key = (Some(it.name.clone()), field.to_string(), message.as_str());
                    let edits = patch.replacements().iter().map(|it| PlacedEdit {
                        start: locator.byte(start + it.bytes.start),
                        end: locator.byte(start + it.bytes.end),
                        text: it.text.clone(),
                    });
                    let index = indices.get_mut(&key).and_then(Vec::pop);
                    placed.extend(index.map(|index| (index, edits.collect())));
                }
            }
        }
        placed
    }

    /// How many findings in files have a fix of this safety.
    pub fn fixable(&self, safety: Safety) -> usize {
        self.findings.iter().filter(|it| it.fix == Some(safety) && it.document().is_some()).count()
    }

    /// The documents that have a fix up to `limit`, by the order of their files.
    fn editable(&self, limit: Safety) -> BTreeMap<usize, (&File, Documents<'_>)> {
        let mut files = BTreeMap::<usize, (&File, Documents)>::new();
        for (index, entry) in self.findings.iter().enumerate() {
            let Some((file, bytes)) = entry.document() else { continue };
            let (_, documents) = files.entry(file.name.order).or_insert((file, Documents::new()));
            documents.entry((bytes.start, bytes.end)).or_default().push((index, entry));
        }
        let has_fix = |(_, entry): &(usize, &Entry)| entry.fix.is_some_and(|it| it <= limit);
        files.retain(|_, (_, documents)| {
            documents.retain(|_, entries| entries.iter().any(has_fix));
            !documents.is_empty()
        });
        files
    }
}

impl Entry {
    /// The file and the bytes of the finding's document, if that is no program's output.
    fn document(&self) -> Option<(&File, Range<usize>)> {
        let at = self.read_at.as_ref().filter(|at| !at.file.is_output())?;
        Some((&at.file, at.field.as_ref()?.0.document()))
    }
}
