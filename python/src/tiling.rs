//! The library's tiling, which the Python class of that name wraps.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::allocator::ensure_room_for;
use crate::answer::BYTES_PER_CELL;
use crate::failure;

/// A picture takes no more for a cell that no piece covers.
const BYTES_PER_POSITION: usize = 16;
/// A cell is packed as `[0,0,0]` at the least, and is held twice while it is unpacked.
const BYTES_PER_PACKED_BYTE: usize = 16;

#[pyclass(frozen, module = "tilecount._native")]
pub struct Tiling(pub tilecount::Tiling);

impl Tiling {
    /// All of its methods run on Python's own thread, and take memory in step with its size.
    fn ensure_room(&self) -> PyResult<()> {
        let board = self.0.board();
        let positions = (board.layers() * board.rows() * board.cols()) as usize;
        let cells: usize = self.0.pieces().iter().map(|piece| piece.cells.len()).sum();
        ensure_room_for(positions * BYTES_PER_POSITION + cells * BYTES_PER_CELL)
    }
}

#[pymethods]
impl Tiling {
    /// Makes a tiling again from what `pack` gave.
    #[new]
    fn unpack(text: &str) -> PyResult<Self> {
        ensure_room_for(text.len() * BYTES_PER_PACKED_BYTE)?;
        tilecount::Tiling::unpack(text).map(Self).map_err(failure)
    }

    fn pack(&self) -> PyResult<String> {
        self.ensure_room()?;
        Ok(self.0.pack())
    }

    /// Gives the name and the cells of each, and whether it was placed beforehand.
    fn pieces(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.ensure_room()?;
        let mut pieces = Vec::new();
        for piece in self.0.pieces() {
            let cells = if self.0.board().lattice().has_layers() {
                PyTuple::new(py, Vec::from_iter(piece.points()))?
            } else {
                PyTuple::new(py, &piece.cells)?
            };
            pieces.push((&piece.name, cells, piece.is_placed));
        }
        pieces.into_py_any(py)
    }

    fn text(&self, py: Python) -> PyResult<String> {
        self.ensure_room()?;
        py.detach(|| self.0.text()).map_err(failure)
    }

    fn svg(&self, py: Python) -> PyResult<String> {
        self.ensure_room()?;
        py.detach(|| self.0.svg()).map_err(failure)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        self.ensure_room()?;
        py.detach(|| self.0.save(&path)).map_err(failure)
    }
}
