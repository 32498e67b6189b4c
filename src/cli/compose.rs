//! `tilecount compose`.

use std::path::PathBuf;

use serde::Serialize;
use tilecount::{Bitboard, Cell, Orient, Result, Shape};

use crate::args::{Limits, values};
use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::progress::Progress;
use crate::console::{input, output};
use crate::render::Picture;

/// As in UVa 12291, where the question comes from.
const DEFAULT_COPIES: Copies = Copies::Exactly(2);

const EXAMPLES: &str = "\
Examples:
  tilecount compose '.##/####/.##' '.#/##/.#' --orient rotate
  tilecount compose 2x3 L3 --orient rotate --json
  tilecount compose 10x10 Y5 --copies any --orient free -o pieces.png";

/// Decide whether copies of a small shape cover exactly a large one
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A file ('#', '*' and 'X' are cells), a piece (T4), a size (2x3) or a drawing ('##/#.')
    large: String,
    /// Likewise
    small: String,
    /// The number of copies, or 'any' [default: 2]
    #[arg(long, value_name = "N")]
    copies: Option<String>,
    /// fixed (as drawn), rotate (turn only) or free (turn and flip) [default: fixed]
    #[arg(long, value_name = "HOW")]
    orient: Option<String>,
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
        let copies = self.copies()?.number();
        let orient = values::orient(&self.orient)?.unwrap_or(Orient::Fixed);
        let options = self.limits.enforce()?;
        if let Some(path) = &self.output {
            destination::check_extension(path, &PICTURE_EXTENSIONS)?;
            destination::check_place(path, &[&self.large, &self.small])?;
        }
        let large = read_cells(&self.large)?;
        let small = read_shape(&self.small)?;
        if let Some(path) = &self.output {
            destination::check_picture_size(path, large.rows() as u64, large.cols() as u64)?;
        }

        let search = || tilecount::compose(&large, &small, copies, orient, &options);
        let pieces = progress.watch(&options.monitor, search)?;

        self.print_answer(pieces.as_deref())?;
        if let Some(pieces) = pieces {
            return self.draw(&large, &pieces);
        }
        self.remark_on_defaults();
        if let Some(path) = &self.output {
            output::note(format!(
                "there are no pieces to draw, so {} was not written",
                path.display()
            ));
        }
        Ok(())
    }

    fn copies(&self) -> Result<Copies> {
        let expected = "a number from 1 up, or 'any'";
        let copies = values::parse_option("--copies", &self.copies, expected, Copies::parse)?;
        Ok(copies.unwrap_or(DEFAULT_COPIES))
    }

    /// They are stricter than a newcomer expects.
    fn remark_on_defaults(&self) {
        if self.copies.is_none() {
            output::note("just 2 copies were tried; --copies any allows any number");
        }
        if self.orient.is_none() {
            output::note("the copies lay as drawn; --orient free lets them turn and flip");
        }
    }

    fn print_answer(&self, pieces: Option<&[Vec<Cell>]>) -> Result<()> {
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

    fn draw(&self, large: &Bitboard, pieces: &[Vec<Cell>]) -> Result<()> {
        if self.json && self.output.is_none() {
            return Ok(());
        }
        let picture = Picture::of_composition(large, pieces)?;
        match &self.output {
            Some(path) => destination::save_picture(path, &picture),
            None => output::to_stdout(|out| picture.write_text(output::text_style(), out)),
        }
    }
}

#[derive(Serialize)]
struct JsonAnswer<'a> {
    composable: bool,
    pieces: &'a [Vec<Cell>],
}

enum Copies {
    Exactly(u64),
    Any,
}

impl Copies {
    fn parse(text: &str) -> Option<Self> {
        if text.eq_ignore_ascii_case("any") {
            return Some(Self::Any);
        }
        let number = text.parse().ok()?;
        (number > 0).then_some(Self::Exactly(number))
    }

    fn number(self) -> Option<u64> {
        match self {
            Self::Exactly(number) => Some(number),
            Self::Any => None,
        }
    }
}

/// The cells of a shape that is spelled out, or is in a file.
fn read_cells(argument: &str) -> Result<Bitboard> {
    if let Some(shape) = input::literal::<Shape>(argument, "a tile")? {
        return shape.to_bitboard();
    }
    read_file(argument)
}

fn read_shape(argument: &str) -> Result<Shape> {
    match input::literal(argument, "a tile")? {
        Some(shape) => Ok(shape),
        None => Shape::new(&read_file(argument)?),
    }
}

fn read_file(path: &str) -> Result<Bitboard> {
    input::accept(path, Bitboard::read(&input::read(path)?))
}
