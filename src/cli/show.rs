//! `tilecount show`.

use std::num::NonZeroUsize;

use super::gallery::{Lettering, OutputArgs};
use crate::args::{ChoiceArgs, Limits, Loader, SetupArgs, seed_or_random};
use crate::console::errors::{bad_input, with_advice_at_limit};
use crate::console::progress::Progress;
use crate::console::watchdog;
use crate::{Options, Piece, Problem, Result};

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
    setup: SetupArgs,
    /// Repeat a draw: the same seed gives the same tilings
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
        help_heading = "Tilings",
        default_value = "1"
    )]
    number: NonZeroUsize,
    /// List each tiling once
    #[arg(long, help_heading = "Tilings")]
    all: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: Limits,
}

type Tilings = Box<dyn Iterator<Item = Result<Vec<Piece>>>>;

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        self.output.check_name()?;
        if self.choice.distinct && !self.all {
            return Err(bad_input(
                "--distinct needs --all; 'tilecount solve' also takes it with --number",
            ));
        }
        let options = self.limits.enforce()?;
        let mut loader = Loader::default();
        let mut problem = loader.plain_problem(&self.setup)?;
        self.choice.narrow(&mut problem)?;
        let number = self.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::InTurn)?;
        let seed = seed_or_random(self.seed)?;

        watchdog::advise_at_limit(ADVICE);
        let with_advice = |error| with_advice_at_limit(error, ADVICE);
        let prepare = || self.tilings(&problem, seed, &options);
        let tilings = progress.watch(&options.monitor, prepare);
        gallery.show(
            tilings
                .map_err(with_advice)?
                .map(|tiling| tiling.map_err(with_advice)),
        )
    }

    fn tilings(&self, problem: &Problem, seed: u64, options: &Options) -> Result<Tilings> {
        if self.all {
            Ok(Box::new(problem.tilings(options)?))
        } else {
            let samples = problem.samples(seed, options)?;
            Ok(Box::new(samples.take(self.number.get())))
        }
    }
}
