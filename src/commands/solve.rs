//! What `solve` asks: tilings as fast as they can be found.

use std::num::NonZeroUsize;

use super::show::Tilings;
use crate::args::{ChoiceArgs, Loader, SetupArgs, seed_or_random};
use crate::{Options, Problem, Result};

#[derive(clap::Args)]
pub struct SolveArgs {
    #[command(flatten)]
    setup: SetupArgs,
    /// Repeat a search: the same seed gives the same tilings
    #[arg(long, value_name = "N", help_heading = "Tilings")]
    seed: Option<u64>,
    /// Find this many different ones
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

impl SolveArgs {
    pub fn problem(&self, loader: &mut Loader) -> Result<Problem> {
        let mut problem = loader.plain_problem(&self.setup)?;
        self.choice.narrow(&mut problem)?;
        Ok(problem)
    }

    /// It returns once the first has been found, or there is known to be none.
    pub fn tilings(&self, problem: &Problem, options: &Options) -> Result<Tilings> {
        // A whole list has no need to vary.
        let seed = seed_or_random(self.seed.or(self.all.then_some(0)))?;
        let most = if self.all {
            usize::MAX
        } else {
            self.number.get()
        };
        let mut solutions = problem.solutions(seed, options)?;
        let first = solutions.next().transpose()?.map(Ok);
        Ok(Box::new(first.into_iter().chain(solutions).take(most)))
    }
}
