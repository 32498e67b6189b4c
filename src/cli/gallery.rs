//! The output of `show` and `solve`: tilings as text, as JSON, or on the pages of a picture.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

use super::pages::Pages;
use super::positions::Positions;
use super::why;
use crate::cli::terminal::output::{self, STDOUT_NAME};
use crate::files::destination::{self, PICTURE_EXTENSIONS};
use crate::files::output::cannot_write;
use crate::files::pictures::{Canvas, Lettering, Letters, Picture, TextStyle};
use crate::{Error, Lattice, Piece, Problem, Result};

/// Tilings may come slowly, and none should wait longer than this to be seen.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);
/// The next may be hours away even after a quick one, so this many are not kept waiting at all.
const TILINGS_FLUSHED_AT_ONCE: u64 = 1000;

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    /// Write a picture (.svg or .png); several tilings go side by side, and many go on to further
    /// pages, as FILE-2.svg
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON per tiling
    #[arg(long)]
    json: bool,
    #[arg(long, conflicts_with = "json", help = why::HELP)]
    why: bool,
}

pub struct Gallery<'a> {
    problem: &'a Problem,
    pages: Option<Pages<'a>>,
    printing: Option<Printing>,
    /// Whether to draw the colouring if there is no tiling, and the picture to draw it in.
    draws_colouring: bool,
    picture: Option<PathBuf>,
}

enum Printing {
    Json,
    Text(Lettering, Letters),
}

impl OutputArgs {
    /// Checks the name of the picture. Call it before any input is read.
    pub fn check_name(&self) -> Result<()> {
        let check = |path| destination::check_extension(path, &PICTURE_EXTENSIONS);
        self.output.as_deref().map_or(Ok(()), check)
    }

    /// Says whether to print JSON, for solutions that have no board to be drawn on.
    pub fn is_json_without_picture(&self) -> Result<bool> {
        match self.output {
            Some(_) => Err(Error::input(
                "a .dlx file has no board, so there is no picture for -o",
            )),
            None if self.why => Err(why::needs_board()),
            None => Ok(self.json),
        }
    }

    /// Fails, before any work, if so many tilings could not be shown.
    pub fn gallery<'a>(
        &self,
        problem: &'a Problem,
        tilings: usize,
        inputs: Vec<String>,
        lettering: Lettering,
    ) -> Result<Gallery<'a>> {
        Canvas::of_board(&problem.board).check_size()?;
        let pages = |path| Pages::new(path, problem, tilings, inputs);
        let printing = if self.json {
            Some(Printing::Json)
        } else {
            self.output
                .is_none()
                .then(|| Printing::Text(lettering, Letters::of_owner(problem.tiles.own_names())))
        };
        Ok(Gallery {
            problem,
            pages: self.output.clone().map(pages).transpose()?,
            printing,
            draws_colouring: self.why,
            picture: self.output.clone(),
        })
    }
}

impl Gallery<'_> {
    /// The tilings that come before an error are shown all the same.
    pub fn show(mut self, tilings: impl Iterator<Item = Result<Vec<Piece>>>) -> Result<()> {
        let shown = self.show_each(tilings);
        let saved = self.pages.map_or(Ok(()), Pages::finish);
        if shown? == 0 {
            let obstacle = self.problem.obstacle();
            let reason = obstacle.as_ref().map(|it| format!(": {}", it.reason));
            output::note(format!("there is no tiling{}", reason.unwrap_or_default()));
            if self.draws_colouring {
                why::draw(obstacle.as_ref(), self.problem, self.picture.as_deref())?;
            }
        }
        saved
    }

    /// Shows the tilings, and gives their number.
    fn show_each(&mut self, tilings: impl Iterator<Item = Result<Vec<Piece>>>) -> Result<u64> {
        let board = &self.problem.board;
        // A picture has no text of the user's but letters and digits.
        let mut printer = Printer::new(match self.printing {
            Some(Printing::Text(..)) => output::stdout_for_colours(),
            _ => output::stdout(),
        });
        let mut shown = 0;
        for tiling in tilings {
            let tiling = tiling?;
            shown += 1;
            let printed = match &mut self.printing {
                None => Ok(()),
                Some(Printing::Json) => printer.print_json(&tiling, board.lattice()),
                Some(Printing::Text(lettering, letters)) => {
                    if *lettering == Lettering::ByName {
                        letters.learn(&tiling);
                    }
                    printer.print_picture(&Picture::of_tiling(board, &tiling, letters)?)
                }
            };
            printed.map_err(cannot_write(STDOUT_NAME))?;
            if let Some(pages) = &mut self.pages {
                pages.add(tiling)?;
            }
        }
        printer.flush().map_err(cannot_write(STDOUT_NAME))?;
        Ok(shown)
    }
}

#[derive(Serialize)]
struct JsonPiece<'a> {
    name: &'a str,
    cells: Positions<'a>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    placed: bool,
}

/// Prints tilings: the first ones at once, and the others in batches if they come fast.
struct Printer<W> {
    out: W,
    style: TextStyle,
    printed: u64,
    last_flush: Instant,
}

impl<W: Write> Printer<W> {
    fn new(out: W) -> Self {
        Self {
            out,
            style: output::text_style(),
            printed: 0,
            last_flush: Instant::now(),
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
        self.end_tiling()
    }

    fn print_picture(&mut self, picture: &Picture) -> io::Result<()> {
        if self.printed > 0 {
            writeln!(self.out)?;
        }
        picture.write_text(self.style, &mut self.out)?;
        self.end_tiling()
    }

    fn end_tiling(&mut self) -> io::Result<()> {
        self.printed += 1;
        if self.printed <= TILINGS_FLUSHED_AT_ONCE || self.last_flush.elapsed() > FLUSH_INTERVAL {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()?;
        self.last_flush = Instant::now();
        Ok(())
    }
}
