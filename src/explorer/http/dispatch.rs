//! From a request that has passed the checks to its route or its file.

use std::ops::ControlFlow;
use std::sync::Arc;

use hyper::StatusCode;
use hyper::body::Bytes;
use hyper::http::request::Parts;
use serde_json::{Value as Json, json};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::spawn_blocking;

use super::assets;
use super::response::{Refusal, Response, json_line, json_lines};
use crate::explorer::api::{Reporter, Route};
use crate::explorer::database::Database;

const READ: &str = "GET, HEAD";
/// How many answers that may take long are worked on at once. They leave other threads free.
pub const MAX_LONG_ANSWERS: usize = 4;
/// The reports that may wait for a slow client, before its work does.
const BACKLOG: usize = 256;

trait Work: FnOnce(Reporter) -> Result<Json, Refusal> + Send + 'static {}

impl<F: FnOnce(Reporter) -> Result<Json, Refusal> + Send + 'static> Work for F {}

pub struct Dispatcher {
    database: Arc<Database>,
    long_answers: Arc<Semaphore>,
}

impl Dispatcher {
    pub fn new(database: Database) -> Dispatcher {
        Dispatcher {
            database: Arc::new(database),
            long_answers: Arc::new(Semaphore::new(MAX_LONG_ANSWERS)),
        }
    }

    /// For a stranger, work stops at its first report.
    pub async fn respond(
        &self,
        head: &Parts,
        body: Bytes,
        is_stranger: bool,
    ) -> Result<Response, Refusal> {
        let allow = |methods: &'static str| {
            let allowed = (methods.split(", ")).any(|method| head.method == method);
            (allowed.then_some(())).ok_or_else(|| Refusal::wrong_method(methods))
        };
        let path = head.uri.path();
        if let Some(route) = Route::at(path) {
            allow(if route.takes_body { "POST" } else { READ })?;
            let (database, query) = (
                self.database.clone(),
                head.uri.query().unwrap_or_default().to_owned(),
            );
            let work = move |report| {
                (route.answer(&*database, &query, &body, report))
                    .map_err(|error| Refusal::of(&error, &database))
            };
            return match is_stranger {
                true => whole(work, ControlFlow::Break(())).await,
                false if route.reports => Ok(self.stream(work)),
                false => whole(work, ControlFlow::Continue(())).await,
            };
        }
        let file = match path {
            "/" => Some(assets::page()),
            _ => path.strip_prefix("/internal/").and_then(assets::file),
        };
        let routes = "no such route; the page is at /, and values at /api/probe?position=…";
        let file = file.ok_or_else(|| Refusal::new(StatusCode::NOT_FOUND, routes))?;
        allow(READ).map(|()| file)
    }

    /// A line for each report, then one for the answer. The work stops when the client leaves.
    fn stream(&self, work: impl Work) -> Response {
        let (sender, lines) = mpsc::channel(BACKLOG);
        let reports = sender.clone();
        let report: Reporter =
            Arc::new(
                move |news| match reports.blocking_send(json!({ "news": news })) {
                    Ok(()) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                },
            );
        let turn = self.long_answers.clone().acquire_owned();
        tokio::spawn(async move {
            let turn = turn.await;
            let answer = spawn_blocking(|| work(report))
                .await
                .unwrap_or_else(|_| Err(Refusal::panicked()));
            drop(turn);
            // The client may have left.
            let _ = sender.send(answer.unwrap_or_else(Refusal::into_json)).await;
        });
        json_lines(lines)
    }
}

/// One line, with `on_report` as the reply to every report.
async fn whole(work: impl Work, on_report: ControlFlow<()>) -> Result<Response, Refusal> {
    let answer = spawn_blocking(move || work(Arc::new(move |_| on_report))).await;
    Ok(json_line(&answer.map_err(|_| Refusal::panicked())??))
}
