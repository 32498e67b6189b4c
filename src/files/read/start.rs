//! A start position: the pieces that a board's drawing shows by their letters.

use std::collections::{BTreeMap, BTreeSet};

use super::cell::mark_of;
use super::free::Free;
use super::grid::Grid;
use crate::error::Result;
use crate::grid::{Board, Cell, Lattice, POINTERS, Point, Vector, connected_parts};
use crate::message::{Message, message};
use crate::model::{NamedShape, Orient, Shape, TileSet};
use crate::setting::Setting;

/// These mean covered cells, unless they draw the piece of that name.
pub(super) const CROSSES: [char; 2] = ['X', 'x'];

/// A board, and the pieces that lie on it. Their cells are free cells of the board.
///
/// ```
/// use tilecount::{Problem, Reader, TileSet};
/// let tiles = TileSet::parse("L3:2")?;
/// let start = Reader::default().start_position(b"LL.\nL..\n", &tiles)?.value;
/// let mut problem = Problem::new(start.board.clone(), tiles);
/// problem.places = start.places();
/// assert_eq!(problem.count()?, 1_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StartPosition {
    /// The board, without the pieces.
    pub board: Board,
    /// Each piece as it lies, with the position of its top left corner.
    pub(crate) laid: Vec<(NamedShape, Point)>,
}

impl From<Board> for StartPosition {
    fn from(board: Board) -> Self {
        let laid = Vec::new();
        Self { board, laid }
    }
}

/// The pieces that letters may stand for, each with its name and as it may lie.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(crate) struct PieceBox {
    /// The pieces whose names are single letters.
    lettered: Vec<(char, Shape)>,
    /// The other pieces that are in limited supply.
    others: Vec<(String, Shape)>,
    orient: Orient,
}

/// The cells of a grid whose marks may be the letters of pieces.
pub(super) type LetteredCells = BTreeMap<Cell, char>;

/// The outcome of laying the letters of a grid.
pub(super) enum Laying {
    Done(StartPosition),
    /// These letters draw no piece, and so mean covered cells.
    Covered(Vec<char>),
}

impl PieceBox {
    pub fn of(tiles: &TileSet) -> Self {
        let letter = |name: &str| name.parse().ok().filter(|it: &char| it.is_alphanumeric());
        let lettered = tiles.named_shapes();
        let lettered = lettered.filter_map(|(name, shape)| Some((letter(name)?, shape.clone())));
        let mut others = tiles.limited().list().unwrap_or_default();
        // A stray letter would pass for a monomino.
        others.retain(|tile| letter(&tile.name).is_none() && tile.shape.area() > 1);
        Self {
            lettered: lettered.collect(),
            others: others.into_iter().map(|it| (it.name, it.shape)).collect(),
            orient: tiles.orient,
        }
    }

    /// Gives the letters that are whole names.
    pub(super) fn names(&self) -> String {
        self.lettered.iter().map(|(letter, _)| letter).collect()
    }

    pub(super) fn may_have_any_letter(&self) -> bool {
        !self.others.is_empty()
    }

    /// Digits are no letters in a matrix, and nor is a mark that is named as `free`.
    pub(super) fn lettered_cells(
        &self,
        grid: &Grid,
        lattice: Lattice,
        free: Option<&Free>,
    ) -> LetteredCells {
        if self.lettered.is_empty() && self.others.is_empty() {
            return BTreeMap::new();
        }
        let marks = || {
            grid.cells()
                .filter_map(|(cell, text)| Some((cell, mark_of(text)?)))
        };
        let is_matrix = marks().any(|(_, it)| it == '0') || marks().all(|(_, it)| it == '1');
        let names = self.names();
        let is_letter = |mark: char| match mark {
            _ if !mark.is_alphanumeric() || free.is_some_and(|it| it.marks().contains(mark)) => {
                false
            }
            _ if lattice.has_pointed_cells() && POINTERS.contains(mark) => false,
            '0'..='9' => !is_matrix && names.contains(mark),
            _ if CROSSES.contains(&mark) => {
                names.contains(mark) || !self.with_initial(mark).is_empty()
            }
            _ => names.contains(mark) || self.may_have_any_letter(),
        };
        marks().filter(|&(_, mark)| is_letter(mark)).collect()
    }

    fn with_initial(&self, letter: char) -> Vec<&Shape> {
        let pieces = self
            .others
            .iter()
            .filter(|(name, _)| name.starts_with(letter));
        pieces.map(|(_, shape)| shape).collect()
    }

    /// Gives the shapes that a letter may draw: that of its name, or else those whose names start
    /// with it, or else any.
    fn shapes_of(&self, letter: char) -> BTreeSet<Shape> {
        let named = self.lettered.iter().filter(|(name, _)| *name == letter);
        let choices = [
            named.map(|(_, shape)| shape).collect(),
            self.with_initial(letter),
            self.others.iter().map(|(_, shape)| shape).collect(),
        ];
        let shapes = choices
            .into_iter()
            .find(|it| !it.is_empty())
            .unwrap_or_default();
        shapes
            .iter()
            .flat_map(|it| it.images(self.orient))
            .collect()
    }

    /// Lays the pieces that these cells of the grid draw. `first_free` is the cell of the grid that
    /// is the board's first. `may_cover` says which letters may mean covered cells instead.
    pub(super) fn lay(
        &self,
        board: Board,
        grid: &Grid,
        lettered: &LetteredCells,
        first_free: Cell,
        may_cover: impl Fn(char) -> bool,
    ) -> Result<Laying> {
        let mut laid = Vec::new();
        let mut covered = Vec::new();
        for (letter, cells) in on_board(&board, grid, lettered, first_free)? {
            let shapes = self.shapes_of(letter);
            let name = self.names().contains(letter).then(|| letter.to_string());
            let piece = |part: &[Vector]| {
                let shape = Shape::of_cells(board.lattice(), part.iter().copied()).ok();
                let least = |a: Point, b: Point| (a.0.min(b.0), a.1.min(b.1), a.2.min(b.2));
                let corner = part.iter().map(|cell| cells[cell].0).reduce(least)?;
                Some((
                    NamedShape::new(name.as_deref(), shape.filter(|it| shapes.contains(it))?),
                    corner,
                ))
            };
            let whole = Vec::from_iter(cells.keys().copied());
            let parts = match piece(&whole) {
                Some(_) => vec![whole],
                None => connected_parts(board.lattice(), whole),
            };
            let pieces = Vec::from_iter(parts.iter().map(|part| piece(part)));
            if pieces.iter().all(Option::is_none) && may_cover(letter) {
                covered.push(letter);
            } else if let Some(misfit) = pieces.iter().position(Option::is_none) {
                let (_, cell) = cells[&parts[misfit][0]];
                return Err(grid.fault(cell, &letter.to_string(), no_such_shape()));
            }
            laid.extend(pieces.into_iter().flatten());
        }
        Ok(match covered.is_empty() {
            true => Laying::Done(StartPosition { board, laid }),
            false => Laying::Covered(covered),
        })
    }
}

/// The cells of one letter by their coordinates, each with its position on the board and in the
/// grid.
type CellsOnBoard = BTreeMap<Vector, (Point, Cell)>;

fn on_board(
    board: &Board,
    grid: &Grid,
    lettered: &LetteredCells,
    first_free: Cell,
) -> Result<BTreeMap<char, CellsOnBoard>> {
    let free = board.cell_set();
    let first = free.cells().next().map(|cell| free.stacks().cell(cell));
    // The drawing of a slanted board has lost the margins that its file had.
    let (_, top, left) = grid.point_of(first_free);
    let (_, new_top, new_left) = first.map_or((0, top, left), |cell| board.position(cell));
    let mut by_letter: BTreeMap<char, CellsOnBoard> = BTreeMap::new();
    for (&cell, &letter) in lettered {
        let (layer, row, col) = grid.point_of(cell);
        let position = (
            layer,
            (row + new_top).wrapping_sub(top),
            (col + new_left).wrapping_sub(left),
        );
        let Some(coordinates) = board.cell_at(position).filter(|&it| free.has(it)) else {
            return Err(grid.fault(cell, &letter.to_string(), "lies on no cell".into()));
        };
        by_letter
            .entry(letter)
            .or_default()
            .insert(coordinates, (position, cell));
    }
    Ok(by_letter)
}

fn no_such_shape() -> Message {
    message!(
        "does not have the shape of a piece with that letter, as {} lets it lie; mend it, draw \
         covered cells as '#', or name the free marks with {}",
        Setting::Orient,
        Setting::Free
    )
}
