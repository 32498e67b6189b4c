//! The connected parts of a drawing, as pieces.

use std::collections::{BTreeMap, BTreeSet};

use crate::error::{Error, Result};
use crate::grid::{Drawn, Lattice, OutOfStep, Point};
use crate::model::Shape;

/// Far more than any puzzle has, and few enough to hold in a map.
const MOST_CELLS: usize = 1 << 20;

/// The cells of a drawing on one lattice.
pub(super) struct Lettered {
    lattice: Lattice,
    cells: BTreeMap<Point, Mark>,
}

#[derive(Default)]
pub(super) struct Mark {
    /// Or its number.
    pub letter: Option<String>,
    pub points_up: bool,
}

impl Lettered {
    pub fn on(lattice: Lattice) -> Self {
        let cells = BTreeMap::new();
        Self { lattice, cells }
    }

    pub fn insert(&mut self, position: Point, mark: Mark) -> Result<()> {
        if self.cells.len() == MOST_CELLS {
            return Err(Error::size("the pieces are past the limit of 2^20 cells"));
        }
        self.cells.insert(position, mark);
        Ok(())
    }

    /// The connected parts, each divided by its letters. One letter among plain marks, such as a
    /// pivot, divides nothing.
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

    /// The letter that all the cells have, if they do.
    pub fn letter(&self) -> Option<&str> {
        let mut letters = self.cells.values().map(|mark| mark.letter.as_deref());
        let first = letters.next()?;
        first.filter(|_| letters.all(|other| other == first))
    }

    pub fn left(&self) -> usize {
        self.cells.keys().map(|&(.., col)| col).min().unwrap_or(0)
    }

    pub fn shape(&self, out_of_step: impl FnOnce(OutOfStep) -> Error) -> Result<Shape> {
        let drawn = self.cells.iter().map(|(&position, mark)| Drawn {
            position,
            points_up: mark.points_up,
        });
        Shape::of_drawn(self.lattice, &drawn.collect::<Vec<_>>(), out_of_step)
    }

    /// In the order of their first cells. Neighbours are in one part if `joins` their marks.
    fn into_parts(mut self, joins: impl Fn(&Mark, &Mark) -> bool) -> Vec<Self> {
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

/// The pieces of a drawing need not be in step with each other, so these go by the drawing alone.
fn neighbours(
    lattice: Lattice,
    (layer, row, col): Point,
    mark: &Mark,
) -> impl Iterator<Item = Point> + use<> {
    let steps: &[[isize; 3]] = match lattice {
        // With those that overlap it, so that a piece whose cells are out of step is found to be.
        Lattice::Hex => &[
            [0, -1, -1],
            [0, -1, 0],
            [0, -1, 1],
            [0, 0, -2],
            [0, 0, -1],
            [0, 0, 1],
            [0, 0, 2],
            [0, 1, -1],
            [0, 1, 0],
            [0, 1, 1],
        ],
        Lattice::Triangle if mark.points_up => &[[0, 0, -1], [0, 0, 1], [0, 1, 0]],
        Lattice::Triangle => &[[0, -1, 0], [0, 0, -1], [0, 0, 1]],
        Lattice::Square | Lattice::Cube => &[
            [-1, 0, 0],
            [0, -1, 0],
            [0, 0, -1],
            [0, 0, 1],
            [0, 1, 0],
            [1, 0, 0],
        ],
    };
    steps.iter().filter_map(move |&[layers, rows, cols]| {
        Some((
            layer.checked_add_signed(layers)?,
            row.checked_add_signed(rows)?,
            col.checked_add_signed(cols)?,
        ))
    })
}
