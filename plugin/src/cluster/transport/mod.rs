//! HTTP to one server, with Go's rules for TLS and proxies.

mod route;
mod tls;

use std::{env, time::Instant};

use http::{
    HeaderValue, Request, Response,
    header::{AUTHORIZATION, PROXY_AUTHORIZATION, USER_AGENT},
};
use hyper::body::{Bytes, Incoming};
use hyper_rustls::HttpsConnector;
use hyper_util::{
    client::legacy::{self, Client},
    rt::{TokioExecutor, TokioTimer},
};
use kube::client::Body;
use scaling_connect::{Address, Secret, explain_handshake, proxy_from_environment};

use self::route::Route;
pub use self::tls::Tls;
use super::{ApiError, Log, error::root_cause};

const AGENT: &str = concat!("kubectl-scaling/", env!("CARGO_PKG_VERSION"));

/// A pool of connections. Its clones share them.
#[derive(Clone)]
pub struct Transport {
    client: Client<HttpsConnector<Route>, Body>,
    server: Address,
    proxy: Option<Address>,
    log: Log,
}

/// A request that got no answer.
pub struct Failure {
    pub error: ApiError,
    pub was_connected: bool,
}

impl Transport {
    /// Without a `proxy`, the environment decides on one.
    pub fn new(
        server: &Address,
        proxy: Option<Address>,
        tls: &Tls,
        log: Log,
    ) -> Result<Self, ApiError> {
        let proxy = match proxy {
            Some(proxy) => Some(proxy),
            None => proxy_from_environment(server, |name| env::var(name).ok())
                .map_err(|error| ApiError::Setup(error.to_string()))?,
        };
        if let Some(proxy) = &proxy {
            log(format_args!("reaching {server} through the proxy {proxy}"));
        }
        let needs_tls = server.is_https() || proxy.as_ref().is_some_and(Address::is_https);
        let layer = tls.layer(needs_tls).map_err(|error| ApiError::Setup(error.to_string()))?;
        // As in Go, an https proxy is held to the server's own TLS settings.
        let route = Route::new(layer.wrap(route::tcp()), proxy.clone());
        let client = Client::builder(TokioExecutor::new())
            .pool_timer(TokioTimer::new())
            .build(layer.wrap(route));
        Ok(Self { client, server: server.clone(), proxy, log })
    }

    /// Sends a request once. Its URL is absolute.
    pub async fn send(
        &self,
        request: &Request<Bytes>,
        authorization: Option<&Secret>,
    ) -> Result<Response<Incoming>, Failure> {
        let mut copy = request.clone().map(Body::from);
        copy.headers_mut().insert(USER_AGENT, HeaderValue::from_static(AGENT));
        let forwarder = self.proxy.as_ref().filter(|it| route::forwards(it, request.uri()));
        let for_proxy = forwarder.and_then(Address::authorization);
        for (name, value) in
            [(AUTHORIZATION, authorization), (PROXY_AUTHORIZATION, for_proxy.as_ref())]
        {
            let Some(value) = value else { continue };
            let value = header(value).map_err(|error| Failure { error, was_connected: false })?;
            copy.headers_mut().insert(name, value);
        }

        let started = Instant::now();
        let answer = self.client.request(copy).await.map_err(|error| self.explain(&error));
        let outcome = answer.as_ref().map_or("no answer".into(), |it| it.status().to_string());
        let millis = started.elapsed().as_millis();
        (self.log)(format_args!(
            "{} {}: {outcome} in {millis} ms",
            request.method(),
            request.uri()
        ));
        answer
    }

    fn explain(&self, error: &legacy::Error) -> Failure {
        let route = match &self.proxy {
            Some(proxy) => format!("{} through the proxy {proxy}", self.server),
            None => self.server.to_string(),
        };
        Failure {
            was_connected: !error.is_connect(),
            error: match explain_handshake(error) {
                Some(reason) => ApiError::Handshake(route, reason),
                None => ApiError::Unreachable(route, root_cause(error)),
            },
        }
    }
}

fn header(secret: &Secret) -> Result<HeaderValue, ApiError> {
    let mut value = HeaderValue::from_str(secret.expose()).map_err(|_| {
        ApiError::Setup("the token has a line break or another control character in it".into())
    })?;
    value.set_sensitive(true);
    Ok(value)
}
