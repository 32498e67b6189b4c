//! `tilecount show`.

use super::gallery::OutputArgs;
use crate::Result;
use crate::args::{Limits, Loader};
use crate::commands::ShowArgs;
use crate::console::errors::with_advice_at_limit;
use crate::console::progress::Progress;
use crate::console::watchdog;
use crate::files::pictures::Lettering;
use crate::host::console;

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
    show: ShowArgs,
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
        let problem = self.show.problem(&mut loader)?;
        let number = self.show.number.get();
        let gallery = (self.output).gallery(&problem, number, loader.paths(), Lettering::InTurn)?;

        watchdog::advise_at_limit(ADVICE);
        let with_advice = |error| with_advice_at_limit(error, ADVICE);
        let prepare = || self.show.tilings(&problem, &options);
        let tilings = progress.watch(&options.monitor, prepare);
        gallery.show(
            tilings
                .map_err(with_advice)?
                .map(|tiling| tiling.map_err(with_advice)),
        )
    }
}
