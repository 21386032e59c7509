//! The other end of the protocol.

/// Where answers go, and where the order to stop comes from.
pub trait Client {
    /// Sends a line.
    fn send(&mut self, line: &str);
    /// Whether a search should end now. With `infinite`, any further command ends it.
    fn wants_stop(&mut self, infinite: bool) -> bool;
    /// Waits until an infinite search should end.
    fn await_stop(&mut self);
}

/// Sends text for people. Clients look for `bestmove` anywhere in a line, so it never holds that.
pub(super) fn inform(client: &mut dyn Client, text: &str) {
    let text = text.replace("bestmove", "best move");
    client.send(&format!("info string {}", text.replace(['\n', '\r'], " ")));
}
