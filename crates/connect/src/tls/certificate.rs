//! One certificate, and what Go asks of it.

use std::sync::Arc;

use rustls::{
    CertificateError, Error, OtherError,
    pki_types::{
        CertificateDer, SignatureVerificationAlgorithm, SubjectPublicKeyInfoDer, UnixTime,
    },
};
use webpki::RawPublicKeyEntity;
use x509_parser::{
    extensions::ParsedExtension as Extension,
    oid_registry::{OID_PKCS1_SHA1WITHRSA, OID_SIG_ECDSA_WITH_SHA512},
    prelude::{FromDer, Validity, X509Certificate, X509Version},
    public_key::PublicKey,
};

use super::WAY_ROUND;

pub type Algorithms<'a> = &'a [&'a dyn SignatureVerificationAlgorithm];

pub struct Certificate<'a> {
    pub der: &'a CertificateDer<'a>,
    pub x509: X509Certificate<'a>,
}

impl<'a> Certificate<'a> {
    pub fn parse(der: &'a CertificateDer<'a>) -> Result<Self, Error> {
        match X509Certificate::from_der(der) {
            Ok(([], x509)) => Ok(Self { der, x509 }),
            _ => Err(CertificateError::BadEncoding.into()),
        }
    }

    pub fn key(&self) -> SubjectPublicKeyInfoDer<'_> {
        self.x509.public_key().raw.into()
    }

    /// Whether this certificate's key made the signature.
    pub fn signed(&self, message: &[u8], signature: &[u8], algorithms: Algorithms<'_>) -> bool {
        RawPublicKeyEntity::try_from(&self.key()).is_ok_and(|key| {
            algorithms.iter().any(|&it| key.verify_signature(it, message, signature).is_ok())
        })
    }

    /// What Go asks of every certificate on the path.
    pub fn check(&self, now: UnixTime, who: &str) -> Result<(), Error> {
        let refuse = |reason: &str| Err(refusal(format!("{who} {reason}")));
        let Validity { not_before, not_after } = self.x509.validity();
        let now = i64::try_from(now.as_secs()).unwrap_or(i64::MAX);
        if now < not_before.timestamp() {
            return refuse(&format!("is not valid before {not_before}; check the clock"));
        }
        if now > not_after.timestamp() {
            return refuse(&format!("expired on {not_after}; renew it, or check the clock"));
        }
        if self.x509.raw_serial().first().is_some_and(|byte| byte & 0x80 != 0) {
            return refuse("has a negative serial number; reissue it");
        }
        for extension in self.x509.extensions() {
            match extension.parsed_extension() {
                Extension::ExtendedKeyUsage(usage) if !usage.server_auth && !usage.any => {
                    return refuse("is not for servers; reissue it with the usage serverAuth");
                }
                Extension::BasicConstraints(_)
                | Extension::CertificatePolicies(_)
                | Extension::ExtendedKeyUsage(_)
                | Extension::KeyUsage(_)
                | Extension::NameConstraints(_)
                | Extension::SubjectAlternativeName(_) => {}
                other if extension.critical || matches!(other, Extension::PolicyConstraints(_)) => {
                    return refuse(&format!(
                        "has the unsupported extension {}; if kubectl takes it, {WAY_ROUND}",
                        extension.oid
                    ));
                }
                _ => {}
            }
        }
        let is_malformed = self.x509.signature_algorithm != self.x509.tbs_certificate.signature
            || self.x509.extensions_map().is_err()
            || self.x509.basic_constraints().is_err()
            || self.x509.key_usage().is_err()
            || self.x509.extended_key_usage().is_err()
            || self.x509.name_constraints().is_err();
        if is_malformed { refuse("is malformed; reissue it") } else { Ok(()) }
    }

    /// What Go asks of one that signs, with `below` other CAs between it and the server.
    pub fn check_issuer(&self, now: UnixTime, is_root: bool, below: usize) -> Result<(), Error> {
        self.check(now, "the certificate of its CA")?;
        let is_ca = match self.x509.basic_constraints().ok().flatten() {
            Some(it) => {
                it.value.ca && it.value.path_len_constraint.is_none_or(|max| below <= max as usize)
            }
            None => is_root && self.x509.version() != X509Version::V3,
        };
        let usage = self.x509.key_usage().ok().flatten();
        if is_ca && usage.is_none_or(|it| it.value.key_cert_sign()) {
            return Ok(());
        }
        Err(refusal("its certificate is signed by one that may not sign it; reissue it".into()))
    }

    /// Tells a key that ring cannot use from one whose signature is wrong.
    pub fn unsupported_key(&self, who: &str) -> Option<Error> {
        let kind = match self.x509.public_key().parsed().ok()? {
            PublicKey::EC(point) if point.key_size() > 384 => "P-521",
            PublicKey::RSA(key) if key.key_size() < 2040 => "RSA below 2048 bits",
            _ => return None,
        };
        Some(refusal(format!("{who} has an unsupported key ({kind}); {WAY_ROUND}")))
    }

    /// The same for the hash in this certificate's own signature.
    pub fn unsupported_hash(&self) -> Option<Error> {
        let hash = &self.x509.signature_algorithm.algorithm;
        let reason = if *hash == OID_PKCS1_SHA1WITHRSA {
            "SHA-1, which is not safe; reissue it".to_owned()
        } else if *hash == OID_SIG_ECDSA_WITH_SHA512 {
            format!("ECDSA and SHA-512, which is unsupported; {WAY_ROUND}")
        } else {
            return None;
        };
        Some(refusal(format!("its certificate is signed with {reason}")))
    }
}

pub fn refusal(reason: String) -> Error {
    let reason: Box<dyn std::error::Error + Send + Sync> = reason.into();
    CertificateError::Other(OtherError(Arc::from(reason))).into()
}
