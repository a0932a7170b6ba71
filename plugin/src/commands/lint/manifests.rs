//! `lint` on files. Schedules are checked as their file is read, and HPAs once all are known.

use scaling_manifest::{Contents, Fault, FaultAt, Locator, Manifest};
use scaling_rules::Finding;

use super::{
    checker::{Checker, Peak},
    report::{Entry, Report},
};
use crate::{
    args::Kubectl, error::Result, files::FileArgs, output, settings::Resolved, source::in_scope,
};

struct File {
    name: String,
    /// Kept only to locate findings in `hpas`.
    text: String,
    hpas: Vec<Manifest>,
    peaks: Vec<Peak>,
    objects: usize,
    entries: Vec<Entry>,
}

pub(super) fn run(args: &FileArgs, kubectl: &Kubectl, resolved: &Resolved) -> Result<Report> {
    let checker = Checker::new(resolved);
    let mut files = args.map(|name, text| File::read(name, text, kubectl, resolved, checker))?;
    let mut hpas = checker.for_hpas(files.iter_mut().flat_map(|file| file.peaks.drain(..)))?;
    let (mut objects, mut entries, count) = (0, Vec::new(), files.len());
    for (index, mut file) in files.into_iter().enumerate() {
        let mut locator = Locator::new(&file.text);
        for manifest in &file.hpas {
            output::progress(|| format!("checking the HPAs of file {} of {count}", index + 1));
            file.entries.extend(locate(
                hpas.hpa(&manifest.object),
                manifest,
                &file.name,
                &mut locator,
            ));
        }
        file.entries.sort_by_key(|entry| (entry.line, entry.column));
        objects += file.objects;
        entries.append(&mut file.entries);
    }
    if let Some(folder) = args.skipped_folder() {
        output::note(format!(
            "folders such as {} were not read; add -R to read them",
            folder.display()
        ));
    }
    Ok(Report::new(objects, entries))
}

impl File {
    fn read(
        name: String,
        text: String,
        kubectl: &Kubectl,
        resolved: &Resolved,
        checker: Checker<'_>,
    ) -> Self {
        let Contents { manifests, faults } = Contents::parse(&text);
        let wanted = |manifest: &mut Manifest| {
            in_scope(&mut manifest.object, kubectl)
                && kubectl.selector.as_ref().is_none_or(|it| it.matches(&manifest.labels))
        };
        let mut locator = Locator::new(&text);
        let (mut hpas, mut peaks, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for mut manifest in manifests {
            if !wanted(&mut manifest) {
                continue;
            }
            if manifest.object.kind.is_schedule() {
                let (findings, peak) = checker.schedule(&manifest.object);
                entries.extend(locate(findings, &manifest, &name, &mut locator));
                peaks.push(peak);
            } else {
                hpas.push(manifest);
            }
        }
        for fault in faults {
            let place = locator.fault(&fault);
            match fault {
                Fault { finding, at: FaultAt::Byte(_) } => {
                    let severity = resolved.config.severity(finding.rule);
                    entries.extend(severity.map(|severity| {
                        Entry::new(finding.with_severity(severity), None).at(&name, place)
                    }));
                }
                Fault { finding, at: FaultAt::Object(mut manifest) } => {
                    let findings = if wanted(&mut manifest) {
                        checker.judge(&manifest.object, vec![finding])
                    } else {
                        Vec::new()
                    };
                    entries.extend(
                        findings.into_iter().map(|it| {
                            Entry::new(it, Some(&manifest.object)).at(&name, place.clone())
                        }),
                    );
                }
            }
        }
        let text = if hpas.is_empty() { String::new() } else { text };
        Self { name, text, objects: hpas.len() + peaks.len(), hpas, peaks, entries }
    }
}

fn locate(
    findings: Vec<Finding>,
    manifest: &Manifest,
    file: &str,
    locator: &mut Locator<'_>,
) -> Vec<Entry> {
    let entry = |finding: Finding| {
        let place = locator.field(&manifest.address, &finding.field);
        Entry::new(finding, Some(&manifest.object)).at(file, place)
    };
    findings.into_iter().map(entry).collect()
}
