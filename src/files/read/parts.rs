//! The connected parts of a drawing, as pieces.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::grid::{DrawnCell, Lattice, OutOfStep, Point};
use crate::model::Shape;

/// This is far more cells than any puzzle has, and few enough to hold in a map.
const MOST_CELLS: usize = 1 << 20;

/// The cells of a drawing on one lattice.
pub(super) struct Lettered {
    lattice: Lattice,
    cells: BTreeMap<Point, CellMark>,
}

#[derive(Default)]
pub(super) struct CellMark {
    /// The letter or the number that the cell is drawn with, if it is one.
    pub letter: Option<String>,
    pub points_up: bool,
}

impl Lettered {
    pub fn on(lattice: Lattice) -> Self {
        let cells = BTreeMap::new();
        Self { lattice, cells }
    }

    pub fn insert(&mut self, position: Point, mark: CellMark) -> Result<()> {
        if self.cells.len() == MOST_CELLS {
            return Err(Error::size("the pieces are past the limit of 2^20 cells"));
        }
        self.cells.insert(position, mark);
        Ok(())
    }

    /// Divides the cells into connected parts, and each part by its letters. One letter among plain
    /// marks, such as a pivot, divides nothing.
    pub fn into_pieces(self) -> Vec<Self> {
        let divide = |part: Self| {
            if part.letters().len() > 1 {
                part.into_parts(|mark, other| mark.letter == other.letter)
            } else {
                vec![part]
            }
        };
        let parts = self.into_parts(|_, _| true);
        parts.into_iter().flat_map(divide).collect()
    }

    fn letters(&self) -> BTreeSet<&str> {
        let marks = self.cells.values();
        marks.filter_map(|mark| mark.letter.as_deref()).collect()
    }

    /// Gives the letter that all the cells have, if they have one.
    pub fn letter(&self) -> Option<&str> {
        let mut letters = self.cells.values().map(|mark| mark.letter.as_deref());
        let first = letters.next()?;
        first.filter(|_| letters.all(|other| other == first))
    }

    pub fn left(&self) -> usize {
        self.cells.keys().map(|&(.., col)| col).min().unwrap_or(0)
    }

    pub fn shape(&self, out_of_step: impl FnOnce(OutOfStep) -> Error) -> Result<Shape> {
        let drawn = self.cells.iter().map(|(&position, mark)| DrawnCell {
            position,
            points_up: mark.points_up,
        });
        Shape::of_drawn(self.lattice, &drawn.collect::<Vec<_>>(), out_of_step)
    }

    /// Divides the cells into parts, in the order of their first cells. Neighbours are in one part
    /// if `joins` holds for their marks.
    fn into_parts(mut self, joins: impl Fn(&CellMark, &CellMark) -> bool) -> Vec<Self> {
        let mut parts = Vec::new();
        while let Some(first) = self.cells.pop_first() {
            let mut part = Self::on(self.lattice);
            let mut found = vec![first];
            while let Some((position, mark)) = found.pop() {
                for next in neighbours(self.lattice, position, &mark) {
                    if self
                        .cells
                        .get(&next)
                        .is_some_and(|other| joins(&mark, other))
                    {
                        found.extend(self.cells.remove_entry(&next));
                    }
                }
                part.cells.insert(position, mark);
            }
            parts.push(part);
        }
        parts
    }
}

/// Gives the positions at which a cell would touch this one. The pieces of a drawing need not be in
/// step with each other, so this goes by the drawing alone.
fn neighbours(
    lattice: Lattice,
    (layer, row, col): Point,
    mark: &CellMark,
) -> impl Iterator<Item = Point> + use<> {
    let steps = lattice.geometry().steps_in_drawing(mark.points_up);
    steps.iter().filter_map(move |step| {
        let [layers, rows, cols] = step.map(|step| step as isize);
        Some((
            layer.checked_add_signed(layers)?,
            row.checked_add_signed(rows)?,
            col.checked_add_signed(cols)?,
        ))
    })
}
