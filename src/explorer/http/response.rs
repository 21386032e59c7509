//! Responses, each with the headers that confine the page.

use std::convert::Infallible;
use std::pin::Pin;
use std::task::{Context, Poll};

use http_body_util::{Either, Full};
use hyper::StatusCode;
use hyper::body::{Body, Bytes, Frame};
use hyper::header::{self, HeaderValue};
use serde_json::{Value as Json, json};
use tokio::sync::mpsc::Receiver;

use crate::Error;
use crate::explorer::database::Database;

pub type Response = hyper::Response<Either<Full<Bytes>, JsonLines>>;

/// A body that is sent as it is made.
pub struct JsonLines(Receiver<Json>);

impl Body for JsonLines {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        mut self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let frame = |line: Json| Ok(Frame::data(format!("{line}\n").into()));
        self.0.poll_recv(context).map(|line| line.map(frame))
    }
}

/// Nothing inline, nothing from elsewhere, and no string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'; \
                      trusted-types 'none'";

/// A 200 response.
pub fn content(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    confined(
        media_type,
        Response::new(Either::Left(Full::new(body.into()))),
    )
}

/// A 200 response with a line of JSON for each that arrives.
pub fn json_lines(lines: Receiver<Json>) -> Response {
    confined(
        "application/x-ndjson",
        Response::new(Either::Right(JsonLines(lines))),
    )
}

fn confined(media_type: &'static str, mut response: Response) -> Response {
    for (name, value) in [
        ("content-type", media_type),
        ("content-security-policy", POLICY),
        ("x-content-type-options", "nosniff"),
        ("cross-origin-resource-policy", "same-origin"),
        ("referrer-policy", "no-referrer"),
        // Answers change as tables are built, and the page with each release.
        ("cache-control", "no-store"),
    ] {
        (response.headers_mut()).insert(name, HeaderValue::from_static(value));
    }
    response
}

/// A 200 response with one line of JSON.
pub fn json_line(answer: &Json) -> Response {
    content("application/json", format!("{answer}\n"))
}

/// Why a request gets no answer.
pub struct Refusal {
    status: StatusCode,
    body: Json,
    allow: Option<&'static str>,
}

impl Refusal {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Refusal {
        Refusal {
            status,
            body: json!({ "error": message.into() }),
            allow: None,
        }
    }

    pub fn wrong_method(allow: &'static str) -> Refusal {
        let message = format!("this route takes {allow}");
        Refusal {
            allow: Some(allow),
            ..Refusal::new(StatusCode::METHOD_NOT_ALLOWED, message)
        }
    }

    pub fn panicked() -> Refusal {
        let message = "the server failed on this request; its terminal has the details";
        Refusal::new(StatusCode::INTERNAL_SERVER_ERROR, message)
    }

    pub fn of(error: &Error, database: &Database) -> Refusal {
        let status = match error {
            Error::Input(_) => StatusCode::BAD_REQUEST,
            Error::Missing { .. } => StatusCode::NOT_FOUND,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        let mut refusal = Refusal::new(status, database.wording.error(error));
        if let Error::Missing { table, command, .. } = error {
            refusal.body["table"] = json!(table);
            refusal.body["command"] = json!(database.wording.command(command));
        }
        refusal
    }

    pub fn into_json(self) -> Json {
        self.body
    }

    pub fn into_response(self) -> Response {
        let mut response = json_line(&self.body);
        *response.status_mut() = self.status;
        if let Some(allow) = self.allow {
            (response.headers_mut()).insert(header::ALLOW, HeaderValue::from_static(allow));
        }
        response
    }
}
