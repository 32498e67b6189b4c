//! The library's answers as Python's plain values.

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyInt, PySet, PyTuple};
use tilecount::{
    Bitboard, CaseResult, Cell, Engine, Estimate, IBig, Outcome, Recurrence, Result, Sweep, Timing,
    UBig,
};

use crate::allocator::ensure_room_for;
use crate::heat::HeatMap;
use crate::name_of_kind;
use crate::tiling::Tiling;

/// A cell takes about this much as a tuple of two integers, with its place in a set.
pub const BYTES_PER_CELL: usize = 200;

pub enum Answer {
    Count(Outcome),
    Estimate(Estimate),
    Recurrence(Recurrence),
    Growth(tilecount::Strip, tilecount::Growth),
    Tiling(tilecount::Tiling),
    Heat(Box<tilecount::HeatMap>),
    /// An engine's timing comes with its speed-up.
    Timing(Timing, Option<f64>),
    Case {
        counted: CaseResult,
        /// The name and the value of each parameter.
        parameters: Vec<(String, String)>,
        /// The engine that did the work or, after a limit, the one that was asked for.
        engine: Engine,
    },
    Cells(Bitboard),
    Path(Vec<Cell>),
}

impl Answer {
    pub fn of_case(counted: CaseResult, sweep: &Sweep) -> Self {
        let values = sweep.values(counted.case).into_iter();
        let engine = match &counted.result {
            Ok(outcome) => Ok(outcome.engine),
            Err(_) => sweep.request(counted.case).map(|it| it.options.engine),
        };
        Self::Case {
            parameters: values
                .map(|(name, value)| (name.into(), value.into()))
                .collect(),
            engine: engine.unwrap_or_default(),
            counted,
        }
    }

    pub fn into_python(self, py: Python) -> PyResult<Py<PyAny>> {
        ensure_room_for(self.cells() * BYTES_PER_CELL)?;
        match self {
            Self::Count(outcome) => count(py, &outcome),
            Self::Estimate(estimate) => estimate_fields(py, estimate)?.into_py_any(py),
            Self::Recurrence(recurrence) => recurrence_fields(py, &recurrence)?.into_py_any(py),
            Self::Growth(strip, found) => growth_fields(py, strip, found)?.into_py_any(py),
            Self::Tiling(tiling) => Tiling(tiling).into_py_any(py),
            Self::Heat(map) => HeatMap(*map).into_py_any(py),
            Self::Timing(timing, speedup) => timing_fields(py, &timing, speedup)?.into_py_any(py),
            Self::Case {
                counted,
                parameters,
                engine,
            } => case_fields(py, &counted, parameters, engine)?.into_py_any(py),
            Self::Cells(cells) => PySet::new(py, cells.cells())?.into_py_any(py),
            Self::Path(cells) => cells.into_py_any(py),
        }
    }

    /// Says how many cells become Python's values at once.
    fn cells(&self) -> usize {
        match self {
            Self::Cells(cells) => cells.len() as usize,
            Self::Path(cells) => cells.len(),
            _ => 0,
        }
    }
}

/// Converts an integer by way of its bytes, since Python refuses to read a long decimal.
fn integer<'py>(py: Python<'py>, number: &IBig) -> PyResult<Bound<'py, PyAny>> {
    if let Ok(small) = i64::try_from(number) {
        return small.into_bound_py_any(py);
    }
    // It is copied as Rust's bytes, as Python's, and as the integer.
    ensure_room_for(3 * size_of_val(number.as_sign_words().1))?;
    let bytes = PyBytes::new(py, &number.to_le_bytes());
    let keywords = PyDict::new(py);
    keywords.set_item("signed", true)?;
    let int = py.get_type::<PyInt>();
    int.call_method("from_bytes", (bytes, "little"), Some(&keywords))
}

pub fn natural<'py>(py: Python<'py>, number: &UBig) -> PyResult<Bound<'py, PyAny>> {
    integer(py, number.as_ibig())
}

fn integers<'a, 'py>(
    py: Python<'py>,
    numbers: impl IntoIterator<Item = &'a IBig>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    numbers.into_iter().map(|it| integer(py, it)).collect()
}

fn count(py: Python, outcome: &Outcome) -> PyResult<Py<PyAny>> {
    if let Some(lines) = &outcome.by_columns {
        let counts = PyDict::new(py);
        for (copies, count) in lines {
            counts.set_item(PyTuple::new(py, copies)?, natural(py, count)?)?;
        }
        return counts.into_py_any(py);
    }
    let Some(by) = &outcome.by else {
        return Ok(natural(py, &outcome.count)?.unbind());
    };
    let counts = PyDict::new(py);
    for (k, count) in by {
        counts.set_item(k, natural(py, count)?)?;
    }
    counts.into_py_any(py)
}

fn estimate_fields(py: Python<'_>, estimate: Estimate) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("engine", estimate.engine.to_string())?;
    fields.set_item("peak_states", estimate.peak_states)?;
    fields.set_item("memory_bytes", estimate.bytes)?;
    fields.set_item("disk_bytes", estimate.disk_bytes)?;
    fields.set_item("seconds", estimate.seconds)?;
    fields.set_item("rough", estimate.is_rough)?;
    Ok(fields)
}

fn recurrence_fields<'py>(py: Python<'py>, found: &Recurrence) -> PyResult<Bound<'py, PyDict>> {
    let initial = found.initial.iter().map(UBig::as_ibig);
    let fields = PyDict::new(py);
    fields.set_item("coefficients", integers(py, &found.coefficients)?)?;
    fields.set_item("initial", integers(py, initial)?)?;
    fields.set_item("numerator", integers(py, &found.numerator)?)?;
    fields.set_item("denominator", integers(py, &found.denominator)?)?;
    fields.set_item("growth", found.growth)?;
    Ok(fields)
}

fn growth_fields(
    py: Python<'_>,
    strip: tilecount::Strip,
    found: tilecount::Growth,
) -> PyResult<Bound<'_, PyDict>> {
    let fields = PyDict::new(py);
    fields.set_item("cols", strip.cols)?;
    fields.set_item("growth", found.growth)?;
    fields.set_item("entropy", found.entropy)?;
    fields.set_item("period", found.period)?;
    fields.set_item("lower", found.lower)?;
    fields.set_item("upper", found.upper)?;
    fields.set_item("rows", strip.rows)?;
    Ok(fields)
}

fn status(result: &Result<Outcome>) -> &'static str {
    result.as_ref().map_or_else(name_of_kind, |_| "ok")
}

fn timing_fields<'py>(
    py: Python<'py>,
    timing: &Timing,
    speedup: Option<f64>,
) -> PyResult<Bound<'py, PyDict>> {
    let outcome = timing.result.as_ref().ok();
    let count = outcome.map(|outcome| natural(py, &outcome.count));
    let fields = PyDict::new(py);
    fields.set_item("engine", timing.engine.to_string())?;
    fields.set_item("status", status(&timing.result))?;
    fields.set_item("count", count.transpose()?)?;
    fields.set_item("seconds", timing.time.as_secs_f64())?;
    fields.set_item("repeats", timing.repeats)?;
    fields.set_item("work", outcome.map(|outcome| outcome.work))?;
    fields.set_item("speedup", speedup)?;
    Ok(fields)
}

/// A case's `count` is what the function `count` gives, or None after a limit.
fn case_fields<'py>(
    py: Python<'py>,
    counted: &CaseResult,
    parameters: Vec<(String, String)>,
    engine: Engine,
) -> PyResult<Bound<'py, PyDict>> {
    let outcome = counted.result.as_ref().ok();
    let seconds = outcome.map_or(counted.seconds, |it| it.elapsed.as_secs_f64());
    let fields = PyDict::new(py);
    fields.set_item("case", counted.case)?;
    fields.set_item("parameters", parameters)?;
    fields.set_item("count", outcome.map(|it| count(py, it)).transpose()?)?;
    fields.set_item("status", status(&counted.result))?;
    fields.set_item("engine", engine.to_string())?;
    fields.set_item("seconds", seconds)?;
    Ok(fields)
}
