//! Results go to standard output, and everything else to standard error.

mod table;

use std::{
    collections::BTreeSet,
    fmt::Display,
    io::{self, BufWriter, Write},
    sync::{LazyLock, Mutex},
};

use indicatif::{ProgressBar, ProgressStyle};
use scaling_types::text::{is_unprintable, printable};
use serde::Serialize;

pub use table::Table;

use crate::error::Result;

/// Drawn only on a terminal, and only once the work has taken a while.
static PROGRESS: LazyLock<ProgressBar> =
    LazyLock::new(|| ProgressBar::no_length().with_style(ProgressStyle::default_spinner()));
const PATIENCE_MILLIS: u128 = 300;

/// The formats of a command that has no others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// Writes a result through a buffer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    PROGRESS.finish_and_clear();
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// serde_json escapes only ASCII controls, and a terminal acts on others too.
pub fn json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        let text = serde_json::to_string_pretty(value)?;
        for part in text.split_inclusive(|c: char| c > '~' && is_unprintable(c)) {
            match part.char_indices().last().filter(|&(_, c)| c > '~' && is_unprintable(c)) {
                Some((at, c)) => write!(out, "{}\\u{:04x}", &part[..at], c as u32)?,
                None => out.write_all(part.as_bytes())?,
            }
        }
        writeln!(out)
    })
}

pub fn yaml(value: &impl Serialize) -> Result<()> {
    let text = serde_saphyr::to_string(value).map_err(io::Error::other)?;
    // The writer leaves characters that reorder a line as they are. JSON is YAML too, and escapes them.
    if text.contains(|c| c != '\n' && is_unprintable(c)) {
        return json(value);
    }
    print(|out| out.write_all(text.as_bytes()))
}

/// Tells the user something once, however often it comes up.
pub fn note(text: impl Display) {
    static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if SAID.lock().is_ok_and(|mut said| said.insert(text.to_string())) {
        aside("note", text);
    }
}

pub fn error(text: impl Display) {
    PROGRESS.finish_and_clear();
    aside("error", text);
}

/// Says how far long work has come, until a result is printed.
pub fn progress(describe: impl FnOnce() -> String) {
    if !PROGRESS.is_hidden()
        && !PROGRESS.is_finished()
        && PROGRESS.elapsed().as_millis() > PATIENCE_MILLIS
    {
        PROGRESS.set_message(describe());
        PROGRESS.tick();
    }
}

fn aside(label: &str, text: impl Display) {
    // With standard error closed there is nobody left to tell.
    PROGRESS.suspend(|| writeln!(io::stderr(), "{label}: {}", printable(&text.to_string())).ok());
}
