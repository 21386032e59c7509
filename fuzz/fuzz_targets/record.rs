//! Game records: a game that is read without a fault must be written so that it reads back.
#![no_main]

use mlyn::record::{Game, read_games};
use mlyn_fuzz::setting_for;

fn moves(game: &Game) -> Vec<mlyn::Move> {
    game.plies.iter().map(|ply| ply.mv).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let (rules, notation) = setting_for(input);
    for game in read_games(input, rules, notation).unwrap_or_default() {
        for (text, variation) in game.variations(notation) {
            assert_eq!(variation.start.rules(), game.start.rules(), "{text}");
        }
        let text = game.to_text(notation);
        if game.fault.is_none() && !game.plies.is_empty() {
            let again = read_games(text.as_bytes(), rules, notation).expect(&text);
            assert_eq!(
                again.iter().map(moves).collect::<Vec<_>>(),
                [moves(&game)],
                "{text}"
            );
        }
    }
});
