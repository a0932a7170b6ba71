//! How kubectl connects: which cluster it calls, through which proxy, as whom, and whom it trusts.
//!
//! The rules are those of client-go and Go's standard library. The caller reads the files, runs
//! the programs and opens the sockets. No error and no `Debug` output holds a secret.

mod address;
mod exec;
mod kubeconfig;
mod oidc;
mod proxy;
mod retry;
mod secret;
mod tls;

pub use self::{
    address::Address,
    exec::{Exec, ExecCredential, ExecError},
    kubeconfig::{ConfigError, Kubeconfig, Login, Overrides, Pem, Pod, Target},
    oidc::{Oidc, OidcError, with_tokens},
    proxy::{InvalidProxy, proxy_from_environment},
    retry::retry_delay,
    secret::Secret,
    tls::{Identity, TlsError, Trust, client_config, crypto_provider, explain_handshake},
};
