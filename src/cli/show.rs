//! `tilecount show`.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rand::TryRng;
use serde::{Serialize, Serializer};
use tilecount::{Board, Lattice, Options, Piece, Problem, Result};

use super::positions::Positions;
use crate::args::{Limits, Loader, SetupArgs};
use crate::console::destination::{self, PICTURE_EXTENSIONS};
use crate::console::errors::{bad_input, too_large};
use crate::console::output::{self, STDOUT_NAME, cannot_write};
use crate::console::progress::Progress;
use crate::render::{Canvas, Picture, TextStyle};

/// The pictures are all held until the last, and `--all` may go on without end.
const MOST_TILINGS_IN_A_PICTURE: usize = 1024;
/// Tilings may come slowly, and none should wait longer than this to be seen.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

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
    number: NonZeroUsize,
    /// List each tiling once
    #[arg(long, help_heading = "Tilings")]
    all: bool,
    /// Write a picture (.svg or .png); several tilings go side by side
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Print a line of JSON per tiling
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

type Tilings = Box<dyn Iterator<Item = Result<Vec<Piece>>>>;

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        if let Some(path) = &self.output {
            destination::check_extension(path, &PICTURE_EXTENSIONS)?;
        }
        let options = self.limits.enforce()?;
        let mut loader = Loader::default();
        let problem = loader.plain_problem(&self.setup)?;
        if let Some(path) = &self.output {
            destination::check_place(path, &loader.paths())?;
        }
        Canvas::of_board(&problem.board).check_size()?;
        self.check_fit_in_a_picture(self.number.get(), &problem.board)?;
        let seed = self.seed()?;

        let prepare = || self.tilings(&problem, seed, &options);
        let tilings = progress.watch(&options.monitor, prepare)?;
        self.show(&problem, tilings)
    }

    fn seed(&self) -> Result<u64> {
        if let Some(seed) = self.seed {
            return Ok(seed);
        }
        rand::rngs::SysRng.try_next_u64().map_err(|error| {
            bad_input(format!(
                "the system gave no random number ({error}); give --seed"
            ))
        })
    }

    fn tilings(&self, problem: &Problem, seed: u64, options: &Options) -> Result<Tilings> {
        if self.all {
            Ok(Box::new(problem.tilings(options)?))
        } else {
            let samples = problem.samples(seed, options)?;
            Ok(Box::new(samples.take(self.number.get())))
        }
    }

    fn show(&self, problem: &Problem, tilings: Tilings) -> Result<()> {
        let board = &problem.board;
        let mut printer = Printer::new(output::stdout());
        let mut pictures = Vec::new();
        let mut has_tiling = false;
        for tiling in tilings {
            let tiling = tiling?;
            has_tiling = true;
            if self.output.is_some() {
                self.check_fit_in_a_picture(pictures.len() + 1, board)?;
                pictures.push(Picture::of_tiling(board, &tiling)?);
            }
            let printed = if self.json {
                printer.print_json(&tiling, board.lattice())
            } else if self.output.is_none() {
                printer.print_picture(&Picture::of_tiling(board, &tiling)?)
            } else {
                Ok(())
            };
            printed.map_err(cannot_write(STDOUT_NAME))?;
        }
        printer.flush().map_err(cannot_write(STDOUT_NAME))?;

        if !has_tiling {
            let reason = problem.why_no_tiling().map(|reason| format!(": {reason}"));
            output::note(format!("there is no tiling{}", reason.unwrap_or_default()));
        } else if let Some(path) = &self.output {
            destination::save_picture(path, &Picture::sheet(pictures)?)?;
        }
        Ok(())
    }

    fn check_fit_in_a_picture(&self, tilings: usize, board: &Board) -> Result<()> {
        let Some(path) = &self.output else {
            return Ok(());
        };
        if tilings > MOST_TILINGS_IN_A_PICTURE {
            return Err(too_large(format!(
                "a picture holds at most {MOST_TILINGS_IN_A_PICTURE} tilings"
            )));
        }
        destination::check_picture_size(path, Canvas::of_board(board).sheet(tilings))
    }
}

#[derive(Serialize)]
struct JsonPiece<'a> {
    name: &'a str,
    cells: Positions<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    placed: bool,
}

/// Prints tilings: the first at once, and the others in batches if they come fast.
struct Printer<W> {
    out: W,
    style: TextStyle,
    /// `None` until the first tiling is out.
    last_flush: Option<Instant>,
}

impl<W: Write> Printer<W> {
    fn new(out: W) -> Self {
        Self {
            out,
            style: output::text_style(),
            last_flush: None,
        }
    }

    fn print_json(&mut self, tiling: &[Piece], lattice: Lattice) -> io::Result<()> {
        write!(self.out, "{{\"tiles\":")?;
        let pieces = tiling.iter().map(|piece| JsonPiece {
            name: &piece.name,
            cells: Positions { piece, lattice },
            placed: piece.is_placed,
        });
        serde_json::Serializer::new(&mut self.out).collect_seq(pieces)?;
        writeln!(self.out, "}}")?;
        self.flush_if_due()
    }

    fn print_picture(&mut self, picture: &Picture) -> io::Result<()> {
        let is_first = self.last_flush.is_none();
        if !is_first {
            writeln!(self.out)?;
        }
        picture.write_text(self.style, &mut self.out)?;
        self.flush_if_due()
    }

    fn flush_if_due(&mut self) -> io::Result<()> {
        match self.last_flush {
            Some(time) if time.elapsed() <= FLUSH_INTERVAL => Ok(()),
            _ => self.flush(),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()?;
        self.last_flush = Some(Instant::now());
        Ok(())
    }
}
