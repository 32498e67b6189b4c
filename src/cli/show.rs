//! `tilecount show`.

use std::num::NonZeroUsize;

use super::gallery::OutputArgs;
use super::options::{self, GivenSettings, TakesSettings};
use super::seed::seed_or_random;
use super::terminal::watchdog::{self, with_advice_at_limit};
use super::terminal::{self, Progress, User};
use crate::files::pictures::Lettering;
use crate::{Error, Loader, Options, Piece, Problem, Result};

type Tilings = Box<dyn Iterator<Item = Result<Vec<Piece>>>>;

const ADVICE: &str = "if any tiling will do, 'tilecount solve' finds one with no count";

const EXAMPLES: &str = "\
Examples:
  tilecount show 12x20 --squares all
  tilecount show 6x10 --tiles pentominoes:1 --seed 1 -o pentominoes.svg
  tilecount show 3x4 --tiles domino --all --json";

/// Draw a tiling chosen uniformly at random (or by weight), or list them all
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    /// Repeat a draw: within one release, the same seed gives the same tilings
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "all",
        help_heading = "Tilings"
    )]
    seed: Option<u64>,
    /// Draw this many, independently
    #[arg(
        long,
        value_name = "N",
        conflicts_with = "all",
        help_heading = "Tilings"
    )]
    #[arg(default_value = "1")]
    number: NonZeroUsize,
    /// List each tiling once
    #[arg(long, help_heading = "Tilings")]
    all: bool,
    #[command(flatten)]
    output: OutputArgs,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        options::of_tilings()
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        self.output.check_name()?;
        let request = self.given.request()?;
        if request.distinct && !self.all {
            return Err(Error::input(
                "--distinct needs --all; 'tilecount solve' also takes it with --number",
            ));
        }
        let options = terminal::enforce_limits(&request);
        let mut loader = Loader::new(User);
        let problem = loader.problem(&request)?;
        let number = self.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::InTurn)?;

        watchdog::advise_at_limit(ADVICE);
        let with_advice = |error| with_advice_at_limit(error, ADVICE);
        let prepare = || self.tilings(&problem, &options);
        let tilings = progress.watch(&options.monitor, prepare);
        gallery.show(
            tilings
                .map_err(with_advice)?
                .map(|tiling| tiling.map_err(with_advice)),
        )
    }

    fn tilings(&self, problem: &Problem, options: &Options) -> Result<Tilings> {
        if self.all {
            return Ok(Box::new(problem.tilings(options)?));
        }
        let samples = problem.samples(seed_or_random(self.seed)?, options)?;
        Ok(Box::new(samples.take(self.number.get())))
    }
}
