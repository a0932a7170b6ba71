//! Which files of a folder are read.

use std::path::{Path, PathBuf};

use ignore::{
    DirEntry, WalkBuilder,
    gitignore::{Gitignore, GitignoreBuilder},
};

use crate::error::{Error, Result};

const EXTENSIONS: [&str; 3] = ["yaml", "yml", "json"];

/// A path of `-f`.
#[derive(Clone)]
pub struct Root {
    /// Where it is read.
    pub path: PathBuf,
    /// As the user wrote it.
    pub given: PathBuf,
}

pub struct Folders {
    pub(super) is_recursive: bool,
    honours_gitignore: bool,
    excluded: Gitignore,
}

impl Folders {
    pub fn new(is_recursive: bool, honours_gitignore: bool, exclude: &[String]) -> Result<Self> {
        let invalid = |error| Error::new(format!("--exclude is not a pattern: {error}"));
        let mut patterns = GitignoreBuilder::new(".");
        for pattern in exclude {
            let anchored = pattern.strip_prefix("./").map(|rest| format!("/{rest}"));
            patterns.add_line(None, anchored.as_ref().unwrap_or(pattern)).map_err(invalid)?;
        }
        Ok(Self { is_recursive, honours_gitignore, excluded: patterns.build().map_err(invalid)? })
    }

    /// Whether `--exclude` matches a file that was named, or a folder on the way to it.
    pub(super) fn excludes(&self, file: &Path) -> bool {
        file.ancestors().any(|path| self.excluded.matched(path, path != file).is_ignore())
    }

    /// The YAML and JSON files of a folder, in the order of their names.
    pub(super) fn list(&self, root: &Root) -> Result<Vec<PathBuf>> {
        let files = self.walk(root, self.honours_gitignore)?;
        // Whoever names a folder that git ignores whole, such as one of rendered manifests, wants it read.
        if files.is_empty() && self.honours_gitignore { self.walk(root, false) } else { Ok(files) }
    }

    fn walk(&self, root: &Root, honours_gitignore: bool) -> Result<Vec<PathBuf>> {
        let absolute = root.path.canonicalize().unwrap_or_default();
        let is_in_git = absolute.ancestors().any(|folder| folder.join(".git").exists());
        let (excluded, owned) = (self.excluded.clone(), root.clone());
        // One user's own ignore files do not count, so that all who run it get one result.
        let walk = WalkBuilder::new(&root.path)
            .standard_filters(false)
            .git_ignore(honours_gitignore)
            .require_git(is_in_git)
            .parents(is_in_git)
            .max_depth((!self.is_recursive).then_some(1))
            .sort_by_file_name(Ord::cmp)
            .filter_entry(move |it| it.file_name() != ".git" && !owned.excludes(&excluded, it))
            .build();
        let mut files = Vec::new();
        for entry in walk {
            match entry {
                Ok(entry) if is_manifest(&entry) => files.push(entry.into_path()),
                Err(error) if error.is_io() => return Err(Error::new(error.to_string())),
                // As git does, pass over a line of a .gitignore that is no pattern.
                _ => {}
            }
        }
        Ok(files)
    }
}

impl Root {
    /// A pattern may start at the working directory, or at this folder.
    fn excludes(&self, patterns: &Gitignore, entry: &DirEntry) -> bool {
        let Ok(within) = entry.path().strip_prefix(&self.path) else { return false };
        let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
        !patterns.is_empty()
            && [within, &self.given.join(within)]
                .iter()
                .any(|path| patterns.matched(path, is_folder).is_ignore())
    }
}

/// A link that leads nowhere counts, so that reading it fails as it does in kubectl.
fn is_manifest(entry: &DirEntry) -> bool {
    let (path, kind) = (entry.path(), entry.file_type());
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
        && (kind.is_some_and(|it| it.is_file()) || path.is_file() || !path.exists())
}
