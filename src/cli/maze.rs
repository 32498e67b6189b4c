//! `tilecount maze`.

use std::path::PathBuf;

use serde_json::json;
use tilecount::{Bitboard, Cell, Maze, Result, flood, shortest_path};

use super::{bad_input, input, output, within};
use crate::render::Picture;

const EXAMPLES: &str = "\
Examples:
  printf '#######\\n#S  # #\\n# #   #\\n#  ##E#\\n#######\\n' > maze.txt
  tilecount maze maze.txt
  tilecount maze maze.txt --from 3,1 --to 1,5 --json
  tilecount maze maze.txt -o maze.png";

/// Paint all that can be reached in a maze, or a shortest path to its goal
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A drawing (space and '.' are free), a matrix (0 is free), a PNG or a Moving AI map; '-' is standard input
    file: String,
    /// The start: ROW,COL from 0, or a character [default: '*', or else a lone 'S']
    #[arg(long, value_name = "CELL")]
    from: Option<String>,
    /// The goal, likewise [default: a lone 'E']
    #[arg(long, value_name = "CELL")]
    to: Option<String>,
    /// The free characters; all others are walls
    #[arg(long, value_name = "CHARS")]
    free: Option<String>,
    /// What to paint with [default: '#', or 'o' where the walls are '#']
    #[arg(long, value_name = "CHAR")]
    paint: Option<char>,
    /// Write the painted maze (.txt), or a picture coloured by distance (.png or .svg)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The cell that an option names. A cell named by its character is free.
fn locate(maze: &mut Maze, option: &str, place: &str) -> Result<Cell> {
    let refuse = |cause: String| Err(bad_input(format!("{option} '{place}' {cause}")));
    if let Ok(mark) = place.parse::<char>() {
        return match maze.find(mark)[..] {
            [cell] => {
                maze.set_open(cell, true);
                Ok(cell)
            }
            ref cells => refuse(format!(
                "must mark one cell, but marks {}; give ROW,COL",
                cells.len()
            )),
        };
    }
    let cell = place
        .split_once(',')
        .and_then(|(row, col)| Some((row.trim().parse().ok()?, col.trim().parse().ok()?)));
    let (rows, cols) = (maze.open().rows(), maze.open().cols());
    match cell {
        None => refuse("is neither ROW,COL nor one character".into()),
        Some((row, col)) if row >= rows || col >= cols => refuse(format!(
            "is outside the {rows}x{cols} grid; cells count from 0"
        )),
        Some(cell) if !maze.open().contains(cell) => {
            let line = maze
                .line_of(cell.0)
                .map(|line| format!(", on line {line}"))
                .unwrap_or_default();
            refuse(format!(
                "is in a wall{line}; cells are ROW,COL from 0{}",
                openings(maze.open())
            ))
        }
        Some(cell) => Ok(cell),
    }
}

/// A hint that names the gaps in the outer wall, if there are just a few.
fn openings(open: &Bitboard) -> String {
    let (rows, cols) = (open.rows(), open.cols());
    let edge = (0..rows).flat_map(|row| {
        (0..cols)
            .step_by(if row == 0 || row + 1 == rows {
                1
            } else {
                cols.max(2) - 1
            })
            .map(move |col| (row, col))
    });
    let gaps: Vec<_> = edge
        .filter(|&cell| open.contains(cell))
        .take(5)
        .map(|(row, col)| format!("{row},{col}"))
        .collect();
    if (1..5).contains(&gaps.len()) {
        format!(" (the outer wall is open at {})", gaps.join(" and "))
    } else {
        String::new()
    }
}

fn moves(path: &[Cell]) -> String {
    let direction = |step: &[Cell]| match step {
        [from, to] if from.0 != to.0 => {
            if to.0 < from.0 {
                'U'
            } else {
                'D'
            }
        }
        _ => {
            if step[1].1 < step[0].1 {
                'L'
            } else {
                'R'
            }
        }
    };
    path.windows(2).map(direction).collect()
}

impl Args {
    fn ends(&self, maze: &mut Maze) -> Result<(Vec<Cell>, Option<Cell>)> {
        let mut starts = maze.starts();
        if let Some(from) = self
            .from
            .as_deref()
            .filter(|&from| from != "*" || starts.len() < 2)
        {
            // Many stars that are not the start are walls.
            if starts.len() > 1 && !self.free.as_ref().is_some_and(|free| free.contains('*')) {
                starts.iter().for_each(|&star| maze.set_open(star, false));
            }
            starts = vec![locate(maze, "--from", from)?];
        }
        if starts.is_empty() {
            let hint = openings(maze.open());
            return Err(bad_input(format!(
                "there is no start; give --from ROW,COL{hint}, or in text mark it with '*' or one 'S'"
            )));
        }
        Ok((
            starts,
            self.to
                .as_ref()
                .map(|to| locate(maze, "--to", to))
                .transpose()?
                .or_else(|| maze.goal()),
        ))
    }

    pub fn run(self) -> Result<()> {
        if let Some(path) = &self.output {
            output::check_destination(path, &["txt", "png", "svg"], &[&self.file])?;
        }
        let bytes = input::read(&self.file)?;
        let mut maze = input::understood(&self.file, Maze::read(&bytes, self.free.as_deref()))?;
        let (starts, goal) = self
            .ends(&mut maze)
            .map_err(within(input::name(&self.file)))?;
        let (open, path) = (
            maze.open(),
            goal.and_then(|goal| shortest_path(maze.open(), &starts, goal)),
        );

        if self.json {
            let mut report = json!({"reached": flood(open, &starts).len()});
            if goal.is_some() {
                report["steps"] = json!(path.as_ref().map(|path| path.len() - 1));
                report["moves"] = json!(path.as_deref().map(moves));
            }
            output::print_json(&report)?;
        } else if goal.is_some() {
            output::note(
                path.as_ref()
                    .map_or("there is no way to the goal".into(), |path| {
                        format!("a shortest path has {} steps", path.len() - 1)
                    }),
            );
        }
        let path = path.unwrap_or_default();
        let painted = || match goal {
            None => Ok(flood(open, &starts)),
            Some(_) => Bitboard::new(open.rows(), open.cols()).map(|mut cells| {
                path.iter().for_each(|&cell| cells.insert(cell));
                cells
            }),
        };
        let paint = || self.paint.unwrap_or_else(|| maze.usual_paint()).to_string();
        match &self.output {
            Some(file) if output::has_extension(file, "txt") => painted().and_then(|cells| {
                output::to_file(file, |out| maze.write_painted(&cells, &paint(), out))
            }),
            Some(file) => {
                output::save_picture(file, &Picture::of_maze(open, &starts, goal, &path)?)
            }
            None if self.json => Ok(()),
            None => {
                let paint = if output::has_colour() {
                    format!("\x1b[1;32m{}\x1b[0m", paint())
                } else {
                    paint()
                };
                painted().and_then(|cells| {
                    output::to_stdout(|out| maze.write_painted(&cells, &paint, out))
                })
            }
        }
    }
}
