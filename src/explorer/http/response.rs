//! Responses, each with the headers that confine the page.

use http_body_util::Full;
use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::header::{self, HeaderValue};
use serde_json::{Value as Json, json};

use crate::Error;
use crate::explorer::database::Database;

pub type Response = hyper::Response<Full<Bytes>>;

/// Nothing inline, nothing from elsewhere, and no string may become markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; \
                      frame-ancestors 'none'; require-trusted-types-for 'script'; \
                      trusted-types 'none'";

/// A 200 response.
pub fn content(media_type: &'static str, body: impl Into<Bytes>) -> Response {
    let mut response = Response::new(Full::new(body.into()));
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

    pub fn into_response(self) -> Response {
        let mut response = json_line(&self.body);
        *response.status_mut() = self.status;
        if let Some(allow) = self.allow {
            (response.headers_mut()).insert(header::ALLOW, HeaderValue::from_static(allow));
        }
        response
    }
}
