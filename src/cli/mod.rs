//! The command line: a file per command, which parses, calls the library and prints.

mod compare;
mod comparison;
mod compose;
mod count;
mod judge;
mod manual;
mod maze;
mod maze_ends;
mod maze_solution;
mod merge;
mod pieces;
mod question;
mod recurrence;
mod show;
mod sweep;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tilecount::{Error, ErrorKind, Result};

use crate::console::progress::Progress;
use crate::console::{output, signals};
use crate::record::is_limit;

const EXIT_FAILURE: u8 = 1;
/// The same as clap's for bad usage.
const EXIT_BAD_INPUT: u8 = 2;
const EXIT_LIMIT: u8 = 3;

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
    #[arg(
        short,
        long,
        global = true,
        display_order = 900,
        help_heading = "General"
    )]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Count(count::Args),
    Recurrence(recurrence::Args),
    Show(show::Args),
    Pieces(pieces::Args),
    Compare(compare::Args),
    Sweep(sweep::Args),
    Merge(merge::Args),
    Compose(compose::Args),
    Maze(maze::Args),
    Judge(judge::Args),
    Completions(manual::Completions),
    Man(manual::Man),
}

pub fn main() -> ExitCode {
    let matches = manual::with_examples_unwrapped(Cli::command()).get_matches();
    let cli = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    signals::install();
    match cli.run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(&error);
            ExitCode::from(exit_code(&error))
        }
    }
}

impl Cli {
    fn run(self) -> Result<()> {
        let progress = if self.quiet {
            Progress::Hidden
        } else {
            Progress::if_on_terminal()
        };
        match self.command {
            Command::Count(args) => args.run(progress),
            Command::Recurrence(args) => args.run(progress),
            Command::Show(args) => args.run(progress),
            Command::Pieces(args) => args.run(),
            Command::Compare(args) => args.run(progress),
            Command::Sweep(args) => args.run(progress),
            Command::Merge(args) => args.run(),
            Command::Compose(args) => args.run(progress),
            Command::Maze(args) => args.run(),
            Command::Judge(args) => args.run(progress),
            Command::Completions(args) => args.run(Self::command()),
            Command::Man(args) => args.run(Self::command()),
        }
    }
}

fn exit_code(error: &Error) -> u8 {
    match error.kind() {
        ErrorKind::Input => EXIT_BAD_INPUT,
        ErrorKind::Cancelled => signals::exit_code(),
        _ if is_limit(error) => EXIT_LIMIT,
        _ => EXIT_FAILURE,
    }
}
