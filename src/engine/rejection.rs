//! Telling the client that a command cannot be carried out.

use serde_json::json;

use super::client::{Client, inform};
use crate::Error;

/// Why a command cannot be carried out.
pub(super) struct Rejection {
    /// What the strict policy calls it.
    pub code: &'static str,
    pub cause: String,
    /// What is done instead without the strict policy.
    pub sequel: &'static str,
    /// The move at fault, and its place in the list from 0.
    pub action: Option<(usize, String)>,
}

impl Rejection {
    pub fn new(code: &'static str, cause: impl ToString) -> Rejection {
        Rejection {
            code,
            cause: cause.to_string(),
            sequel: "",
            action: None,
        }
    }

    pub fn no_position() -> Rejection {
        let cause = "the last position was rejected; send another, or ucinewgame";
        Rejection::new("position_unavailable", cause)
    }

    pub fn unreadable(error: &Error) -> Rejection {
        Rejection::new("table_unreadable", error)
    }

    /// Sends it as a sentence, or under the strict policy as an object.
    pub fn send(&self, command: &str, is_strict: bool, client: &mut dyn Client) {
        if !is_strict {
            return inform(client, &format!("{command}: {}{}", self.cause, self.sequel));
        }
        let mut error = json!({
            "protocol_version": 1,
            "status": "error",
            "code": self.code,
            "command": command,
            "message": self.cause,
        });
        if let Some((index, token)) = &self.action {
            error["action_index"] = json!(index);
            error["token"] = json!(token);
        }
        inform(client, &format!("sanmill_error {error}"));
    }
}
