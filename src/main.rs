//! The `tilecount` program. It uses only the library's public interface.

// Each module imports only from those above it.

// Shared as source, so that it need not be a promise of the library.
#[path = "store/atomic.rs"]
mod atomic;

mod majority;
mod record;
mod render;

mod console;

mod args;

mod sweep;

mod cli;

fn main() -> std::process::ExitCode {
    cli::main()
}
