//! `lint` on a cluster.

use scaling_rules::Object;
use scaling_types::Kind;

use super::{
    checker::Checker,
    report::{Entry, Report},
};
use crate::{
    args::Kubectl,
    error::{Error, Result},
    output,
    settings::Resolved,
    source::{Access, Filter, Source},
};

pub(super) fn run(source: &Source, kubectl: &Kubectl, resolved: &Resolved) -> Result<Report> {
    let checker = Checker::new(resolved);
    let filter = Filter { selector: kubectl.selector.as_ref(), ..Filter::default() };
    let (mut objects, mut entries, mut peaks) = (0, Vec::new(), Vec::new());
    let mut record = |object: &Object, findings: Vec<_>| {
        objects += 1;
        entries.extend(findings.into_iter().map(|finding| Entry::new(finding, Some(object))));
    };

    let mut accesses = Vec::new();
    for kind in Kind::SCHEDULES {
        let access = source.each(kind, filter, &mut |item| {
            let (findings, peak) = checker.schedule(&item.object);
            record(&item.object, findings);
            peaks.push(peak);
        })?;
        if filter.selector.is_some() {
            // An HPA with the labels may use a schedule without them.
            source.each(kind, Filter::default(), &mut |item| {
                peaks.push(checker.schedule(&item.object).1)
            })?;
        }
        if access == Access::NotInstalled {
            output::note(format!("this cluster has no {kind} CRD"));
        }
        accesses.push((kind, access));
    }

    let mut hpas = checker.for_hpas(peaks)?;
    let known = accesses
        .iter()
        .filter(|(_, access)| matches!(access, Access::Listed | Access::NotInstalled));
    hpas.surroundings.complete_kinds = known.map(|&(kind, _)| kind).collect();
    hpas.surroundings.flags = resolved.adapter.as_ref().ok().map(|adapter| adapter.flags.clone());
    let access = source.each(Kind::HorizontalPodAutoscaler, filter, &mut |item| {
        record(&item.object, hpas.hpa(&item.object))
    })?;

    accesses.push((Kind::HorizontalPodAutoscaler, access));
    if accesses.iter().all(|(_, access)| matches!(access, Access::Forbidden | Access::NotInstalled))
    {
        return Err(Error::new(
            "you may list neither schedules nor HPAs here; choose a namespace of yours with -n",
        ));
    }
    if let Err(reason) = &resolved.adapter {
        output::note(format!(
            "{reason}, so its defaults are assumed and its collectors are not checked"
        ));
    }
    Ok(Report::new(objects, entries))
}
