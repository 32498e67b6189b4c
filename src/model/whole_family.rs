//! The test of whether an instance's tiles amount to all bars or all rectangles, however they were
//! given.

use std::collections::BTreeSet;

use super::{Instance, OpenFamily, Shortcut, Tile};
use crate::grid::{Bitboard, CellSet};

/// Every member of a family that has a place on the board, in any number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct WholeFamily {
    pub(super) family: OpenFamily,
    /// Every member has this weight, and this multiplicity.
    pub(super) weight: u32,
    pub(super) multiplicity: u64,
}

impl Instance {
    /// Finds the family, if the tiles that have a place on the board are just such a family.
    pub fn whole_family(&self) -> Option<WholeFamily> {
        let may_be_one = self.grants(Shortcut::OpenEnds)
            && self.images().all(|(_, image)| image.is_rectangle())
            && self.images().any(|(_, image)| image.area() == 1)
            && self.tiles.iter().all(|tile| self.is_plentiful(tile));
        if !may_be_one {
            return None;
        }
        // A family has a member of each height, so room for one more shows that this is none.
        let fitting = FittingRectangles::on(&self.board, self.images().count() + 1);
        let mut sizes = BTreeSet::new();
        let mut worths = BTreeSet::new();
        for (tile, image) in self.images() {
            if image.cols() > fitting.widest(image.rows()) {
                continue;
            }
            let is_new = sizes.insert((image.rows(), image.cols()));
            if !is_new {
                return None;
            }
            worths.insert((self.tiles[tile].weight, self.tiles[tile].multiplicity));
        }
        let family = if sizes.iter().all(|&(rows, cols)| rows == 1 || cols == 1) {
            OpenFamily::Bars
        } else {
            OpenFamily::Rectangles
        };
        let is_whole = sizes.len() as u128 == fitting.members_of(family);
        let (weight, multiplicity) = worths.pop_first()?;
        (is_whole && worths.is_empty()).then_some(WholeFamily {
            family,
            weight,
            multiplicity,
        })
    }

    /// Whether no tiling can break the tile's supply.
    fn is_plentiful(&self, tile: &Tile) -> bool {
        let most_that_fit = self.board.free_cells() / tile.area();
        tile.supply.least == 0 && u128::from(tile.supply.most) >= most_that_fit
    }
}

/// The rectangles that have a place on a board, up to some height.
struct FittingRectangles {
    /// The greatest width for each height from 1 on. It is 0 if no rectangle of that height fits.
    widths: Vec<u64>,
}

impl FittingRectangles {
    fn on(board: &CellSet, most_height: usize) -> Self {
        let most_height = board.rows().min(most_height as u64) as usize;
        let widths = match board.pattern() {
            Some(free) => greatest_widths(free, most_height),
            None => vec![board.cols(); most_height],
        };
        Self { widths }
    }

    fn widest(&self, height: u64) -> u64 {
        self.widths.get(height as usize - 1).copied().unwrap_or(0)
    }

    fn members_of(&self, family: OpenFamily) -> u128 {
        let by_height = self.widths.iter().zip(1..);
        let members = by_height.map(|(&width, height)| width.min(family.most_width(height)));
        members.map(u128::from).sum()
    }
}

/// Finds the greatest width of a free rectangle of each height. Each row is taken as the foot of a
/// histogram of free cells, and a rectangle ends where a column is lower than it.
fn greatest_widths(free: &Bitboard, most_height: usize) -> Vec<u64> {
    /// A rectangle on the row that has not yet met a lower column.
    struct Growing {
        left: usize,
        height: usize,
    }

    let mut widths = vec![0; most_height];
    // The column past the edge stays at 0, and so ends every rectangle.
    let mut heights = vec![0; free.cols() + 1];
    let mut growing: Vec<Growing> = Vec::new();
    for row in 0..free.rows() {
        for (col, height) in heights.iter_mut().enumerate() {
            *height = if free.contains((row, col)) {
                most_height.min(*height + 1)
            } else {
                0
            };
            let mut left = col;
            while let Some(ended) = growing.pop_if(|last| last.height >= *height) {
                left = ended.left;
                let widest = &mut widths[ended.height - 1];
                *widest = u64::max(*widest, (col - left) as u64);
            }
            if *height > 0 {
                let height = *height;
                growing.push(Growing { left, height });
            }
        }
    }
    // Where a rectangle fits, so does a lower one.
    for taller in (1..most_height).rev() {
        widths[taller - 1] = widths[taller - 1].max(widths[taller]);
    }
    widths
}
