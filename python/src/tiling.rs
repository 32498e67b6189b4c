//! The library's tiling, which the Python class of that name wraps.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use tilecount::{Lattice, call};

use crate::failure;

#[pyclass(frozen, module = "tilecount._native")]
pub struct Tiling(pub call::Tiling);

#[pymethods]
impl Tiling {
    /// The name and the cells of each, and whether it was placed beforehand.
    fn pieces(&self, py: Python) -> PyResult<Py<PyAny>> {
        let mut pieces = Vec::new();
        for piece in self.0.pieces() {
            let cells = match self.0.board().lattice() {
                Lattice::Cube => PyTuple::new(py, Vec::from_iter(piece.points()))?,
                _ => PyTuple::new(py, &piece.cells)?,
            };
            pieces.push((&piece.name, cells, piece.is_placed));
        }
        pieces.into_py_any(py)
    }

    fn text(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.text()).map_err(failure)
    }

    fn svg(&self, py: Python) -> PyResult<String> {
        py.detach(|| self.0.svg()).map_err(failure)
    }

    fn save(&self, py: Python, path: PathBuf) -> PyResult<()> {
        py.detach(|| self.0.save(&path)).map_err(failure)
    }
}
