//! Rules, positions and moves in words.

use crate::file::Claim;
use crate::rules::*;

const POINTS: &str = "a7d7g7g4g1d1a1a4b6d6f6f4f2d2b2b4c5d5e5e4e3d3c3c4";

fn name(point: u32) -> &'static str {
    &POINTS[2 * number(point)..][..2]
}

pub fn move_text(Move { from, to, taken }: Move) -> String {
    let parts = [("", from, "-"), ("", to, ""), ("x", taken, "")].into_iter();
    let present = parts.filter(|part| part.1 != 0);
    present.flat_map(|(before, point, after)| [before, name(point), after]).collect()
}

impl Claim {
    pub fn position_text(&self, at: &Position, count: u32) -> String {
        let [white, black] = if self.black_wins { [LOSER, WINNER] } else { [WINNER, LOSER] };
        let [white_men, black_men] = [white, black].map(|side| {
            let mut names: Vec<_> = each(at.men[side]).map(name).collect();
            names.sort_unstable();
            if names.is_empty() { "-".into() } else { names.join(",") }
        });
        let turn = if at.turn == white { 'w' } else { 'b' };
        let mut text = format!("{white_men} {black_men} {turn} {} {}", at.hands[white], at.hands[black]);
        for ban in [at.bans[white], at.bans[black]].into_iter().filter(|&ban| ban != 0) {
            let (from, to) = self.rules.slides[usize::from(ban)];
            text += &format!(" {}-{}", name(from), name(to));
        }
        if count > 0 {
            text += &format!(" q{count}");
        }
        text + if at.pending { " x" } else { "" }
    }

    pub fn rules_text(&self) -> String {
        let rules = &self.rules;
        let variant = match (rules.switches & 15, rules.men) {
            (0, 9) => "nine-no-flying: ",
            (2, 9) => "nine: ",
            (3, 12) => "twelve: ",
            (7, 11) => "eleven: ",
            (7, 12) => "morabaraba: ",
            (10, 10) => "lasker: ",
            _ => "",
        };
        let on = |switch| if rules.has(switch) { "on" } else { "off" };
        let [clock, endgame_clock] = rules.clocks.map(|n| if n == 0 { "off".into() } else { n.to_string() });
        format!(
            "{variant}men {}, diagonals {}, flying {}, no-return {}, slides while placing {}, \
             clock {clock}, endgame clock {endgame_clock}, full board {}",
            rules.men,
            on(DIAGONALS),
            on(FLYING),
            if rules.has(BAN_NEEDS_MILL) { "sanmill" } else { on(NO_RETURN) },
            on(SLIDES_WHILE_PLACING),
            if rules.has(FULL_BOARD_LOSES) { "loss" } else { "draw" },
        )
    }
}
