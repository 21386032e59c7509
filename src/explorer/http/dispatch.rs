//! From a request that has passed the checks to its route or its file.

use hyper::StatusCode;
use hyper::http::request::Parts;

use super::assets;
use super::response::{Refusal, Response, json_line};
use crate::explorer::api::Route;
use crate::explorer::database::Database;

const READ: &str = "GET, HEAD";

pub fn respond(database: &Database, head: &Parts, body: &[u8]) -> Result<Response, Refusal> {
    let allow = |methods: &'static str| {
        let allowed = (methods.split(", ")).any(|method| head.method == method);
        (allowed.then_some(())).ok_or_else(|| Refusal::wrong_method(methods))
    };
    let path = head.uri.path();
    if let Some(route) = Route::at(path) {
        allow(if route.takes_body { "POST" } else { READ })?;
        return (route.answer(database, head.uri.query().unwrap_or_default(), body))
            .map(|answer| json_line(&answer))
            .map_err(|error| Refusal::of(&error, database));
    }
    let file = match path {
        "/" => Some(assets::page()),
        _ => path.strip_prefix("/internal/").and_then(assets::file),
    };
    let routes = "no such route; the page is at /, and values at /api/probe?position=…";
    let file = file.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, routes))?;
    allow(READ).map(|()| file)
}
