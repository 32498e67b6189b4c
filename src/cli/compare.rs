//! `tilecount compare`.

use crate::Result;
use crate::args::Limits;
use crate::commands::RaceArgs;
use crate::console::output;
use crate::console::progress::Progress;
use crate::host::console;

const EXAMPLES: &str = "\
Examples:
  tilecount compare 8x8 --squares 1,2
  tilecount compare 14x14 --squares 1,2 --timeout 1
  tilecount compare 18x18 --tiles domino --engines split,determinant --json";

/// Time the engines against each other, and check that they agree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    race: RaceArgs,
    /// Print one JSON object
    #[arg(long, help_heading = "Comparison")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let race = self.race.prepare(&self.limits, console())?;
        let comparison = progress.follow(|| race.fraction_done(), || race.run())?;
        if self.json {
            output::print_json(&comparison.to_json())?;
        } else {
            output::to_stdout(|out| comparison.write_text(out))?;
        }
        comparison.verdict()
    }
}
