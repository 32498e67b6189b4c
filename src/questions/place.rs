//! Tiles that the user lays on the board.

use std::fmt;
use std::str::FromStr;

use super::problem::Problem;
use crate::arith::Track;
use crate::error::{Error, Result};
use crate::files::read::StartPosition;
use crate::grid::{Board, Cell, Lattice, Point, Vector};
use crate::message::{Message, message};
use crate::model::{Instance, Laid, NamedShape, Orient, Rule, Shape, margin_of_drawing};
use crate::setting::Setting;

/// A tile in a given place. Only the tilings that have it there are counted, drawn or listed. It is
/// one of the problem's tiles, and counts as such: in its supply, its weight and the rules.
///
/// ```
/// use tilecount::{Board, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(2, 4), TileSet::parse("domino")?);
/// problem.places.push("#/#@0,0".parse()?);
/// assert_eq!(problem.count()?, 3_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Place {
    /// The shape as it lies on the board.
    pub shape: Shape,
    /// The position in the board's drawing of the top left corner of the shape's
    /// [drawing](Shape::drawing).
    pub corner: Point,
    /// The name says which piece it is, if several [with names](crate::TileSet::add_named) have
    /// this shape.
    pub name: Option<String>,
}

impl Place {
    /// Places a shape at a layer, a row and a column. The layer is 0 unless the lattice has layers.
    pub fn new(shape: Shape, corner: Point) -> Self {
        Self {
            shape,
            corner,
            name: None,
        }
    }

    /// Reads `DRAWING@ROW,COL`, or with layers `DRAWING@LAYER,ROW,COL`. A name or a size may stand
    /// for the drawing.
    pub fn parse_on(lattice: Lattice, text: &str) -> Result<Self> {
        let wrong_form = || {
            Error::input(if lattice.has_layers() {
                "give DRAWING@LAYER,ROW,COL, such as '##/#.@0,1,2'"
            } else {
                "give DRAWING@ROW,COL, such as '##/#.@0,3'"
            })
        };
        let (drawing, position) = text.split_once('@').ok_or_else(wrong_form)?;
        let drawing = drawing.trim();
        let number = |part: &str| part.trim().parse::<u32>().ok().map(|it| it as usize);
        let numbers: Vec<_> = position.split(',').map(number).collect();
        let (layer, row, col) = match (lattice.has_layers(), &numbers[..]) {
            (true, &[Some(layer), Some(row), Some(col)]) => (layer, row, col),
            (false, &[Some(row), Some(col)]) => (0, row, col),
            _ => return Err(wrong_form()),
        };
        let shape = Shape::parse_on(lattice, drawing)?;
        let (layers, rows, cols) = margin_of_drawing(lattice, drawing);
        Ok(Self::new(shape, (layer + layers, row + rows, col + cols)))
    }

    /// Gives the cells of the board's instance that it covers, if it can lie there.
    pub(super) fn cells_on(&self, board: &Board, instance: &Instance) -> Option<Vec<Cell>> {
        instance.cells_under(&self.shape, self.first_cell_on(board)?)
    }

    /// Gives the coordinates on the board of the shape's first cell, if a cell could be drawn
    /// there.
    fn first_cell_on(&self, board: &Board) -> Option<Vector> {
        let cells = &self.shape.0;
        let first = cells.stacks().cell(cells.cells().next()?);
        let (layer, row, col) = Board::from(self.shape.clone()).position(first);
        let (layers, rows, cols) = self.corner;
        let layer = layer.checked_add(layers)?;
        board.cell_at((layer, row.checked_add(rows)?, col.checked_add(cols)?))
    }
}

impl StartPosition {
    /// Gives the pieces that lie on the board, for [`Problem::places`].
    pub fn places(&self) -> Vec<Place> {
        let place = |(piece, corner): &(NamedShape, Point)| Place {
            shape: piece.shape.clone(),
            corner: *corner,
            name: piece.name.clone(),
        };
        self.laid.iter().map(place).collect()
    }
}

impl FromStr for Place {
    type Err = Error;

    /// Reads a place on a board of squares.
    fn from_str(text: &str) -> Result<Self> {
        Self::parse_on(Lattice::Square, text)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape.drawing() {
            Ok(drawing) if !self.shape.has_size() => write!(out, "{drawing}@")?,
            _ => write!(out, "{}@", self.shape)?,
        }
        out.write_str(&self.shape.lattice().spell_position(self.corner))
    }
}

/// Why a tile cannot be laid, in words.
enum Misfit {
    /// The board, the earlier places or the supply leave no room for it.
    NoRoom(Message),
    NoSuchTile(Message),
}

impl Problem {
    /// Whether the first place that cannot be laid only lacks room.
    #[cfg(feature = "cli")]
    pub(super) fn has_place_without_room(&self) -> bool {
        // A shape that is none of the tiles is a slip, wherever it lies.
        let is_a_tile = |place: &Place| self.tiles.could_have(&place.shape);
        if self.places.is_empty() || !self.places.iter().all(is_a_tile) {
            return false;
        }
        let Ok(mut instance) = self.without_places().whole_instance(&Default::default()) else {
            return false;
        };
        for place in &self.places {
            match self.laid(place, &instance) {
                Ok(laid) => instance.laid.push(laid),
                Err(misfit) => return matches!(misfit, Misfit::NoRoom(_)),
            }
        }
        false
    }

    #[cfg(feature = "cli")]
    pub(super) fn without_places(&self) -> Self {
        Self {
            places: Vec::new(),
            ..self.clone()
        }
    }

    pub(super) fn lay_places(&self, instance: &mut Instance) -> Result<()> {
        for place in &self.places {
            let in_place = |(Misfit::NoRoom(cause) | Misfit::NoSuchTile(cause))| {
                Error::input(message!("{} {place}: {}", Setting::Place, cause))
            };
            place.shape.check_is_of(self.board.lattice())?;
            let laid = self.laid(place, instance).map_err(in_place)?;
            instance.laid.push(laid);
        }
        instance.laid.sort();
        Ok(())
    }

    /// Lays one tile, or says in words why it cannot be laid.
    fn laid(&self, place: &Place, instance: &Instance) -> std::result::Result<Laid, Misfit> {
        let image = place.shape.clone();
        let Some(cells) = place.cells_on(&self.board, instance) else {
            let cells = if instance.lattice().has_pointed_cells() {
                "free cells of the board that point as it is drawn"
            } else {
                "free cells of the board"
            };
            return Err(Misfit::NoRoom(message!(
                "it does not lie on {cells}; they count from 0"
            )));
        };
        if instance.touches_laid(&cells) {
            return Err(Misfit::NoRoom("it overlaps another".into()));
        }
        let Some(tile) = instance.tile_with_image(&image) else {
            let is_a_tile = |it: &Shape| instance.tile_with_image(it).is_some();
            return Err(Misfit::NoSuchTile(
                if image.images(Orient::Free).iter().any(is_a_tile) {
                    message!("{} does not let that tile lie so", Setting::Orient)
                } else {
                    "that is none of the tiles".into()
                },
            ));
        };
        if instance.copies_laid(tile) >= instance.tiles[tile].supply.most {
            return Err(Misfit::NoRoom(message!(
                "there is no copy left of {}",
                instance.tiles[tile].to_string()
            )));
        }
        Ok(Laid { cells, image })
    }

    /// Whether the laid tiles could as well be holes. They could not where their edges, their
    /// weights or their multiplicities matter.
    pub(super) fn can_take_laid_for_holes(&self, instance: &Instance) -> bool {
        let edges_matter = self.setting_of_symmetry().is_some()
            || self.rules.iter().any(|&rule| rule != Rule::Maximal);
        let edges_matter = edges_matter || instance.rules.has_leaps();
        let weights_matter = instance.track != Track::Plain || instance.chooses_one;
        let mut laid = instance.laid_pieces();
        let multiplicities_matter = laid.any(|piece| instance.tiles[piece.tile].multiplicity != 1);
        !edges_matter && !weights_matter && !multiplicities_matter
    }
}
