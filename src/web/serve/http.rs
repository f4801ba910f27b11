//! Answers HTTP requests from the server's own pages, and from no other site's.

use std::{
    convert::Infallible,
    io,
    net::{IpAddr, SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::{
    HeaderMap, Response, StatusCode,
    body::{Body, Bytes, Incoming},
    header::{self, HeaderName, HeaderValue},
    http::request::Parts,
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::{TokioIo, TokioTimer};
use rustc_hash::FxHashMap;

use crate::web::live::{Refused, routes::Reply};

/// The most bytes in a request's body.
pub(crate) const MOST_BODY: usize = 256 * 1024;

/// The most bytes in a request's headers. A browser sends the cookies of every server on this machine.
const MOST_HEADERS: usize = 64 * 1024;

/// How long a client may take over its headers, and again over its body.
const PATIENCE: Duration = Duration::from_secs(10);

/// What every answer says: it is not to be kept, framed, read or known of by another site, and runs no script but its own.
const HEADERS: [(&str, &str); 5] = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("referrer-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; \
         base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
];

/// How many connections one machine may have open at a time.
const MOST_CONNECTIONS: usize = 128;

/// A request to this server from one of its own pages, or from no page, whose body has not been read yet.
pub(crate) struct Request {
    head: Parts,
    body: Incoming,
}

/// Answers requests until the process ends. All listeners have one port. If the server `is_shared` with other machines,
/// the connections of each are limited.
pub(crate) fn serve<Answer: Future<Output = Result<Reply, Refused>> + Send + 'static>(
    listeners: Vec<TcpListener>,
    is_shared: bool,
    answer: impl Fn(Request) -> Answer + Clone + Send + 'static,
) -> io::Result<Infallible> {
    let own: Arc<[SocketAddr]> = listeners.iter().map(TcpListener::local_addr).collect::<io::Result<_>>()?;
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    runtime
        .enable_all()
        .max_blocking_threads(1)
        .thread_keep_alive(Duration::from_secs(3600))
        .thread_stack_size(8 << 20);
    runtime.build()?.block_on(async {
        for listener in listeners {
            listener.set_nonblocking(true)?;
            let most = if is_shared { MOST_CONNECTIONS } else { usize::MAX };
            tokio::spawn(accept(tokio::net::TcpListener::from_std(listener)?, own.clone(), most, answer.clone()));
        }
        std::future::pending().await
    })
}

/// Reads the connections of a listener side by side, at `most` so many of each machine.
async fn accept<Answer: Future<Output = Result<Reply, Refused>> + Send + 'static>(
    listener: tokio::net::TcpListener,
    own: Arc<[SocketAddr]>,
    most: usize,
    answer: impl Fn(Request) -> Answer + Clone + Send + 'static,
) {
    // Each open connection holds a clone of its machine's token.
    let mut tokens = FxHashMap::<IpAddr, Arc<()>>::default();
    loop {
        let Ok((stream, peer)) = listener.accept().await else {
            // There are too many connections, and the stalled ones among them end soon.
            tokio::time::sleep(Duration::from_millis(50)).await;
            continue;
        };
        tokens.retain(|_, token| Arc::strong_count(token) > 1);
        let token = tokens.entry(peer.ip()).or_default().clone();
        if Arc::strong_count(&token) - 1 > most {
            continue;
        }
        drop(stream.set_nodelay(true));
        let (own, answer) = (own.clone(), answer.clone());
        let service = service_fn(move |request| {
            let answer = Request::checked(request, &own).map(&answer);
            async move { Ok::<_, Infallible>(response(async { answer?.await }.await)) }
        });
        let mut connection = http1::Builder::new();
        connection.timer(TokioTimer::new()).header_read_timeout(PATIENCE).max_buf_size(MOST_HEADERS);
        let connection = connection.serve_connection(TokioIo::new(stream), service);
        tokio::spawn(async move { drop((connection.await, token)) });
    }
}

impl Request {
    fn checked(request: hyper::Request<Incoming>, own: &[SocketAddr]) -> Result<Self, Refused> {
        let (head, body) = request.into_parts();
        refuse_strangers(&head.headers, own)?;
        // The connection stops reading soon after this limit, but not exactly at it.
        if head.headers.iter().map(|(name, value)| name.as_str().len() + value.len()).sum::<usize>() > MOST_HEADERS {
            let message = format!("The request's headers are past the limit of {} kB.", MOST_HEADERS / 1024);
            return Err(Refused::new(StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE, message));
        }
        Ok(Self { head, body })
    }

    /// Its method, in capitals.
    pub fn method(&self) -> &str {
        self.head.method.as_str()
    }

    /// Its path, without the query.
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    /// What follows the `?` in its address.
    pub fn query(&self) -> Option<&str> {
        self.head.uri.query()
    }

    /// The value of a header, if it has that and it is plain text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.head.headers.get(name)?.to_str().ok()
    }

    /// Reads its body, of at `most` so many bytes.
    pub async fn body(self, most: usize) -> Result<Bytes, Refused> {
        // Another site's form cannot send this type, and its scripts may not without asking first.
        let media_type = self.header("content-type").and_then(|value| value.split(';').next());
        if self.method() == "POST" && media_type != Some("application/json") {
            let message = "The request must be sent as application/json.";
            return Err(Refused::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, message));
        }
        let too_large = || {
            Refused::new(StatusCode::PAYLOAD_TOO_LARGE, format!("The request is past the limit of {} kB.", most / 1024))
        };
        if self.body.size_hint().lower() > most as u64 {
            return Err(too_large());
        }
        match tokio::time::timeout(PATIENCE, Limited::new(self.body, most).collect()).await {
            Ok(Ok(body)) => Ok(body.to_bytes()),
            Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
            Ok(Err(_)) => Err(Refused::new(StatusCode::BAD_REQUEST, "The request broke off.")),
            Err(_) => Err(Refused::new(StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.")),
        }
    }
}

/// The refusal of a request whose work has panicked.
pub(crate) fn own_fault() -> Refused {
    Refused::new(StatusCode::INTERNAL_SERVER_ERROR, "`rules` has met a fault of its own. See its terminal.")
}

/// Refuses a request that is addressed to another name, or that another site has sent.
fn refuse_strangers(headers: &HeaderMap, own: &[SocketAddr]) -> Result<(), Refused> {
    let port = own[0].port();
    let is_own = |value: &HeaderValue, scheme: &str| {
        let Some(address) = value.to_str().ok().and_then(|value| value.strip_prefix(scheme)) else { return false };
        let (host, its_port) = address.split_once(':').unwrap_or((address, "80"));
        let is_listened_on = own.iter().any(|own| own.ip().to_string() == host);
        (is_listened_on || host.eq_ignore_ascii_case("localhost")) && its_port == port.to_string()
    };
    let all_own = |name, scheme| headers.get_all(name).iter().all(|value| is_own(value, scheme));
    if headers.contains_key(header::HOST) && all_own(header::HOST, "") && all_own(header::ORIGIN, "http://") {
        return Ok(());
    }
    Err(Refused::new(StatusCode::FORBIDDEN, format!("This sheet answers only its own page, http://127.0.0.1:{port}/")))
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
