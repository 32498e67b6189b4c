//! `tilecount solve`.

use std::num::NonZeroUsize;

use super::exact_cover;
use super::gallery::OutputArgs;
use super::options::{self, GivenSettings, TakesSettings};
use super::seed::seed_or_random;
use super::terminal::output::note;
use super::terminal::{self, Progress, User};
use crate::files::pictures::Lettering;
use crate::{Loader, Options, Request, Result};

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
    given: GivenSettings<Self>,
    /// Repeat a search: within one release, the same seed gives the same tilings
    #[arg(long, value_name = "N", help_heading = "Tilings")]
    seed: Option<u64>,
    /// Find this many different ones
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
        let options = terminal::enforce_limits(&request);
        let number = self.number.get();
        let most = if self.all { usize::MAX } else { number };
        let found = if request.names_exact_cover() {
            let as_json = self.output.is_json_without_picture()?;
            let cover = request.exact_cover(&User)?;
            let solutions = first_found(|| cover.solutions(&options), progress)?;
            exact_cover::print_solutions(&cover, solutions.take(most), as_json)?
        } else {
            self.show_tilings(&request, &options, most, progress)?
        };
        if (1..number).contains(&found) {
            note(format!("that is all: {found} of the {number} asked for"));
        }
        Ok(())
    }

    /// Shows at most so many tilings, and gives their number.
    fn show_tilings(
        &self,
        request: &Request,
        options: &Options,
        most: usize,
        progress: Progress,
    ) -> Result<usize> {
        let mut loader = Loader::new(User);
        let problem = loader.problem(request)?;
        let number = self.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::ByName)?;

        // A whole list has no need to vary.
        let seed = seed_or_random(self.seed.or(self.all.then_some(0)))?;
        let solutions = first_found(|| problem.solutions(seed, options), progress)?;
        let mut found = 0;
        gallery.show(solutions.take(most).inspect(|_| found += 1))?;
        Ok(found)
    }
}

/// Starts a list, and shows the clock until its first solution. After that, the output is the sign
/// of life.
fn first_found<T, I: Iterator<Item = Result<T>>>(
    start: impl FnOnce() -> Result<I>,
    progress: Progress,
) -> Result<impl Iterator<Item = Result<T>>> {
    let (first, others) = progress.clock(|| -> Result<_> {
        let mut solutions = start()?;
        Ok((solutions.next().transpose()?, solutions))
    })?;
    Ok(first.map(Ok).into_iter().chain(others))
}
