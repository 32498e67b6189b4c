//! `tilecount judge`.

use std::io::Write;

use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::output::{self, STDOUT_NAME, note};
use super::terminal::{self, Progress};
use crate::files::input;
use crate::files::output::cannot_write;
use crate::setting::Group;
use crate::{Contest, Result, Setting};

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
    #[command(flatten)]
    given: GivenSettings<Self>,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        let help = "For squares: auto, split, memo or backtrack [default: auto]";
        let mut options = vec![options::of(Setting::Engine).help(help).help_heading(None)];
        options.extend(options::of_groups(&[Group::Limits]));
        options
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let contest = Contest::from(self.format);
        let options = terminal::enforce_limits(&self.given.request()?);
        let bytes = input::read(&self.file)?;

        let mut out = output::stdout();
        let solve = || contest.solve(&bytes, &options, &mut out);
        let solved = progress.watch(&options.monitor, solve);
        // The answers before a faulty case are printed before its error.
        out.flush().map_err(cannot_write(STDOUT_NAME))?;

        let name = input::name(&self.file);
        for remark in solved.map_err(|error| error.within(name))? {
            note(format!("{name}: {remark}"));
        }
        Ok(())
    }
}
