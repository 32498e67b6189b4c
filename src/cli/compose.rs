//! `tilecount compose`.

use std::path::PathBuf;

use serde::Serialize;

use super::positions::Positions;
use crate::Result;
use crate::args::Limits;
use crate::commands::{ComposeArgs, Cover};
use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::output;
use crate::console::progress::Progress;
use crate::files::pictures::Picture;
use crate::host::console;

const EXAMPLES: &str = "\
Examples:
  tilecount compose '.##/####/.##' '.#/##/.#' --orient rotate
  tilecount compose 2x3 L3 --orient rotate --json
  tilecount compose 10x10 Y5 --copies any --orient free -o pieces.png
  tilecount compose hexagon:2 lozenge --lattice triangle --copies any --orient rotate";

/// Decide whether copies of a small shape cover exactly a large one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    compose: ComposeArgs,
    /// Write a picture of the pieces (.svg or .png)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let options = self.limits.enforce()?;
        if let Some(path) = &self.output {
            destination::check_extension(path, &PICTURE_EXTENSIONS)?;
            destination::check_place(path, &[&self.compose.large, &self.compose.small])?;
        }
        let composition = self.compose.read(&*console())?;
        if let Some(path) = &self.output {
            destination::check_picture_size(path, composition.canvas())?;
        }
        match progress.watch(&options.monitor, || composition.search(&options))? {
            None => self.say_no(),
            Some(Cover::Squares(large, pieces)) => {
                self.say_yes(&pieces, || Picture::of_composition(large, &pieces))
            }
            Some(Cover::Others(large, pieces)) => {
                let lattice = large.lattice();
                let positions = pieces.iter().map(|piece| Positions { piece, lattice });
                let picture = || Picture::of_composed_board(large, &pieces);
                self.say_yes(&Vec::from_iter(positions), picture)
            }
        }
    }

    /// They are stricter than a newcomer expects.
    fn remark_on_defaults(&self) {
        if self.compose.copies.is_none() {
            output::note("just 2 copies were tried; --copies any allows any number");
        }
        if self.compose.orient.is_none() {
            output::note("the copies lay as drawn; --orient free lets them turn and flip");
        }
    }

    fn say_yes(
        &self,
        pieces: &[impl Serialize],
        picture: impl Fn() -> Result<Picture>,
    ) -> Result<()> {
        self.print_answer(Some(pieces))?;
        if self.json && self.output.is_none() {
            return Ok(());
        }
        let picture = picture()?;
        match &self.output {
            Some(path) => destination::save_picture(path, &picture),
            None => {
                output::to_stdout_in_colour(|out| picture.write_text(output::text_style(), out))
            }
        }
    }

    fn say_no(&self) -> Result<()> {
        self.print_answer(None::<&[()]>)?;
        self.remark_on_defaults();
        if let Some(path) = &self.output {
            output::note(format!(
                "there are no pieces to draw, so {} was not written",
                path.display()
            ));
        }
        Ok(())
    }

    fn print_answer(&self, pieces: Option<&[impl Serialize]>) -> Result<()> {
        if self.json {
            output::print_json(&JsonAnswer {
                composable: pieces.is_some(),
                pieces: pieces.unwrap_or_default(),
            })
        } else if pieces.is_some() {
            output::print_line("yes")
        } else {
            output::print_line("no")
        }
    }
}

#[derive(Serialize)]
struct JsonAnswer<'a, T> {
    composable: bool,
    pieces: &'a [T],
}
