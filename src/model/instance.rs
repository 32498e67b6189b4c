//! A board with its tiles: a problem with nothing left to resolve.

use std::fmt::Write;

use super::{Shape, Supply, Tile};
use crate::arith::Track;
use crate::grid::{Board, Cell, Symmetry};
use crate::store::Fingerprint;

/// An exact-cover problem: what every engine counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instance {
    pub board: Board,
    pub tiles: Vec<Tile>,
    /// The bottom edge joins the top.
    pub wrap_rows: bool,
    /// The right edge joins the left.
    pub wrap_cols: bool,
    /// Count only the tilings that this symmetry keeps. The least cell of each orbit then stands
    /// for the orbit.
    pub fold: Option<Symmetry>,
    pub track: Track,
}

impl Instance {
    /// The plain count on a flat board.
    pub fn plain(board: Board, tiles: Vec<Tile>) -> Self {
        Self {
            board,
            tiles,
            wrap_rows: false,
            wrap_cols: false,
            fold: None,
            track: Track::Plain,
        }
    }

    #[cfg(test)]
    pub fn parse(size: &str, tiles: &str) -> Self {
        Self::on(size.parse().unwrap(), tiles)
    }

    #[cfg(test)]
    pub fn on(board: Board, tiles: &str) -> Self {
        let tiles = super::TileSet::parse(tiles).unwrap();
        let tiles = tiles.resolve(&board).unwrap();
        Self::plain(board, tiles)
    }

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

    /// Whether the board is a rectangle with every cell free.
    pub fn is_rectangle(&self) -> bool {
        self.board.pattern().is_none()
    }

    pub fn has_supply(&self) -> bool {
        self.tiles.iter().any(|tile| tile.supply != Supply::ANY)
    }

    /// A name for the problem that is the same in every release. Checkpoints and shards rely on
    /// it, so a new field may add to the text only when it is not at its default.
    pub fn fingerprint(&self) -> Fingerprint {
        let Self {
            board,
            tiles,
            wrap_rows,
            wrap_cols,
            fold,
            track,
        } = self;
        let board = describe_cells(board);
        let fold = Symmetry::all().position(|symmetry| Some(symmetry) == *fold);
        let fold = fold.unwrap_or(0);
        let track = *track as u8;
        let mut text = format!("{board} {wrap_rows} {wrap_cols} {fold} {track}");
        for tile in tiles {
            let Supply { least, most } = tile.supply;
            // Writing to a string cannot fail.
            let _ = write!(text, "\n{least} {most} {}", tile.weight);
            for image in &tile.images {
                let _ = write!(text, " {}", describe_cells(&image.0));
            }
        }
        Fingerprint::of(text)
    }

    /// The same problem, with board and tiles turned or flipped together.
    pub fn transformed(&self, symmetry: Symmetry) -> Self {
        if symmetry == Symmetry::IDENTITY {
            return self.clone();
        }
        let (wrap_rows, wrap_cols) = symmetry.size(self.wrap_rows, self.wrap_cols);
        let tiles = self.tiles.iter().map(|tile| tile.transformed(symmetry));
        Self {
            board: self.board.transformed(symmetry),
            tiles: tiles.collect(),
            wrap_rows,
            wrap_cols,
            fold: self.fold.map(|fold| fold.seen_after(symmetry)),
            track: self.track,
        }
    }

    /// The least of the instance's turned and flipped images, which is the same for all of them.
    pub fn canonical(&self) -> Self {
        let boards = Symmetry::all().map(|symmetry| (self.board.transformed(symmetry), symmetry));
        let mut boards: Vec<_> = boards.collect();
        boards.sort_by(|a, b| a.0.cmp(&b.0));
        // Tiles cost more to turn, so only those of the least board are.
        let least = boards.iter().take_while(|(board, _)| *board == boards[0].0);
        let images = least.map(|&(_, symmetry)| {
            let mut image = self.transformed(symmetry);
            image.tiles.sort_by(|a, b| a.images.cmp(&b.images));
            image
        });
        let least = images.min_by(|a, b| {
            let by_edges = (a.wrap_rows, a.wrap_cols).cmp(&(b.wrap_rows, b.wrap_cols));
            let [ours, theirs] = [a, b].map(|image| image.tiles.iter().map(Tile::essence));
            by_edges.then_with(|| ours.cmp(theirs))
        });
        least.expect("there is a least board")
    }

    /// The images that may fit the board, each with its tile's index.
    pub fn images(&self) -> impl Iterator<Item = (usize, &Shape)> {
        let tiles = self.tiles.iter().enumerate();
        tiles
            .filter(|(_, tile)| tile.supply.most > 0)
            .flat_map(|(index, tile)| tile.images.iter().map(move |image| (index, image)))
            .filter(|(_, image)| self.may_fit(image))
    }

    /// For each tile, whether it has one of those images.
    pub(super) fn which_tiles_may_fit(&self) -> Vec<bool> {
        let mut may_fit = vec![false; self.tiles.len()];
        for (tile, _) in self.images() {
            may_fit[tile] = true;
        }
        may_fit
    }

    fn may_fit(&self, image: &Shape) -> bool {
        // On a wrapped board a long shape may coil without meeting itself, but a rectangle cannot.
        let can_coil = !image.is_rectangle();
        let fits_rows = image.rows() <= self.board.rows() || self.wrap_rows && can_coil;
        let fits_cols = image.cols() <= self.board.cols() || self.wrap_cols && can_coil;
        fits_rows && fits_cols
    }

    /// The most rows that a placement spans, and at least 1.
    pub fn reach(&self) -> usize {
        let tallest = self.images().map(|(_, image)| image.rows()).max();
        tallest.unwrap_or(1).min(self.board.rows()).max(1) as usize
    }

    /// Whether the cell must be covered.
    pub fn is_open(&self, cell: Cell) -> bool {
        self.board.is_free(cell) && self.representative(cell) == cell
    }

    /// The least cell of this one's orbit under the fold.
    pub(super) fn representative(&self, cell: Cell) -> Cell {
        let Some(fold) = self.fold else { return cell };
        let mut least = cell;
        let mut image = cell;
        loop {
            image = fold.apply(image, self.rows(), self.cols());
            if image == cell {
                return least;
            }
            least = least.min(image);
        }
    }
}

fn describe_cells(board: &Board) -> String {
    let size = format!("{}x{}", board.rows(), board.cols());
    match board.pattern() {
        Some(free) => {
            let bytes: &[u8] = bytemuck::cast_slice(free.words());
            format!("{size}:{}", Fingerprint::of(bytes))
        }
        None => format!("{size}:"),
    }
}
