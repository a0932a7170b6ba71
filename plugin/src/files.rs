//! The files that `-f` names.

use std::{
    fs::File,
    io::{self, Read},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use walkdir::WalkDir;

use crate::{
    error::{Error, Result},
    output,
};

const MAX_BYTES: u64 = 128 << 20;
const MAX_THREADS: usize = 8;
/// Enough for the deepest YAML that the parser takes, also in a debug build.
const STACK_BYTES: usize = 32 << 20;
const STDIN: &str = "-";

#[derive(Debug, Clone, clap::Args)]
pub struct FileArgs {
    /// Read manifests instead of the cluster: a file, a folder, or - for stdin; repeatable
    #[arg(short = 'f', long = "filename", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// Also read the folders within a folder
    #[arg(short = 'R', long)]
    pub recursive: bool,
}

impl FileArgs {
    /// Each file once, in a stable order. Of a folder, only `.yaml`, `.yml` and `.json` count.
    pub fn list(&self) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for path in &self.paths {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            let depth = if self.recursive { usize::MAX } else { 1 };
            for entry in WalkDir::new(path).min_depth(1).max_depth(depth).sort_by_file_name() {
                let file = entry.map_err(|error| Error::new(error.to_string()))?.into_path();
                let extension = file.extension().unwrap_or_default();
                if ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known))
                    && file.is_file()
                {
                    files.push(file);
                }
            }
        }
        let mut seen = std::collections::HashSet::new();
        files.retain(|file| seen.insert(file.clone()));
        Ok(files)
    }

    /// A folder that was passed over for lack of `-R`. Hidden ones, such as `.git`, do not count.
    pub fn skipped_folder(&self) -> Option<PathBuf> {
        let within = self
            .paths
            .iter()
            .filter(|_| !self.recursive)
            .filter_map(|path| path.read_dir().ok())
            .flatten()
            .flatten();
        let visible =
            within.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
        visible.map(|entry| entry.path()).filter(|path| path.is_dir()).min()
    }

    /// Does `work` on each file's name and text, several at a time, and keeps their order.
    pub fn map<T: Send>(&self, work: impl Fn(String, String) -> T + Sync) -> Result<Vec<T>> {
        let (files, next) = (self.list()?, AtomicUsize::new(0));
        let worker = || {
            let mut done = Vec::new();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(file) = files.get(index)
            {
                output::progress(|| format!("reading file {} of {}", index + 1, files.len()));
                done.push((index, read(file).map(|text| work(name(file), text))));
            }
            done
        };
        let threads = thread::available_parallelism()
            .map_or(1, NonZeroUsize::get)
            .min(MAX_THREADS)
            .min(files.len());
        let mut done = thread::scope(|scope| {
            let spawn =
                |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, worker);
            let workers: Vec<_> = (0..threads).map(spawn).collect();
            let results = workers.into_iter().map(|worker| worker.ok()?.join().ok());
            results
                .collect::<Option<Vec<_>>>()
                .ok_or_else(|| Error::new("a thread that reads the files failed"))
        })?
        .into_iter()
        .flatten()
        .collect::<Vec<_>>();
        done.sort_by_key(|(index, _)| *index);
        done.into_iter().map(|(_, result)| result).collect()
    }
}

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new(STDIN)
}

fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The text of a file or of standard input, in UTF-8 or, with a byte order mark, UTF-16.
pub fn read(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let mut fill = |input: &mut dyn Read| input.take(MAX_BYTES + 1).read_to_end(&mut bytes);
    let length = if is_stdin(path) {
        fill(&mut io::stdin())
    } else {
        File::open(path).and_then(|mut file| fill(&mut file))
    };
    match length {
        Err(error) => Err(Error::new(format!("cannot read {}: {error}", name(path)))),
        Ok(length) if length as u64 > MAX_BYTES => Err(Error::new(format!(
            "{} is larger than {} MiB; split it",
            name(path),
            MAX_BYTES >> 20
        ))),
        Ok(_) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    }
}
