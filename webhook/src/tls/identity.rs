//! A certificate and a key that are known to belong together.

use std::sync::Arc;

use rustls::{
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
    sign::CertifiedKey,
};
use time::OffsetDateTime;

#[derive(Debug)]
pub struct Identity {
    pub key: Arc<CertifiedKey>,
    pub serial: String,
    pub expires: OffsetDateTime,
}

/// The PEM parser's own errors quote the input, which may be a key, so none is passed on.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum IdentityError {
    #[error("the certificate is not X.509 in PEM")]
    Certificate,
    #[error("the key is not an unencrypted RSA, ECDSA or Ed25519 key in PEM")]
    Key,
    #[error("the key does not belong to the certificate")]
    Mismatch,
    #[error("the certificate expired at {0}")]
    Expired(OffsetDateTime),
    #[error("the certificate is not valid until {0}")]
    NotYetValid(OffsetDateTime),
}

impl Identity {
    pub fn from_pem(chain: &[u8], key: &[u8], now: OffsetDateTime) -> Result<Self, IdentityError> {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(chain)
            .collect::<Result<_, _>>()
            .map_err(|_| IdentityError::Certificate)?;
        let (_, leaf) = chain
            .first()
            .and_then(|der| x509_parser::parse_x509_certificate(der).ok())
            .ok_or(IdentityError::Certificate)?;
        let serial = leaf.raw_serial_as_string();
        let starts = leaf.validity().not_before.to_datetime();
        let expires = leaf.validity().not_after.to_datetime();
        if expires < now {
            return Err(IdentityError::Expired(expires));
        }

        let key = PrivateKeyDer::from_pem_slice(key).map_err(|_| IdentityError::Key)?;
        match CertifiedKey::from_der(chain, key, &super::provider()) {
            // Last of all, because this is the one fault that waiting mends.
            Ok(_) if now < starts => Err(IdentityError::NotYetValid(starts)),
            Ok(key) => Ok(Self { key: Arc::new(key), serial, expires }),
            Err(rustls::Error::InconsistentKeys(_)) => Err(IdentityError::Mismatch),
            Err(rustls::Error::InvalidCertificate(_)) => Err(IdentityError::Certificate),
            Err(_) => Err(IdentityError::Key),
        }
    }
}
