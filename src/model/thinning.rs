//! The step that two rewrites share: taking the same rows and columns out of a board and all its
//! tiles.

use std::ops::Range;

use super::{Instance, Shape, Supply, Tile};
use crate::grid::{Bitboard, CellSet};

/// The rows, or the columns, that stay. The first always does, and each that goes must be a copy of
/// the one before it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum KeptLines {
    MultiplesOf(u64),
    /// The ranges rise, and are apart from each other.
    Ranges(Vec<Range<u64>>),
}

impl KeptLines {
    pub const ALL: Self = Self::MultiplesOf(1);

    fn count_below(&self, end: u64) -> u64 {
        match self {
            Self::MultiplesOf(step) => end.div_ceil(*step),
            Self::Ranges(ranges) => {
                let below_end = |range: &Range<u64>| range.end.min(end).saturating_sub(range.start);
                ranges.iter().map(below_end).sum()
            }
        }
    }

    pub fn list_below(&self, end: usize) -> Vec<usize> {
        match self {
            Self::MultiplesOf(step) => (0..end).step_by(*step as usize).collect(),
            Self::Ranges(ranges) => {
                let all = ranges.iter().cloned().flatten().map(|kept| kept as usize);
                all.take_while(|&kept| kept < end).collect()
            }
        }
    }
}

pub(super) struct Thinning {
    pub rows: KeptLines,
    pub cols: KeptLines,
}

impl Thinning {
    /// Gives the instance with what is kept of its board and of the images that may fit. It gives
    /// `None` if all is kept, or if a supply could not be held to.
    pub fn apply(&self, instance: &Instance) -> Option<Instance> {
        Some(self.apply_with_origins(instance)?.0)
    }

    /// Also gives, for each of the new tiles, the number of the tile that it comes from.
    pub fn apply_with_origins(&self, instance: &Instance) -> Option<(Instance, Vec<usize>)> {
        if self.rows == KeptLines::ALL && self.cols == KeptLines::ALL {
            return None;
        }
        let mut images_by_tile = vec![Vec::new(); instance.tiles.len()];
        for (tile, image) in instance.images() {
            images_by_tile[tile].push(Shape(self.of_cells(&image.0)));
        }
        let (mut tiles, mut origins) = (Vec::new(), Vec::new());
        for (origin, images) in images_by_tile.into_iter().enumerate() {
            tiles.extend(tiles_for(&instance.tiles[origin], images)?);
            origins.resize(tiles.len(), origin);
        }
        let thinned = instance.with(self.of_cells(&instance.board), tiles);
        let required = instance.required.as_ref().map(|it| self.of_cells(it));
        Some((thinned.requiring(required), origins))
    }

    fn of_cells(&self, board: &CellSet) -> CellSet {
        let Some(free) = board.pattern() else {
            let rows = self.rows.count_below(board.rows());
            let cols = self.cols.count_below(board.cols());
            return CellSet::rectangle(rows, cols);
        };
        let rows = self.rows.list_below(free.rows());
        let cols = self.cols.list_below(free.cols());
        let is_free = |row: usize, col: usize| free.contains((rows[row], cols[col]));
        let thinned = Bitboard::from_fn(rows.len(), cols.len(), is_free);
        thinned.expect("it is no larger than before").into()
    }
}

/// Gives the tiles that stand for `tile`, now that it has these images.
///
/// The images of one tile must have one area, which thinning may undo. So each becomes a tile of
/// its own, unless a supply binds them together.
fn tiles_for(tile: &Tile, mut images: Vec<Shape>) -> Option<Vec<Tile>> {
    if images.is_empty() {
        return (tile.supply.least == 0).then(Vec::new);
    }
    if images.iter().all(|image| image.area() == images[0].area()) {
        images.sort();
        return Some(vec![tile.with_images(images)]);
    }
    let one_each = images
        .into_iter()
        .map(|image| tile.with_images(vec![image]));
    (tile.supply == Supply::ANY).then(|| one_each.collect())
}
