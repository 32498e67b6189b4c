//! `tilecount judge`.

use std::io::Write;

use crate::args::Limits;
use crate::console::errors::within;
use crate::console::input;
use crate::console::output::{self, STDOUT_NAME, cannot_write};
use crate::console::progress::Progress;
use crate::host::console;
use crate::{Contest, Engine, Result};

const EXAMPLES: &str = "\
Examples:
  printf '3 3\\n2\\n2 1\\n0 0 1\\n0 0 0\\n1 0 0\\n' | tilecount judge squares
  printf '2 1\\n**\\n..\\n*\\n0 0\\n' | tilecount judge compose
  printf '1\\nXXXXX\\nX * X\\nXXXXX\\n_____\\n' | tilecount judge maze";

#[derive(clap::ValueEnum, Clone, Copy)]
enum ContestName {
    /// NTHU 11256
    Squares,
    /// UVa 12291, Polyomino Composer
    Compose,
    /// UVa 784, Maze Exploration
    Maze,
}

impl From<ContestName> for Contest {
    fn from(name: ContestName) -> Self {
        match name {
            ContestName::Squares => Self::Squares,
            ContestName::Compose => Self::Compose,
            ContestName::Maze => Self::Maze,
        }
    }
}

/// Answer a contest's input exactly as its judge expects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The contest problem
    format: ContestName,
    /// Its input
    #[arg(default_value = "-")]
    file: String,
    /// For squares: auto, split, memo or backtrack
    #[arg(long, value_name = "NAME", default_value = "auto")]
    engine: Engine,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let contest = Contest::from(self.format);
        let mut options = self.limits.enforce()?;
        options.engine = self.engine;
        let bytes = input::read(&self.file)?;

        let mut out = output::stdout();
        let solve = || contest.solve(&bytes, &options, &mut out);
        let solved = progress.watch(&options.monitor, solve);
        // The answers before a faulty case are printed before its error.
        out.flush().map_err(cannot_write(STDOUT_NAME))?;

        let notes = solved.map_err(within(input::name(&self.file)))?;
        console().show_notes(&self.file, &notes);
        Ok(())
    }
}
