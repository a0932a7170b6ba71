//! The key of a CA that cert-manager made. It is in SEC 1 form, which rustls reads and rcgen does not.

use rcgen::{PublicKeyData, SignatureAlgorithm, SigningKey};
use rustls::{
    SignatureScheme,
    sign::{CertifiedKey, Signer},
};

/// A P-256 key, as `certmanager/ca.yaml` asks for.
pub struct BorrowedKey {
    signer: Box<dyn Signer>,
    public: Vec<u8>,
}

impl BorrowedKey {
    pub fn of(pair: &CertifiedKey) -> Option<Self> {
        let (_, certificate) = x509_parser::parse_x509_certificate(pair.cert.first()?).ok()?;
        Some(Self {
            signer: pair.key.choose_scheme(&[SignatureScheme::ECDSA_NISTP256_SHA256])?,
            public: certificate.public_key().subject_public_key.data.to_vec(),
        })
    }
}

impl PublicKeyData for BorrowedKey {
    fn der_bytes(&self) -> &[u8] {
        &self.public
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        &rcgen::PKCS_ECDSA_P256_SHA256
    }
}

impl SigningKey for BorrowedKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        self.signer.sign(message).map_err(|_| rcgen::Error::RemoteKeyError)
    }
}
