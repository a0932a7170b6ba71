//! What `ready` needs of its source.

use kube::config::Kubeconfig;
use scaling_analysis::snapshot::{Selection, Whole};

use super::{Mirror, Source};
use crate::{cluster::Options, error::Result};

impl Source {
    /// Reads the selected HPAs, and all that shares quotas and nodes with them.
    pub fn mirror_for_ready<'a>(&'a self, selection: Selection<'a>) -> Result<Mirror<'a, Whole>> {
        let mirror = self.mirror_quietly(selection.with_inventory(), &Whole)?;
        mirror.snapshot.coverage.require_subject(selection)?;
        if !mirror.snapshot.hpas.iter().any(|(_, hpa)| hpa.is_asked_about) {
            self.require_namespace()?;
        }
        Ok(mirror)
    }

    /// The name of the kubeconfig context, unless files are read.
    pub fn context(&self, options: &Options) -> Option<String> {
        self.client()?;
        let current = || {
            let file = options.kubeconfig.as_ref();
            file.map_or_else(Kubeconfig::read, Kubeconfig::read_from).ok()?.current_context
        };
        let named = Some(options.overrides.context.clone()).filter(|name| !name.is_empty());
        Some(named.or_else(current).unwrap_or_else(|| "(unnamed)".to_owned()))
    }
}
