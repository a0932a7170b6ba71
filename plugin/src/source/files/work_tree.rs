//! The files around the working directory, in which a finding's origin is looked up.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use scaling_manifest::Repository;

/// How far below the working directory a chart is looked for.
const MAX_CHART_DEPTH: usize = 8;

pub struct WorkTree {
    here: PathBuf,
}

impl WorkTree {
    pub fn here() -> Self {
        Self { here: Path::new(".").canonicalize().unwrap_or_default() }
    }
}

impl Repository for WorkTree {
    /// From the working directory, where the path is within it, as CI systems need.
    fn resolve(&self, path: &Path) -> Option<PathBuf> {
        let path = Path::new(".").join(path).canonicalize().ok()?;
        Some(path.strip_prefix(&self.here).unwrap_or(&path).to_owned())
    }

    fn read(&self, path: &Path) -> Option<String> {
        let path = Path::new(".").join(path);
        path.is_file().then(|| super::read(&path).ok())?
    }

    fn charts(&self) -> Vec<PathBuf> {
        let mut walk = WalkBuilder::new(".");
        walk.hidden(false).filter_entry(|it| it.file_name() != ".git");
        let entries =
            walk.max_depth(Some(MAX_CHART_DEPTH)).same_file_system(true).build().flatten();
        let charts = entries.filter(|entry| entry.file_name() == "Chart.yaml");
        charts.filter_map(|entry| Some(entry.path().parent()?.to_owned())).collect()
    }
}
