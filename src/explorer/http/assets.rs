//! The page's files, built into the binary. No request reaches the file system by its path.

use super::response::{Response, content};

macro_rules! built_in {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../page/", $name))),)*] };
}

const FILES: &[(&str, &str)] = built_in![
    "address.js",
    "api.js",
    "board.css",
    "board.js",
    "choice.js",
    "dom.js",
    "editor-panel.js",
    "editor.js",
    "entries.js",
    "explorer.js",
    "games.js",
    "gestures.js",
    "graph.js",
    "icon.svg",
    "judgements.js",
    "layout.css",
    "line.js",
    "main.js",
    "move-list.js",
    "panels.css",
    "queue.js",
    "record.js",
    "rules-panel.js",
    "screen.js",
    "state.js",
    "tables.js",
    "tabs.js",
    "transport.js",
    "verdict.js",
    "words.js",
];

pub fn page() -> Response {
    content(
        "text/html; charset=utf-8",
        include_str!("../page/index.html"),
    )
}

/// The script, style sheet or picture of this name.
pub fn file(name: &str) -> Option<Response> {
    let &(_, text) = FILES.iter().find(|(known, _)| *known == name)?;
    let media_type = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    Some(content(media_type, text))
}
