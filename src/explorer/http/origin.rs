//! Who may ask: the checks on a request's `Host`, and on the site that sent it.

use std::net::IpAddr;
use std::str::FromStr;

use hyper::header::{self, HeaderValue};
use hyper::http::request::Parts;
use hyper::http::uri::Authority;
use hyper::{StatusCode, Uri};

use super::response::Refusal;

/// The only route that other sites' pages can be let read.
const SHARED_ROUTE: &str = "/api/probe";

/// A web site, as a browser writes it in the `Origin` header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin(String);

impl FromStr for Origin {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Origin, &'static str> {
        let form = "name one site by its scheme, host and any port, such as https://example.org or http://localhost:5173";
        let uri: Uri = text.to_ascii_lowercase().parse().map_err(|_| form)?;
        let (Some(scheme), Some(host), "/", None) =
            (uri.scheme_str(), uri.host(), uri.path(), uri.query())
        else {
            return Err(form);
        };
        let port = uri
            .port_u16()
            .map_or(String::new(), |port| format!(":{port}"));
        let is_whole = uri
            .authority()
            .is_some_and(|authority| *authority == format!("{host}{port}"));
        if !is_whole || host.is_empty() || host.contains(['*', ',']) {
            return Err(form);
        }
        // Browsers leave the usual port out.
        Ok(Origin(match (scheme, port.as_str()) {
            ("http", ":80") | ("https", ":443") => format!("{scheme}://{host}"),
            _ => format!("{scheme}://{host}{port}"),
        }))
    }
}

pub struct Admission {
    /// Whether the server listens on a loopback address, and so is meant for this machine alone.
    pub loopback: bool,
    /// The other sites whose pages may read `/api/probe`.
    pub origins: Vec<Origin>,
}

impl Admission {
    /// The request's `Origin`, if that site may read the answer.
    pub(super) fn guest(&self, head: &Parts) -> Option<HeaderValue> {
        let origin = head.headers.get(header::ORIGIN)?;
        let is_named = self.origins.iter().any(|Origin(named)| origin == named);
        (is_named && head.uri.path() == SHARED_ROUTE).then(|| origin.clone())
    }

    /// Whether a page of a site that is not named sent the request. It cannot read the answer,
    /// and must not keep every core searching for one.
    pub(super) fn is_stranger(&self, head: &Parts) -> bool {
        let says = |name, value| head.headers.get(name).is_some_and(|said| said == value);
        let is_foreign =
            says("sec-fetch-site", "cross-site") || says("sec-fetch-site", "same-site");
        is_foreign && !says("sec-fetch-dest", "document") && self.guest(head).is_none()
    }

    pub(super) fn check_host(&self, head: &Parts) -> Result<(), Refusal> {
        if !self.loopback || is_addressed_to_loopback(head) {
            return Ok(());
        }
        let reason =
            "the Host header must be localhost or a loopback address; see --host for other uses";
        Err(Refusal::new(StatusCode::FORBIDDEN, reason))
    }
}

/// A web page elsewhere can point its own name at 127.0.0.1, but cannot change what Host says.
///
/// Any port will do, since a tunnel may forward another one.
fn is_addressed_to_loopback(head: &Parts) -> bool {
    let is_local = |authority: &Authority| {
        let host = authority.host();
        let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
        host.eq_ignore_ascii_case("localhost")
            || address.is_ok_and(|address| address.to_canonical().is_loopback())
    };
    let mut hosts = head.headers.get_all(header::HOST).iter();
    let (Some(host), None) = (hosts.next(), hosts.next()) else {
        return false;
    };
    Authority::try_from(host.as_bytes()).is_ok_and(|host| is_local(&host))
        && head.uri.authority().is_none_or(is_local)
}
