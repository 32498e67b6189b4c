//! `tilecount compose`.

use std::path::PathBuf;

use serde::Serialize;

use super::positions::Positions;
use crate::args::{LatticeArg, Limits, values};
use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::errors::bad_input;
use crate::console::progress::Progress;
use crate::console::{input, output};
use crate::render::{Canvas, Picture};
use crate::{Bitboard, Board, Lattice, Options, Orient, Result, Shape};

/// As in UVa 12291, where the question comes from.
const DEFAULT_COPIES: Copies = Copies::Exactly(2);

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
    /// A file ('#', '*' and 'X' are cells), a piece (T4), a size (2x3) or a drawing ('##/#.'); on
    /// the other lattices, also a named board
    large: String,
    /// A file, a piece, a size or a drawing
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
    lattice: LatticeArg,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let terms = Terms {
            copies: self.copies()?.number(),
            orient: values::orient(&self.orient)?.unwrap_or(Orient::Fixed),
            options: self.limits.enforce()?,
            progress,
        };
        if let Some(path) = &self.output {
            destination::check_extension(path, &PICTURE_EXTENSIONS)?;
            destination::check_place(path, &[&self.large, &self.small])?;
        }
        match self.lattice.for_board(&self.large)? {
            Lattice::Square => self.compose_squares(terms),
            lattice => self.compose_on(lattice, terms),
        }
    }

    fn compose_squares(&self, terms: Terms) -> Result<()> {
        let Terms {
            copies,
            orient,
            options,
            progress,
        } = terms;
        let large = read_cells(&self.large)?;
        let small = read_shape(&self.small, Lattice::Square)?;
        self.check_picture_size(Canvas::of_squares(large.rows(), large.cols()))?;
        let search = || crate::compose(&large, &small, copies, orient, &options);
        match progress.watch(&options.monitor, search)? {
            Some(pieces) => self.say_yes(&pieces, || Picture::of_composition(&large, &pieces)),
            None => self.say_no(),
        }
    }

    fn compose_on(&self, lattice: Lattice, terms: Terms) -> Result<()> {
        let Terms {
            copies,
            orient,
            options,
            progress,
        } = terms;
        let large = read_large(&self.large, lattice)?;
        let small = read_shape(&self.small, lattice)?;
        self.check_picture_size(Canvas::of_board(&large))?;
        let search = || crate::compose_board(&large, &small, copies, orient, &options);
        let Some(pieces) = progress.watch(&options.monitor, search)? else {
            return self.say_no();
        };
        let positions: Vec<_> = pieces
            .iter()
            .map(|piece| Positions { piece, lattice })
            .collect();
        self.say_yes(&positions, || Picture::of_composed_board(&large, &pieces))
    }

    fn check_picture_size(&self, canvas: Canvas) -> Result<()> {
        let path = self.output.as_deref();
        path.map_or(Ok(()), |path| destination::check_picture_size(path, canvas))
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
            None => output::to_stdout(|out| picture.write_text(output::text_style(), out)),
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

/// How the search is to go, on any lattice.
struct Terms {
    copies: Option<u64>,
    orient: Orient,
    options: Options,
    progress: Progress,
}

#[derive(Serialize)]
struct JsonAnswer<'a, T> {
    composable: bool,
    pieces: &'a [T],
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
    match input::literal(argument, "a tile", str::parse::<Shape>)? {
        Some(shape) => shape.to_bitboard(),
        None => read_file(argument),
    }
}

/// A named board, or any shape.
fn read_large(argument: &str, lattice: Lattice) -> Result<Board> {
    let parse = |text: &str| Board::parse_on(lattice, text);
    let is_a_name = argument.contains(':') || parse(argument).is_ok();
    if is_a_name && let Some(board) = input::literal(argument, "a size", parse)? {
        return Ok(board);
    }
    read_shape(argument, lattice).map(Board::from)
}

fn read_shape(argument: &str, lattice: Lattice) -> Result<Shape> {
    if let Some(shape) = input::literal(argument, "a tile", |text| Shape::parse_on(lattice, text))?
    {
        return Ok(shape);
    }
    if lattice == Lattice::Square {
        return Shape::new(&read_file(argument)?);
    }
    let shapes = input::accept(
        argument,
        Shape::read_all_on(lattice, &input::read(argument)?),
    )?;
    let [shape] = shapes.try_into().map_err(|shapes: Vec<_>| {
        bad_input(format!(
            "{} holds {} shapes with empty lines between; give one, with '--' between any layers",
            input::name(argument),
            shapes.len()
        ))
    })?;
    Ok(shape)
}

fn read_file(path: &str) -> Result<Bitboard> {
    input::accept(path, Bitboard::read(&input::read(path)?))
}
