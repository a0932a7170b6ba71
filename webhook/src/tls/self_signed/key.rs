//! The key of a CA that cert-manager made. It is in SEC 1 form, which rustls reads and rcgen does not.

use rcgen::{PublicKeyData, SignatureAlgorithm, SigningKey};
use rustls::{
    SignatureScheme,
    sign::{CertifiedKey, Signer},
};

/// Each kind of key that cert-manager makes and rustls can sign with, as both libraries name it.
static ALGORITHMS: [(SignatureScheme, &SignatureAlgorithm); 4] = [
    (SignatureScheme::ECDSA_NISTP256_SHA256, &rcgen::PKCS_ECDSA_P256_SHA256),
    (SignatureScheme::ECDSA_NISTP384_SHA384, &rcgen::PKCS_ECDSA_P384_SHA384),
    (SignatureScheme::ED25519, &rcgen::PKCS_ED25519),
    (SignatureScheme::RSA_PKCS1_SHA256, &rcgen::PKCS_RSA_SHA256),
];

pub struct BorrowedKey {
    signer: Box<dyn Signer>,
    algorithm: &'static SignatureAlgorithm,
    public: Vec<u8>,
}

impl BorrowedKey {
    pub fn of(pair: &CertifiedKey) -> Option<Self> {
        let (_, certificate) = x509_parser::parse_x509_certificate(pair.cert.first()?).ok()?;
        let (signer, algorithm) = ALGORITHMS.iter().find_map(|&(scheme, algorithm)| {
            Some((pair.key.choose_scheme(&[scheme])?, algorithm))
        })?;
        Some(Self {
            signer,
            algorithm,
            public: certificate.public_key().subject_public_key.data.to_vec(),
        })
    }
}

impl PublicKeyData for BorrowedKey {
    fn der_bytes(&self) -> &[u8] {
        &self.public
    }

    fn algorithm(&self) -> &'static SignatureAlgorithm {
        self.algorithm
    }
}

impl SigningKey for BorrowedKey {
    fn sign(&self, message: &[u8]) -> Result<Vec<u8>, rcgen::Error> {
        self.signer.sign(message).map_err(|_| rcgen::Error::RemoteKeyError)
    }
}
