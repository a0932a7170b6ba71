//! A stream of bytes to the server: direct, or through a proxy.

use std::{
    io,
    pin::Pin,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::BoxFuture;
use http::{Uri, uri::Scheme};
use hyper::rt::{Read, ReadBufCursor, Write};
use hyper_rustls::{HttpsConnector, MaybeHttpsStream};
use hyper_util::{
    client::legacy::connect::{
        Connected, Connection, HttpConnector,
        proxy::{SocksV5, Tunnel},
    },
    rt::TokioIo,
};
use scaling_connect::Address;
use tokio::net::TcpStream;
use tower::{BoxError, Service, ServiceExt};

/// client-go's time to dial, and between keep-alive probes.
const DIAL: Duration = Duration::from_secs(30);

pub fn tcp() -> HttpConnector {
    let mut tcp = HttpConnector::new();
    tcp.enforce_http(false);
    tcp.set_nodelay(true);
    tcp.set_connect_timeout(Some(DIAL));
    tcp.set_keepalive(Some(DIAL));
    tcp.set_keepalive_interval(Some(DIAL));
    tcp
}

/// Whether the proxy is handed the request itself, as plain HTTP is, and not asked for a tunnel.
pub fn forwards(proxy: &Address, server: &Uri) -> bool {
    !proxy.is_socks() && server.scheme() == Some(&Scheme::HTTP)
}

#[derive(Clone)]
pub struct Route {
    to_proxy: HttpsConnector<HttpConnector>,
    proxy: Option<Address>,
}

impl Route {
    pub fn new(to_proxy: HttpsConnector<HttpConnector>, proxy: Option<Address>) -> Self {
        Self { to_proxy, proxy }
    }

    async fn open(self, server: Uri) -> Result<Stream, BoxError> {
        let forwarded = self.proxy.as_ref().is_some_and(|proxy| forwards(proxy, &server));
        let io = match self.proxy {
            None => MaybeHttpsStream::Http(tcp().oneshot(server).await?),
            Some(proxy) if forwarded => self.to_proxy.oneshot(proxy.uri().clone()).await?,
            Some(proxy) if proxy.is_socks() => {
                let mut socks = SocksV5::new(format!("socks5://{proxy}").parse()?, tcp());
                if let Some((name, password)) = proxy.credentials() {
                    socks = socks.with_auth(name.to_owned(), password.expose().to_owned());
                }
                MaybeHttpsStream::Http(socks.oneshot(server).await?)
            }
            Some(proxy) => {
                let mut tunnel = Tunnel::new(proxy.uri().clone(), self.to_proxy);
                if let Some(authorization) = proxy.authorization() {
                    tunnel = tunnel.with_auth(super::header(&authorization)?);
                }
                tunnel.oneshot(server).await?
            }
        };
        Ok(Stream { io, forwarded })
    }
}

impl Service<Uri> for Route {
    type Response = Stream;
    type Error = BoxError;
    type Future = BoxFuture<'static, Result<Stream, BoxError>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), BoxError>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, server: Uri) -> Self::Future {
        Box::pin(self.clone().open(server))
    }
}

/// Only the stream can tell hyper to send a proxy the whole URL.
pub struct Stream {
    io: MaybeHttpsStream<TokioIo<TcpStream>>,
    forwarded: bool,
}

impl Connection for Stream {
    fn connected(&self) -> Connected {
        Connected::new().proxy(self.forwarded)
    }
}

impl Read for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: ReadBufCursor<'_>,
    ) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_read(cx, buffer)
    }
}

impl Write for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        Pin::new(&mut self.io).poll_write(cx, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_flush(cx)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.io).poll_shutdown(cx)
    }
}
