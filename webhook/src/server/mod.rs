//! HTTPS for reviews, and plain HTTP for probes and metrics.
//!
//! Both ports share the same workers. That costs no further threads, and a probe that passes has
//! shown that reviews would be answered too.

mod admin;
mod body;
mod refusal;
mod review;
mod shutdown;
mod stall;

use std::{
    io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::Arc,
};

use actix_web::{App, HttpRequest, HttpResponse, HttpServer, web};

use self::{body::BodyReader, shutdown::Shutdown};
use crate::{
    admission::Admission,
    cli::ServerOptions,
    metrics::{Metrics, Recorder},
    tls,
};

/// actix would start one for each core of the node. Two answer more than an API server can ask.
const WORKERS: usize = 2;
/// Further connections wait in the kernel's backlog, where they cost us no memory.
const CONNECTIONS_PER_WORKER: usize = 256;
const DRAIN_SECONDS: u64 = 10;

#[derive(Debug, thiserror::Error)]
pub enum ServerError {
    #[error("cannot listen on {0}: {1}")]
    Listen(SocketAddr, io::Error),
    #[error("cannot set up TLS: {0}")]
    Tls(#[from] rustls::Error),
    #[error("cannot serve: {0}")]
    Io(#[from] io::Error),
}

/// What all workers share.
struct Shared {
    admission: Admission,
    bodies: BodyReader,
    certificate: Arc<tls::Store>,
    metrics: Arc<Metrics>,
    shutdown: Shutdown,
}

/// What a handler gets.
struct Worker {
    shared: Arc<Shared>,
    recorder: Recorder,
}

/// Serves until a signal, then drains.
pub async fn run(
    options: ServerOptions,
    admission: Admission,
    certificate: Arc<tls::Store>,
    metrics: Metrics,
) -> Result<(), ServerError> {
    let tls = certificate.server_config()?;
    let shutdown = Shutdown::default();
    let time_to_drain = shutdown.on_signal(options.shutdown_delay)?;
    let bodies = BodyReader::new(options.read_timeout);
    let shared =
        Arc::new(Shared { admission, bodies, certificate, metrics: Arc::new(metrics), shutdown });
    let app = move || {
        let recorder = Recorder::new(Arc::clone(&shared.metrics));
        let worker = web::Data::new(Worker { shared: Arc::clone(&shared), recorder });
        App::new().app_data(worker).default_service(web::to(dispatch))
    };

    let (listen, admin) = (reachable(options.listen), reachable(options.admin_listen));
    // Long enough for actix's more polite timeouts to come first.
    let stalled_after = options.idle_timeout + 2 * options.read_timeout;
    let server = HttpServer::new(app)
        .on_connect(move |connection, data| stall::watch(connection, data, stalled_after))
        .tcp_nodelay(true)
        .workers(WORKERS)
        .worker_max_blocking_threads(1)
        .max_connections(CONNECTIONS_PER_WORKER)
        .tls_handshake_timeout(options.read_timeout)
        .client_request_timeout(options.read_timeout)
        .keep_alive(options.idle_timeout)
        .shutdown_signal(time_to_drain)
        .shutdown_timeout(DRAIN_SECONDS)
        .bind_rustls_0_23(listen, tls)
        .map_err(|error| ServerError::Listen(listen, error))?
        .bind(admin)
        .map_err(|error| ServerError::Listen(admin, error))?;

    // As bound, which tells the port if 0 was asked for.
    if let [listen, admin] = server.addrs()[..] {
        tracing::info!(version = env!("CARGO_PKG_VERSION"), %listen, %admin, "listening");
    }
    server.run().await?;
    tracing::info!("stopped");
    Ok(())
}

async fn dispatch(
    request: HttpRequest,
    payload: web::Payload,
    worker: web::Data<Worker>,
) -> HttpResponse {
    // This tells the listeners apart, and no header can change it.
    if request.app_config().secure() {
        stall::note_activity(&request);
        review::respond(&request, payload, &worker).await
    } else {
        admin::respond(&request, &worker.shared)
    }
}

/// `[::]` takes both IP families, so one manifest suits every cluster, except on nodes whose
/// kernel has no IPv6. There it becomes `0.0.0.0`.
fn reachable(address: SocketAddr) -> SocketAddr {
    if address.ip() == Ipv6Addr::UNSPECIFIED && tokio::net::TcpSocket::new_v6().is_err() {
        (Ipv4Addr::UNSPECIFIED, address.port()).into()
    } else {
        address
    }
}
