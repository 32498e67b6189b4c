//! `tilecount show`.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use rand::TryRng;
use serde_json::json;
use tilecount::{Error, ErrorKind, Piece, Result};

use super::limits::Limits;
use super::problem::{BoardArgs, Loader};
use super::{bad_input, output, progress};
use crate::render::Picture;

const MOST_PICTURES: usize = 1024;
/// Tilings may come slowly, and none should wait longer than this to be seen.
const FLUSH_INTERVAL: Duration = Duration::from_millis(20);

const EXAMPLES: &str = "\
Examples:
  tilecount show 12x20 --squares all
  tilecount show 6x10 --tiles pentominoes:1 --seed 1 -o pentominoes.svg
  tilecount show 3x4 --tiles domino --all --json";

/// Draw a tiling chosen uniformly at random, or list them all
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Repeat a draw: the same seed gives the same tilings
    #[arg(long, value_name = "N", conflicts_with = "all")]
    seed: Option<u64>,
    /// Draw this many, independently
    #[arg(long, value_name = "N", conflicts_with = "all", default_value = "1")]
    number: std::num::NonZeroUsize,
    /// List each tiling once
    #[arg(long)]
    all: bool,
    /// Write a picture (.svg or .png); several tilings go side by side
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print a line of JSON per tiling
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    on: BoardArgs,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, quiet: bool) -> Result<()> {
        let too_many = || {
            Error::new(
                ErrorKind::Size,
                format!("a picture holds at most {MOST_PICTURES} tilings"),
            )
        };
        if let Some(path) = &self.output {
            output::check_destination(path, &["svg", "png"], &[&self.on.board])?;
            if self.number.get() > MOST_PICTURES {
                return Err(too_many());
            }
        }
        let (problem, options) = (
            Loader::default().plain_problem(&self.on)?,
            self.limits.options()?,
        );
        Picture::check_size(problem.board.rows(), problem.board.cols())?;
        let seed = self
            .seed
            .map_or_else(|| rand::rngs::SysRng.try_next_u64(), Ok);
        let seed = seed.map_err(|error| {
            bad_input(format!(
                "the system gave no random number ({error}); give --seed"
            ))
        })?;
        let start = || -> Result<Box<dyn Iterator<Item = Result<Vec<Piece>>>>> {
            Ok(match self.all {
                true => Box::new(problem.tilings(&options)?),
                false => Box::new(problem.samples(seed, &options)?.take(self.number.get())),
            })
        };
        let tilings = progress::during(quiet, || options.monitor.progress(), start)?;

        let (mut out, mut flushed, mut pictures, mut shown) =
            (output::stdout(), Instant::now(), Vec::new(), 0);
        let has_colour = output::has_colour();
        for tiling in tilings {
            let tiling = tiling?;
            let picture = || Picture::of_tiling(&problem.board, &tiling);
            if self.output.is_some() {
                pictures.push(if shown < MOST_PICTURES {
                    picture()?
                } else {
                    return Err(too_many());
                });
            }
            let mut printed = Ok(());
            if self.json {
                let tiles: Vec<_> = tiling
                    .iter()
                    .map(|piece| json!({"name": piece.name, "cells": piece.cells}))
                    .collect();
                printed = writeln!(out, "{}", json!({"tiles": tiles}));
            } else if self.output.is_none() {
                printed = out
                    .write_all(&b"\n"[..shown.min(1)])
                    .and(picture()?.write_text(has_colour, &mut out));
            }
            if shown == 0 || flushed.elapsed() > FLUSH_INTERVAL {
                (printed, flushed) = (printed.and(out.flush()), Instant::now());
            }
            printed.map_err(output::unwritten("the output"))?;
            shown += 1;
        }
        out.flush().map_err(output::unwritten("the output"))?;
        match &self.output {
            _ if shown == 0 => output::note("there is no tiling"),
            Some(path) => output::save_picture(path, &Picture::sheet(pictures)?)?,
            None => {}
        }
        Ok(())
    }
}
