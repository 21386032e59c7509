//! One thread's tool for running the kernel on a matrix: it collects offers, fetches the matrices
//! that they lead to, transposing where it must, and holds the results in between.

use std::mem;
use std::ops::Deref;
use std::sync::{LazyLock, PoisonError, RwLock, RwLockReadGuard};

use super::code::LOST;
use super::grid::Packing;
use super::rings::{Filter, Lists, PASSED};
use super::simd::{Finish, Kernel, Offer, Offers, Operand};
use super::slab::{Pool, Slab, slab_bytes};
use crate::Result;
use crate::index::ring::{RINGS, Ring};
use crate::index::{Layout, Matrix};

/// Room for any matrix, with its rows rounded up for a transpose.
const SHEET_BYTES: usize = 560 * 576;
/// The sheets in a workspace. Those after the named ones keep recent transposes; one pass reads
/// at most 24.
const SHEETS: usize = 52;

/// A scratch matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sheet(usize);

impl Sheet {
    /// The results of a pass.
    pub const FOUND: Sheet = Sheet(0);
    /// Their transpose.
    pub const TURNED: Sheet = Sheet(1);
    /// Where a flying man can land.
    pub const LANDINGS: Sheet = Sheet(2);
    /// The new values of a matrix in a sweep.
    pub const VALUES: Sheet = Sheet(3);
    /// A folded matrix on its way to its transpose.
    const REFOLDED: Sheet = Sheet(4);
    /// Two for transposes that no other matrix will read.
    const ONCE: usize = 5;
    const KEPT: usize = 7;
}

/// The matrices of a table that is being written.
pub type Locked<'a> = [RwLock<&'a mut [u8]>];

/// Where a table's cells are.
#[derive(Clone, Copy)]
pub enum Cells<'a> {
    /// In a finished table.
    Fixed(&'a Slab),
    /// In the table that is being swept.
    Live(&'a Locked<'a>),
    /// Nowhere: the side to move has lost in every position.
    Lost,
}

/// A table that moves lead to.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    /// Its index.
    pub layout: &'static Layout,
    /// Its values.
    pub cells: Cells<'a>,
    /// Whether the turn passes on the way to it.
    pub passed: bool,
}

enum Held<'r, 'a> {
    Plain(&'r [u8]),
    Guarded(RwLockReadGuard<'a, &'a mut [u8]>),
}

impl Deref for Held<'_, '_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Held::Plain(cells) => cells,
            Held::Guarded(cells) => cells,
        }
    }
}

impl<'a> Input<'a> {
    /// A finished table that is reached with the other side to move.
    pub fn after_ply(layout: &'static Layout, slab: &'a Slab) -> Input<'a> {
        Input {
            layout,
            cells: Cells::Fixed(slab),
            passed: true,
        }
    }

    fn identity(self) -> usize {
        match self.cells {
            Cells::Fixed(slab) => std::ptr::from_ref(slab).addr(),
            Cells::Live(all) => all.as_ptr().addr(),
            Cells::Lost => 0,
        }
    }

    fn matrix(self, number: usize) -> Held<'a, 'a> {
        static ALL_LOST: LazyLock<Vec<u8>> = LazyLock::new(|| vec![LOST; SHEET_BYTES]);
        match self.cells {
            Cells::Fixed(slab) => Held::Plain(slab.piece(number)),
            Cells::Live(all) => {
                Held::Guarded(all[number].read().unwrap_or_else(PoisonError::into_inner))
            }
            Cells::Lost => Held::Plain(&ALL_LOST),
        }
    }
}

/// A matrix, or its transpose: rows and columns may be kinds in either order.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The middle ring.
    pub middle: Ring,
    /// The kind of the rows.
    pub rows: usize,
    /// The kind of the columns.
    pub columns: usize,
}

impl Shape {
    /// The shape of a table's matrix.
    pub fn of(matrix: &Matrix) -> Shape {
        Shape {
            middle: RINGS.middles[matrix.middle].ring,
            rows: matrix.rows,
            columns: matrix.columns,
        }
    }

    /// The same positions with the outer and inner rings exchanged.
    pub fn transposed(self) -> Shape {
        Shape {
            rows: self.columns,
            columns: self.rows,
            ..self
        }
    }

    /// With one more or one fewer of the mover's men in each row, if a ring can hold that.
    pub fn with_men(self, more: i8) -> Option<Shape> {
        let (mover, other) = RINGS.kinds[self.rows].men;
        let rows = RINGS.kind_with((mover.checked_add_signed(more)?, other))?;
        Some(Shape { rows, ..self })
    }

    /// With the mover's men on these points of the middle ring added or removed.
    pub fn toggled(self, points: u8) -> Shape {
        let middle = self.middle.toggled(points);
        Shape { middle, ..self }
    }
}

/// A move of a whole row: its place before, its place after, and the columns where it counts.
pub type RowStep = (u16, u16, Filter);

#[derive(Clone, Copy)]
enum Link<'a> {
    Sheet(Sheet),
    Slice(&'a [u8]),
    Matrix(Input<'a>, usize),
}

/// The memory that a thread keeps from one pass to the next.
pub struct Workspace {
    sheets: Slab,
    offers: Offers,
}

impl Workspace {
    /// Takes its sheets from `pool`.
    pub fn new(pool: &Pool) -> Result<Workspace> {
        Ok(Workspace {
            sheets: pool.slab([SHEET_BYTES; SHEETS])?,
            // A row is offered at most 48 flights and a few other rows.
            offers: Offers::new(64 * 560),
        })
    }

    /// The memory that one takes.
    pub fn bytes() -> u64 {
        slab_bytes([SHEET_BYTES; SHEETS])
    }
}

/// Collects the offers to one matrix after another, and runs the kernel on them.
pub struct Pass<'w, 'a> {
    kernel: Kernel,
    packing: Packing,
    sheets: Vec<&'w mut [u8]>,
    /// For each sheet that keeps a transpose: whose it is, and when it was last read.
    kept: [((usize, usize), u64); SHEETS - Sheet::KEPT],
    clock: u64,
    once_used: usize,
    links: Vec<(Link<'a>, usize)>,
    offers: &'w mut Offers,
}

impl<'w, 'a> Pass<'w, 'a> {
    /// Starts with no offers and no transposes.
    pub fn new(kernel: Kernel, packing: Packing, workspace: &'w mut Workspace) -> Self {
        Pass {
            kernel,
            packing,
            sheets: workspace.sheets.pieces_mut(),
            kept: [((0, 0), 0); SHEETS - Sheet::KEPT],
            clock: 0,
            once_used: 0,
            links: Vec::new(),
            offers: &mut workspace.offers,
        }
    }

    /// Adds the steps that are open as offers from the next link, and says if there were any.
    #[inline]
    fn push(&mut self, images: &[u16], steps: impl Iterator<Item = RowStep>) -> bool {
        let (before, source) = (self.offers.count, self.links.len() as u8);
        let offers = &mut self.offers.list[..];
        self.offers.count = steps.fold(before, |count, (row, after, filter)| {
            offers[count] = Offer {
                row,
                after: images[usize::from(after)],
                source,
                filter: filter.0,
            };
            count + usize::from(filter.is_open())
        });
        self.offers.count > before
    }

    /// Offers steps that lead to the positions of shape `after` in `input`. `shared` says that
    /// other matrices lead there too, so that a transpose is worth keeping.
    #[inline]
    pub fn offer(
        &mut self,
        input: Input<'a>,
        after: Shape,
        shared: bool,
        steps: impl Iterator<Item = RowStep>,
    ) {
        let seen = |ring: Ring| if input.passed { ring.passed() } else { ring };
        let middle = RINGS.orient(seen(after.middle));
        let view = usize::from(middle.turn) + usize::from(input.passed) * PASSED;
        if self.push(&Lists::of(after.rows).images[view], steps) {
            let kind = |kind: usize| RINGS.address(seen(RINGS.kinds[kind].states[0]), 0).kind();
            let (rows, columns) = (kind(after.rows), kind(after.columns));
            let number = input.layout.number(middle.class.into(), rows.min(columns));
            let link = if rows <= columns || matches!(input.cells, Cells::Lost) {
                Link::Matrix(input, number)
            } else {
                Link::Sheet(self.transpose_of(input, number, shared))
            };
            self.links.push((link, view));
        }
    }

    /// Offers steps that lead to the rows of a sheet, whose kind is `rows`, seen in a view.
    pub fn offer_sheet(
        &mut self,
        sheet: Sheet,
        (rows, view): (usize, usize),
        steps: impl Iterator<Item = RowStep>,
    ) {
        self.push(&Lists::of(rows).images[view], steps);
        self.links.push((Link::Sheet(sheet), view));
    }

    /// Offers each row of a sheet to the same row of the target.
    pub fn include_sheet(&mut self, shape: Shape, sheet: Sheet) {
        self.offer_sheet(sheet, (shape.rows, 0), unchanged(shape));
    }

    /// Offers each row of a matrix to the same row of the target.
    pub fn include(&mut self, shape: Shape, cells: &'a [u8]) {
        self.push(&Lists::of(shape.rows).images[0], unchanged(shape));
        self.links.push((Link::Slice(cells), 0));
    }

    fn transpose_of(&mut self, input: Input, number: usize, shared: bool) -> Sheet {
        let sheet = if shared {
            let key = (input.identity(), number);
            let found = self.kept.iter().position(|kept| kept.0 == key);
            let oldest = || (0..self.kept.len()).min_by_key(|&at| self.kept[at].1);
            let at = found.or_else(oldest).unwrap_or(0);
            self.clock += 1;
            self.kept[at] = (key, self.clock);
            if found.is_some() {
                return Sheet(Sheet::KEPT + at);
            }
            Sheet::KEPT + at
        } else {
            self.once_used += 1;
            assert!(Sheet::ONCE + self.once_used <= Sheet::KEPT);
            Sheet::ONCE + self.once_used - 1
        };
        let matrix = &input.layout.matrices()[number];
        self.transpose_cells(Shape::of(matrix), &input.matrix(number), Sheet(sheet));
        Sheet(sheet)
    }

    fn transpose_cells(&mut self, shape: Shape, cells: &[u8], to: Sheet) {
        let (rows, columns) = (RINGS.size(shape.rows), RINGS.size(shape.columns));
        self.with_sheet(to, |pass, to| match pass.packing {
            Packing::Codes => pass.kernel.transpose(to, cells, rows, columns),
            Packing::Folded => (pass.kernel).transpose_folded(
                to,
                cells,
                pass.sheets[Sheet::REFOLDED.0],
                rows,
                columns,
            ),
        });
    }

    /// Runs the kernel on the offers made since the last run.
    pub fn run(&mut self, shape: Shape, out: &mut [u8], finish: Finish) {
        let lists = Lists::of(shape.columns);
        let out = &mut out[..RINGS.size(shape.rows) * self.packing.stride(shape.columns)];
        let hold = |&(link, _): &(Link<'a>, usize)| match link {
            Link::Sheet(sheet) => Held::Plain(&*self.sheets[sheet.0]),
            Link::Slice(cells) => Held::Plain(cells),
            Link::Matrix(input, number) => input.matrix(number),
        };
        let held: Vec<Held> = self.links.iter().map(hold).collect();
        let sources: Vec<Operand> = (held.iter().zip(&self.links))
            .map(|(cells, &(_, view))| Operand {
                cells,
                order: lists.order(view, self.packing),
            })
            .collect();
        let (filters, columns) = (lists.filters(self.packing), RINGS.size(shape.columns));
        match self.packing {
            Packing::Codes => self
                .kernel
                .best(out, self.offers, &sources, filters, finish),
            Packing::Folded => {
                self.kernel
                    .best_folded(out, self.offers, &sources, filters, columns, finish)
            }
        }
        drop(held);
        self.links.clear();
        self.offers.count = 0;
        self.once_used = 0;
    }

    /// Lends out a sheet, which no offer may lead to meanwhile.
    pub fn with_sheet<T>(
        &mut self,
        sheet: Sheet,
        work: impl FnOnce(&mut Self, &mut [u8]) -> T,
    ) -> T {
        let cells = mem::take(&mut self.sheets[sheet.0]);
        let result = work(self, cells);
        self.sheets[sheet.0] = cells;
        result
    }

    /// Runs the kernel into a sheet.
    pub fn run_into(&mut self, shape: Shape, sheet: Sheet) {
        self.with_sheet(sheet, |pass, out| pass.run(shape, out, Finish::Best));
    }

    /// Transposes one sheet, which has this shape, into another.
    pub fn transpose(&mut self, shape: Shape, from: Sheet, to: Sheet) {
        self.with_sheet(from, |pass, from| pass.transpose_cells(shape, from, to));
    }
}

fn unchanged(shape: Shape) -> impl Iterator<Item = RowStep> {
    (0..RINGS.size(shape.rows) as u16).map(|row| (row, row, Filter::ALL))
}
