//! How many pixels of a picture are one cell.

use std::num::NonZeroUsize;
use std::ops::Range;

use super::picture::{self, Colour};
use crate::arith::gcd;
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell};
use crate::message::message;
use crate::setting::Setting;

/// This part of a cell's side, at each end, may be its outline.
const OUTLINE_SHARE: usize = 8;
/// The side of a ruled cell is in this range, and its lines are thinner than the least.
const RULED_SIDES: Range<usize> = 4..256;
const PAPER: Colour = [255; 3];

/// The numbers of rows and columns.
pub(super) type Sides = (usize, usize);

/// A picture, divided evenly into cells.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub pixels: Sides,
    pub cells: Sides,
}

impl Scale {
    /// Takes cells of this side. Without one, each pixel is a cell, unless the picture is made of
    /// blocks in which no two pixels `differ`, or is ruled.
    pub fn of(
        bytes: &[u8],
        pixels @ (rows, cols): Sides,
        side: Option<NonZeroUsize>,
        differ: impl Fn(Cell, Cell) -> bool,
    ) -> Result<Self> {
        let side = match side {
            Some(side) => side.get(),
            None => {
                check_has_no_blocks(pixels, differ)?;
                check_is_not_ruled(bytes, pixels)?;
                1
            }
        };
        // A grid that is ruled has one more line than it has cells.
        let divides = |length: usize| length >= side && length % side <= side / 4;
        if !divides(rows) || !divides(cols) {
            return Err(Error::input(message!(
                "{} {side} does not divide the picture's {rows}x{cols} pixels; crop it to its cells",
                Setting::Cell
            )));
        }
        let cells = (rows / side, cols / side);
        Ok(Self { pixels, cells })
    }

    /// Gives the pixels of a cell, without its outline.
    pub fn core(self, (row, col): Cell) -> impl Iterator<Item = Cell> + Clone {
        let span = |at: usize, cells: usize, pixels: usize| -> Range<usize> {
            let (start, end) = (at * pixels / cells, (at + 1) * pixels / cells);
            let outline = (end - start) / OUTLINE_SHARE;
            start + outline..end - outline
        };
        let cols = span(col, self.cells.1, self.pixels.1);
        let rows = span(row, self.cells.0, self.pixels.0);
        rows.flat_map(move |row| cols.clone().map(move |col| (row, col)))
    }

    /// Gives the cells of which most is among these pixels.
    pub fn reduce(self, pixels: Bitboard) -> Result<Bitboard> {
        if self.cells == self.pixels {
            return Ok(pixels);
        }
        Bitboard::from_fn(self.cells.0, self.cells.1, |row, col| {
            let core = self.core((row, col));
            2 * core.clone().filter(|&it| pixels.contains(it)).count() > core.count()
        })
    }
}

fn check_has_no_blocks((rows, cols): Sides, differ: impl Fn(Cell, Cell) -> bool) -> Result<()> {
    let has_edge_above = |row| (0..cols).any(|col| differ((row - 1, col), (row, col)));
    let has_edge_before = |col| (0..rows).any(|row| differ((row, col - 1), (row, col)));
    let edges = (1..rows).filter(|&row| has_edge_above(row));
    let mut side = gcd(rows as u128, cols as u128);
    let mut has_edge = false;
    for edge in edges.chain((1..cols).filter(|&col| has_edge_before(col))) {
        (side, has_edge) = (gcd(side, edge as u128), true);
        if side == 1 {
            break;
        }
    }
    if side == 1 || !has_edge {
        return Ok(());
    }
    Err(Error::input(message!(
        "the picture is made of blocks of {side}x{side} pixels; give {} {side} if each block is a \
         cell, or {} 1 if each pixel is",
        Setting::Cell,
        Setting::Cell
    )))
}

/// Fails if a thin line across the picture and one down it close a square in its corner, as those
/// of ruled paper do.
fn check_is_not_ruled(bytes: &[u8], (rows, cols): Sides) -> Result<()> {
    // These are the colours of the first rows and columns, where each has just one.
    let mut lines = [[None; RULED_SIDES.end]; 2];
    picture::select(bytes, |(row, col), pixel| {
        for (colours, (line, along)) in lines.iter_mut().zip([(row, col), (col, row)]) {
            if let Some(colour) = colours.get_mut(line) {
                *colour = Some(pixel.colour()).filter(|it| along == 0 || *colour == Some(*it));
            }
        }
        false
    })?;
    let is_rule = |colours: &[Option<Colour>], at: usize| {
        let beyond = colours.get(at + RULED_SIDES.start - 1);
        colours[at].is_some_and(|it| it != PAPER)
            && colours[at - 1] != colours[at]
            && beyond != Some(&colours[at])
    };
    let mut sides = RULED_SIDES.filter(|side| 2 * side <= rows.min(cols) + 1);
    if !sides.any(|side| lines.iter().all(|colours| is_rule(colours, side))) {
        return Ok(());
    }
    Err(Error::input(message!(
        "the picture may be ruled into blocks of pixels; give the side of a cell with {}, which is \
         1 if each pixel is one",
        Setting::Cell
    )))
}
