//! The shapes that have names, and the polyominoes of each area.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use super::Shape;
use crate::error::{Error, Result};
use crate::grid::{Bitboard, Cell, neighbours};

/// Each piece's name and drawing. A tile with two of them among its images takes the first name.
const DRAWINGS: [(&str, &str); 23] = [
    ("monomino", "#"),
    ("domino", "##"),
    ("I3", "###"),
    ("L3", "#./##"),
    ("I4", "####"),
    ("O4", "##/##"),
    ("T4", "###/.#."),
    ("S4", ".##/##."),
    ("Z4", "##./.##"),
    ("L4", "#./#./##"),
    ("J4", ".#/.#/##"),
    ("F5", ".##/##./.#."),
    ("I5", "#####"),
    ("L5", "#./#./#./##"),
    ("N5", ".#/.#/##/#."),
    ("P5", "##/##/#."),
    ("T5", "###/.#./.#."),
    ("U5", "#.#/###"),
    ("V5", "#../#../###"),
    ("W5", "#../##./.##"),
    ("X5", ".#./###/.#."),
    ("Y5", ".#/##/.#/.#"),
    ("Z5", "##./.#./.##"),
];

/// There are 36,446 fixed polyominoes of this area. Each further cell gives four times as many, and
/// all are made before any limit of memory or time applies.
const MOST_FAMILY_AREA: u64 = 10;

static PIECES: LazyLock<[Piece; DRAWINGS.len()]> = LazyLock::new(|| {
    DRAWINGS.map(|(name, drawing)| {
        let shape = Shape::from_drawing(drawing).expect("the catalogue's drawings are valid");
        Piece { name, shape }
    })
});

/// A piece of the catalogue.
pub(super) struct Piece {
    pub name: &'static str,
    pub shape: Shape,
}

/// The name of every piece.
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    DRAWINGS.into_iter().map(|(name, _)| name)
}

/// The piece of this name, in any letter case.
pub(super) fn piece(name: &str) -> Option<&'static Piece> {
    PIECES
        .iter()
        .find(|piece| piece.name.eq_ignore_ascii_case(name))
}

/// The first name that any of `images` has.
pub(super) fn name_of(images: &[Shape]) -> Option<&'static str> {
    let piece = PIECES.iter().find(|piece| images.contains(&piece.shape))?;
    Some(piece.name)
}

/// Every fixed polyomino of this area.
pub(super) fn polyominoes(area: u64) -> Result<BTreeSet<Shape>> {
    if area == 0 {
        return Err(Error::input("a polyomino cannot have 0 cells"));
    }
    if area > MOST_FAMILY_AREA {
        return Err(Error::size(format!(
            "{area}-ominoes are past the limit of {MOST_FAMILY_AREA} cells for a family; \
             draw the shapes that are wanted"
        )));
    }
    let mut shapes = BTreeSet::from([Shape::rectangle(1, 1)?]);
    for _ in 1..area {
        shapes = shapes.iter().flat_map(grown).collect();
    }
    Ok(shapes)
}

/// The shapes made by adding one cell beside this one's.
fn grown(shape: &Shape) -> Vec<Shape> {
    // A margin of one cell all round leaves room for the new one.
    let rows = shape.rows() as usize + 2;
    let cols = shape.cols() as usize + 2;
    let in_shape = |row: usize, col: usize| {
        let within_margin: Cell = (row.wrapping_sub(1), col.wrapping_sub(1));
        shape.0.is_free(within_margin)
    };
    let cells = Bitboard::from_fn(rows, cols, in_shape).expect("a family's shapes are small");

    let mut shapes = Vec::new();
    for added in cells.cells().flat_map(neighbours) {
        if !cells.contains(added) {
            let mut larger = cells.clone();
            larger.insert(added);
            shapes.push(Shape::new(&larger).expect("it has cells"));
        }
    }
    shapes
}

/// A rectangle goes by its size, any other piece of the catalogue by its name, and the rest are
/// drawn.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(cells) = self.0.pattern() else {
            return write!(out, "{}x{}", self.rows(), self.cols());
        };
        match name_of(std::slice::from_ref(self)) {
            Some(name) => out.write_str(name),
            None => write!(out, "{cells:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_family_has_the_known_number_of_fixed_polyominoes() {
        let sizes = [3, 4, 5, 6, 7, 8].map(|area| polyominoes(area).unwrap().len());
        assert_eq!(sizes, [6, 19, 63, 216, 760, 2725]);
    }
}
