//! The values of a game's positions, and the marks of its moves.

use std::ops::ControlFlow;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::call::Call;
use super::parts::{Action, Stop, value_json};
use super::tables::GLANCE;
use crate::study::analysis::{Mistake, Verdict};
use crate::study::report::spoilt;
use crate::{Error, ErrorKind, Move, Outcome, Position, Result, Tablebase, Value};

#[derive(Deserialize)]
struct Question {
    stops: Vec<Stop>,
    /// The indexes of those to judge.
    wanted: Vec<usize>,
}

/// A position to judge, with the one before it and the move between.
struct Step {
    index: usize,
    position: Position,
    from: Option<(Position, Move)>,
}

/// Reports each judgement as it is made. The answer is why some values stay unknown, if any do.
pub fn judge(call: &Call) -> Result<Json> {
    let Question { stops, mut wanted } = call.json_body()?;
    wanted.sort_unstable();
    wanted.dedup();
    let (mut unproved, mut problem) = (Vec::new(), None);
    let tablebase = call.tables.glancing(GLANCE);
    for index in wanted {
        let step = Step::at(call, &stops, index)?;
        match step.report(call, &tablebase) {
            ControlFlow::Break(()) => return Err(Error::Interrupted),
            ControlFlow::Continue(Some(error)) if error.kind() == ErrorKind::Unproved => {
                unproved.push(step)
            }
            ControlFlow::Continue(error) => problem = problem.or(error),
        }
    }
    // The later positions are the quicker, and their proofs serve the earlier.
    let tablebase = call.tables.searching(&call.report, None);
    for step in unproved.iter().rev() {
        match step.report(call, &tablebase) {
            ControlFlow::Break(()) => return Err(Error::Interrupted),
            ControlFlow::Continue(None) => {}
            ControlFlow::Continue(error) => {
                problem = problem.or(error);
                break;
            }
        }
    }
    Ok(json!({"problem": problem.map(|error| call.problem(&error))}))
}

impl Step {
    fn at(call: &Call, stops: &[Stop], index: usize) -> Result<Step> {
        let stop = (stops.get(index))
            .ok_or_else(|| Error::Input(format!("the game has no stop {index}")))?;
        let from = match index.checked_sub(1) {
            Some(earlier) => Some((call.position_of(&stops[earlier].key)?, stop.mv()?)),
            None => None,
        };
        Ok(Step {
            index,
            position: call.position_of(&stop.key)?,
            from,
        })
    }

    /// Reports what is known, and goes on with the reason if that is not all.
    fn report(&self, call: &Call, tablebase: &Tablebase) -> ControlFlow<(), Option<Error>> {
        let mut judgement =
            json!({"index": self.index, "value": null, "mistake": null, "best": []});
        let failure = self.fill(&mut judgement, tablebase).err();
        judgement["complete"] = json!(failure.is_none());
        (call.report)(judgement)?;
        ControlFlow::Continue(failure)
    }

    fn fill(&self, judgement: &mut Json, tablebase: &Tablebase) -> Result<()> {
        let value = tablebase.probe(&self.position)?;
        judgement["value"] = value_json(Some(value), &self.position);
        let Some((before, mv)) = self.from else {
            return Ok(());
        };
        // While its capture is pending, the turn has not passed.
        let worth = if self.position.capture_pending() {
            value
        } else {
            value.before(mv)
        };
        let verdict = Verdict {
            before: Some(tablebase.probe(&before)?),
            after: Some(worth),
            best: Vec::new(),
            missing: None,
        };
        let Some(mistake) = verdict.mistake() else {
            return Ok(());
        };
        let words = match mistake {
            Mistake::WinToDraw if self.outlasts_clock(tablebase, value)? => {
                "lets the clock run out"
            }
            Mistake::WinToDraw => "throws away the win",
            Mistake::WinToLoss => "throws away the win and loses",
            Mistake::DrawToLoss => "throws away the draw",
        };
        judgement["mistake"] = json!({"mark": mistake.mark(), "words": words});
        let answer = tablebase.best_moves(&before)?;
        let moves = answer.moves();
        let best = moves.iter().take_while(|(_, value)| *value == moves[0].1);
        judgement["best"] = best.map(|&(mv, _)| json!(Action::of(mv))).collect();
        Ok(())
    }

    /// Whether the side that has just moved would still win, but for the count.
    fn outlasts_clock(&self, tablebase: &Tablebase, value: Value) -> Result<bool> {
        let fresh = spoilt(tablebase, &self.position, value)?;
        Ok(fresh.is_some_and(|fresh| fresh.outcome() == Outcome::Loss))
    }
}
