//! What `ready` needs of its source.

use scaling_analysis::snapshot::{Selection, Whole};

use super::{Mirror, Source};
use crate::error::Result;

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
    pub fn context(&self) -> Option<&str> {
        let name = self.client()?.context();
        Some(if name.is_empty() { "(unnamed)" } else { name })
    }
}
