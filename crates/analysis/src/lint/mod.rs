//! Every finding: those of the webhook's rules, and those that need more than one object.

mod across;
mod checked;
mod entry;
mod linter;

use scaling_rules::Severity;
use scaling_types::{Kind, text::plural};
use serde::Serialize;

use self::across::Group;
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
    let group = Group { schedules: schedules.iter().collect(), hpas: hpas.iter().collect() };
    let across = group.findings(&coverage, setup);

    let of_schedules = schedules.into_iter().filter_map(|(_, it)| it.into_entries());
    let (mut objects, mut findings) = (0, Vec::new());
    for entries in of_schedules.chain(hpas.into_iter().map(|(_, it)| it.into_entries())) {
        objects += 1;
        findings.extend(entries);
    }
    findings.extend(across);
    findings.extend(coverage.skipped.iter().flat_map(|skipped| of_skipped(skipped, setup)));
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
