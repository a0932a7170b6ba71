//! Advice that describes the forms that Kubernetes asks of names.

pub(super) use scaling_types::names::{is_dns_label, is_label_value, is_subdomain};

pub(super) const DNS_LABEL: &str =
    "use up to 63 lower-case letters, digits and -, with a letter or digit at both ends";
pub(super) const SUBDOMAIN: &str = "use up to 253 lower-case letters, digits, - and ., with a \
    letter or digit at both ends and around each dot";
pub(super) const LABEL_VALUE: &str =
    "use up to 63 letters, digits, -, _ and ., with a letter or digit at both ends";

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
