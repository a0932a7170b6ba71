//! What a `caBundle` should hold.

use rustls::pki_types::{CertificateDer, pem::PemObject};

/// The bundle that trusts `ca`, and with `keep_others` whatever `current` trusts too.
pub fn trusting(current: &[u8], ca: &str, keep_others: bool) -> Vec<u8> {
    if !keep_others || certificates(current).is_empty() {
        ca.into()
    } else if contains(current, ca) {
        current.into()
    } else {
        [current.trim_ascii_end(), b"\n", ca.as_bytes()].concat()
    }
}

pub fn contains(bundle: &[u8], ca: &str) -> bool {
    certificates(ca.as_bytes()).first().is_some_and(|ca| certificates(bundle).contains(ca))
}

/// None at all if any is damaged, so that such a bundle is replaced whole.
fn certificates(pem: &[u8]) -> Vec<CertificateDer<'static>> {
    CertificateDer::pem_slice_iter(pem).collect::<Result<_, _>>().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    const OLD: &str = "-----BEGIN CERTIFICATE-----\nb2xk\n-----END CERTIFICATE-----\n";
    const NEW: &str = "-----BEGIN CERTIFICATE-----\nbmV3\n-----END CERTIFICATE-----\n";

    fn after(current: &str, keep_others: bool) -> String {
        String::from_utf8(trusting(current.as_bytes(), NEW, keep_others)).unwrap()
    }

    #[test]
    fn a_new_ca_joins_the_old_one_and_later_replaces_it() {
        let both = after(OLD.trim_end(), true);
        assert_eq!(both, [OLD, NEW].concat());
        assert_eq!(after(&both, true), both);
        assert_eq!(after(&both, false), NEW);
    }

    #[test]
    fn a_replica_that_still_overlaps_does_not_undo_the_pruning() {
        assert_eq!(after(NEW, true), NEW);
    }

    #[test]
    fn an_empty_or_damaged_bundle_is_replaced() {
        for current in ["", "\n", "placeholder", "-----BEGIN CERTIFICATE-----\nb2xk\n"] {
            assert_eq!(after(current, true), NEW, "{current:?}");
        }
    }
}
