//! The life of a request below kube: fresh credentials, and another try where one is due.

use std::{
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use http::{Method, Request, Response, StatusCode};
use hyper::body::Incoming;
use kube::client::{Body, ConfigExt};
use scaling_connect::{Target, retry_delay};
use tower::{BoxError, ServiceBuilder};
use tower_http::decompression::DecompressionLayer;

use super::{
    ApiError, Log, Options,
    login::{Credentials, Keeper},
    transport::Transport,
};

/// How long retries may go on where requests have no timeout.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Session {
    target: Target,
    patience: Duration,
    log: Log,
    state: Mutex<State>,
}

struct State {
    keeper: Keeper,
    /// What `transport` was built for.
    credentials: Arc<Credentials>,
    transport: Transport,
}

impl Session {
    pub fn open(target: Target, options: &Options) -> Result<Self, ApiError> {
        let mut keeper = Keeper::new(target.clone(), options.log);
        let credentials = keeper.current(None)?;
        let transport = transport(&target, &credentials, options.log)?;
        let state = Mutex::new(State { keeper, credentials, transport });
        Ok(Self { target, patience: options.timeout.unwrap_or(PATIENCE), log: options.log, state })
    }

    /// A client whose every request goes through this session. Needs a runtime.
    pub fn client(self: &Arc<Self>) -> Result<kube::Client, ApiError> {
        let target = &self.target;
        let mut config = kube::Config::new(target.server.uri().clone());
        config.auth_info.impersonate.clone_from(&target.r#as);
        config.auth_info.impersonate_uid.clone_from(&target.as_uid);
        config.auth_info.impersonate_groups = Some(target.as_groups.clone());
        config.auth_info.impersonate_user_extra =
            Some(target.as_extra.clone().into_iter().collect());
        let impersonation = config.extra_headers_layer().map_err(|_| {
            ApiError::Setup("cannot impersonate a name that has control characters".into())
        })?;
        let session = Arc::clone(self);
        let service = ServiceBuilder::new()
            .layer(config.base_uri_layer())
            .layer(impersonation)
            .layer(DecompressionLayer::new().gzip(target.compress))
            .service_fn(move |request| Arc::clone(&session).call(request));
        Ok(kube::Client::new(service, &target.namespace))
    }

    /// Logs in again if that is due. Blocks for as long as it takes.
    pub fn renew(&self) -> Result<(), ApiError> {
        self.prepare(None).map(drop)
    }

    fn prepare(
        &self,
        refused: Option<&Credentials>,
    ) -> Result<(Arc<Credentials>, Transport), ApiError> {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        let credentials = state.keeper.current(refused)?;
        // An open connection keeps the certificates that it started with.
        if credentials.tls != state.credentials.tls {
            state.transport = transport(&self.target, &credentials, self.log)?;
        }
        state.credentials = Arc::clone(&credentials);
        Ok((credentials, state.transport.clone()))
    }

    async fn prepare_aside(
        self: &Arc<Self>,
        refused: Option<Arc<Credentials>>,
    ) -> Result<(Arc<Credentials>, Transport), BoxError> {
        let session = Arc::clone(self);
        Ok(tokio::task::spawn_blocking(move || session.prepare(refused.as_deref())).await??)
    }

    async fn call(self: Arc<Self>, request: Request<Body>) -> Result<Response<Incoming>, BoxError> {
        let (head, body) = request.into_parts();
        let request = Request::from_parts(head, body.collect_bytes().await?);
        let started = Instant::now();
        let (mut retries, mut may_renew) = (0, true);
        let mut may_redial = request.method() == Method::GET;
        loop {
            let (credentials, transport) = self.prepare_aside(None).await?;
            let response = match transport.send(&request, credentials.authorization.as_ref()).await
            {
                Ok(response) => response,
                // Between requests, nothing notices that the server has closed an idle connection.
                Err(failure) if failure.was_connected && may_redial => {
                    may_redial = false;
                    continue;
                }
                Err(failure) => return Err(failure.error.into()),
            };
            if response.status() == StatusCode::UNAUTHORIZED && may_renew {
                may_renew = false;
                if self.prepare_aside(Some(Arc::clone(&credentials))).await?.0 != credentials {
                    continue;
                }
            }
            if response.status().is_redirection() {
                return Err(ApiError::Redirected(self.target.server.to_string()).into());
            }
            let left = self.patience.saturating_sub(started.elapsed());
            let delay = retry_delay(response.status(), response.headers(), retries);
            let Some(delay) = delay.filter(|&delay| delay < left) else { return Ok(response) };
            (self.log)(format_args!("asking again in {delay:?}"));
            tokio::time::sleep(delay).await;
            retries += 1;
        }
    }
}

fn transport(target: &Target, credentials: &Credentials, log: Log) -> Result<Transport, ApiError> {
    Transport::new(&target.server, target.proxy.clone(), &credentials.tls, log)
}
