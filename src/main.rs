//! The `tilecount` program. It uses only the library's public interface.

// Each module imports only from those above it.

// Shared as source, so that they need not be promises of the library.
#[path = "store/atomic.rs"]
mod atomic;
#[path = "run/huge_pages.rs"]
mod huge_pages;

mod majority;
mod record;
mod render;

mod console;

mod args;

mod sweep;

mod cli;

fn main() {
    cli::main();
}
