//! Closes the connections that actix's own timeouts miss, such as one whose client has stopped
//! reading.

use std::{
    any::Any,
    cell::Cell,
    net::{Shutdown, TcpStream},
    os::fd::AsFd,
    rc::{Rc, Weak},
    time::Duration,
};

use actix_tls::accept::rustls_0_23::TlsStream;
use actix_web::{HttpRequest, dev::Extensions, rt};

/// Lives as long as its connection.
struct Watched {
    socket: TcpStream,
    active: Cell<bool>,
}

/// The watcher's task would otherwise sleep on long after its connection.
struct AbortOnDrop(rt::task::JoinHandle<()>);

impl Drop for AbortOnDrop {
    fn drop(&mut self) {
        self.0.abort();
    }
}

/// Hangs up on a new TLS `connection` once a whole `period` passes without a request.
pub fn watch(connection: &dyn Any, data: &mut Extensions, period: Duration) {
    let Some(stream) = connection.downcast_ref::<TlsStream<rt::net::TcpStream>>() else { return };
    let Ok(socket) = stream.get_ref().0.as_fd().try_clone_to_owned() else { return };
    let watched = Rc::new(Watched { socket: socket.into(), active: Cell::new(false) });
    data.insert(AbortOnDrop(rt::spawn(hang_up_when_stalled(Rc::downgrade(&watched), period))));
    data.insert(watched);
}

pub fn note_activity(request: &HttpRequest) {
    if let Some(watched) = request.conn_data::<Rc<Watched>>() {
        watched.active.set(true);
    }
}

async fn hang_up_when_stalled(watched: Weak<Watched>, period: Duration) {
    loop {
        rt::time::sleep(period).await;
        let Some(watched) = watched.upgrade() else { return };
        if !watched.active.take() {
            // Fails only if the client has hung up already.
            watched.socket.shutdown(Shutdown::Both).ok();
            return;
        }
    }
}
