//! Each kind of move, as offers from whole rows to whole rows.
//!
//! A pass makes the moves of the rows' ring and of the middle. The moves of the columns' ring are
//! those of the rows in the transpose.

use super::pass::{Input, Pass, Shape, Sheet};
use super::rings::{Edit, Filter, InMill, Lists, beside, in_ring_mill, ring_points};
use super::simd::Finish;
use super::solver::Solver;
use crate::game::board::Board;
use crate::index::TableId;
use crate::index::ring::RINGS;

/// What the mover does to its men.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MoveKind {
    /// Loses one that is in no mill.
    Lose,
    /// Places one.
    Place,
    /// Slides one to a neighbouring point.
    Slide,
    /// MoveSet one to any point.
    Fly,
}

/// The moves of one stage, and the tables that they lead to.
pub struct MoveSet<'a> {
    /// The lines of the board.
    pub board: Board,
    /// The kind of move.
    pub action: MoveKind,
    /// Where the moves that close no mill lead, if the stage makes them.
    pub quiet: Option<Input<'a>>,
    /// Where the moves that close a mill lead once the best man is taken, if the stage makes them.
    pub taken: Option<Input<'a>>,
    /// Leaves out the slides from one mill into another.
    pub without_shuttles: bool,
}

/// A move of a whole row, and the columns where it leaves a mill and where it closes one.
#[derive(Clone, Copy)]
struct RowMove {
    row: u16,
    after: u16,
    opens: InMill,
    closes: InMill,
}

impl RowMove {
    #[inline]
    fn new(edit: &Edit, opens: InMill, closes: InMill) -> RowMove {
        let Edit { row, after, .. } = *edit;
        RowMove {
            row,
            after,
            opens,
            closes,
        }
    }
}

/// For a mill along a ring, where none across the rings can be.
#[inline]
fn only_along(ring: bool) -> InMill {
    InMill::new(ring, 0, 0)
}

impl<'a> MoveSet<'a> {
    /// Leaves `pass` holding an offer for every move of a matrix, ready to run.
    pub fn offer_all(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        let inner = shape.transposed();
        self.prepare_flights(pass, inner);
        self.offer_ring(pass, inner);
        pass.run_into(inner, Sheet::FOUND);
        pass.transpose(inner, Sheet::FOUND, Sheet::TURNED);
        if shape.rows == shape.columns {
            // A square is its own transpose, so that pass has made the outer ring's moves too.
            pass.include_sheet(shape, Sheet::FOUND);
        } else {
            self.prepare_flights(pass, shape);
            self.offer_ring(pass, shape);
        }
        pass.include_sheet(shape, Sheet::TURNED);
        self.offer_middle(pass, shape);
    }

    /// The spokes where the mover has a man on the middle ring.
    fn spokes(&self, shape: Shape) -> u8 {
        shape.middle.mover & self.board.spokes() as u8
    }

    /// Offers moves that all lead to the shape `after`.
    #[inline]
    fn offer(
        &self,
        pass: &mut Pass<'_, 'a>,
        after: Shape,
        shared: bool,
        moves: impl Iterator<Item = RowMove> + Clone,
    ) {
        if let Some(quiet) = self.quiet {
            let step = |m: RowMove| (m.row, m.after, Filter::unless(m.closes));
            pass.offer(quiet, after, shared, moves.clone().map(step));
        }
        if let Some(taken) = self.taken {
            let barred = |m: RowMove| {
                if self.without_shuttles {
                    m.opens
                } else {
                    InMill::NEVER
                }
            };
            let step = |m: RowMove| (m.row, m.after, Filter::new(m.closes, barred(m)));
            pass.offer(taken, after, shared, moves.map(step));
        }
    }

    /// The moves that change the rows' ring.
    fn offer_ring(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        let (lists, spokes) = (Lists::of(shape.rows), self.spokes(shape));
        let within = move |edit: &Edit| {
            let opens = InMill::new(edit.opens, spokes, edit.from);
            RowMove::new(edit, opens, InMill::new(edit.closes, spokes, edit.to))
        };
        match self.action {
            MoveKind::Lose => {
                let Some(after) = shape.with_men(-1) else {
                    return;
                };
                let safe = |edit: &Edit| InMill::new(edit.opens, spokes, edit.from);
                let loss = |edit| RowMove::new(edit, InMill::NEVER, safe(edit));
                self.offer(
                    pass,
                    after,
                    false,
                    lists.departures.iter().flatten().map(loss),
                );
            }
            MoveKind::Place => self.offer_arrivals(pass, shape, false),
            MoveKind::Slide => {
                self.offer(pass, shape, true, lists.slides.iter().map(within));
                self.offer_spoke_slides(pass, shape);
            }
            MoveKind::Fly => {
                self.offer(pass, shape, true, lists.flights.iter().map(within));
                for from in ring_points(shape.middle.mover) {
                    self.offer_arrivals(pass, shape.toggled(1 << from), true);
                }
                if let Some(lifted) = shape.with_men(-1) {
                    let lifts = lists.departures.iter().flatten();
                    let steps = lifts.map(|edit| (edit.row, edit.after, Filter::ALL));
                    pass.offer_sheet(Sheet::LANDINGS, (lifted.rows, 0), steps);
                }
            }
        }
    }

    /// A man lands anywhere on the rows' ring.
    fn offer_arrivals(&self, pass: &mut Pass<'_, 'a>, shape: Shape, shared: bool) {
        let Some(after) = shape.with_men(1) else {
            return;
        };
        let spokes = self.spokes(shape);
        let closes = move |edit: &Edit| InMill::new(edit.closes, spokes, edit.to);
        let edits = Lists::of(shape.rows).arrivals.iter().flatten();
        let moves = edits.map(move |edit| RowMove::new(edit, InMill::NEVER, closes(edit)));
        self.offer(pass, after, shared, moves);
    }

    /// Slides between the rows' ring and the middle. Neither end can be in a mill along the spoke.
    fn offer_spoke_slides(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        let lists = Lists::of(shape.rows);
        if let Some(after) = shape.with_men(1) {
            for point in ring_points(self.spokes(shape)) {
                let opens = only_along(in_ring_mill(shape.middle, 1 << point));
                let outwards = |edit| RowMove::new(edit, opens, only_along(edit.closes));
                let moves = lists.arrivals[usize::from(point)].iter().map(outwards);
                self.offer(pass, after.toggled(1 << point), true, moves);
            }
        }
        if let Some(after) = shape.with_men(-1) {
            for point in ring_points(shape.middle.empty() & self.board.spokes() as u8) {
                let after = after.toggled(1 << point);
                let closes = only_along(in_ring_mill(after.middle, 1 << point));
                let inwards = |edit| RowMove::new(edit, only_along(edit.opens), closes);
                let moves = lists.departures[usize::from(point)].iter().map(inwards);
                self.offer(pass, after, true, moves);
            }
        }
    }

    /// The moves that change the middle ring alone.
    fn offer_middle(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        let (men, empty) = (shape.middle.mover, shape.middle.empty());
        match self.action {
            MoveKind::Lose => {
                for point in ring_points(men).filter(|p| !in_ring_mill(shape.middle, 1 << p)) {
                    self.offer_in_middle(pass, shape, shape.toggled(1 << point), None, point);
                }
            }
            MoveKind::Place => self.offer_middle_arrivals(pass, shape),
            MoveKind::Slide | MoveKind::Fly => {
                for from in ring_points(men) {
                    let reach = if self.action == MoveKind::Fly {
                        !0
                    } else {
                        beside(1 << from)
                    };
                    for to in ring_points(empty & reach) {
                        let after = shape.toggled(1 << from | 1 << to);
                        self.offer_in_middle(pass, shape, after, Some(from), to);
                    }
                }
            }
        }
    }

    fn offer_middle_arrivals(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        for to in ring_points(shape.middle.empty()) {
            self.offer_in_middle(pass, shape, shape.toggled(1 << to), None, to);
        }
    }

    /// One change to the middle ring, which counts as closing a mill if one runs through `point`.
    fn offer_in_middle(
        &self,
        pass: &mut Pass<'_, 'a>,
        before: Shape,
        after: Shape,
        from: Option<u8>,
        point: u8,
    ) {
        let spokes = self.board.spokes() as u8;
        let closes = in_ring_mill(after.middle, 1 << point);
        let opens = from.is_some_and(|from| in_ring_mill(before.middle, 1 << from));
        let (from_spokes, from) = from.map_or((0, 0), |from| (spokes, from));
        let states = RINGS.kinds[before.rows].states.iter();
        let moves = (0..).zip(states).map(move |(row, ring)| RowMove {
            row,
            after: row,
            opens: InMill::new(opens, ring.mover & from_spokes, from),
            closes: InMill::new(closes, ring.mover & spokes, point),
        });
        self.offer(pass, after, true, moves);
    }

    /// A flight out of the rows' ring is a lift and then a placement on one of the other two.
    /// This finds the best such placement for every position with a man lifted.
    fn prepare_flights(&self, pass: &mut Pass<'_, 'a>, shape: Shape) {
        let Some(lifted) = shape.with_men(-1).filter(|_| self.action == MoveKind::Fly) else {
            return;
        };
        self.offer_arrivals(pass, lifted.transposed(), true);
        pass.run_into(lifted.transposed(), Sheet::FOUND);
        pass.transpose(lifted.transposed(), Sheet::FOUND, Sheet::LANDINGS);
        self.offer_middle_arrivals(pass, lifted);
        pass.with_sheet(Sheet::LANDINGS, |pass, out| {
            pass.run(lifted, out, Finish::Improve);
        });
    }
}

impl Solver {
    pub(super) fn action(&self, table: TableId) -> MoveKind {
        if table.flies(self.rules) {
            MoveKind::Fly
        } else {
            MoveKind::Slide
        }
    }

    /// The slides or flights that close no mill.
    pub(super) fn quiet_moves<'a>(&self, table: TableId, twin: Input<'a>) -> MoveSet<'a> {
        MoveSet {
            board: self.rules.board(),
            action: self.action(table),
            quiet: Some(twin),
            // With no man to take, a move that closes a mill is quiet too.
            taken: Some(twin).filter(|_| table.other == 0),
            without_shuttles: false,
        }
    }
}
