//! From bytes to text.

use std::{
    fs,
    io::{self, Read},
    path::Path,
};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::error::{Error, Result};

const MAX_BYTES: u64 = 128 << 20;
const STDIN: &str = "-";

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new(STDIN)
}

pub(super) fn name(path: &Path) -> String {
    if is_stdin(path) { "<stdin>".to_owned() } else { path.display().to_string() }
}

/// The text of a file or of standard input, in UTF-8 or, with a byte order mark, UTF-16.
pub fn read(path: &Path) -> Result<String> {
    let name = name(path);
    if is_stdin(path) {
        decode(&name, Ok(io::stdin()))
    } else {
        decode(&name, fs::File::open(path))
    }
}

pub(super) fn decode(name: &str, input: io::Result<impl Read>) -> Result<String> {
    let unreadable = |error| Error::new(format!("cannot read {name}: {error}"));
    let (mut input, mut text) = (input.map_err(unreadable)?.take(MAX_BYTES + 1), String::new());
    DecodeReaderBytesBuilder::new()
        .encoding(Some(UTF_8))
        .bom_override(true)
        .build(&mut input)
        .read_to_string(&mut text)
        .map_err(unreadable)?;
    if input.limit() == 0 {
        return Err(Error::new(format!("{name} is larger than {} MiB; split it", MAX_BYTES >> 20)));
    }
    Ok(text)
}
