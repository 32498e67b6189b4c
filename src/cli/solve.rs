//! `tilecount solve`.

use std::num::NonZeroUsize;

use super::gallery::{Lettering, OutputArgs};
use crate::Result;
use crate::args::{ChoiceArgs, Limits, Loader, SetupArgs, seed_or_random};
use crate::console::output::note;
use crate::console::progress::Progress;

const EXAMPLES: &str = "\
Examples:
  tilecount solve 9x10 --tiles pentominoes:1 --orient rotate
  tilecount solve staircase:20 --tiles hexominoes:1 -o hexominoes.svg
  tilecount solve 8x8 --remove 3..4,3..4 --tiles pentominoes:1 --all --distinct
  tilecount solve 6x10 --tiles pentominoes:1 --place 'X5@1,1'
  tilecount solve 11x13 --squares all --fewest";

/// Find a tiling as fast as possible, with no count: solve a puzzle
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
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

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        self.output.check_name()?;
        let options = self.limits.enforce()?;
        let mut loader = Loader::default();
        let mut problem = loader.plain_problem(&self.setup)?;
        self.choice.narrow(&mut problem)?;
        let number = self.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::ByName)?;
        // A whole list has no need to vary.
        let seed = seed_or_random(self.seed.or(self.all.then_some(0)))?;
        // Once there is output, that is the sign of life.
        let solutions = progress.clock(|| {
            let mut solutions = problem.solutions(seed, &options)?.peekable();
            solutions.peek();
            Result::Ok(solutions)
        })?;
        if self.all {
            return gallery.show(solutions);
        }

        let mut found = 0;
        gallery.show(solutions.take(number).inspect(|_| found += 1))?;
        if (1..number).contains(&found) {
            note(format!("that is all: {found} of the {number} asked for"));
        }
        Ok(())
    }
}
