//! The shared CA, and how it is stored.
//!
//! Replicas of different releases share the Secret during an upgrade, and one that cannot open it
//! replaces it. So the format is fixed: `ca.crt` is a PEM certificate, `ca.key` is its PKCS #8 key
//! as PEM, and other keys are left alone.
//!
//! The install with cert-manager keeps its CA in a Secret of the same name, as `tls.crt` and
//! `tls.key`. We sign with that CA if we have none. Replacing it would overwrite `ca.crt`, and
//! cert-manager cannot issue from a Secret whose `ca.crt` is a stranger to its `tls.crt`.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::ByteString;
use rcgen::{
    BasicConstraints, CertificateParams, DnType, ExtendedKeyUsagePurpose, IsCa, Issuer, KeyPair,
    KeyUsagePurpose,
};
use time::{Duration, OffsetDateTime};

use super::key::BorrowedKey;
use crate::tls::identity::{Identity, IdentityError};

const CERTIFICATE: &str = "ca.crt";
const KEY: &str = "ca.key";
const CERT_MANAGER_CERTIFICATE: &str = "tls.crt";
const CERT_MANAGER_KEY: &str = "tls.key";

const CA_LIFETIME: Duration = Duration::days(3650);
/// Longer than a serving certificate lives, so that none outlives its CA.
const CA_RENEW_BEFORE: Duration = Duration::days(365);
const SERVING_LIFETIME: Duration = Duration::days(90);
/// The API server's clock may be behind ours.
const BACKDATE: Duration = Duration::hours(1);

type SecretData = BTreeMap<String, ByteString>;

pub struct Authority {
    certificate: String,
    issuer: Signer,
}

enum Signer {
    Own(Box<Issuer<'static, KeyPair>>),
    CertManagers(Issuer<'static, BorrowedKey>),
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum AuthorityError {
    #[error("the Secret has no {0}")]
    Missing(&'static str),
    #[error("{CERTIFICATE} is not a CA certificate")]
    NotACa,
    #[error("the CA expires within a year")]
    Expiring,
    #[error(transparent)]
    Unusable(#[from] IdentityError),
    #[error("cannot make a certificate: {0}")]
    Signing(#[from] rcgen::Error),
}

impl Authority {
    /// Makes a new CA, and stores it in `data`.
    pub fn generate(data: &mut SecretData, now: OffsetDateTime) -> Result<Self, AuthorityError> {
        let mut params = CertificateParams::default();
        describe(&mut params, "scaling-webhook CA", now, CA_LIFETIME);
        params.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        params.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let key = KeyPair::generate()?;
        let certificate = params.self_signed(&key)?.pem();
        data.insert(CERTIFICATE.into(), ByteString(certificate.clone().into()));
        data.insert(KEY.into(), ByteString(key.serialize_pem().into()));
        Ok(Self { certificate, issuer: Signer::Own(Issuer::new(params, key).into()) })
    }

    /// The stored CA, or the reason to replace it.
    pub fn open(data: &SecretData, now: OffsetDateTime) -> Result<Self, AuthorityError> {
        Self::open_own(data, now)
            .or_else(|reason| Self::open_cert_managers(data, now).map_err(|_| reason))
    }

    fn open_own(data: &SecretData, now: OffsetDateTime) -> Result<Self, AuthorityError> {
        let (certificate, key) = (text(data, CERTIFICATE)?, text(data, KEY)?);
        usable_ca(&certificate, &key, now)?;
        let key = KeyPair::from_pem(&key).map_err(|_| IdentityError::Key)?;
        let issuer = Signer::Own(Issuer::from_ca_cert_pem(&certificate, key)?.into());
        Ok(Self { certificate, issuer })
    }

    fn open_cert_managers(data: &SecretData, now: OffsetDateTime) -> Result<Self, AuthorityError> {
        let certificate = text(data, CERT_MANAGER_CERTIFICATE)?;
        let pair = usable_ca(&certificate, &text(data, CERT_MANAGER_KEY)?, now)?;
        let key = BorrowedKey::of(&pair.key).ok_or(IdentityError::Key)?;
        let issuer = Signer::CertManagers(Issuer::from_ca_cert_pem(&certificate, key)?);
        Ok(Self { certificate, issuer })
    }

    /// The CA's own certificate, as PEM.
    pub fn certificate(&self) -> &str {
        &self.certificate
    }

    /// A serving certificate with a new key.
    pub fn issue(
        &self,
        hosts: &BTreeSet<String>,
        now: OffsetDateTime,
    ) -> Result<Identity, AuthorityError> {
        let mut params = CertificateParams::new(Vec::from_iter(hosts.iter().cloned()))?;
        describe(&mut params, "scaling-webhook", now, SERVING_LIFETIME);
        params.key_usages = vec![KeyUsagePurpose::DigitalSignature];
        params.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
        // Every CA of ours has the same name, and a bundle may hold two.
        params.use_authority_key_identifier_extension = true;
        let key = KeyPair::generate()?;
        let certificate = match &self.issuer {
            Signer::Own(issuer) => params.signed_by(&key, issuer)?,
            Signer::CertManagers(issuer) => params.signed_by(&key, issuer)?,
        };
        Ok(Identity::from_pem(certificate.pem().as_bytes(), key.serialize_pem().as_bytes(), now)?)
    }
}

fn text(data: &SecretData, name: &'static str) -> Result<String, AuthorityError> {
    let ByteString(bytes) = data.get(name).ok_or(AuthorityError::Missing(name))?;
    Ok(String::from_utf8_lossy(bytes).into_owned())
}

fn usable_ca(
    certificate: &str,
    key: &str,
    now: OffsetDateTime,
) -> Result<Identity, AuthorityError> {
    let pair = Identity::from_pem(certificate.as_bytes(), key.as_bytes(), now)?;
    if pair.expires - now < CA_RENEW_BEFORE {
        return Err(AuthorityError::Expiring);
    }
    let der = pair.key.end_entity_cert().map_err(|_| AuthorityError::NotACa)?;
    if !x509_parser::parse_x509_certificate(der).is_ok_and(|(_, parsed)| parsed.is_ca()) {
        return Err(AuthorityError::NotACa);
    }
    Ok(pair)
}

fn describe(params: &mut CertificateParams, name: &str, now: OffsetDateTime, lifetime: Duration) {
    params.distinguished_name.push(DnType::CommonName, name);
    params.not_before = now - BACKDATE;
    params.not_after = now + lifetime;
}

#[cfg(test)]
mod tests {
    use super::*;

    const NOW: OffsetDateTime = OffsetDateTime::UNIX_EPOCH.saturating_add(Duration::days(20_000));

    fn stored() -> SecretData {
        let mut data = SecretData::new();
        Authority::generate(&mut data, NOW).unwrap();
        data
    }

    #[test]
    fn a_ca_is_kept_until_its_last_year() {
        let (data, last_day) = (stored(), NOW + CA_LIFETIME - CA_RENEW_BEFORE);
        let authority = Authority::open(&data, last_day).unwrap();
        assert_eq!(authority.certificate().as_bytes(), data["ca.crt"].0);
        let a_day_later = Authority::open(&data, last_day + Duration::DAY);
        assert_eq!(a_day_later.err(), Some(AuthorityError::Expiring));
    }

    #[test]
    fn an_unusable_ca_says_why() {
        let with = |certificate: &[u8], key: &[u8]| {
            let entries = [(CERTIFICATE, certificate), (KEY, key)];
            let data = entries.map(|(name, bytes)| (name.into(), ByteString(bytes.into()))).into();
            Authority::open(&data, NOW).err().unwrap()
        };
        let (certificate, other_key) = (&stored()[CERTIFICATE].0, &stored()[KEY].0);
        assert_eq!(with(certificate, other_key), IdentityError::Mismatch.into());
        assert_eq!(with(certificate, b"\xff"), IdentityError::Key.into());
        assert_eq!(with(b"", other_key), IdentityError::Certificate.into());

        let leaf = rcgen::generate_simple_self_signed(["leaf".to_owned()]).unwrap();
        let (certificate, key) = (leaf.cert.pem(), leaf.signing_key.serialize_pem());
        assert_eq!(with(certificate.as_bytes(), key.as_bytes()), AuthorityError::NotACa);
    }
}
