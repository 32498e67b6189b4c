//! A picture of balls as discs, with a neck between each two of one piece that touch in a layer.
//!
//! The unit of length is the width of a cell.

use super::colour::{Colour, INK, WHITE, mix};
use super::picture::{OBSTACLE_MARK, PAPER, PAPER_MARK, Picture, Pixels};
use crate::Cell;

/// This leaves a gap between two pieces, and keeps an outline within its own cell.
pub(super) const RADIUS: f64 = 0.42;
/// Half the width of a neck. It is narrow enough that the balls still look round.
pub(super) const HALF_NECK: f64 = 0.17;
/// An edge fades out in this many shades.
const SHADES: usize = 16;

impl Picture {
    /// Gives the colour of the disc in a cell, unless that is paper.
    pub(super) fn disc_at(&self, cell: Cell) -> Option<Colour> {
        (self.id_at(cell) != PAPER).then(|| self.region_at(cell).colour)
    }

    /// Whether a neck joins two neighbouring cells. Holes and empty cells belong to no piece.
    pub(super) fn has_neck(&self, one: Cell, other: Cell) -> bool {
        let id = self.id_at(one);
        let is_piece = !matches!(self.region_at(one).mark, OBSTACLE_MARK | PAPER_MARK);
        id != PAPER && id == self.id_at(other) && is_piece
    }

    pub(super) fn draw_line_of_discs(&self, y: usize, pixels: Pixels, line: &mut Vec<Colour>) {
        let (scale, half_outline) = (pixels.scale as f64, pixels.outline as f64 / 2.0);
        let middle_of = |pixel: usize| (pixel as f64 + 0.5 - half_outline) / scale;
        // An edge fades out over the width of one pixel.
        let shade = |depth: f64| ((depth + 0.5).clamp(0.0, 1.0) * SHADES as f64).round() as usize;
        let colour_of = |x: usize| {
            let point = [middle_of(x), middle_of(y)];
            let cell = (point[1] as usize, point[0] as usize);
            let Some(colour) = self.disc_at(cell) else {
                return WHITE;
            };
            let depth = self.depth_in_piece(cell, point) * scale;
            let edge = if pixels.outline > 0 { INK } else { colour };
            let outlined = mix(WHITE, edge, shade(depth + half_outline), SHADES);
            mix(outlined, colour, shade(depth - half_outline), SHADES)
        };
        line.clear();
        line.extend((0..pixels.width).map(colour_of));
    }

    /// Measures how far a point of a cell lies within its disc or its necks. Outside them, the depth
    /// is negative.
    fn depth_in_piece(&self, cell @ (row, col): Cell, [x, y]: [f64; 2]) -> f64 {
        let (across, down) = (x - col as f64 - 0.5, y - row as f64 - 0.5);
        let towards = |at: usize, offset: f64| at.wrapping_add_signed(offset.signum() as isize);
        let mut depth = RADIUS - across.hypot(down);
        if self.has_neck(cell, (row, towards(col, across))) {
            depth = depth.max(HALF_NECK - down.abs());
        }
        if self.has_neck(cell, (towards(row, down), col)) {
            depth = depth.max(HALF_NECK - across.abs());
        }
        depth
    }
}
