//! The library's heat map, which the Python class of that name wraps.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use tilecount::{Point, UBig};

use crate::allocator::ensure_room_for;
use crate::answer::{BYTES_PER_CELL, natural};
use crate::failure;

#[pyclass(frozen, module = "tilecount._native")]
pub struct HeatMap(pub tilecount::HeatMap);

impl HeatMap {
    /// All of its methods run on Python's own thread, and take memory in step with its size.
    fn ensure_room(&self) -> PyResult<()> {
        let board = self.0.board();
        let sides = [board.layers(), board.rows(), board.cols()];
        let positions = sides.into_iter().fold(1, u64::saturating_mul) as usize;
        let placements = &self.0.placements;
        let cells: usize = placements.iter().map(|it| it.piece.cells.len()).sum();
        let bytes_of_count = (self.0.count.as_ref()).map_or(0, |it| size_of_val(it.as_words()));
        let of_cells = positions
            .saturating_add(cells)
            .saturating_mul(BYTES_PER_CELL);
        ensure_room_for(of_cells.saturating_add(placements.len() * bytes_of_count))
    }

    fn cell<'py>(&self, py: Python<'py>, point: Point) -> PyResult<Bound<'py, PyAny>> {
        match point {
            _ if self.0.board().lattice().has_layers() => point.into_bound_py_any(py),
            (_, row, col) => (row, col).into_bound_py_any(py),
        }
    }
}

fn count_if_any<'py>(py: Python<'py>, count: Option<&UBig>) -> PyResult<Option<Bound<'py, PyAny>>> {
    count.map(|count| natural(py, count)).transpose()
}

#[pymethods]
impl HeatMap {
    fn count(&self, py: Python) -> PyResult<Py<PyAny>> {
        count_if_any(py, self.0.count.as_ref())?.into_py_any(py)
    }

    /// Gives the name, the cells, the count and the share of each, and whether it was placed.
    fn placements(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.ensure_room()?;
        let mut placements = Vec::new();
        for placement in &self.0.placements {
            let piece = &placement.piece;
            let cells = piece.points().map(|point| self.cell(py, point));
            let cells = PyTuple::new(py, cells.collect::<PyResult<Vec<_>>>()?)?;
            let count = count_if_any(py, placement.count.as_ref())?;
            placements.push((&piece.name, cells, count, placement.share, piece.is_placed));
        }
        placements.into_py_any(py)
    }

    fn shares(&self, py: Python) -> PyResult<Py<PyAny>> {
        self.ensure_room()?;
        let shares = PyDict::new(py);
        for (point, share) in self.0.cell_shares() {
            shares.set_item(self.cell(py, point)?, share)?;
        }
        shares.into_py_any(py)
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
