//! From text back to the bytes of a file.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use tempfile::NamedTempFile;

/// Replaces the text `before` of a file, in its encoding and behind any link, all at once.
pub fn replace(path: &Path, before: &str, after: &str) -> io::Result<()> {
    let path = fs::canonicalize(path)?;
    let (old, metadata) = (fs::read(&path)?, fs::metadata(&path)?);
    let (encoding, mark_length) = Encoding::for_bom(&old).unwrap_or((UTF_8, 0));
    let (mark, body) = old.split_at(mark_length);
    if body != encode(before, encoding) {
        let cause =
            format!("it is not valid {}, or has changed since it was read", encoding.name());
        return Err(io::Error::other(cause));
    }
    if metadata.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    let mut new = NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    new.write_all(&[mark, &encode(after, encoding)].concat())?;
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away, and root in a container is who would else take it.
        let _ = fchown(new.as_file(), Some(metadata.uid()), Some(metadata.gid()));
    }
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    new.persist(&path)?;
    Ok(())
}

/// Whether the file starts with UTF-8's byte order mark, which its text does not have.
pub fn has_utf8_mark(path: &Path) -> bool {
    fs::read(path).is_ok_and(|bytes| Encoding::for_bom(&bytes).is_some_and(|it| it.0 == UTF_8))
}

/// encoding_rs writes no UTF-16.
fn encode(text: &str, encoding: &'static Encoding) -> Vec<u8> {
    if encoding == UTF_8 {
        return text.as_bytes().to_vec();
    }
    let bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
    text.encode_utf16().flat_map(bytes).collect()
}
