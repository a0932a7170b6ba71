//! Every finding: those of the webhook's rules, and those that need more than one object.

mod entry;
mod linter;
mod promql;

use scaling_manifest::Locator;
use scaling_rules::{Severity, across::Surroundings};
use scaling_types::{Kind, text::plural};
use serde::Serialize;

pub use self::{
    entry::Entry,
    linter::{HpaSummary, Linter, ScheduleSummary},
};
use crate::{
    Notes, ObjectId, Setup,
    snapshot::{Access, Coverage, Skipped, SnapshotOf},
};

/// A snapshot with what [`report`] needs.
pub type Snapshot<'a> = SnapshotOf<Linter<'a>>;

/// The findings, by file and line or else as the cluster lists the objects.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many objects were checked.
    pub objects: usize,
    /// How many findings are errors.
    pub errors: usize,
    /// How many are warnings.
    pub warnings: usize,
    /// All of them.
    pub findings: Vec<Entry>,
    /// What could not be checked.
    #[serde(skip)]
    pub notes: Notes,
}

/// The findings in a snapshot that `linter` filled.
pub fn report(snapshot: Snapshot<'_>, linter: &Linter<'_>) -> Report {
    let Snapshot { schedules, hpas, coverage, .. } = snapshot;
    let setup = linter.setup;
    let mut surroundings = surroundings(&coverage, setup);
    let (mut objects, mut findings) = (hpas.len(), Vec::new());
    for (id, ScheduleSummary { peak, entries }) in schedules {
        if !hpas.is_empty() {
            surroundings.add_schedule(id.kind, id.namespace.as_deref(), &id.name, peak);
        }
        objects += usize::from(entries.is_some());
        findings.extend(entries.into_iter().flatten());
    }
    findings.extend(coverage.skipped.iter().flat_map(|skipped| of_skipped(skipped, setup)));

    let hpas: Vec<_> = hpas.iter().collect();
    for of_one_file in hpas.chunk_by(|(_, a), (_, b)| a.is_in_file_of(b)) {
        let text = of_one_file.first().and_then(|(_, hpa)| hpa.file_text());
        let mut locator = Locator::new(text.unwrap_or_default());
        for (id, hpa) in of_one_file {
            findings.extend(linter.finish(id, hpa, &mut surroundings, &mut locator));
        }
    }
    findings.sort_by(|a, b| a.order().cmp(&b.order()));

    let errors = findings.iter().filter(|entry| entry.severity == Severity::Error).count();
    let (warnings, notes) = (findings.len() - errors, notes(&coverage, setup));
    Report { objects, errors, warnings, findings, notes }
}

impl Report {
    /// Whether there is no error and, if `strict`, no warning.
    pub fn passes(&self, strict: bool) -> bool {
        self.errors == 0 && !(strict && self.warnings > 0)
    }

    /// The counts, in words.
    pub fn summary(&self) -> String {
        let (errors, warnings) = (plural(self.errors, "error"), plural(self.warnings, "warning"));
        format!("{} checked: {errors}, {warnings}", plural(self.objects, "object"))
    }
}

fn surroundings(coverage: &Coverage, setup: &Setup) -> Surroundings {
    // A schedule that is not in these files may well be in others.
    let is_complete = |kind: &Kind| {
        coverage.is_cluster()
            && matches!(coverage.access(*kind), Access::Listed | Access::NotInstalled)
    };
    let mut surroundings = Surroundings::default();
    surroundings.complete_kinds = Kind::SCHEDULES.into_iter().filter(is_complete).collect();
    surroundings.flags = setup.adapter().map(|adapter| adapter.flags.clone());
    surroundings
}

fn of_skipped(skipped: &Skipped, setup: &Setup) -> Vec<Entry> {
    let finding = skipped.finding.clone();
    let findings = match &skipped.object {
        _ if !skipped.is_selected => Vec::new(),
        Some(object) => setup.config.judge(object, vec![finding]),
        None => {
            Vec::from_iter(setup.config.severity(finding.rule).map(|it| finding.with_severity(it)))
        }
    };
    let id = skipped.object.as_ref().map(|object| ObjectId::of(object.kind, &object.metadata));
    let entry = |finding| Entry::new(finding, id.as_ref()).at(&skipped.file, skipped.place.clone());
    findings.into_iter().map(entry).collect()
}

fn notes(coverage: &Coverage, setup: &Setup) -> Notes {
    let absent =
        Kind::SCHEDULES.into_iter().filter(|&it| *coverage.access(it) == Access::NotInstalled);
    let mut notes: Notes = coverage.gaps_in_lists().collect();
    notes.extend(absent.map(|kind| format!("this cluster has no {kind} CRD")));
    if let Some(reason) =
        setup.installation.adapter.as_ref().err().filter(|_| coverage.is_cluster())
    {
        notes.add(format!(
            "{reason}, so its defaults are assumed and its collectors are not checked"
        ));
    }
    notes
}
