//! The kernel for outcomes alone, four to a byte, which moves a third as much memory.
//!
//! A row is cut in four quarters of equal width, and each quarter takes two bits of every byte.
//! Those are 0 for a win, 1 for a draw and 3 for a loss, so the best move is found by OR.
//! The plain loops here are written for the compiler to vectorise.

use super::kernel::{Finish, Offers, Operand, rows};
use super::transpose::transpose;
use super::vector::{LINE, Vector};
use crate::solve::code::DRAW;

const LOW_BITS: u8 = 0x55;
/// About how many offers ahead the kernel fetches.
const OFFERS_AHEAD: usize = 24;

/// The bytes in a folded row of this many columns, which is also the width of a quarter.
#[inline]
pub const fn folded_width(columns: usize) -> usize {
    columns.div_ceil(4).next_multiple_of(LINE)
}

/// The two bits of a code.
#[inline(always)]
pub fn field_of(code: u8) -> u8 {
    u8::from(code >= DRAW) | if code > DRAW { 2 } else { 0 }
}

/// `filters` has a folded row for each filter. An operand with no order needs no shuffle.
#[inline(always)]
pub fn best_folded<V: Vector>(
    out: &mut [u8],
    offers: &Offers,
    operands: &[Operand],
    filters: &[u8],
    columns: usize,
    finish: Finish,
) {
    if finish != Finish::Improve {
        out.fill(0);
    }
    let width = folded_width(columns);
    // These are all the shapes that kinds have.
    match (width / LINE, columns.div_ceil(width)) {
        (1, 1) => raise::<V, 1, 1>(out, offers, operands, filters),
        (1, 2) => raise::<V, 1, 2>(out, offers, operands, filters),
        (1, _) => raise::<V, 1, 3>(out, offers, operands, filters),
        (2, 3) => raise::<V, 2, 3>(out, offers, operands, filters),
        (2, _) => raise::<V, 2, 4>(out, offers, operands, filters),
        _ => raise::<V, 3, 3>(out, offers, operands, filters),
    }
    if finish == Finish::Value {
        for best in out {
            *best = !(*best >> 1 & LOW_BITS | (*best & LOW_BITS) << 1);
        }
    }
}

#[inline(always)]
fn raise<V: Vector, const LINES: usize, const QUARTERS: usize>(
    out: &mut [u8],
    offers: &Offers,
    operands: &[Operand],
    filters: &[u8],
) {
    let (offers, filters) = (&offers.list[..offers.count], rows::<LINES>(filters));
    let (targets, _) = out.as_chunks_mut::<LINE>().0.as_chunks_mut::<LINES>();
    let fields = [
        V::load(&[3; LINE]),
        V::load(&[3 << 2; LINE]),
        V::load(&[3 << 4; LINE]),
        V::load(&[3 << 6; LINE]),
    ];
    let mut at = 0;
    for (number, operand) in operands.iter().enumerate() {
        let (cells, orders) = (
            rows::<LINES>(operand.cells),
            rows::<LINES>(operand.order).first_chunk::<QUARTERS>(),
        );
        while let Some(offer) = offers
            .get(at)
            .filter(|offer| usize::from(offer.source) == number)
        {
            if let Some(soon) = offers.get(at + OFFERS_AHEAD) {
                let row = operands[usize::from(soon.source)].cells.as_ptr();
                for line in 0..LINES {
                    V::prefetch(row.wrapping_add((usize::from(soon.after) * LINES + line) * LINE));
                }
            }
            let (target, row) = (
                &mut targets[usize::from(offer.row)],
                &cells[usize::from(offer.after)],
            );
            let filter = &filters[usize::from(offer.filter)];
            for step in 0..LINES * LINE / V::BYTES {
                let (line, part) = (step * V::BYTES / LINE, step * V::BYTES % LINE);
                let mut lined_up = V::load(&row[line][part..]);
                if let Some(orders) = orders {
                    let source = std::mem::replace(&mut lined_up, V::zero());
                    for quarter in 0..QUARTERS {
                        let order = V::load(&orders[quarter][line][part..]);
                        lined_up = lined_up.or(source.shuffle(order).and(fields[quarter]));
                    }
                }
                let best =
                    V::load(&target[line][part..]).or(lined_up.and(V::load(&filter[line][part..])));
                best.store(&mut target[line][part..]);
            }
            at += 1;
        }
    }
}

/// Exchanges the higher fields of one line with the lower fields of another.
#[inline(always)]
fn swap_fields(low: &mut [u8; LINE], high: &mut [u8; LINE], shift: u32, mask: u64) {
    for (low, high) in low.as_chunks_mut().0.iter_mut().zip(high.as_chunks_mut().0) {
        let (a, b) = (u64::from_le_bytes(*low), u64::from_le_bytes(*high));
        let differing = (a >> shift ^ b) & mask;
        (*low, *high) = (
            (a ^ differing << shift).to_le_bytes(),
            (b ^ differing).to_le_bytes(),
        );
    }
}

#[inline(always)]
pub fn transpose_folded<V: Vector>(
    to: &mut [u8],
    from: &[u8],
    spare: &mut [u8],
    rows: usize,
    columns: usize,
) {
    let (width, height) = (folded_width(columns), folded_width(rows));
    let (from, stride) = (
        from[..rows * width].as_chunks::<LINE>().0,
        columns.next_multiple_of(LINE),
    );
    // First the rows are folded in place of the columns. Then whole bytes can be transposed.
    for (row, refolded) in spare
        .chunks_exact_mut(stride)
        .take(rows.min(height))
        .enumerate()
    {
        let refolded = refolded.as_chunks_mut::<LINE>().0;
        for line in 0..width / LINE {
            let read = |quarter: usize| {
                *from
                    .get((row + quarter * height) * (width / LINE) + line)
                    .unwrap_or(&[0; LINE])
            };
            let (mut a, mut b, mut c, mut d) = (read(0), read(1), read(2), read(3));
            swap_fields(&mut a, &mut b, 2, 0x3333_3333_3333_3333);
            swap_fields(&mut c, &mut d, 2, 0x3333_3333_3333_3333);
            swap_fields(&mut a, &mut c, 4, 0x0F0F_0F0F_0F0F_0F0F);
            swap_fields(&mut b, &mut d, 4, 0x0F0F_0F0F_0F0F_0F0F);
            for (quarter, bytes) in [a, b, c, d].iter().enumerate() {
                if let Some(place) = refolded.get_mut(quarter * width / LINE + line) {
                    *place = *bytes;
                }
            }
        }
    }
    transpose::<V>(to, spare, rows.min(height), columns);
}

#[inline(always)]
pub fn fold<V: Vector>(folded: &mut [u8], codes: &[u8], columns: usize) {
    let (width, stride) = (folded_width(columns), columns.next_multiple_of(LINE));
    for (folded, codes) in folded
        .chunks_exact_mut(width)
        .zip(codes.chunks_exact(stride))
    {
        let (folded, codes) = (
            folded.as_chunks_mut::<LINE>().0,
            codes.as_chunks::<LINE>().0,
        );
        for (line, folded) in folded.iter_mut().enumerate() {
            let mut bytes = [0; LINE];
            for quarter in 0..4 {
                let Some(codes) = codes.get(quarter * width / LINE + line) else {
                    break;
                };
                let (draws, losses) = (1 << (2 * quarter), 2 << (2 * quarter));
                for lane in 0..LINE {
                    bytes[lane] |= if codes[lane] >= DRAW { draws } else { 0 }
                        | if codes[lane] > DRAW { losses } else { 0 };
                }
            }
            *folded = bytes;
        }
    }
}

#[inline(always)]
pub fn unfold<V: Vector>(
    codes: &mut [u8],
    folded: &[u8],
    columns: usize,
    [win, draw, loss]: [u8; 3],
) {
    let (width, stride) = (folded_width(columns), columns.next_multiple_of(LINE));
    for (codes, folded) in codes
        .chunks_exact_mut(stride)
        .zip(folded.chunks_exact(width))
    {
        for (quarter, codes) in codes.chunks_mut(width).enumerate() {
            let (draws, losses) = (1 << (2 * quarter), 2 << (2 * quarter));
            for (codes, folded) in codes
                .as_chunks_mut::<LINE>()
                .0
                .iter_mut()
                .zip(folded.as_chunks::<LINE>().0)
            {
                let (folded, mut bytes) = (*folded, [0; LINE]);
                for lane in 0..LINE {
                    let no_loss = if folded[lane] & draws == 0 { win } else { draw };
                    bytes[lane] = if folded[lane] & losses == 0 {
                        no_loss
                    } else {
                        loss
                    };
                }
                *codes = bytes;
            }
        }
    }
}
