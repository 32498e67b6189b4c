//! A start position: the pieces that a board's drawing shows by their letters.

use std::collections::{BTreeMap, BTreeSet};

use super::cell::mark_of;
use super::grid::Grid;
use crate::error::Result;
use crate::grid::{Board, Cell, POINTERS, Point, Vector, connected_parts};
use crate::message::{Message, message};
use crate::model::{ListedTile, NamedShape, Shape, TileSet};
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

/// The pieces that letters may stand for.
pub(super) struct PieceBox<'t> {
    tiles: &'t TileSet,
    /// The letters that are whole names.
    pub names: String,
    /// The pieces in limited supply that have longer names, or none.
    others: Vec<ListedTile>,
}

impl<'t> PieceBox<'t> {
    pub fn of(tiles: &'t TileSet) -> Self {
        let letter = |name: &str| name.parse().ok().filter(|it: &char| it.is_alphanumeric());
        let mut others = tiles.limited().list().unwrap_or_default();
        // A stray letter would pass for a monomino.
        others.retain(|tile| letter(&tile.name).is_none() && tile.shape.area() > 1);
        Self {
            tiles,
            names: tiles.given_names().filter_map(letter).collect(),
            others,
        }
    }

    pub fn may_have_any_letter(&self) -> bool {
        !self.others.is_empty()
    }

    /// Finds the cells whose marks may be the letters of pieces. Digits are none in a matrix.
    pub fn lettered_cells(&self, grid: &Grid) -> BTreeMap<Cell, char> {
        if self.names.is_empty() && self.others.is_empty() {
            return BTreeMap::new();
        }
        let is_matrix = grid.cells().any(|(_, text)| mark_of(text) == Some('0'))
            || grid.cells().all(|(_, text)| mark_of(text) == Some('1'));
        let has_pointers = self.tiles.lattice().has_pointed_cells();
        let is_letter = |&mark: &char| match mark {
            _ if has_pointers && POINTERS.contains(mark) => false,
            '0'..='9' => !is_matrix && self.names.contains(mark),
            _ if self.names.contains(mark) || self.with_initial(mark).next().is_some() => true,
            _ => mark.is_alphabetic() && !CROSSES.contains(&mark) && !self.others.is_empty(),
        };
        let letter = |(cell, text)| Some((cell, mark_of(text).filter(|it| it.is_alphanumeric())?));
        let letters = grid.cells().filter_map(letter);
        letters.filter(|(_, mark)| is_letter(mark)).collect()
    }

    fn with_initial(&self, letter: char) -> impl Iterator<Item = &ListedTile> {
        self.others
            .iter()
            .filter(move |it| it.name.starts_with(letter))
    }

    /// Gives the shapes that a letter may draw: that of its name, or else those whose names start
    /// with it, or else any.
    fn shapes_of(&self, letter: char) -> Result<BTreeSet<Shape>> {
        let mut shapes = Vec::from_iter(self.tiles.shape_named(&letter.to_string())?);
        if shapes.is_empty() {
            shapes.extend(self.with_initial(letter).map(|tile| tile.shape.clone()));
        }
        if shapes.is_empty() {
            shapes.extend(self.others.iter().map(|tile| tile.shape.clone()));
        }
        Ok(shapes
            .iter()
            .flat_map(|it| it.images(self.tiles.orient))
            .collect())
    }

    /// Lays the pieces that these cells of the grid draw. `first_free` is the cell of the grid that
    /// is the board's first.
    pub fn lay(
        &self,
        board: Board,
        grid: &Grid,
        lettered: &BTreeMap<Cell, char>,
        first_free: Cell,
    ) -> Result<StartPosition> {
        let free = board.cell_set();
        let first = free.cells().next().map(|cell| free.stacks().cell(cell));
        // The drawing of a slanted board has lost the margins that its file had.
        let (_, top, left) = grid.point_of(first_free);
        let (_, new_top, new_left) = first.map_or((0, top, left), |cell| board.position(cell));
        let mut by_letter: BTreeMap<char, BTreeMap<Vector, (Point, Cell)>> = BTreeMap::new();
        for (&cell, &letter) in lettered {
            let (layer, row, col) = grid.point_of(cell);
            let position = (
                layer,
                (row + new_top).wrapping_sub(top),
                (col + new_left).wrapping_sub(left),
            );
            let Some(on_board) = board.cell_at(position).filter(|&it| free.has(it)) else {
                return Err(grid.fault(cell, &letter.to_string(), "lies on no cell".into()));
            };
            by_letter
                .entry(letter)
                .or_default()
                .insert(on_board, (position, cell));
        }

        let mut laid = Vec::new();
        for (letter, cells) in by_letter {
            let shapes = self.shapes_of(letter)?;
            let shape_of = |part: &[Vector]| Shape::of_cells(board.lattice(), part.iter().copied());
            let whole = Vec::from_iter(cells.keys().copied());
            let parts = match shapes.contains(&shape_of(&whole)?) {
                true => vec![whole],
                false => connected_parts(board.lattice(), whole),
            };
            for part in parts {
                let (shape, name) = (shape_of(&part)?, letter.to_string());
                let is_named = self.names.contains(letter);
                if !shapes.contains(&shape) {
                    return Err(grid.fault(cells[&part[0]].1, &name, no_such_shape(is_named)));
                }
                let positions = part.iter().map(|cell| cells[cell].0);
                let least = |a: Point, b: Point| (a.0.min(b.0), a.1.min(b.1), a.2.min(b.2));
                let piece = NamedShape::new(is_named.then_some(&name), shape);
                laid.push((piece, positions.reduce(least).unwrap_or_default()));
            }
        }
        Ok(StartPosition { board, laid })
    }
}

fn no_such_shape(is_named: bool) -> Message {
    let piece = if is_named {
        "the piece of that name"
    } else {
        "a piece with that letter"
    };
    message!(
        "does not have the shape of {piece}, as {} lets it lie; mend it, draw covered cells as '#', \
         or name the free marks with {}",
        Setting::Orient,
        Setting::Free
    )
}
