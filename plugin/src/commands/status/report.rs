//! What `status` has to say, in the shape of its JSON.

use std::collections::HashMap;

use chrono::TimeDelta;
use scaling_adapter::schedule::{Phase, Schedule};
use scaling_rules::Object;
use scaling_types::{Instant, Kind, Settings, hpa::MetricIdentifier};
use serde::Serialize;

use crate::{
    error::Result,
    output,
    schedules::{self, Faulty},
    settings::Resolved,
    source::MetricsApi,
    source::{Access, Filter, Name, Source},
};

pub(super) struct Query<'a> {
    pub source: &'a Source,
    pub filter: Filter<'a>,
    pub resolved: &'a Resolved,
    pub with_served: bool,
}

#[derive(Serialize)]
pub(super) struct Report {
    pub at: Instant,
    settings: Settings,
    pub items: Vec<Row>,
    #[serde(skip)]
    pub namespace: Option<String>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Row {
    pub kind: Kind,
    pub namespace: Option<String>,
    pub name: String,
    pub value: Option<i64>,
    pub active: Option<bool>,
    pub phase: Option<Phase>,
    pub next: Option<Next>,
    pub error: Option<String>,
    /// `None` if the user may not list HPAs.
    pub hpas: Option<Vec<Hpa>>,
    #[serde(skip)]
    pub window: Option<TimeDelta>,
    #[serde(skip)]
    pub entries: Option<usize>,
    #[serde(skip)]
    pub served: Option<String>,
}

#[derive(PartialEq, Serialize)]
pub(super) struct Next {
    pub at: Instant,
    /// `None` if the adapter fails from then on.
    pub value: Option<i64>,
}

#[derive(Clone, PartialEq, Serialize)]
pub(super) struct Hpa {
    pub namespace: Option<String>,
    pub name: String,
    #[serde(skip)]
    metric: MetricIdentifier,
}

/// A schedule's kind, namespace and name.
pub(super) type Id = (Kind, Option<String>, String);

impl Query<'_> {
    pub fn run(&self, at: Instant) -> Result<Report> {
        let settings = &self.resolved.settings;
        let (mut items, mut faulty) = (Vec::new(), Faulty::default());
        self.source.each_schedule(self.filter, &mut |object| {
            faulty.check(&object, self.resolved);
            items.push(Row::new(object, settings, at));
        })?;
        faulty.note();
        items.sort_by(|a, b| (a.kind, &a.namespace, &a.name).cmp(&(b.kind, &b.namespace, &b.name)));
        if !items.is_empty()
            && let Some(users) = self.users()?
        {
            items
                .iter_mut()
                .for_each(|row| row.hpas = Some(users.get(&row.id()).cloned().unwrap_or_default()));
        }
        if let Some(cluster) = self.source.cluster().filter(|_| self.with_served) {
            let api = MetricsApi::new(cluster);
            items.iter_mut().for_each(|row| row.served = row.ask(&api));
        }
        Ok(Report {
            at,
            settings: *settings,
            items,
            namespace: self.source.namespace().map(str::to_owned),
        })
    }

    /// The HPAs that use each schedule.
    fn users(&self) -> Result<Option<HashMap<Id, Vec<Hpa>>>> {
        let mut users = HashMap::<Id, Vec<Hpa>>::new();
        let access =
            self.source.each(Kind::HorizontalPodAutoscaler, Filter::default(), &mut |item| {
                let (namespace, name) =
                    (&item.object.metadata.namespace, &item.object.metadata.name);
                for metric in item.object.hpa().into_iter().flat_map(|spec| &spec.metrics) {
                    let Some(((kind, schedule), source)) = metric.schedule().zip(metric.source())
                    else {
                        continue;
                    };
                    let id = (
                        kind,
                        namespace.clone().filter(|_| kind.is_namespaced()),
                        schedule.to_owned(),
                    );
                    let hpas = users.entry(id).or_default();
                    if hpas
                        .last()
                        .is_none_or(|last| (&last.namespace, &last.name) != (namespace, name))
                    {
                        hpas.push(Hpa {
                            namespace: namespace.clone(),
                            name: name.clone(),
                            metric: source.metric.clone(),
                        });
                    }
                }
            })?;
        Ok(matches!(access, Access::Listed | Access::OwnNamespace).then_some(users))
    }
}

impl Row {
    fn new(object: Object, settings: &Settings, at: Instant) -> Self {
        let parsed = schedules::parse(&object, settings);
        let reading = parsed
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|it| it.at(at).map_err(|failure| failure.to_string()));
        let (schedule, read) = (parsed.as_ref().ok(), reading.as_ref().ok());
        let next = schedule.and_then(|it| it.next_change(at));
        Self {
            kind: object.kind,
            namespace: object.metadata.namespace,
            name: object.metadata.name,
            value: read.map(|it| it.value),
            active: read.map(|it| it.active),
            phase: read.map(|it| it.phase),
            next: next.map(|change| Next { at: change.at, value: change.value.ok() }),
            error: reading.err(),
            hpas: None,
            window: schedule.map(Schedule::window).filter(|&window| window >= TimeDelta::zero()),
            entries: schedule.map(|it| it.entries().len()),
            served: None,
        }
    }

    pub fn id(&self) -> Id {
        (self.kind, self.namespace.clone(), self.name.clone())
    }

    pub fn is_named(&self, name: &Name) -> bool {
        name.could_be(self.kind) && name.name == self.name
    }

    /// The adapter serves a schedule only under the metric of an HPA that uses it.
    fn ask(&self, api: &MetricsApi<'_>) -> Option<String> {
        let hpa = self.hpas.as_ref()?.first()?;
        output::progress(|| "asking the custom metrics API".to_owned());
        Some(match api.value(hpa.namespace.as_deref()?, self.kind, &self.name, &hpa.metric) {
            Ok(served) => served.value.to_string(),
            Err(reason) => {
                output::note(format!("SERVED is unknown where {reason}"));
                "<unknown>".to_owned()
            }
        })
    }
}
