//! The forms that Kubernetes asks of names and labels.

const MAX_PART: usize = 63;
const MAX_SUBDOMAIN: usize = 253;

/// Whether the text can name a namespace.
pub fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_PART && is_dns_part(text)
}

/// Whether the text can name most other objects.
pub fn is_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN && text.split('.').all(is_dns_part)
}

/// Whether the text can be the key of a label.
pub fn is_label_key(key: &str) -> bool {
    let (prefix, name) = key.split_once('/').map_or((None, key), |(it, name)| (Some(it), name));
    prefix.is_none_or(is_subdomain) && !name.is_empty() && is_label_value(name)
}

/// Whether the text can be the value of a label.
pub fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_PART && is_word(text, b"-_."))
}

fn is_dns_part(text: &str) -> bool {
    is_word(text, b"-") && !text.bytes().any(|byte| byte.is_ascii_uppercase())
}

/// Letters and digits, with any of `inner` between them.
fn is_word(text: &str, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    [bytes.first(), bytes.last()].iter().all(|end| end.is_some_and(u8::is_ascii_alphanumeric))
        && bytes.iter().all(|byte| byte.is_ascii_alphanumeric() || inner.contains(byte))
}
