//! A board with its tiles, and the placements that they allow.

use std::ops::Range;

use super::{Shape, Supply, Tile};
use crate::arith::{Track, gcd};
use crate::grid::{Board, Cell, Symmetry};
use crate::run::fingerprint;

/// An exact-cover problem: what every engine counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub board: Board,
    pub tiles: Vec<Tile>,
    /// The bottom edge joins the top.
    pub wrap_rows: bool,
    /// The right edge joins the left.
    pub wrap_cols: bool,
    /// Count only the tilings that this symmetry keeps. The least cell of each orbit then stands for the orbit.
    pub fold: Option<Symmetry>,
    pub track: Track,
}

/// A tile on the board or, under a fold, an orbit of them.
pub(crate) struct Placement<'a> {
    pub tile: usize,
    pub copies: u32,
    /// In row-major order.
    pub cells: &'a [Cell],
}

impl Instance {
    pub fn rows(&self) -> usize {
        self.board.rows() as usize
    }

    pub fn cols(&self) -> usize {
        self.board.cols() as usize
    }

    pub fn with_board(&self, board: Board) -> Self {
        Self {
            board,
            tiles: self.tiles.clone(),
            ..*self
        }
    }

    pub fn has_supply(&self) -> bool {
        self.tiles.iter().any(|tile| tile.supply != Supply::ANY)
    }

    /// A name for the problem that is the same in every release. Checkpoints and shards rely on it.
    pub fn fingerprint(&self) -> String {
        let cells = |board: &Board| {
            let pattern = board
                .pattern()
                .map(|cells| fingerprint(bytemuck::cast_slice(cells.words())));
            format!(
                "{}x{}:{}",
                board.rows(),
                board.cols(),
                pattern.unwrap_or_default()
            )
        };
        let fold = Symmetry::all()
            .position(|symmetry| Some(symmetry) == self.fold)
            .unwrap_or(0);
        let mut text = format!(
            "{} {} {} {fold} {}",
            cells(&self.board),
            self.wrap_rows,
            self.wrap_cols,
            self.track as u8
        );
        for tile in &self.tiles {
            text += &format!(
                "\n{} {} {}",
                tile.supply.least, tile.supply.most, tile.weight
            );
            tile.images
                .iter()
                .for_each(|image| text += &format!(" {}", cells(&image.0)));
        }
        fingerprint(text.as_bytes())
    }

    /// The same problem, reflected in a diagonal or given a half turn.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        if symmetry == Symmetry::IDENTITY {
            return self.clone();
        }
        let (wrap_rows, wrap_cols) = symmetry.size(self.wrap_rows, self.wrap_cols);
        Self {
            board: self.board.transformed(symmetry),
            tiles: self
                .tiles
                .iter()
                .map(|tile| tile.transformed(symmetry))
                .collect(),
            wrap_rows,
            wrap_cols,
            fold: self.fold.map(|fold| {
                if symmetry.transpose {
                    fold.seen_transposed()
                } else {
                    fold
                }
            }),
            track: self.track,
        }
    }

    /// The images that may fit, each with its tile's index.
    pub fn images(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let all = self
            .tiles
            .iter()
            .enumerate()
            .filter(|(_, tile)| tile.supply.most > 0);
        all.flat_map(|(index, tile)| tile.images.iter().map(move |image| (index, image)))
            .filter(|(_, image)| {
                // On a wrapped board a long shape may coil without meeting itself, but a rectangle cannot.
                let fits = |side: u64, room: u64, wraps: bool| {
                    side <= room || wraps && !image.is_rectangle()
                };
                fits(image.rows(), self.board.rows(), self.wrap_rows)
                    && fits(image.cols(), self.board.cols(), self.wrap_cols)
            })
    }

    /// The most rows that a placement spans.
    pub fn reach(&self) -> usize {
        self.images()
            .map(|(_, image)| image.rows().min(self.board.rows()))
            .max()
            .unwrap_or(1)
            .max(1) as usize
    }

    /// Whether the cell must be covered.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.board.is_free(cell) && self.representative(cell) == cell
    }

    fn representative(&self, cell: Cell) -> Cell {
        let Some(fold) = self.fold else { return cell };
        let images = std::iter::successors(Some(cell), |&cell| {
            Some(fold.apply(cell, self.rows(), self.cols()))
        });
        images.take(4).fold(cell, Cell::min)
    }

    /// The rows and columns where the top left corner of an image may go.
    pub fn corners(&self, image: &Shape) -> (Range<usize>, Range<usize>) {
        let starts = |side: u64, room: usize, wraps: bool| {
            0..if wraps {
                room
            } else {
                room + 1 - side as usize
            }
        };
        (
            starts(image.rows(), self.rows(), self.wrap_rows),
            starts(image.cols(), self.cols(), self.wrap_cols),
        )
    }

    /// Puts the cells under `image` into `cells`, sorted, and says whether all are free and distinct.
    pub fn lay(&self, image: &Shape, (top, left): Cell, cells: &mut Vec<Cell>) -> bool {
        let wrapped = |at: usize, room: usize| if at < room { at } else { at % room };
        cells.clear();
        for row in 0..image.rows() as usize {
            for col in (0..image.cols() as usize).filter(|&col| image.0.is_free((row, col))) {
                let cell = (
                    wrapped(top + row, self.rows()),
                    wrapped(left + col, self.cols()),
                );
                if !self.board.is_free(cell) {
                    return false;
                }
                cells.push(cell);
            }
        }
        if self.wrap_rows || self.wrap_cols {
            cells.sort_unstable();
            return cells.windows(2).all(|pair| pair[0] != pair[1]);
        }
        true
    }

    /// Visits each placement whose first cell is in `row`.
    pub fn placements(&self, row: usize, mut visit: impl FnMut(Placement)) {
        let mut cells = Vec::new();
        for (tile, image) in self.images() {
            let (tops, lefts) = self.corners(image);
            let height = image.rows() as usize;
            let from_below = (tops.end + 1).saturating_sub(height).max(row + 1)..tops.end;
            let from_below = from_below.filter(|_| self.wrap_rows && row < height);
            for top in tops
                .contains(&row)
                .then_some(row)
                .into_iter()
                .chain(from_below)
            {
                for left in lefts.clone() {
                    if self.lay(image, (top, left), &mut cells)
                        && cells[0].0 == row
                        && let Some(copies) = self.fold_orbit(&mut cells)
                    {
                        visit(Placement {
                            tile,
                            copies,
                            cells: &cells,
                        });
                    }
                }
            }
        }
    }

    /// Cuts a placement down to representatives, and gives the size of its orbit. `None` if the orbit overlaps itself,
    /// or if another of its members stands for it.
    fn fold_orbit(&self, cells: &mut Vec<Cell>) -> Option<u32> {
        let Some(fold) = self.fold else {
            return Some(1);
        };
        let (mut image, mut copies) = (cells.clone(), 1);
        loop {
            image
                .iter_mut()
                .for_each(|cell| *cell = fold.apply(*cell, self.rows(), self.cols()));
            image.sort_unstable();
            if image == *cells {
                break;
            }
            if image < *cells || image.iter().any(|cell| cells.binary_search(cell).is_ok()) {
                return None;
            }
            copies += 1;
        }
        cells
            .iter_mut()
            .for_each(|cell| *cell = self.representative(*cell));
        cells.sort_unstable();
        cells.dedup();
        Some(copies)
    }

    /// Whether areas alone rule out a tiling.
    pub fn area_forbids(&self) -> bool {
        let mut usable = vec![false; self.tiles.len()];
        self.images().for_each(|(tile, _)| usable[tile] = true);
        let (mut least, mut most, mut step) = (0_u128, 0_u128, 0_u128);
        for (tile, usable) in self.tiles.iter().zip(usable) {
            if !usable && tile.supply.least > 0 {
                return true;
            } else if usable {
                least = least.saturating_add(tile.area().saturating_mul(tile.supply.least.into()));
                let unlimited = tile.supply == Supply::ANY;
                let copies = if unlimited {
                    u128::MAX
                } else {
                    tile.supply.most.into()
                };
                most = most.saturating_add(tile.area().saturating_mul(copies));
                step = if tile.supply.least < tile.supply.most {
                    gcd(step, tile.area())
                } else {
                    step
                };
            }
        }
        let free = self.board.free_cells();
        free < least || free > most || !(free - least).is_multiple_of(step)
    }
}
