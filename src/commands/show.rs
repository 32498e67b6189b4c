//! What `show` asks: tilings drawn at random, or all of them.

use std::num::NonZeroUsize;

use crate::args::{ChoiceArgs, Loader, SetupArgs, seed_or_random};
use crate::console::errors::bad_input;
use crate::{Options, Piece, Problem, Result};

pub type Tilings = Box<dyn Iterator<Item = Result<Vec<Piece>>>>;

#[derive(clap::Args)]
pub struct ShowArgs {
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
    pub number: NonZeroUsize,
    /// List each tiling once
    #[arg(long, help_heading = "Tilings")]
    all: bool,
    #[command(flatten)]
    choice: ChoiceArgs,
}

impl ShowArgs {
    pub fn problem(&self, loader: &mut Loader) -> Result<Problem> {
        if self.choice.distinct && !self.all {
            return Err(bad_input(
                "--distinct needs --all; 'tilecount solve' also takes it with --number",
            ));
        }
        let mut problem = loader.plain_problem(&self.setup)?;
        self.choice.narrow(&mut problem)?;
        Ok(problem)
    }

    pub fn tilings(&self, problem: &Problem, options: &Options) -> Result<Tilings> {
        if self.all {
            return Ok(Box::new(problem.tilings(options)?));
        }
        let samples = problem.samples(seed_or_random(self.seed)?, options)?;
        Ok(Box::new(samples.take(self.number.get())))
    }
}
