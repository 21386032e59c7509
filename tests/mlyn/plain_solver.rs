//! A textbook solver, which shares only the move generator with the product.

use mlyn::game::Symmetry;
use mlyn::{Position, Rules, Side, Tablebase, Value};

use crate::common::{generated, small_tablebase};

/// The most men that a side has here, board and hand together.
const MEN: usize = 4;

/// The numbers of men on the board and in hand, the mover's first.
pub type Material = [usize; 4];

/// Every position of some materials, once for each class of symmetric ones.
pub struct Positions {
    pub all: Vec<Position>,
    /// The sets of points of each size, and the place of any set among those of its size.
    sets: [Vec<u32>; MEN + 1],
    places: Vec<u16>,
    /// By material and then by the places of both sets: one more than the index in `all`.
    numbers: Vec<Vec<u32>>,
}

impl Positions {
    pub fn new(rules: Rules, materials: &[Material]) -> Positions {
        let mut positions = Positions {
            all: Vec::new(),
            sets: Default::default(),
            places: vec![0; 1 << 24],
            numbers: vec![Vec::new(); (MEN + 1).pow(4)],
        };
        for set in 0..1_u32 << 24 {
            if let Some(sets) = positions.sets.get_mut(set.count_ones() as usize) {
                positions.places[set as usize] = sets.len() as u16;
                sets.push(set);
            }
        }
        materials
            .iter()
            .for_each(|&material| positions.add(rules, material));
        positions
    }

    fn add(&mut self, rules: Rules, [movers, others, hands @ ..]: Material) {
        let hands = hands.map(|hand| hand as u8);
        let (movers, others) = (self.sets[movers].clone(), self.sets[others].clone());
        let mut numbers = vec![0; movers.len() * others.len()];
        for &mover in &movers {
            for &other in others.iter().filter(|&other| other & mover == 0) {
                if numbers[self.place([mover, other], others.len())] == 0 {
                    let men = [mover, other];
                    let position = Position::from_masks(rules, men, hands, Side::White, &[], false);
                    self.all.push(position.unwrap());
                    for symmetry in Symmetry::all() {
                        let image = men.map(|men| symmetry.of_mask(men));
                        numbers[self.place(image, others.len())] = self.all.len() as u32;
                    }
                }
            }
        }
        self.numbers[material_number(self.all.last().unwrap())] = numbers;
    }

    fn place(&self, men: [u32; 2], width: usize) -> usize {
        let place = |set: u32| usize::from(self.places[set as usize]);
        place(men[0]) * width + place(men[1])
    }

    pub fn index(&self, position: &Position) -> usize {
        let men = [
            position.men(position.turn()),
            position.men(!position.turn()),
        ];
        let width = self.sets[men[1].count_ones() as usize].len();
        self.numbers[material_number(position)][self.place(men, width)] as usize - 1
    }
}

fn material_number(position: &Position) -> usize {
    let side = |side| {
        position.men(side).count_ones() as usize * (MEN + 1) + usize::from(position.hand(side))
    };
    side(position.turn()) * (MEN + 1).pow(2) + side(!position.turn())
}

/// The value of each position. Round `n` finds those that end in `n` plies.
fn solve(positions: &Positions) -> Vec<Value> {
    const OPEN: u8 = u8::MAX;
    // One more entry stands for every position whose mover is down to two men.
    let beaten = positions.all.len();
    let mut depths = vec![OPEN; beaten];
    depths.push(0);
    let mut open: Vec<(usize, Vec<u32>)> = Vec::new();
    for (index, position) in positions.all.iter().enumerate() {
        let moves = position.legal_moves();
        let mut successors = Vec::with_capacity(moves.clone().count());
        for next in moves.map(|mv| position.play_unchecked(mv)) {
            let in_play = next.total_men(next.turn()) >= 3;
            successors.push(if in_play {
                positions.index(&next)
            } else {
                beaten
            } as u32);
        }
        open.push((index, successors));
    }
    for round in 0..OPEN {
        let unsolved = open.len();
        open.retain(|(index, successors)| {
            let mut replies = successors.iter().map(|&next| depths[next as usize]);
            let ends = match round % 2 {
                1 => replies.any(|depth| depth == round - 1),
                _ => replies.all(|depth| depth % 2 == 1 && depth < round),
            };
            if ends {
                depths[*index] = round;
            }
            !ends
        });
        if round > 0 && open.len() == unsolved {
            break;
        }
    }
    let value = |&depth: &u8| match depth {
        OPEN => Value::DRAW,
        _ => Value::in_plies(depth.into()),
    };
    depths[..beaten].iter().map(value).collect()
}

/// Compares every class with each set of tables, and returns the last class's value.
fn agrees(tablebases: &[Tablebase], materials: &[Material]) -> Value {
    let positions = Positions::new(tablebases[0].rules(), materials);
    let values = solve(&positions);
    for tablebase in tablebases {
        for (position, &value) in positions.all.iter().zip(&values) {
            let (men, hands) = (
                Side::BOTH.map(|side| position.men(side)),
                Side::BOTH.map(|side| position.hand(side)),
            );
            let same = Position::from_masks(tablebase.rules(), men, hands, Side::White, &[], false);
            assert_eq!(
                tablebase.probe(&same.unwrap()).unwrap(),
                value,
                "{position:?}"
            );
        }
    }
    values[values.len() - 1]
}

#[test]
fn it_agrees_on_three_and_four_men_in_each_rule_set() {
    // It takes five men to start a ban, so here morabaraba has the values of twelve.
    for variants in [
        &["nine"][..],
        &["nine-no-flying"],
        &["twelve", "morabaraba"],
    ] {
        let tablebases: Vec<_> = variants.iter().map(|name| small_tablebase(name)).collect();
        agrees(&tablebases, &[[3, 3, 0, 0], [4, 3, 0, 0], [3, 4, 0, 0]]);
    }
}

/// The materials of a whole game of three men. The empty board comes last.
pub fn materials_of_three_men(moves_while_placing: bool) -> Vec<Material> {
    let placed = (0..4)
        .rev()
        .flat_map(|mover| (0..4).rev().map(move |other| (mover, other)));
    // The mover has placed as many men or one fewer, until both sides have a man to slide.
    placed
        .filter(|&(mover, other)| {
            (moves_while_placing && mover * other > 0) || other == mover || other == mover + 1
        })
        .map(|(mover, other)| [mover, other, 3 - mover, 3 - other])
        .collect()
}

#[test]
fn it_agrees_on_whole_games_of_three_men() {
    for variant in ["nine", "lasker"] {
        let materials = materials_of_three_men(variant == "lasker");
        let db = generated(&format!("--variant {variant} --men 3 --all"));
        let tablebase = Tablebase::open(db, variant.parse().unwrap()).unwrap();
        assert_eq!(agrees(&[tablebase], &materials), Value::in_plies(23));
    }
}
