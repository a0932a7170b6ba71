//! Fixes one document until nothing changes. A step is kept only if it leaves fewer findings and
//! no new one, so fixing ends, and a second run finds nothing to do.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};

use scaling_manifest::{Editor, Patch};
use scaling_rules::{Finding, Safety};

use super::found::{Counts, Found, counts, troubled_parts};
use crate::lint::{Entry, Linter};

/// A fix may bring a fault to light, whose own fix does the same, so many times over.
const MAX_FOLLOW_UPS: usize = 6;
/// How much text one step may try out in search of the fixes that hold.
const MAX_TRIED_BYTES: usize = 1 << 20;
const MIN_TRIES: usize = 8;

pub(super) struct Fixer<'a> {
    linter: &'a Linter<'a>,
    /// The least safe fix to apply.
    limit: Safety,
    /// Each object and rule that was reported. Flags, patches and a baseline leave out the rest.
    reported: HashSet<(usize, &'static str)>,
}

/// The findings whose fixes change the same bytes, as for each use of an anchor.
pub(super) type Group<'a> = Vec<(&'a Found, Patch)>;

/// A text with fixes in it, and the findings that they were for.
pub(super) struct Fixed {
    pub text: String,
    pub findings: Vec<Finding>,
}

impl<'a> Fixer<'a> {
    /// For the `entries` of one document. Also returns all that is found in it.
    pub fn new(
        linter: &'a Linter<'a>,
        limit: Safety,
        text: &str,
        entries: &[(usize, &Entry)],
    ) -> (Self, Vec<Found>) {
        let mut fixer = Self { linter, limit, reported: HashSet::new() };
        let named: HashSet<_> =
            entries.iter().map(|(_, it)| (it.name.as_deref(), it.rule)).collect();
        let found = fixer.check(text);
        // From here on an object goes by its place, since a fix may give it its name.
        let reported =
            found.iter().filter(|it| named.contains(&(Some(&it.name), it.finding.rule.id)));
        fixer.reported = reported.map(|it| (it.object, it.finding.rule.id)).collect();
        (fixer, found)
    }

    pub fn fix(&self, source: &str, mut found: Vec<Found>) -> Fixed {
        let mut fixed = Fixed { text: source.to_owned(), findings: Vec::new() };
        while let Some(step) = self.step(&fixed.text, &found).map(|(step, _)| step) {
            fixed.text = step.text;
            fixed.findings.extend(step.findings);
            found = self.check(&fixed.text);
        }
        fixed
    }

    /// Applies all the fixes that hold together, which it finds by halving the groups that do not.
    pub fn step<'f>(&self, text: &str, found: &'f [Found]) -> Option<(Fixed, Vec<Group<'f>>)> {
        let is_reported = |it: &&Found| self.reported.contains(&(it.object, it.finding.rule.id));
        let (editor, before) = (Editor::new(text)?, counts(found));
        let mut groups = self.groups(&editor, found.iter().filter(is_reported));
        if groups.is_empty() {
            return None;
        }
        let all = apply(&editor, groups.iter());
        let tried_text = all.as_ref().map(|it| it.text.clone());
        if let Some(fixed) = all.and_then(|it| self.settle(it, &before)) {
            return Some((fixed, groups));
        }

        // Like fixes fail alike, and only where a new finding came up. So they are tried together.
        let troubled = troubled_parts(found, &self.check(&tried_text.unwrap_or_default()));
        let is_suspect = |group: &Group| group.iter().any(|(it, _)| troubled.contains(&it.part()));
        groups.sort_by_cached_key(|it| (is_suspect(it), it.first().map(|(it, _)| it.sort())));
        let suspects = groups.partition_point(|group| !is_suspect(group));
        let mut waiting = VecDeque::from([0..suspects, suspects..groups.len()]);
        waiting.retain(|part| !part.is_empty());
        let (mut kept, mut best) = (BTreeSet::new(), None);
        for _ in 0..MIN_TRIES.max(MAX_TRIED_BYTES / text.len().max(1)) {
            let Some(part) = waiting.pop_front() else { break };
            let tried = kept.iter().copied().chain(part.clone()).map(|index| &groups[index]);
            if let Some(fixed) = apply(&editor, tried).and_then(|it| self.settle(it, &before)) {
                kept.extend(part);
                best = Some(fixed);
            } else if part.len() > 1 {
                let middle = part.start.midpoint(part.end);
                waiting.extend([part.start..middle, middle..part.end]);
            }
        }
        let groups = groups.into_iter().enumerate().filter(|(index, _)| kept.contains(index));
        Some((best?, groups.map(|(_, group)| group).collect()))
    }

    /// Fixes what the fixes so far have brought to light. Fails if any of that stays.
    fn settle(&self, mut fixed: Fixed, before: &Counts) -> Option<Fixed> {
        for _ in 0..MAX_FOLLOW_UPS {
            let found = self.check(&fixed.text);
            let after = counts(&found);
            let is_new = |it: &&Found| after.get(&it.key()) > before.get(&it.key());
            if !found.iter().any(|it| is_new(&it)) {
                return (found.len() < before.values().sum()).then_some(fixed);
            }
            let editor = Editor::new(&fixed.text)?;
            let groups = self.groups(&editor, found.iter().filter(is_new));
            let next = apply(&editor, groups.iter()).filter(|_| !groups.is_empty())?;
            fixed.findings.extend(next.findings);
            fixed.text = next.text;
        }
        None
    }

    /// The fixes that have a place. Of two that touch, the second waits for the next step.
    fn groups<'f>(
        &self,
        editor: &Editor,
        found: impl Iterator<Item = &'f Found>,
    ) -> Vec<Group<'f>> {
        let (mut groups, mut by_bytes) = (Vec::<Group>::new(), HashMap::new());
        let mut taken = BTreeMap::<usize, usize>::new();
        for it in found {
            let fix = it.finding.fix().filter(|fix| fix.safety() <= self.limit);
            let Some(patch) = fix.and_then(|fix| editor.patch(&it.address, fix)) else { continue };
            let bytes = || patch.replacements().iter().map(|it| (it.bytes.start, it.bytes.end));
            let is_taken = |(start, end)| {
                taken.range(..=end).next_back().is_some_and(|(_, &other)| other >= start)
            };
            if let Some(&index) = by_bytes.get(patch.replacements()) {
                let group: &mut Group = &mut groups[index];
                group.push((it, patch));
            } else if !bytes().any(is_taken) {
                taken.extend(bytes());
                by_bytes.insert(patch.replacements().to_vec(), groups.len());
                groups.push(vec![(it, patch)]);
            }
        }
        groups
    }

    fn check(&self, text: &str) -> Vec<Found> {
        Found::all_in(text, self.linter)
    }
}

fn apply<'a>(editor: &Editor, groups: impl Iterator<Item = &'a Group<'a>>) -> Option<Fixed> {
    let (found, patches): (Vec<&Found>, Vec<&Patch>) =
        groups.flatten().map(|(found, patch)| (*found, patch)).unzip();
    let text = editor.apply(&patches)?;
    Some(Fixed { text, findings: found.into_iter().map(|it| it.finding.clone()).collect() })
}
