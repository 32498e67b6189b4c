//! The cells of a piece in JSON.

use serde::{Serialize, Serializer};

use crate::{Lattice, Piece};

/// A list of `[row, col]`, or with layers of `[layer, row, col]`.
pub struct Positions<'a> {
    pub piece: &'a Piece,
    pub lattice: Lattice,
}

impl Serialize for Positions<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.lattice.has_layers() {
            serializer.collect_seq(self.piece.points())
        } else {
            serializer.collect_seq(&self.piece.cells)
        }
    }
}
