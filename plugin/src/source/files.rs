//! The files that `-f` names.

use std::{
    fs,
    io::{self, Read},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::atomic::{AtomicUsize, Ordering},
    thread,
};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use scaling_analysis::snapshot::File;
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

/// Files, folders, and `-` for standard input.
pub struct Files {
    pub paths: Vec<PathBuf>,
    /// Whether the folders within a folder count too.
    pub recursive: bool,
}

impl Files {
    /// Each file once, in a stable order. Of a folder, only `.yaml`, `.yml` and `.json` count.
    fn list(&self) -> Result<Vec<PathBuf>> {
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

    /// Does `work` on each file, several at a time, and keeps their order.
    pub fn map<T: Send>(&self, work: impl Fn(File) -> T + Sync) -> Result<Vec<T>> {
        let (files, next) = (self.list()?, AtomicUsize::new(0));
        let worker = || {
            let mut done = Vec::new();
            while let index = next.fetch_add(1, Ordering::Relaxed)
                && let Some(file) = files.get(index)
            {
                output::progress(|| format!("reading file {} of {}", index + 1, files.len()));
                done.push((
                    index,
                    read(file).map(|text| work(File::new(index, &name(file), text))),
                ));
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
    let mut text = String::new();
    let mut fill = |input: &mut dyn Read| {
        let mut input = input.take(MAX_BYTES + 1);
        let mut decoder = DecodeReaderBytesBuilder::new();
        decoder
            .encoding(Some(UTF_8))
            .bom_override(true)
            .build(&mut input)
            .read_to_string(&mut text)?;
        Ok(input.limit() == 0)
    };
    let is_too_large: io::Result<bool> = if is_stdin(path) {
        fill(&mut io::stdin())
    } else {
        fs::File::open(path).and_then(|mut file| fill(&mut file))
    };
    match is_too_large {
        Err(error) => Err(Error::new(format!("cannot read {}: {error}", name(path)))),
        Ok(true) => Err(Error::new(format!(
            "{} is larger than {} MiB; split it",
            name(path),
            MAX_BYTES >> 20
        ))),
        Ok(false) => Ok(text),
    }
}
