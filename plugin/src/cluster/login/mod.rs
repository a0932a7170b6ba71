//! Credentials that stay fresh for as long as the process runs.

mod exec;
mod issuer;
mod oidc;

use std::{path::Path, sync::Arc};

use chrono::{DateTime, TimeDelta, Utc};
use scaling_connect::{Login, Pem, Secret, Target};
use tower::BoxError;

use super::{ApiError, Log, kubeconfig, transport::Tls};

/// Keeps a login that is always out of date, as with a wrong clock, from running in a loop.
const SHORTEST_LIFE: TimeDelta = TimeDelta::seconds(1);
/// Longer than the names that people give files, and shorter than a key in base64.
const LONGEST_NAME: usize = 120;

/// All that a request shows to the server, and asks of it.
#[derive(Clone, PartialEq, Eq)]
pub struct Credentials {
    pub authorization: Option<Secret>,
    pub tls: Tls,
}

/// Files are read for every request, because the kubelet and others replace them. A login is
/// repeated only when it has expired or been refused.
pub struct Keeper {
    target: Target,
    log: Log,
    last: Option<Arc<Credentials>>,
    expires: Option<DateTime<Utc>>,
}

impl Keeper {
    pub fn new(target: Target, log: Log) -> Self {
        Self { target, log, last: None, expires: None }
    }

    /// `refused` is what the server has just answered with 401, if anything.
    pub fn current(&mut self, refused: Option<&Credentials>) -> Result<Arc<Credentials>, ApiError> {
        let mut next = self.last.as_deref().cloned().unwrap_or_else(|| self.unread());
        // A file that is being replaced may be missing for a moment, and what it held still works.
        if let Err(error) = self.read_files(&mut next)
            && self.last.is_none()
        {
            return Err(ApiError::Setup(error.to_string()));
        }
        let expired = self.expires.is_some_and(|time| time <= Utc::now());
        if self.last.is_none() || expired || self.last.as_deref() == refused {
            let expires = self.log_in(&mut next).map_err(|error| {
                ApiError::NoCredentials(self.target.server.to_string(), error.to_string())
            })?;
            self.expires = expires.map(|time| time.max(Utc::now() + SHORTEST_LIFE));
        }
        Ok(Arc::clone(self.last.insert(Arc::new(next))))
    }

    fn unread(&self) -> Credentials {
        let Target { insecure, server_name, login, .. } = self.target.clone();
        let authorization = match login {
            Login::Fixed(header) | Login::TokenFile(_, header) => header,
            Login::Exec(_) | Login::Oidc { .. } => None,
        };
        Credentials { authorization, tls: Tls { insecure, server_name, ..Tls::default() } }
    }

    fn read_files(&self, credentials: &mut Credentials) -> Result<(), BoxError> {
        let token = self.read_token(&mut credentials.authorization);
        if let Some(authority) = &self.target.authority {
            credentials.tls.authority = Some(load(authority)?);
        }
        if let Some((certificate, key)) = &self.target.certificate {
            credentials.tls.certificate = Some((load(certificate)?, load(key)?));
        }
        token
    }

    fn read_token(&self, authorization: &mut Option<Secret>) -> Result<(), BoxError> {
        let Login::TokenFile(file, _) = &self.target.login else { return Ok(()) };
        match read(file) {
            Ok(token) => *authorization = Some(Secret::bearer(token.expose())),
            Err(error) if authorization.is_none() => return Err(error),
            Err(_) => {}
        }
        Ok(())
    }

    /// Returns when to log in again.
    fn log_in(&mut self, credentials: &mut Credentials) -> Result<Option<DateTime<Utc>>, BoxError> {
        match &mut self.target.login {
            Login::Fixed(_) | Login::TokenFile(..) => Ok(None),
            Login::Exec(plugin) => {
                let answer = exec::run(plugin, credentials.tls.authority.as_ref(), self.log)?;
                credentials.authorization = answer.authorization;
                credentials.tls.certificate = answer.certificate;
                Ok(answer.expires)
            }
            Login::Oidc { config, file, user } => {
                if config.expires()? <= Utc::now() {
                    **config = oidc::refresh(file, user, self.log)?;
                }
                credentials.authorization = Some(Secret::bearer(config.id_token.expose()));
                Ok(Some(config.expires()?))
            }
        }
    }
}

fn load(pem: &Pem) -> Result<Secret, BoxError> {
    match pem {
        Pem::Text(text) => Ok(text.clone()),
        Pem::File(file) => read(file),
    }
}

fn read(file: &Path) -> Result<Secret, BoxError> {
    let cause = match kubeconfig::read(file) {
        Ok(text) if !text.trim().is_empty() => return Ok(text.into()),
        Ok(_) => "it is empty".to_owned(),
        Err(error) => error.to_string(),
    };
    // A key or a token may have been pasted where the name of its file belongs.
    let name = file.to_string_lossy();
    if name.contains('\n') || file.iter().any(|part| part.len() > LONGEST_NAME) {
        return Err("cannot read a file whose name looks like a key or a token; use the field that ends in -data, or token".into());
    }
    Err(format!("cannot read {name}: {cause}").into())
}
