//! `tilecount compose`.

use std::path::PathBuf;

use tilecount::{Bitboard, Orient, Result, Shape};

use super::limits::{Limits, parsed};
use super::{input, output, problem, progress};
use crate::render::Picture;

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

fn cells(argument: &str) -> Result<Bitboard> {
    match input::literal::<Shape>(argument, "a tile")? {
        Some(shape) => shape.to_bitboard(),
        None => input::understood(argument, Bitboard::read(&input::read(argument)?)),
    }
}

impl Args {
    pub fn run(self, quiet: bool) -> Result<()> {
        let copies = parsed(
            "--copies",
            &self.copies,
            "a number from 1 up, or 'any'",
            |text| match text.parse() {
                Ok(copies) => (copies > 0).then_some(Some(copies)),
                Err(_) => text.eq_ignore_ascii_case("any").then_some(None),
            },
        )?;
        let (orient, options) = (
            problem::orient(&self.orient)?.unwrap_or(Orient::Fixed),
            self.limits.options()?,
        );
        if let Some(path) = &self.output {
            output::check_destination(path, &["svg", "png"], &[&self.large, &self.small])?;
        }
        let (large, small) = (cells(&self.large)?, Shape::new(&cells(&self.small)?)?);
        let search =
            || tilecount::compose(&large, &small, copies.unwrap_or(Some(2)), orient, &options);
        let pieces = progress::during(quiet, || options.monitor.progress(), search)?;
        if self.json {
            #[derive(serde::Serialize)]
            struct Report<'a> {
                composable: bool,
                pieces: &'a [Vec<tilecount::Cell>],
            }
            output::print_json(&Report {
                composable: pieces.is_some(),
                pieces: pieces.as_deref().unwrap_or_default(),
            })?;
        } else {
            output::to_stdout(|out| {
                writeln!(out, "{}", if pieces.is_some() { "yes" } else { "no" })
            })?;
        }
        match (pieces, &self.output) {
            (Some(pieces), Some(path)) => {
                output::save_picture(path, &Picture::of_composition(&large, &pieces)?)
            }
            (Some(pieces), None) if !self.json => {
                let picture = Picture::of_composition(&large, &pieces)?;
                output::to_stdout(|out| picture.write_text(output::has_colour(), out))
            }
            (None, Some(path)) => {
                output::note(format!(
                    "there are no pieces to draw, so {} was not written",
                    path.display()
                ));
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
