//! Answers HTTP requests from this machine's own browser, and no others.

use std::{
    convert::Infallible,
    io,
    net::TcpListener,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::{
    HeaderMap, Request, Response, StatusCode,
    body::{Body, Bytes, Incoming},
    header::{self, HeaderName, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};

use crate::web::live::{
    Refused, Session,
    routes::{Reply, Route},
};

/// The most bytes in a request's body.
const MOST_BODY: usize = 256 * 1024;

/// The most bytes in a request's headers. A browser sends the cookies of every server on this machine.
const MOST_HEADERS: usize = 64 * 1024;

/// How long a client may take over its headers, and again over its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// What every answer says: it is not to be kept, framed or read by another site, and runs no script but its own.
const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-resource-policy", "same-origin"),
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

/// Serves a session until the process ends. Connections are read side by side, and then answered one at a time.
pub(crate) fn serve(listener: TcpListener, session: Session) -> io::Result<Infallible> {
    let (port, session) = (listener.local_addr()?.port(), Arc::new(Mutex::new(session)));
    listener.set_nonblocking(true)?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime
        .enable_all()
        .max_blocking_threads(1)
        .thread_keep_alive(Duration::from_secs(3600))
        .thread_stack_size(8 << 20);
    runtime.build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // There are too many connections, and the stalled ones among them end soon.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            drop(stream.set_nodelay(true));
            let session = session.clone();
            let service = service_fn(move |request| {
                let session = session.clone();
                async move { Ok::<_, Infallible>(response(answer(request, port, session).await)) }
            });
            let mut connection = http1::Builder::new();
            connection.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MOST_HEADERS);
            tokio::spawn(connection.serve_connection(TokioIo::new(stream), service));
        }
    })
}

async fn answer(request: Request<Incoming>, port: u16, session: Arc<Mutex<Session>>) -> Result<Reply, Refused> {
    let (head, body) = request.into_parts();
    refuse_strangers(&head.headers, port)?;
    // The connection stops reading soon after this limit, but not exactly at it.
    if head.headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>() > MOST_HEADERS {
        let message = format!("The request's headers are past the limit of {} kB.", MOST_HEADERS / 1024);
        return Err(Refused::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, message));
    }
    let route = Route::of(head.method.as_str(), head.uri.path())?;
    // Another site's form cannot send this type, and its scripts may not without asking first.
    let media_type = head.headers.get(header::CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    if head.method == "POST" && media_type != Some("application/json") {
        return Err(Refused::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "The request must be sent as application/json."));
    }
    let body = read(body).await?;
    let work = move || route.answer(&mut session.lock().unwrap_or_else(PoisonError::into_inner), &body);
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|_| {
        Err(Refused::new(StatusCode::INTERNAL_SERVER_ERROR, "`rules` has met a fault of its own. See its terminal."))
    })
}

/// Refuses a request that is addressed to another name, or that another site has sent.
fn refuse_strangers(headers: &HeaderMap, port: u16) -> Result<(), Refused> {
    let is_own = |value: &HeaderValue, scheme: &str| {
        let Some(address) = value.to_str().ok().and_then(|value| value.strip_prefix(scheme)) else { return false };
        let (host, its_port) = address.split_once(':').unwrap_or((address, "80"));
        (host == "127.0.0.1" || host.eq_ignore_ascii_case("localhost")) && its_port == port.to_string()
    };
    let all_own = |name, scheme| headers.get_all(name).iter().all(|value| is_own(value, scheme));
    if headers.contains_key(header::HOST) && all_own(header::HOST, "") && all_own(header::ORIGIN, "http://") {
        return Ok(());
    }
    Err(Refused::new(StatusCode::FORBIDDEN, format!("This sheet answers only its own page, http://127.0.0.1:{port}/")))
}

async fn read(body: Incoming) -> Result<Bytes, Refused> {
    let too_large = || {
        Refused::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("The request is past the limit of {} kB.", MOST_BODY / 1024),
        )
    };
    if body.size_hint().lower() > MOST_BODY as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, Limited::new(body, MOST_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Refused::new(StatusCode::BAD_REQUEST, "The request broke off.")),
        Err(_) => Err(Refused::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.")),
    }
}

fn response(answer: Result<Reply, Refused>) -> Response<Full<Bytes>> {
    let allow = answer.as_ref().err().and_then(|refused| refused.allow);
    let (status, Reply { media_type, body }) = match answer {
        Ok(reply) => (StatusCode::OK, reply),
        Err(Refused { status, message, .. }) => {
            (status, Reply { media_type: "text/plain; charset=utf-8", body: message })
        }
    };
    let mut response = Response::new(Full::from(body));
    *response.status_mut() = status;
    for (name, value) in
        HEADERS.into_iter().chain([("content-type", media_type)]).chain(allow.map(|methods| ("allow", methods)))
    {
        response.headers_mut().insert(HeaderName::from_static(name), HeaderValue::from_static(value));
    }
    response
}
