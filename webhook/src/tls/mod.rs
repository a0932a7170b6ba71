//! The serving certificate, which [`files`] or [`self_signed`] keeps fresh while the server runs.

pub mod files;
mod identity;
pub mod self_signed;

use std::{
    fmt::Display,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

use rustls::{
    ServerConfig,
    crypto::{CryptoProvider, ring},
    server::{ClientHello, ResolvesServerCert},
    sign::CertifiedKey,
};
use time::OffsetDateTime;

use self::identity::Identity;
use crate::metrics::CertificateMetrics;

#[expect(deprecated, reason = "ring has no post-quantum key exchange, as docs/webhook.md says")]
fn provider() -> CryptoProvider {
    ring::default_provider()
}

/// Holds the last good certificate. New handshakes get it; open connections are left alone.
#[derive(Debug)]
pub struct Store {
    state: Mutex<State>,
    metrics: CertificateMetrics,
}

#[derive(Debug, Default)]
struct State {
    identity: Option<Identity>,
    last_failure: Option<String>,
}

impl Store {
    pub fn new(metrics: CertificateMetrics) -> Self {
        Self { state: Mutex::default(), metrics }
    }

    pub fn can_serve(&self) -> bool {
        let now = OffsetDateTime::now_utc();
        self.state().identity.as_ref().is_some_and(|identity| now <= identity.expires)
    }

    pub fn server_config(self: &Arc<Self>) -> Result<ServerConfig, rustls::Error> {
        Ok(ServerConfig::builder_with_provider(Arc::new(provider()))
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_cert_resolver(self.clone()))
    }

    /// Serves `identity` from now on.
    fn set(&self, identity: Identity) {
        let (expires, serial) = (identity.expires, identity.serial.clone());
        let chain = identity.key.cert.clone();
        let previous = self.state().identity.replace(identity);
        self.metrics.expiry.set(expires.unix_timestamp());
        if previous.is_none_or(|previous| previous.key.cert != chain) {
            tracing::info!(serial, %expires, "serving a new certificate");
        }
    }

    /// Takes note of how an attempt to refresh went. A lasting failure is logged only once.
    fn report(&self, attempt: Result<(), impl Display>) {
        let failure = attempt.err().map(|error| error.to_string());
        let previous = std::mem::replace(&mut self.state().last_failure, failure.clone());
        if failure.is_some() {
            self.metrics.failures.inc();
        }
        match failure {
            _ if failure == previous => {}
            Some(error) => tracing::warn!(error, "cannot refresh the certificate"),
            None => tracing::info!("refreshing the certificate works again"),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ResolvesServerCert for Store {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        self.state().identity.as_ref().map(|identity| Arc::clone(&identity.key))
    }
}
