//! The files that `-f` names, and the builds that `-k` does.

mod folders;
mod parallel;
mod render;
mod text;

use std::{collections::HashSet, path::PathBuf};

use scaling_analysis::snapshot::File;

pub use self::{
    folders::{Folders, Root},
    text::{is_stdin, read},
};
use crate::{error::Result, output};

pub struct Files {
    /// Files, folders, and `-` for standard input.
    pub roots: Vec<Root>,
    pub folders: Folders,
    /// The folders that kustomize builds.
    pub builds: Vec<PathBuf>,
    pub kustomize_args: Vec<String>,
}

impl Files {
    /// Each file once, in a stable order.
    fn list(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for root in &self.roots {
            if root.path.is_dir() {
                files.extend(self.folders.list(root)?);
            } else if !self.folders.excludes(&root.given) {
                files.push(root.path.clone());
            }
        }
        let mut seen = HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Ok(files)
    }

    /// A folder that was passed over for lack of `-R`. Hidden ones, such as `.git`, do not count.
    pub fn skipped_folder(&self) -> Option<PathBuf> {
        let roots = self.roots.iter().filter(|_| !self.folders.is_recursive);
        let within = roots.filter_map(|root| root.path.read_dir().ok()).flatten().flatten();
        let visible =
            within.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        visible.map(|entry| entry.path()).filter(|path| path.is_dir()).min()
    }

    /// Does `work` on each file and then on each build, several at a time, and keeps their order.
    pub fn map<T: Send>(&self, work: impl Fn(File) -> T + Sync) -> Result<Vec<T>> {
        let files = self.list()?;
        let mut done = parallel::map(&files, |index, file| {
            output::progress(|| format!("reading file {} of {}", index + 1, files.len()));
            Ok(work(File::new(index, &text::name(file), read(file)?)))
        })?;
        done.extend(parallel::map(&self.builds, |index, folder| {
            output::progress(|| format!("building {}", folder.display()));
            let name = format!("<build of {}>", folder.display());
            let text = render::build(folder, &self.kustomize_args)?;
            Ok(work(File::new(files.len() + index, &name, text)))
        })?);
        Ok(done)
    }
}
