//! Whom a command works for: the program's user, or a caller of the library.

use std::path::Path;
use std::sync::Arc;

use crate::console::errors::{bad_input, within};
use crate::console::input::{self, Bytes, STDIN};
use crate::console::{allocator, output, watchdog};
use crate::{ErrorKind, Options, Reading, Result};

pub trait Host: Send + Sync {
    /// Passes on a remark that is no error.
    fn note(&self, remark: &str);

    /// The contents of the file with this name, if it was handed over in memory.
    fn given(&self, name: &str) -> Option<Bytes>;

    /// Puts the runs that have these options under the host's watch.
    fn adopt(&self, options: &mut Options);

    /// Lets a run that has a checkpoint save it when it is stopped.
    fn save_before_stopping(&self, options: &mut Options);

    /// What is in use already, and counts against `--memory`.
    fn bytes_held(&self) -> u64;
}

/// The program's user. The whole process is theirs.
struct Console;

pub fn console() -> Arc<dyn Host> {
    Arc::new(Console)
}

impl Host for Console {
    fn note(&self, remark: &str) {
        output::note(remark);
    }

    fn given(&self, _: &str) -> Option<Bytes> {
        None
    }

    fn adopt(&self, options: &mut Options) {
        if let Some(bytes) = options.memory {
            watchdog::limit_memory(bytes);
        }
    }

    fn save_before_stopping(&self, options: &mut Options) {
        watchdog::save_before_stopping(options);
    }

    fn bytes_held(&self) -> u64 {
        allocator::resident_bytes()
    }
}

impl dyn Host + '_ {
    pub fn read(&self, path: &str) -> Result<Bytes> {
        self.given(path).map_or_else(|| input::read(path), Ok)
    }

    /// What a reader made of a file, with its notes shown and the file named in any error.
    pub fn accept<T>(&self, path: &str, reading: Result<Reading<T>>) -> Result<T> {
        let reading = reading.map_err(within(input::name(path)))?;
        self.show_notes(path, &reading.notes);
        Ok(reading.value)
    }

    /// Shows what a reader had to say about a file.
    pub fn show_notes(&self, path: &str, notes: &[String]) {
        for remark in notes {
            self.note(&format!("{}: {remark}", input::name(path)));
        }
    }

    /// The literal that the argument spells, or `None` if it names a file. `kind` says what a literal
    /// is, such as "a size".
    pub fn literal<T>(
        &self,
        argument: &str,
        kind: &str,
        parse: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        if self.given(argument).is_some() {
            return Ok(None);
        }
        let path = Path::new(argument);
        match parse(argument) {
            Ok(_) if path.is_file() => Err(bad_input(format!(
                "'{argument}' is both {kind} and a file; for the file, write \"$PWD/{argument}\""
            ))),
            Ok(literal) => Ok(Some(literal)),
            Err(_) if argument == STDIN || path.exists() => Ok(None),
            // It is a literal, but one past a limit.
            Err(error) if error.kind() != ErrorKind::Input => Err(error),
            Err(error) => Err(bad_input(format!(
                "there is no file '{argument}', and {error}"
            ))),
        }
    }
}
