//! The pieces that have names, as shapes. Each lattice lists its own as drawings.

use std::fmt;
use std::sync::LazyLock;

use super::Shape;
use crate::grid::{Lattice, Size};

/// The pieces of each lattice, in the order of [`Lattice::ALL`]. They include those that it takes
/// from another lattice.
static PIECES: LazyLock<[(Lattice, Vec<CataloguePiece>); Lattice::ALL.len()]> =
    LazyLock::new(|| Lattice::ALL.map(|lattice| (lattice, draw_pieces(lattice))));

pub(super) struct CataloguePiece {
    pub name: &'static str,
    pub shape: Shape,
}

fn draw_pieces(lattice: Lattice) -> Vec<CataloguePiece> {
    let mut pieces = Vec::new();
    for owner in Lattice::ALL {
        if lattice.takes_tiles_of(owner) {
            for &(name, drawing) in owner.spec().tiles.pieces {
                let shape = drawn(owner, drawing).laid_on(lattice);
                pieces.push(CataloguePiece { name, shape });
            }
        }
    }
    pieces
}

/// Makes a shape from one of the drawings that a lattice lists.
pub(super) fn drawn(lattice: Lattice, drawing: &str) -> Shape {
    Shape::from_drawing(lattice, drawing).expect("the catalogue's drawings are valid")
}

pub(super) fn pieces(lattice: Lattice) -> &'static [CataloguePiece] {
    let own = PIECES.iter().find(|(owner, _)| *owner == lattice);
    &own.expect("every lattice is listed").1
}

/// Gives the pieces of one lattice after another.
pub(super) fn all_pieces() -> impl Iterator<Item = &'static CataloguePiece> {
    PIECES.iter().flat_map(|(_, pieces)| pieces)
}

/// Finds the piece of this name, in any letter case, on the first lattice that has it.
pub(super) fn piece(name: &str) -> Option<&'static CataloguePiece> {
    all_pieces().find(|piece| piece.name.eq_ignore_ascii_case(name))
}

/// Finds the first name that any of `images` has.
pub(super) fn name_of(images: &[Shape]) -> Option<&'static str> {
    let mut named = pieces(images.first()?.lattice()).iter();
    Some(named.find(|piece| images.contains(&piece.shape))?.name)
}

/// A rectangle or a brick goes by its size, any other piece of the catalogue by its name, and the
/// rest are drawn.
impl fmt::Display for Shape {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.has_size() {
            let Size { layers, rows, cols } = self.0.size();
            return match layers {
                Some(layers) => write!(out, "{layers}x{rows}x{cols}"),
                None => write!(out, "{rows}x{cols}"),
            };
        }
        match name_of(std::slice::from_ref(self)) {
            Some(name) => out.write_str(name),
            None => out.write_str(&self.drawing().expect("it is held cell by cell")),
        }
    }
}
