//! The limits of a `go`.

use std::time::Duration;

use crate::Side;
use crate::game::quote;
use crate::play::lookahead::MAX_DEPTH;
use crate::play::player::USUAL_NODES;

/// The moves that a clock is shared between, unless `movestogo` says.
const USUAL_MOVES_TO_GO: u64 = 30;

/// The limits of a `go`. Times are in milliseconds, and pairs are White's, then Black's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Go {
    pub(super) depth: Option<u64>,
    pub(super) nodes: Option<u64>,
    pub(super) move_time: Option<u64>,
    pub(super) clocks: [Option<u64>; 2],
    pub(super) increments: [Option<u64>; 2],
    pub(super) moves_to_go: Option<u64>,
    pub(super) top: Option<u64>,
    pub(super) infinite: bool,
    pub(super) logical: bool,
    /// The first part that was not understood. The client still waits for a move.
    pub(super) fault: Option<String>,
}

impl Go {
    pub(super) fn parse(text: &str) -> Go {
        let mut go = Go::default();
        let mut words = text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let limit = match word.to_ascii_lowercase().as_str() {
                "depth" => &mut go.depth,
                "nodes" => &mut go.nodes,
                "movetime" => &mut go.move_time,
                "wtime" => &mut go.clocks[0],
                "btime" => &mut go.clocks[1],
                "winc" => &mut go.increments[0],
                "binc" => &mut go.increments[1],
                "movestogo" => &mut go.moves_to_go,
                "topn" => &mut go.top,
                "infinite" | "ponder" => {
                    go.infinite = true;
                    continue;
                }
                "logical" => {
                    go.logical = true;
                    continue;
                }
                _ => {
                    let fault = || format!("go: {} is not a known limit", quote(word));
                    go.fault.get_or_insert_with(fault);
                    continue;
                }
            };
            // A clock that has run out may be sent as a negative number.
            match words.peek().and_then(|number| number.parse::<i64>().ok()) {
                Some(number) => {
                    *limit = Some(number.try_into().unwrap_or(0));
                    words.next();
                }
                None => {
                    let fault = || format!("go: {word} takes a whole number");
                    go.fault.get_or_insert_with(fault);
                }
            }
        }
        // To Sanmill, `depth 0` leaves the depth to the engine.
        go.depth = go.depth.filter(|&depth| depth > 0);
        go
    }

    /// The time that this move may take; `usual` if nothing else limits it.
    pub(super) fn time(&self, side: Side, usual: Option<Duration>) -> Option<Duration> {
        let from_clock = self.clocks[side as usize].map(|left| {
            let share = left / self.moves_to_go.unwrap_or(USUAL_MOVES_TO_GO).max(1);
            let increment = self.increments[side as usize].unwrap_or(0);
            (share + increment / 2).min(left / 2)
        });
        let asked = self.move_time.into_iter().chain(from_clock).min();
        let is_unlimited = self.depth.is_none() && self.nodes.is_none();
        let time = (asked.map(Duration::from_millis)).or(usual.filter(|_| is_unlimited));
        time.filter(|_| !self.infinite)
    }

    pub(super) fn most_nodes(&self) -> u64 {
        let is_timed = self.infinite || self.move_time.is_some();
        (self.nodes).unwrap_or(if is_timed { u64::MAX } else { USUAL_NODES })
    }

    pub(super) fn most_depth(&self) -> u16 {
        let asked = self.depth.and_then(|depth| depth.try_into().ok());
        asked.unwrap_or(MAX_DEPTH).min(MAX_DEPTH)
    }
}
