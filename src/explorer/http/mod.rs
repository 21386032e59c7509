//! Connections, and the checks and limits that every request meets before its route.

mod assets;
mod dispatch;
mod origin;
mod response;

use std::convert::Infallible;
use std::io;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::HeaderValue;
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::sync::Semaphore;
use tokio_io_timeout::TimeoutStream;

use super::api::MAX_BODY_BYTES;
use super::database::Database;
use dispatch::{Dispatcher, MAX_LONG_ANSWERS};
pub use origin::{Admission, Origin};
use response::{Refusal, Response, content};

/// The most bytes of a request's first line and headers.
const MAX_HEAD_BYTES: usize = 32 << 10;
/// Further clients wait their turn.
const MAX_CONNECTIONS: usize = 1000;
/// How long a client may take over a head or a body, or leave an answer unread, or be idle.
const PATIENCE: Duration = Duration::from_secs(30);

struct Server {
    admission: Admission,
    dispatcher: Dispatcher,
}

/// Serves until the process ends. One thread moves the bytes, and a pool answers.
pub fn serve(listener: TcpListener, database: Database, admission: Admission) -> io::Result<()> {
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(threads.max(4) + MAX_LONG_ANSWERS)
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let server = Arc::new(Server {
        admission,
        dispatcher: Dispatcher::new(database),
    });
    let seats = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        while let Ok(seat) = seats.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, or the client has left already.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let server = server.clone();
            tokio::spawn(async move {
                // A failure of either call concerns only this client.
                let _ = stream.set_nodelay(true);
                let _ = server.converse(stream).await;
                drop(seat);
            });
        }
        Ok(())
    })
}

impl Server {
    async fn converse(&self, stream: impl AsyncRead + AsyncWrite) -> hyper::Result<()> {
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(PATIENCE));
        let service =
            service_fn(|request| async { Ok::<_, Infallible>(self.respond(request).await) });
        http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(PATIENCE)
            .max_buf_size(MAX_HEAD_BYTES)
            .half_close(true)
            .serve_connection(TokioIo::new(Box::pin(stream)), service)
            .await
    }

    async fn respond(&self, request: Request<Incoming>) -> Response {
        let (head, body) = request.into_parts();
        let mut response = self
            .answer(&head, body)
            .await
            .unwrap_or_else(Refusal::into_response);
        if let Some(origin) = self.admission.guest(&head) {
            let headers = response.headers_mut();
            headers.insert(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin);
            headers.insert(header::VARY, HeaderValue::from_static("origin"));
        }
        response
    }

    async fn answer(&self, head: &Parts, body: Incoming) -> Result<Response, Refusal> {
        check_size(head)?;
        self.admission.check_host(head)?;
        let body = read_body(body).await?;
        if head.method == Method::OPTIONS && self.admission.guest(head).is_some() {
            return Ok(preflight());
        }
        let is_stranger = self.admission.is_stranger(head);
        self.dispatcher.respond(head, body, is_stranger).await
    }
}

/// What a browser asks before a public site's page may call a server on this machine.
fn preflight() -> Response {
    let mut response = content("text/plain", "");
    for (name, value) in [
        ("access-control-allow-headers", "*"),
        ("access-control-allow-private-network", "true"),
    ] {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Hyper's own limit stops a head that does not end, but not a longer one that came in one read.
fn check_size(head: &Parts) -> Result<(), Refusal> {
    let first_line = format!("{} {} HTTP/1.1\r\n", head.method, head.uri).len();
    let fields = (head.headers.iter())
        .map(|(name, value)| name.as_str().len() + ": \r\n".len() + value.len());
    if first_line + fields.sum::<usize>() + "\r\n".len() <= MAX_HEAD_BYTES {
        return Ok(());
    }
    let message = format!(
        "the request's line and headers are over the limit of {} KiB",
        MAX_HEAD_BYTES >> 10
    );
    Err(Refusal::new(
        StatusCode::REQUEST_HEADER_FIELDS_TOO_LARGE,
        message,
    ))
}

async fn read_body(body: Incoming) -> Result<Bytes, Refusal> {
    let too_large = || {
        let limit = MAX_BODY_BYTES >> 20;
        Refusal::new(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the request is over the limit of {limit} MiB; `mlyn analyse` reads more"),
        )
    };
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(too_large());
    }
    match tokio::time::timeout(PATIENCE, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(error)) => Err(Refusal::new(StatusCode::BAD_REQUEST, error.to_string())),
        Err(_) => Err(Refusal::new(
            StatusCode::REQUEST_TIMEOUT,
            "the request's body took too long to arrive",
        )),
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::{AsyncWriteExt, duplex};
    use tokio::time::timeout;

    use super::*;
    use crate::explorer::database::tests::database_in;

    #[test]
    fn a_client_that_stops_reading_is_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let server = Server {
            admission: Admission {
                loopback: true,
                origins: Vec::new(),
            },
            dispatcher: Dispatcher::new(database_in(folder.path())),
        };
        // Its clock jumps to the next timer whenever all is idle.
        let mut runtime = tokio::runtime::Builder::new_current_thread();
        runtime
            .enable_time()
            .start_paused(true)
            .build()
            .unwrap()
            .block_on(async {
                let (mut client, stream) = duplex(256);
                client
                    .write_all(b"GET / HTTP/1.1\r\nHost: localhost\r\n\r\n")
                    .await
                    .unwrap();
                let ended = timeout(2 * PATIENCE, server.converse(stream)).await;
                assert!(matches!(ended, Ok(Err(_))), "{ended:?}");
            });
    }
}
