//! Objects from files.

use scaling_manifest::{Contents, Locator, Manifest};
use scaling_rules::{Object, Severity};
use scaling_types::Kind;

use super::Filter;
use crate::{args::Kubectl, error::Result, files::FileArgs, output};

pub(super) struct Manifests {
    all: Vec<Manifest>,
    pub namespace: Option<String>,
    pub is_incomplete: bool,
}

impl Manifests {
    pub fn read(files: &FileArgs, kubectl: &Kubectl) -> Result<Self> {
        let read = files.map(|name, text| {
            let Contents { manifests, faults } = Contents::parse(&text);
            let mut locator = Locator::new(&text);
            let faults = faults.iter().map(|fault| {
                let (place, finding) = (locator.fault(fault), &fault.finding);
                let text = format!(
                    "{name}:{}:{} is left out: {}; {}",
                    place.line, place.column, finding.message, finding.help
                );
                (finding.severity, text)
            });
            (manifests, faults.collect::<Vec<_>>())
        })?;
        let (mut all, mut is_incomplete) = (Vec::new(), false);
        for (manifests, faults) in read {
            all.extend(manifests);
            for (severity, text) in faults {
                is_incomplete |= severity == Severity::Error;
                output::note(text);
            }
        }
        all.retain_mut(|manifest| in_scope(&mut manifest.object, kubectl));
        Ok(Self { all, namespace: namespace(kubectl).map(str::to_owned), is_incomplete })
    }

    pub fn matching(&self, kind: Kind, filter: Filter<'_>) -> impl Iterator<Item = &Object> {
        let labelled = self
            .all
            .iter()
            .filter(move |it| filter.selector.is_none_or(|selector| selector.matches(&it.labels)));
        labelled.map(|manifest| &manifest.object).filter(move |object| {
            object.kind == kind
                && (filter.names.is_empty() || filter.names.iter().any(|name| name.matches(object)))
        })
    }
}

/// Puts a manifest into the namespace that `kubectl apply` would, and says whether `-n` lets it through.
pub fn in_scope(object: &mut Object, kubectl: &Kubectl) -> bool {
    let own = object.metadata.namespace.take().filter(|name| !name.is_empty());
    if !object.kind.is_namespaced() {
        return true;
    }
    let wanted = namespace(kubectl);
    object.metadata.namespace = own.or(wanted.map(str::to_owned));
    wanted.is_none() || object.metadata.namespace.as_deref() == wanted
}

fn namespace(kubectl: &Kubectl) -> Option<&str> {
    kubectl.namespace.as_deref().filter(|name| !name.is_empty() && !kubectl.all_namespaces)
}
