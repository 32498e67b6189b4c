//! `tilecount judge`.

use std::io::Write;

use tilecount::{Contest, Engine, Result};

use super::limits::Limits;
use super::{input, output, progress, within};

const EXAMPLES: &str = "\
Examples:
  printf '3 3\\n2\\n2 1\\n0 0 1\\n0 0 0\\n1 0 0\\n' | tilecount judge squares
  printf '2 1\\n**\\n..\\n*\\n0 0\\n' | tilecount judge compose
  printf '1\\nXXXXX\\nX * X\\nXXXXX\\n_____\\n' | tilecount judge maze";

#[derive(clap::ValueEnum, Clone, Copy)]
enum Format {
    /// NTHU 11256
    Squares,
    /// UVa 12291, Polyomino Composer
    Compose,
    /// UVa 784, Maze Exploration
    Maze,
}

/// Answer a contest's input exactly as its judge expects
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The contest problem
    format: Format,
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
    pub fn run(self, quiet: bool) -> Result<()> {
        let (mut options, mut out) = (self.limits.options()?, output::stdout());
        options.engine = self.engine;
        let contest = match self.format {
            Format::Squares => Contest::Squares,
            Format::Compose => Contest::Compose,
            Format::Maze => Contest::Maze,
        };
        let (bytes, name) = (input::read(&self.file)?, input::name(&self.file));
        let solved = progress::during(
            quiet,
            || options.monitor.progress(),
            || contest.solve(&bytes, &options, &mut out),
        );
        out.flush().map_err(output::unwritten("the output"))?;
        solved
            .map_err(within(name))?
            .iter()
            .for_each(|note| output::note(format!("{name}: {note}")));
        Ok(())
    }
}
