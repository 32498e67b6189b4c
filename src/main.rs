//! The `tilecount` program. It uses only the library's public interface.

// Shared as source, so that it need not be a promise of the library.
#[path = "store/atomic.rs"]
mod atomic;
mod cli;
mod render;

fn main() -> std::process::ExitCode {
    cli::main()
}
