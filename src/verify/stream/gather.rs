//! Unfolding rows: for each fixed army of a squad, the values with every army that can face it.

use super::armies::{FreePoints, SQUEEZE, choose, place_after, thirds};
use super::grade::{Comparison, LANES, Lanes};
use super::unfolded::{Tile, Unfolded, places};
use crate::game::board::{Board, points};
use crate::index::symmetry::TURNS;

/// The facing armies that have the same men in the middle third, and as many in the outer.
struct Stretch {
    middle: u8,
    /// The men in the outer and in the inner third.
    counts: [u8; 2],
    /// The place of the first army with each set of outer men.
    starts: Vec<u32>,
    /// The narrowed sets of inner men that follow each.
    inner_sets: &'static [u8],
}

/// The order of a row: the facing armies of one size, as [`subsets`](super::armies::subsets) of
/// the free points.
pub struct RowOrder {
    stretches: Vec<Stretch>,
    pub len: usize,
}

impl RowOrder {
    /// It serves every army that has the middle men of `army`, and as many outer and inner ones.
    pub fn new(army: u32, men: u32) -> RowOrder {
        let free = FreePoints::beside(army);
        let [outer_points, middle_points, inner_points] = free.counts;
        let mut stretches = Vec::new();
        for middle in 0..1u32 << middle_points {
            let Some(rest) = men.checked_sub(middle.count_ones()) else {
                continue;
            };
            let first = place_after(rest, middle << free.first[1]);
            for outer in rest.saturating_sub(inner_points)..=rest.min(outer_points) {
                let inner = rest - outer;
                let sets = &SQUEEZE.sets[outer as usize][..choose(outer_points, outer)];
                let start = |&set: &u8| first + place_after(inner, u32::from(set) << inner_points);
                stretches.push(Stretch {
                    middle: thirds(free.widen(middle << free.first[1]))[1],
                    counts: [outer as u8, inner as u8],
                    starts: sets.iter().map(|set| start(set) as u32).collect(),
                    inner_sets: &SQUEEZE.sets[inner as usize][..choose(inner_points, inner)],
                });
            }
        }
        RowOrder {
            stretches,
            len: choose(free.count(), men),
        }
    }
}

/// A squad's men in the outer or the inner third, by turn, as the places that a [`Tile`] steps by.
struct Third {
    men: u8,
    fixed: [[u8; LANES]; TURNS],
    /// Then by the narrowed set of facing men.
    facing: [Vec<[u8; LANES]>; TURNS],
}

impl Third {
    /// `left` is what remains of each army's men. The facing men still avoid them all.
    fn new(armies: &[u32], third: usize, left: impl Fn(u8) -> u8) -> Third {
        let first = thirds(armies[0])[third];
        let mut read = Third {
            men: left(first).count_ones() as u8,
            fixed: Default::default(),
            facing: std::array::from_fn(|_| vec![[0; LANES]; 1 << first.count_zeros()]),
        };
        for (lane, &army) in armies.iter().enumerate() {
            let men = thirds(army)[third];
            let (left, widened) = (left(men), &SQUEEZE.widened[usize::from(men)]);
            for (turn, by_set) in read.facing.iter_mut().enumerate() {
                let (fixed, facing) = places(turn, left);
                read.fixed[turn][lane] = fixed;
                by_set
                    .iter_mut()
                    .zip(widened)
                    .for_each(|(lanes, &set)| lanes[lane] = facing(set));
            }
        }
        read
    }
}

/// Fixed armies that are read side by side.
pub struct Squad<'a> {
    armies: &'a [u32],
    sides: [Third; 2],
}

/// The `nth` lowest of some men.
fn nth_man(men: u8, nth: usize) -> u8 {
    points(men.into()).nth(nth).map_or(0, |point| 1 << point)
}

impl<'a> Squad<'a> {
    pub fn new(armies: &'a [u32]) -> Squad<'a> {
        let sides = [0, 2].map(|third| Third::new(armies, third, |men| men));
        Squad { armies, sides }
    }

    fn view(&self) -> View<'_> {
        View {
            sides: [&self.sides[0], &self.sides[1]],
            middle: thirds(self.armies[0])[1],
        }
    }

    /// Fills a row with the values of `table`.
    pub fn read(&self, table: &Unfolded, order: &RowOrder, row: &mut [Lanes]) {
        let eights = self.armies.len().div_ceil(8);
        let mut inners: Vec<[u32; LANES]> = Vec::new();
        for stretch in &order.stretches {
            let cells = self.view().cells(table, stretch);
            inners.resize(stretch.inner_sets.len(), [0; LANES]);
            for (offsets, steps) in inners.iter_mut().zip(cells.inners()) {
                (0..LANES).for_each(|lane| offsets[lane] = u32::from(steps[lane]) * cells.steps[1]);
            }
            for (start, outer) in cells.outers() {
                let mut firsts = [0; LANES];
                (0..LANES).for_each(|lane| firsts[lane] = cells.first(outer, lane));
                for (values, inner) in row[start..].iter_mut().zip(&inners) {
                    // A lane without an army reads some cell of the tile.
                    let cell = |lane: usize| table.cells[(firsts[lane] + inner[lane]) as usize];
                    let values = values.as_mut_array().as_chunks_mut::<8>().0.iter_mut();
                    for (eight, values) in values.enumerate().take(eights) {
                        (0..8).for_each(|n| values[n] = cell(8 * eight + n));
                    }
                }
            }
        }
    }

    /// Gives the `wanted` lanes of each army of a row the worst value that taking one of the fixed
    /// men leads to in `table`. Most captures win, so a lane is dropped once it cannot get worse.
    pub fn read_captures<O: Comparison>(
        &self,
        board: Board,
        table: &Unfolded,
        order: &RowOrder,
        wanted: &mut [u32],
        row: &mut [Lanes],
    ) {
        row.fill(Lanes::MAX);
        for third in [1, 0, 2] {
            for nth in 0..thirds(self.armies[0])[third].count_ones() as usize {
                let may_take = |&army: &u32| {
                    thirds(board.removable(army))[third] & nth_man(thirds(army)[third], nth) != 0
                };
                let lanes = self
                    .armies
                    .iter()
                    .rev()
                    .fold(0, |set, army| set << 1 | u32::from(may_take(army)));
                if !wanted.iter().any(|wanted| wanted & lanes != 0) {
                    continue;
                }
                let left = |men| men ^ nth_man(men, nth);
                let reduced = (third != 1).then(|| Third::new(self.armies, third, left));
                let mut view = self.view();
                match &reduced {
                    Some(reduced) => view.sides[third / 2] = reduced,
                    None => view.middle = left(view.middle),
                }
                for stretch in &order.stretches {
                    view.cells(table, stretch)
                        .lower::<O>(table.cells, lanes, wanted, row);
                }
            }
        }
    }
}

/// A squad's armies, whole or with a man taken.
struct View<'a> {
    sides: [&'a Third; 2],
    middle: u8,
}

impl<'a> View<'a> {
    #[inline]
    fn cells(&self, table: &Unfolded, stretch: &'a Stretch) -> TileCells<'a> {
        let [outer, inner] = self.sides;
        let counts = [
            (outer.men, stretch.counts[0]),
            (inner.men, stretch.counts[1]),
        ];
        let Tile { turn, first, steps } = table.tile((self.middle, stretch.middle), counts);
        let facing = [&outer.facing[turn][..], &inner.facing[turn][..]];
        let (outer, inner) = (&outer.fixed[turn], &inner.fixed[turn]);
        let mut armies = [first; LANES];
        for (army, (&outer, &inner)) in armies.iter_mut().zip(outer.iter().zip(inner)) {
            *army += u32::from(outer) * steps[0][0] + u32::from(inner) * steps[1][0];
        }
        TileCells {
            stretch,
            armies,
            facing,
            steps: [steps[0][1], steps[1][1]],
        }
    }
}

/// Where the values of a stretch are.
struct TileCells<'a> {
    stretch: &'a Stretch,
    /// Each lane's first cell.
    armies: [u32; LANES],
    facing: [&'a [[u8; LANES]]; 2],
    steps: [u32; 2],
}

impl TileCells<'_> {
    /// For each set of outer men: its first place in the row, and each lane's steps to it.
    #[inline]
    fn outers(&self) -> impl Iterator<Item = (usize, &[u8; LANES])> {
        let sets = &SQUEEZE.sets[usize::from(self.stretch.counts[0])];
        (self.stretch.starts.iter().zip(sets))
            .map(|(&start, &set)| (start as usize, &self.facing[0][usize::from(set)]))
    }

    /// Each lane's steps to each set of inner men.
    #[inline]
    fn inners(&self) -> impl Iterator<Item = &[u8; LANES]> {
        self.stretch
            .inner_sets
            .iter()
            .map(|&set| &self.facing[1][usize::from(set)])
    }

    #[inline]
    fn first(&self, outer: &[u8; LANES], lane: usize) -> u32 {
        self.armies[lane] + u32::from(outer[lane]) * self.steps[0]
    }

    /// Lowers the values that are wanted among `lanes` to those of the cells.
    #[inline]
    fn lower<O: Comparison>(
        &self,
        table: &[u8],
        lanes: u32,
        wanted: &mut [u32],
        row: &mut [Lanes],
    ) {
        for (start, outer) in self.outers() {
            let places = wanted[start..].iter_mut().zip(&mut row[start..]);
            for ((wanted, values), inner) in places.zip(self.inners()) {
                let mut left = *wanted;
                for lane in points(left & lanes).map(|lane| lane as usize % LANES) {
                    let cell = self.first(outer, lane) + u32::from(inner[lane]) * self.steps[1];
                    let worst = &mut values.as_mut_array()[lane];
                    *worst = O::worse(*worst, table[cell as usize]);
                    left ^= u32::from(*worst == O::LOST) << lane;
                }
                *wanted = left;
            }
        }
    }
}
