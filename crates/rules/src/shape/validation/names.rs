//! The forms that Kubernetes asks of names, each with the advice that describes it.

const MAX_PART: usize = 63;
const MAX_SUBDOMAIN: usize = 253;

pub(super) const DNS_LABEL: &str =
    "use up to 63 lower-case letters, digits and -, with a letter or digit at both ends";
pub(super) const SUBDOMAIN: &str = "use up to 253 lower-case letters, digits, - and ., with a \
    letter or digit at both ends and around each dot";
pub(super) const LABEL_VALUE: &str =
    "use up to 63 letters, digits, -, _ and ., with a letter or digit at both ends";

pub(super) fn is_dns_label(text: &str) -> bool {
    text.len() <= MAX_PART && is_dns_part(text)
}

pub(super) fn is_subdomain(text: &str) -> bool {
    text.len() <= MAX_SUBDOMAIN && text.split('.').all(is_dns_part)
}

pub(super) fn is_label_value(text: &str) -> bool {
    text.is_empty() || (text.len() <= MAX_PART && is_word(text, b"-_."))
}

/// How to mend the key of a label, or another name that may have a domain before a slash.
pub(super) fn key_advice(key: &str) -> Option<String> {
    match key.split_once('/') {
        None => (key.is_empty() || !is_label_value(key)).then(|| LABEL_VALUE.to_owned()),
        Some((_, name)) if name.contains('/') => Some("use at most one /".to_owned()),
        Some((prefix, _)) if !is_subdomain(prefix) => Some(format!("before the /, {SUBDOMAIN}")),
        Some((_, name)) => key_advice(name).map(|advice| format!("after the /, {advice}")),
    }
}

/// Whether the text can be one step of a URL's path.
pub(super) fn is_path_segment(text: &str) -> bool {
    !matches!(text, "." | "..") && !text.contains(['/', '%'])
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
