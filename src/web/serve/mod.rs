//! The live sheet behind HTTP, with its files on this machine's disk.

mod address;
mod http;
mod machine;

use std::{
    convert::Infallible,
    io,
    net::TcpListener,
    sync::{Arc, Mutex, PoisonError},
};

pub(crate) use address::on_the_local_network;
pub(crate) use http::{MOST_BODY, Request, own_fault, serve};
pub(crate) use machine::Machine;

use super::live::{Session, routes::Route};

/// Serves one session until the process ends. Its requests are answered one at a time.
pub(crate) fn serve_one(listeners: Vec<TcpListener>, session: Session) -> io::Result<Infallible> {
    let session = Arc::new(Mutex::new(session));
    serve(listeners, false, move |request| {
        let session = session.clone();
        async move {
            let route = Route::of(request.method(), request.path())?;
            let body = request.body(MOST_BODY).await?;
            let work = move || route.answer(&mut session.lock().unwrap_or_else(PoisonError::into_inner), &body);
            tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| Err(own_fault()))
        }
    })
}
