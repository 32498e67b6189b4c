//! The connected parts of a drawing.

use std::collections::BTreeMap;

use super::cutting::Cutting;
use super::grid::Grid;
use super::label::Label;
use super::slanted;
use crate::error::{Error, Result};
use crate::grid::{DrawnCell, Lattice, OutOfStep, POINTS_UP, Point};
use crate::model::Shape;

/// This is far more cells than any puzzle has, and few enough to hold in a map.
const MOST_CELLS: usize = 1 << 20;

/// Some cells of a drawing, each with its mark.
pub(super) struct Part {
    lattice: Lattice,
    pub cells: BTreeMap<Point, String>,
}

impl Part {
    pub fn of(
        lattice: Lattice,
        cells: impl Iterator<Item = Result<(Point, String)>>,
    ) -> Result<Self> {
        let cells: BTreeMap<_, _> = cells.take(MOST_CELLS + 1).collect::<Result<_>>()?;
        if cells.len() > MOST_CELLS {
            return Err(Error::size("the pieces are past the limit of 2^20 cells"));
        }
        Ok(Self { lattice, cells })
    }

    /// Gives its first cell and that cell's mark. A part that came of a division has one.
    pub fn first(&self) -> (Point, &str) {
        let (&point, mark) = self.cells.first_key_value().expect("a part has a cell");
        (point, mark)
    }

    /// Divides the cells into parts, in the order of their first cells. Neighbours are in one part
    /// if `joins` holds for their marks.
    pub fn divided(mut self, joins: impl Fn(&str, &str) -> bool) -> Vec<Self> {
        let mut parts = Vec::new();
        while let Some(first) = self.cells.pop_first() {
            let mut cells = BTreeMap::new();
            let mut found = vec![first];
            while let Some((position, mark)) = found.pop() {
                for next in neighbours(self.lattice, position, self.points_up(&mark)) {
                    if self.cells.get(&next).is_some_and(|it| joins(&mark, it)) {
                        found.extend(self.cells.remove_entry(&next));
                    }
                }
                cells.insert(position, mark);
            }
            parts.push(Self { cells, ..self });
        }
        parts
    }

    fn points_up(&self, mark: &str) -> bool {
        self.lattice.has_pointed_cells() && mark.starts_with(POINTS_UP)
    }

    fn left(&self) -> usize {
        self.cells.keys().map(|&(.., col)| col).min().unwrap_or(0)
    }

    pub fn shape(&self, out_of_step: impl FnOnce(OutOfStep) -> Error) -> Result<Shape> {
        let drawn = self.cells.iter().map(|(&position, mark)| DrawnCell {
            position,
            points_up: self.points_up(mark),
        });
        Shape::of_drawn(self.lattice, &drawn.collect::<Vec<_>>(), out_of_step)
    }
}

/// Makes one shape of some parts of a grid.
pub(super) fn shape_of(parts: &[&Part], grid: &Grid, lattice: Lattice) -> Result<Shape> {
    let cells = parts.iter().flat_map(|part| part.cells.clone());
    let whole = Part::of(lattice, cells.map(Ok))?;
    whole.shape(|stray| slanted::out_of_step(grid, lattice, stray))
}

/// Gives each of the labels its parts: one from left to right if they are equally many, or else all
/// that start below it.
pub(super) fn under_labels<'p>(
    labels: &[Label],
    parts: &'p [Part],
    grid: &Grid,
) -> Result<Vec<Vec<&'p Part>>> {
    let mut parts = Vec::from_iter(parts);
    parts.sort_by_cached_key(|part| part.left());
    if parts.len() == labels.len() {
        return Ok(parts.into_iter().map(|part| vec![part]).collect());
    }
    let mut groups = vec![Vec::new(); labels.len()];
    if labels.len() == 1 {
        groups[0].extend(&parts);
    } else if let Cutting::Drawn { indent } = grid.cutting {
        for &part in &parts {
            let column = indent + part.left();
            groups[labels[1..].partition_point(|label| label.column <= column)].push(part);
        }
    }
    if groups.iter().any(Vec::is_empty) {
        let (named, found) = (labels.len(), parts.len());
        return Err(
            (labels[0].line).fault(format!("this names {named} pieces, but {found} follow"))
        );
    }
    Ok(groups)
}

/// Gives the positions at which a cell would touch this one. The pieces of a drawing need not be in
/// step with each other, so this goes by the drawing alone.
fn neighbours(
    lattice: Lattice,
    (layer, row, col): Point,
    points_up: bool,
) -> impl Iterator<Item = Point> {
    let steps = lattice.geometry().steps_in_drawing(points_up);
    steps.iter().filter_map(move |step| {
        let [layers, rows, cols] = step.map(|step| step as isize);
        Some((
            layer.checked_add_signed(layers)?,
            row.checked_add_signed(rows)?,
            col.checked_add_signed(cols)?,
        ))
    })
}
