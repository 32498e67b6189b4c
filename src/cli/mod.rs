//! The command line: a file per command, which parses, calls the library and prints.

mod compare;
mod compose;
mod count;
mod input;
mod judge;
mod limits;
mod manual;
mod maze;
mod merge;
mod output;
mod problem;
mod progress;
mod recurrence;
mod show;
mod signals;
mod sweep;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use tilecount::{Error, ErrorKind};

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8 --tiles domino
  tilecount count 24x24 --squares 1,2
  tilecount show 6x10 --tiles pentominoes:1
  tilecount sweep '{w}x{w}' --squares all -p w=0..12 --format bfile

Exit codes: 0 an answer; 1 a failed read, write or verification; 2 bad usage or input;
3 a memory, time or size limit; 130 and 143 after SIGINT and SIGTERM.";

/// Counts tilings of boards by squares and polyominoes, exactly and fast
#[derive(Parser)]
#[command(name = "tilecount", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Show no progress bar, and no line on what was read
    #[arg(short, long, global = true, display_order = 900)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    Recurrence(recurrence::Args),
    Show(show::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Compose(compose::Args),
    Maze(maze::Args),
    Judge(judge::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

fn bad_input(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Input, message)
}

/// Says where an error arose: in which file, or which option.
fn within(place: impl std::fmt::Display) -> impl Fn(Error) -> Error {
    move |error| Error::new(error.kind(), format!("{place}: {error}"))
}

pub fn main() -> ExitCode {
    let Cli { command, quiet } = Cli::parse();
    signals::install();
    let outcome = match command {
        Command::Count(args) => args.run(quiet),
        Command::Recurrence(args) => args.run(quiet),
        Command::Show(args) => args.run(quiet),
        Command::Compare(args) => args.run(quiet),
        Command::Sweep(args) => args.run(quiet),
        Command::Merge(args) => args.run(),
        Command::Compose(args) => args.run(quiet),
        Command::Maze(args) => args.run(),
        Command::Judge(args) => args.run(quiet),
        Command::Completions(args) => args.run(),
        Command::Man(args) => args.run(),
    };
    let Err(error) = outcome else {
        return ExitCode::SUCCESS;
    };
    output::note(&error);
    ExitCode::from(match error.kind() {
        ErrorKind::Input => 2,
        ErrorKind::Memory | ErrorKind::Timeout | ErrorKind::Size => 3,
        ErrorKind::Cancelled => signals::exit_code(),
        _ => 1,
    })
}
