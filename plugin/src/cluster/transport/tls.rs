//! TLS settings, and the system's CAs where they name none.

use std::sync::Arc;

use hyper_rustls::{FixedServerNameResolver, HttpsConnector, HttpsConnectorBuilder};
use rustls::{ClientConfig, client::danger::ServerCertVerifier, pki_types::ServerName};
use scaling_connect::{Identity, Secret, Trust, client_config, crypto_provider};
use tower::BoxError;

/// Certificates and keys are PEM.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tls {
    pub authority: Option<Secret>,
    pub insecure: bool,
    pub server_name: Option<String>,
    pub certificate: Option<(Secret, Secret)>,
}

pub struct TlsLayer {
    config: ClientConfig,
    server_name: Option<ServerName<'static>>,
}

impl Tls {
    /// Unless it is `needed`, it trusts nobody, which saves loading the system's CAs.
    pub(super) fn layer(&self, needed: bool) -> Result<TlsLayer, BoxError> {
        let verifier: Arc<dyn ServerCertVerifier> = match &self.authority {
            Some(pem) => Arc::new(Trust::pem(pem.expose().as_bytes())?),
            None if self.insecure => Arc::new(Trust::anyone()),
            None if !needed => Arc::new(Trust::roots(Vec::new())),
            // On these two systems, Go too leaves the verdict to the system.
            None if cfg!(any(windows, target_os = "macos")) => {
                Arc::new(rustls_platform_verifier::Verifier::new(crypto_provider().into())?)
            }
            None => Arc::new(Trust::roots(rustls_native_certs::load_native_certs().certs)),
        };
        let identity = self.certificate.as_ref().map(|(certificate, key)| {
            Identity::new(certificate.expose().as_bytes(), key.expose().as_bytes())
        });
        let server_name = self.server_name.clone().map(ServerName::try_from).transpose();
        Ok(TlsLayer {
            config: client_config(verifier, identity.transpose()?)?,
            server_name: server_name
                .map_err(|_| "tls-server-name must be a host name, without a port")?,
        })
    }
}

impl TlsLayer {
    /// A connector that adds TLS for `https` URLs.
    pub fn wrap<C>(&self, connector: C) -> HttpsConnector<C> {
        let mut builder =
            HttpsConnectorBuilder::new().with_tls_config(self.config.clone()).https_or_http();
        if let Some(name) = &self.server_name {
            builder = builder.with_server_name_resolver(FixedServerNameResolver::new(name.clone()));
        }
        builder.enable_http1().wrap_connector(connector)
    }
}
