//! The path from a server's certificate to a root.
//!
//! webpki checks names, signatures and name constraints. It cannot choose the path, because it
//! differs from Go both ways: it refuses a server's certificate that is a CA or is itself the root,
//! and it never looks at a root's dates, usage or path length.

use rustls::{
    CertificateError, Error,
    client::verify_server_name,
    pki_types::{CertificateDer, ServerName, UnixTime},
    server::ParsedCertificate,
};
use webpki::{EndEntityCert, KeyUsage, anchor_from_trusted_cert};

use super::{
    WAY_ROUND,
    certificate::{Algorithms, Certificate, refusal},
};

/// Go's limit on the work that a server can ask for.
const MAX_SIGNATURES: usize = 100;

pub fn verify(
    leaf: &CertificateDer<'_>,
    intermediates: &[CertificateDer<'_>],
    roots: &[CertificateDer<'_>],
    name: &ServerName<'_>,
    now: UnixTime,
    algorithms: Algorithms<'_>,
) -> Result<(), Error> {
    let server = Certificate::parse(leaf)?;
    server.check(now, "its certificate")?;
    if !matches!(server.x509.subject_alternative_name(), Ok(Some(_))) {
        return Err(refusal("its certificate has no subjectAltName; reissue it with one".into()));
    }
    verify_server_name(&ParsedCertificate::try_from(leaf)?, name)?;
    if roots.iter().any(|root| root == leaf) {
        return Ok(());
    }
    let issuers =
        roots.iter().map(|it| (it, true)).chain(intermediates.iter().map(|it| (it, false)));
    let issuers: Vec<_> = issuers
        .filter_map(|(der, is_root)| Some((Certificate::parse(der).ok()?, is_root)))
        .collect();
    Search { issuers: &issuers, now, algorithms, budget: MAX_SIGNATURES }.extend(&[&server])
}

struct Search<'a> {
    /// Each with whether it is a root.
    issuers: &'a [(Certificate<'a>, bool)],
    now: UnixTime,
    algorithms: Algorithms<'a>,
    budget: usize,
}

impl<'a> Search<'a> {
    /// Succeeds if `path`, which starts at the server, can be continued to a root.
    fn extend(&mut self, path: &[&Certificate<'a>]) -> Result<(), Error> {
        let mut failure = CertificateError::UnknownIssuer.into();
        let Some(child) = path.last() else { return Err(failure) };
        for (issuer, is_root) in self.issuers {
            let named = issuer.x509.subject().as_raw() == child.x509.issuer().as_raw();
            if !named || path.iter().any(|it| it.der == issuer.der) || self.budget == 0 {
                continue;
            }
            self.budget -= 1;
            let signature = &child.x509.signature_value.data;
            if !issuer.signed(child.x509.tbs_certificate.as_ref(), signature, self.algorithms) {
                failure = issuer
                    .unsupported_key("its CA")
                    .or_else(|| child.unsupported_hash())
                    .unwrap_or(failure);
                continue;
            }
            let longer = [path, &[issuer]].concat();
            let outcome = issuer.check_issuer(self.now, *is_root, path.len() - 1).and_then(|()| {
                if *is_root { self.check_name_constraints(&longer) } else { self.extend(&longer) }
            });
            match outcome {
                Ok(()) => return Ok(()),
                Err(error) => failure = error,
            }
        }
        Err(failure)
    }

    fn check_name_constraints(&self, path: &[&Certificate<'_>]) -> Result<(), Error> {
        let [leaf, between @ .., root] = path else { return Ok(()) };
        if path[1..].iter().all(|it| matches!(it.x509.name_constraints(), Ok(None))) {
            return Ok(());
        }
        let between: Vec<_> = between.iter().map(|it| it.der.clone()).collect();
        let check = || {
            let (roots, usage) = ([anchor_from_trusted_cert(root.der)?], KeyUsage::server_auth());
            EndEntityCert::try_from(leaf.der)?
                .verify_for_usage(self.algorithms, &roots, &between, self.now, usage, None, None)
                .map(drop)
        };
        check().map_err(|error: webpki::Error| {
            refusal(format!(
                "its certificate fails its CA's name constraints ({error}); if kubectl takes it, {WAY_ROUND}"
            ))
        })
    }
}
