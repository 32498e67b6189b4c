//! The `tilecount` program.

use tilecount::cli;

#[global_allocator]
static ALLOCATOR: cli::Allocator = cli::Allocator::new();

fn main() {
    cli::run(std::env::args_os());
}
