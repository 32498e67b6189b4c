//! The names of shapes, and of families of them.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::LazyLock;

use super::Shape;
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

/// Each family's name, and the area of its polyominoes.
const FAMILIES: [(&str, usize); 4] = [
    ("trominoes", 3),
    ("tetrominoes", 4),
    ("pentominoes", 5),
    ("hexominoes", 6),
];

static PIECES: LazyLock<[NamedShape; DRAWINGS.len()]> = LazyLock::new(|| {
    DRAWINGS.map(|(name, drawing)| {
        let shape = Shape::from_drawing(drawing).expect("the catalogue's drawings are valid");
        NamedShape { name, shape }
    })
});

/// A piece of the catalogue.
pub(super) struct NamedShape {
    pub name: &'static str,
    pub shape: Shape,
}

/// The piece of this name, in any letter case.
pub(super) fn piece(name: &str) -> Option<&'static NamedShape> {
    PIECES
        .iter()
        .find(|piece| piece.name.eq_ignore_ascii_case(name))
}

/// The first name that any of `images` has.
pub(super) fn name_of(images: &[Shape]) -> Option<&'static str> {
    let piece = PIECES.iter().find(|piece| images.contains(&piece.shape))?;
    Some(piece.name)
}

/// Every fixed polyomino of the family with this name.
pub(super) fn family(name: &str) -> Option<BTreeSet<Shape>> {
    let (_, area) = FAMILIES
        .into_iter()
        .find(|(known, _)| known.eq_ignore_ascii_case(name))?;
    let monomino = Shape::rectangle(1, 1).expect("no side is 0");
    let mut shapes = BTreeSet::from([monomino]);
    for _ in 1..area {
        shapes = shapes.iter().flat_map(grown).collect();
    }
    Some(shapes)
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
        let sizes = FAMILIES.map(|(name, _)| family(name).unwrap().len());
        assert_eq!(sizes, [6, 19, 63, 216]);
    }
}
