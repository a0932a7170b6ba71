//! Reports as JSON and YAML.

use std::io::{self, Write};

use scaling_types::text::is_unprintable;
use serde::Serialize;

use super::print;
use crate::error::Result;

/// Writes as it goes, because a fleet's forecast is larger as text than in memory.
pub fn json(value: &impl Serialize) -> Result<()> {
    print(|out| {
        serde_json::to_writer_pretty(Escaped(&mut *out), value)?;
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

/// serde_json escapes only ASCII controls, and a terminal acts on other characters too.
struct Escaped<W>(W);

impl<W: Write> Write for Escaped<W> {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        self.write_all(text).map(|()| text.len())
    }

    #[inline]
    fn write_all(&mut self, text: &[u8]) -> io::Result<()> {
        if text.iter().all(|&byte| byte <= b'~') {
            return self.0.write_all(text);
        }
        // serde_json never splits a character between two writes.
        String::from_utf8_lossy(text).chars().try_for_each(|c| match c {
            '\u{7f}'.. if is_unprintable(c) => write!(self.0, "\\u{:04x}", c as u32),
            _ => write!(self.0, "{c}"),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
