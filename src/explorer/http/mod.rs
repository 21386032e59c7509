//! Connections, and the checks and limits that every request meets before its route.

mod assets;
mod dispatch;
mod response;

use std::convert::Infallible;
use std::io;
use std::net::{IpAddr, TcpListener};
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::http::uri::Authority;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::sync::Semaphore;

use super::api::MAX_BODY_BYTES;
use super::database::Database;
use response::{Refusal, Response};

/// The most bytes of a request's first line and headers.
const MAX_HEAD_BYTES: usize = 32 << 10;
/// Further clients wait their turn.
const MAX_CONNECTIONS: usize = 1000;
/// How long a client may take over a head or a body, and how long an idle connection is kept.
const PATIENCE: Duration = Duration::from_secs(30);

/// Serves until the process ends. One thread moves the bytes, and a pool answers.
pub fn serve(listener: TcpListener, database: Database, loopback: bool) -> io::Result<()> {
    // With a few threads even on one core, a long game does not hold up the page.
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(threads.max(4))
        .enable_all()
        .build()?;
    listener.set_nonblocking(true)?;
    let database = Arc::new(database);
    let seats = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    runtime.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        while let Ok(seat) = seats.clone().acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of file descriptors, or the client has left already.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let database = database.clone();
            tokio::spawn(async move {
                converse(stream, database, loopback).await;
                drop(seat);
            });
        }
        Ok(())
    })
}

async fn converse(stream: tokio::net::TcpStream, database: Arc<Database>, loopback: bool) {
    let service = service_fn(|request| {
        let answer = answer(request, database.clone(), loopback);
        async { Ok::<_, Infallible>(answer.await.unwrap_or_else(Refusal::into_response)) }
    });
    // A failure of either call concerns only this client.
    let _ = stream.set_nodelay(true);
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(PATIENCE)
        .max_buf_size(MAX_HEAD_BYTES)
        .half_close(true)
        .serve_connection(TokioIo::new(stream), service)
        .await;
}

async fn answer(
    request: Request<Incoming>,
    database: Arc<Database>,
    loopback: bool,
) -> Result<Response, Refusal> {
    if loopback && !is_addressed_to_loopback(&request) {
        return Err(Refusal::new(
            StatusCode::FORBIDDEN,
            "the Host header must be localhost or a loopback address; see --host for other uses",
        ));
    }
    let (head, body) = request.into_parts();
    let body = read_body(body).await?;
    let work = tokio::task::spawn_blocking(move || dispatch::respond(&database, &head, &body));
    work.await.unwrap_or_else(|_| {
        Err(Refusal::new(
            StatusCode::INTERNAL_SERVER_ERROR,
            "the server failed on this request; its terminal has the details",
        ))
    })
}

/// A web page elsewhere can point its own name at 127.0.0.1, but cannot change what Host says.
///
/// Any port will do, since a tunnel may forward another one.
fn is_addressed_to_loopback<B>(request: &Request<B>) -> bool {
    let is_local = |authority: &Authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.to_canonical().is_loopback())
    };
    let mut hosts = request.headers().get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else {
        return false;
    };
    Authority::try_from(host.as_bytes()).is_ok_and(|host| is_local(&host))
        && request.uri().authority().is_none_or(is_local)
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
