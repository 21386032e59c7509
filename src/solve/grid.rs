//! A table in memory: every cell of every matrix, the symmetric copies too, one code each.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use zerocopy::transmute_mut;

use super::code::{DRAW, LOST, WON};
use super::simd::{LINE, field_of, folded_width};
use super::slab::Slab;
use crate::game::board::points;
use crate::index::ring::{Address, KINDS, RINGS, Ring, Rings};
use crate::index::{Cell, Layout};

/// The bytes from one row to the next, where the columns are of this kind.
#[inline]
pub fn stride(columns: usize) -> usize {
    RINGS.size(columns).next_multiple_of(LINE)
}

/// How a table's matrices hold their positions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// A code each.
    Codes,
    /// Outcomes alone, four to a byte.
    Folded,
}

impl Packing {
    /// The bytes from one row to the next, where the columns are of this kind.
    #[inline]
    pub fn stride(self, columns: usize) -> usize {
        match self {
            Packing::Codes => stride(columns),
            Packing::Folded => folded_width(RINGS.size(columns)),
        }
    }

    /// The bytes that each matrix of a table takes.
    pub fn matrix_sizes(self, layout: &Layout) -> impl Iterator<Item = usize> {
        let matrices = layout.matrices().iter();
        matrices.map(move |matrix| RINGS.size(matrix.rows) * self.stride(matrix.columns))
    }

    /// The code in one cell of a matrix whose columns are of the kind `columns`.
    #[inline]
    pub fn get(self, cells: &[u8], columns: usize, (row, column): (usize, usize)) -> u8 {
        let stride = self.stride(columns);
        match self {
            Packing::Codes => cells[row * stride + column],
            Packing::Folded => {
                let field = cells[row * stride + column % stride] >> (column / stride * 2) & 3;
                [WON, DRAW, LOST, LOST][usize::from(field)]
            }
        }
    }

    /// Changes one cell of a matrix whose columns are of the kind `columns`.
    #[inline]
    pub fn set(self, cells: &mut [u8], columns: usize, (row, column): (usize, usize), code: u8) {
        let stride = self.stride(columns);
        match self {
            Packing::Codes => cells[row * stride + column] = code,
            Packing::Folded => {
                let (cell, shift) = (
                    &mut cells[row * stride + column % stride],
                    column / stride * 2,
                );
                *cell = *cell & !(3 << shift) | field_of(code) << shift;
            }
        }
    }

    /// The code of one position. A [`Grid`] is faster, but only for `Packing::Codes`.
    #[inline]
    pub fn code(self, (layout, slab): (&Layout, &Slab), mover: u32, other: u32) -> u8 {
        let [outer, middle, inner] = Ring::split(mover, other);
        let orientation = RINGS.orient(middle);
        let Cell {
            middle,
            row,
            column,
        } = Cell::new(orientation.class, outer, inner, orientation.turn.into());
        let cells = slab.piece(layout.number(middle, row.kind()));
        self.get(cells, column.kind(), (row.place(), column.place()))
    }
}

/// One code, which other threads may or may not be changing.
pub trait Code {
    /// Its value now.
    fn read(&self) -> u8;
}

impl Code for u8 {
    #[inline]
    fn read(&self) -> u8 {
        *self
    }
}

impl Code for AtomicU8 {
    #[inline]
    fn read(&self) -> u8 {
        self.load(Relaxed)
    }
}

/// Finds single positions in a table.
///
/// Finding a batch of cells first and reading them afterwards lets the cache misses overlap.
pub struct Grid<'a, C = u8> {
    rings: &'static Rings,
    layout: &'static Layout,
    strides: [usize; KINDS],
    matrices: Vec<&'a [C]>,
}

/// A table whose cells any thread may change.
pub type SharedGrid<'a> = Grid<'a, AtomicU8>;

impl<'a> Grid<'a> {
    /// A view for reading.
    pub fn new(layout: &'static Layout, slab: &'a Slab) -> Grid<'a> {
        Grid::with(layout, slab.pieces())
    }
}

impl<'a> SharedGrid<'a> {
    /// A view for reading and writing.
    pub fn shared(layout: &'static Layout, slab: &'a mut Slab) -> SharedGrid<'a> {
        let atomic = |piece: &'a mut [u8]| {
            let cells: &'a mut [AtomicU8] = transmute_mut!(piece);
            &*cells
        };
        Grid::with(layout, slab.pieces_mut().into_iter().map(atomic).collect())
    }
}

impl<'a, C: Code> Grid<'a, C> {
    fn with(layout: &'static Layout, matrices: Vec<&'a [C]>) -> Self {
        Grid {
            rings: &RINGS,
            layout,
            strides: std::array::from_fn(stride),
            matrices,
        }
    }

    #[inline(always)]
    fn at(&self, middle: u16, row: Address, column: Address) -> &'a C {
        let matrix = self.matrices[self.layout.number(middle.into(), row.kind())];
        &matrix[row.place() * self.strides[column.kind()] + column.place()]
    }

    /// One of the cells that hold a position.
    #[inline(always)]
    pub fn cell(&self, mover: u32, other: u32) -> &'a C {
        let [outer, middle, inner] = Ring::split(mover, other);
        let orientation = self.rings.orient(middle);
        let outer = self.rings.address(outer, orientation.turn.into());
        let inner = self.rings.address(inner, orientation.turn.into());
        self.at(orientation.class, outer.min(inner), outer.max(inner))
    }

    /// Visits every cell that holds a position, some of them more than once.
    #[inline]
    pub fn for_each_copy(&self, mover: u32, other: u32, mut visit: impl FnMut(&C)) {
        let [outer, middle, inner] = Ring::split(mover, other);
        let orientation = self.rings.orient(middle);
        for turn in points(orientation.turns.into()) {
            let Cell { row, column, .. } =
                Cell::new(orientation.class, outer, inner, turn as usize);
            visit(self.at(orientation.class, row, column));
            if row.kind() == column.kind() {
                visit(self.at(orientation.class, column, row));
            }
        }
    }
}
