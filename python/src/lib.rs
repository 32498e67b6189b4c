//! The module `tilecount._native`. It asks the library's questions on threads of their own, and
//! turns their answers into Python's values. `tilecount/_native.pyi` has its types.

mod allocator;
mod answer;
mod caller;
mod heat;
mod job;
mod keywords;
mod questions;
mod tiling;
mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use tilecount::{Error, ErrorKind, cli};

#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator(cli::Allocator::new());

pyo3::create_exception!(
    _native,
    Failure,
    pyo3::exceptions::PyException,
    "An error of the library: its kind, and its message."
);

fn failure(error: Error) -> PyErr {
    Failure::new_err((
        name_of_kind(&error),
        keywords::with_keywords(error.message()),
    ))
}

/// Gives the name by which Python knows an error's class. For a limit, it is a row's status too.
fn name_of_kind(error: &Error) -> &'static str {
    match error.kind() {
        ErrorKind::Input => "input",
        ErrorKind::Io => "io",
        ErrorKind::Memory => "memory",
        ErrorKind::Timeout => "timeout",
        ErrorKind::Size => "size",
        _ => "other",
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use super::{Failure, job::Job, keywords::Template, keywords::takes, tiling::Tiling};

    #[pymodule_export]
    use super::questions::{
        compare, compose, count, estimate, flood, recurrence, samples, shortest_path, solutions,
        sweep, tilings,
    };

    #[pymodule_export]
    use super::heat::HeatMap;
    #[pymodule_export]
    use super::questions::{growth, heat};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `tilecount` program, which may end the process.
    #[pyfunction]
    fn run_program(py: Python, arguments: Vec<OsString>) {
        super::allocator::leave_to_program();
        py.detach(|| tilecount::cli::run(arguments));
    }
}
