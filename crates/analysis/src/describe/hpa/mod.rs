//! Follows the chain from an HPA to its Ready pods, and names each link that is broken.

mod adapter;
mod annotation;
mod case;
mod cause;
mod limits;
mod metric;
mod nudge;
mod pods;
mod quota;
mod row;
mod secrets;
mod summary;
mod target;
#[cfg(test)]
mod tests;

use std::{
    cell::OnceCell,
    collections::{BTreeSet, HashMap},
};

use scaling_adapter::hpa::{Annotations, Reader};
use scaling_rules::Object;
use scaling_types::hpa::HpaSpec;
use serde::Serialize;

use self::{
    case::{Case, ScheduleNow},
    secrets::Secrets,
    target::TargetKey,
};
pub use self::{
    cause::{Cause, Link},
    row::{MetricRow, Number},
};
use super::{
    Evidence, Finding,
    findings::Findings,
    last_sync::{LastSync, readable_spec},
};
use crate::{Clock, ObjectId, Setup, Snapshot, snapshot::Hpa};

/// How one HPA fares, and why.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Diagnosis<'a> {
    /// Which.
    #[serde(flatten)]
    pub id: &'a ObjectId,
    /// Its state, in a line.
    pub summary: String,
    /// The replicas that its target asks for.
    pub replicas: Option<i32>,
    /// The pods that exist.
    pub pods: Option<i32>,
    /// Those that are Ready.
    pub ready: Option<i32>,
    /// The broken links, the first one first.
    pub causes: Vec<Cause>,
    /// Its metrics, in the order of the spec.
    pub metrics: Vec<MetricRow>,
    /// What `lint` objects to that is no cause now.
    pub findings: Vec<Finding>,
    /// What could not be looked at, and why.
    pub unchecked: Vec<String>,
}

/// What all diagnoses of a snapshot share.
pub(super) struct Examiner<'a> {
    snapshot: &'a Snapshot,
    setup: &'a Setup,
    findings: &'a Findings,
    clock: Clock,
    /// Each schedule is read when the first HPA needs it.
    schedules: HashMap<&'a ObjectId, (&'a Object, OnceCell<ScheduleNow>)>,
    /// The names of the HPAs of each target.
    scalers: HashMap<TargetKey<'a>, BTreeSet<&'a str>>,
}

impl<'a> Examiner<'a> {
    pub fn new(
        snapshot: &'a Snapshot,
        setup: &'a Setup,
        findings: &'a Findings,
        clock: Clock,
    ) -> Self {
        let mut scalers = HashMap::<_, BTreeSet<_>>::new();
        for (id, hpa) in snapshot.hpas.iter() {
            let Some(spec) = hpa.object.hpa().filter(|it| !it.scale_target_ref.name.is_empty())
            else {
                continue;
            };
            scalers.entry(target::key(id, spec)).or_default().insert(id.name.as_str());
        }
        // Of manifests with one name the last counts, as when they are applied.
        let schedules =
            snapshot.schedules.iter().map(|(id, it)| (id, (it, OnceCell::new()))).collect();
        Self { snapshot, setup, findings, clock, schedules, scalers }
    }

    pub fn diagnose<'id>(
        &self,
        id: &'id ObjectId,
        hpa: &Hpa,
        evidence: Option<&Evidence>,
    ) -> Diagnosis<'id> {
        // An HPA that cannot be read has a finding that says so, and nothing else to go by.
        let (no_spec, no_evidence) = (HpaSpec::default(), Evidence::default());
        let spec = readable_spec(hpa).unwrap_or(&no_spec);
        let evidence = evidence.unwrap_or(&no_evidence);
        let annotations = Annotations::parse(&hpa.object.metadata.annotations);
        let metrics =
            Reader::new(self.setup.release.unwrap_or_default(), None).read_all(spec, &annotations);
        let (scale, ready) = (evidence.scale(), evidence.ready_pods());
        let sync = hpa.status.as_ref().map(|status| LastSync::new(spec, status, scale, ready));
        let mut case = Case { examiner: self, id, hpa, spec, evidence, sync, rows: Vec::new() };
        case.rows = row::all(&case, &metrics);

        let mut causes = Vec::from_iter(target::cause(&case));
        causes.extend(target::conflict(&case));
        causes.extend(adapter::causes(&case));
        let findings = annotation::sort_findings(&case, &mut causes);
        causes.extend(nudge::cause(&case));
        causes.extend(metric::causes(&case, &causes));
        causes.extend(limits::causes(&case, &causes));
        causes.extend(quota::cause(&case));
        causes.extend(pods::causes(&case));
        causes.sort_by_key(|cause| cause.link);

        let unchecked = summary::unchecked(&case, &causes);
        let mut diagnosis = Diagnosis {
            id,
            summary: summary::line(&case, &causes, &unchecked),
            replicas: case.replicas(),
            pods: case.pods(),
            ready,
            causes,
            metrics: case.rows,
            findings,
            unchecked,
        };
        Secrets::of(&metrics).hide_in(&mut diagnosis);
        diagnosis
    }
}
