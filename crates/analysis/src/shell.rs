//! Parts of the commands that advice gives to paste.

/// A name as one word. One that a shell would act on gives way to a placeholder.
pub(crate) fn word(name: &str) -> &str {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_.:".contains(c);
    if name.chars().all(is_plain) && !name.starts_with('-') { name } else { "NAME" }
}

/// Such as ` -n shop`, or nothing.
pub(crate) fn namespace_flag(namespace: Option<&str>) -> String {
    namespace.map(|name| format!(" -n {}", word(name))).unwrap_or_default()
}
