//! Why a request failed.

use std::{error::Error, iter, time::Duration};

use kube::core::Status;

#[derive(Debug, thiserror::Error)]
pub enum ApiError {
    /// No request could be made, as with a faulty kubeconfig.
    #[error("{0}")]
    Setup(String),
    /// The API server's own answer, such as 403 or 404.
    #[error("{:.500}", .0.message)]
    Refused(Box<Status>),
    #[error("{0} refused your credentials; log in again, or choose another --context")]
    Unauthorized(String),
    // What a credential plugin printed may be a token, so it is not repeated.
    #[error("cannot get credentials for {0}; `kubectl auth whoami` shows why")]
    NoCredentials(String),
    #[error(
        "cannot reach the cluster at {0} ({1}); check the network and --context, or read files with -f"
    )]
    Unreachable(String, String),
    #[error("{0} did not answer in {1:?}; check the network, or raise --request-timeout")]
    TimedOut(String, Duration),
    #[error("{0} does not answer like a Kubernetes API server; check --context")]
    Garbled(String),
}

impl ApiError {
    pub(super) fn new(error: kube::Error, server: &str) -> Self {
        let causes = || iter::successors(Some(&error as &dyn Error), |&error| error.source());
        if matches!(error, kube::Error::Auth(_))
            || causes().any(|it| it.is::<kube::client::AuthError>())
        {
            return Self::NoCredentials(server.to_owned());
        }
        let cause = match &error {
            // These print the proxy's URL, which may hold a password.
            kube::Error::ProxyProtocolUnsupported { .. }
            | kube::Error::ProxyProtocolDisabled { .. } => {
                "the proxy's protocol is not supported".to_owned()
            }
            _ => causes().last().map(ToString::to_string).unwrap_or_default(),
        };
        match error {
            kube::Error::Api(status) if status.code == 401 => Self::Unauthorized(server.to_owned()),
            kube::Error::Api(status) => Self::Refused(status),
            _ => Self::Unreachable(server.to_owned(), cause),
        }
    }

    /// The HTTP status, if the API server answered.
    pub fn code(&self) -> Option<u16> {
        if let Self::Refused(status) = self { Some(status.code) } else { None }
    }

    pub fn is_forbidden(&self) -> bool {
        self.code() == Some(403)
    }

    pub fn is_not_found(&self) -> bool {
        self.code() == Some(404)
    }
}
