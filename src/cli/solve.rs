//! `tilecount solve`.

use super::gallery::OutputArgs;
use crate::Result;
use crate::args::{Limits, Loader};
use crate::commands::SolveArgs;
use crate::console::output::note;
use crate::console::progress::Progress;
use crate::files::pictures::Lettering;
use crate::host::console;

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
    solve: SolveArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        self.output.check_name()?;
        let options = self.limits.enforce()?;
        let mut loader = Loader::new(console());
        let problem = self.solve.problem(&mut loader)?;
        let number = self.solve.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::ByName)?;
        // Once there is output, that is the sign of life.
        let solutions = progress.clock(|| self.solve.tilings(&problem, &options))?;

        let mut found = 0;
        gallery.show(solutions.inspect(|_| found += 1))?;
        if (1..number).contains(&found) {
            note(format!("that is all: {found} of the {number} asked for"));
        }
        Ok(())
    }
}
