//! The shapes that have names.

use std::fmt;
use std::sync::LazyLock;

use super::Shape;
use crate::grid::Lattice;

/// Each piece's name and drawing. A tile with two of them among its images takes the first name.
const OF_SQUARES: [(&str, &str); 23] = [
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

const OF_HEXAGONS: [(&str, &str); 2] = [("monohex", "#"), ("dihex", "#.#")];
const OF_TRIANGLES: [(&str, &str); 2] = [("moniamond", "^"), ("lozenge", "^v")];

/// The pieces of Piet Hein's Soma cube: all of up to four cubes that are no bricks.
const SOMA: [&str; 7] = [
    "#./##",
    "#./#./##",
    "###/.#.",
    "##./.##",
    "##/#.//#./..",
    "##/#.//.#/..",
    "##/#.//../#.",
];

/// In the order of [`Lattice::ALL`]. The pieces of squares are those of cubes too, as one layer.
static PIECES: LazyLock<[Vec<Piece>; Lattice::ALL.len()]> = LazyLock::new(|| {
    Lattice::ALL.map(|lattice| {
        let drawings = match lattice {
            Lattice::Square | Lattice::Cube => &OF_SQUARES[..],
            Lattice::Hex => &OF_HEXAGONS,
            Lattice::Triangle => &OF_TRIANGLES,
        };
        let piece = |&(name, drawing)| Piece {
            name,
            shape: drawn(lattice, drawing),
        };
        drawings.iter().map(piece).collect()
    })
});

fn drawn(lattice: Lattice, drawing: &str) -> Shape {
    Shape::from_drawing(lattice, drawing).expect("the catalogue's drawings are valid")
}

/// A piece of the catalogue.
pub(super) struct Piece {
    pub name: &'static str,
    pub shape: Shape,
}

pub(super) fn pieces(lattice: Lattice) -> &'static [Piece] {
    &PIECES[lattice as usize]
}

/// The piece of this name, in any letter case, on the first lattice that has it.
pub(super) fn piece(name: &str) -> Option<&'static Piece> {
    let mut all = PIECES.iter().flatten();
    all.find(|piece| piece.name.eq_ignore_ascii_case(name))
}

/// The first name that any of `images` has.
pub(super) fn name_of(images: &[Shape]) -> Option<&'static str> {
    let mut named = pieces(images.first()?.lattice()).iter();
    Some(named.find(|piece| images.contains(&piece.shape))?.name)
}

pub(super) fn soma() -> impl Iterator<Item = Shape> {
    SOMA.into_iter().map(|piece| drawn(Lattice::Cube, piece))
}

/// A rectangle or a brick goes by its size, any other piece of the catalogue by its name, and the
/// rest are drawn.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [rows, width, depth] = self.0.sides();
        if self.has_size() {
            return match self.lattice() {
                Lattice::Cube => write!(out, "{rows}x{width}x{depth}"),
                _ => write!(out, "{rows}x{width}"),
            };
        }
        match name_of(std::slice::from_ref(self)) {
            Some(name) => out.write_str(name),
            None => out.write_str(&self.drawing().expect("it is held cell by cell")),
        }
    }
}
