//! `tilecount maze`.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tilecount::{Bitboard, Cell, Maze, Result, flood, shortest_path};

use super::maze_ends::{find_goal, find_starts};
use crate::console::errors::within;
use crate::console::{destination, input, output};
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
    /// A drawing (space and '.' are free), a matrix (0 is free), a PNG or a Moving AI map; '-' is
    /// standard input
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

impl Args {
    pub fn run(self) -> Result<()> {
        if let Some(file) = &self.output {
            destination::check_extension(file, &["txt", "png", "svg"])?;
            destination::check_place(file, &[&self.file])?;
        }
        let bytes = input::read(&self.file)?;
        let maze = input::accept(&self.file, Maze::read(&bytes, self.free.as_deref()))?;
        let solution = self.solve(maze).map_err(within(input::name(&self.file)))?;

        if self.json {
            output::print_json(&solution.to_json())?;
        } else if solution.goal.is_some() {
            output::note(solution.describe_path());
        }
        match &self.output {
            Some(file) => self.save(&solution, file),
            None if self.json => Ok(()),
            None => self.print(&solution),
        }
    }

    fn solve<'a>(&self, mut maze: Maze<'a>) -> Result<Solution<'a>> {
        let starts = find_starts(&mut maze, self.from.as_deref(), self.free.as_deref())?;
        let goal = find_goal(&mut maze, self.to.as_deref())?;
        let path = goal.and_then(|goal| shortest_path(maze.open(), &starts, goal));
        Ok(Solution {
            maze,
            starts,
            goal,
            path,
        })
    }

    fn save(&self, solution: &Solution, file: &Path) -> Result<()> {
        if !destination::has_extension(file, "txt") {
            return destination::save_picture(file, &solution.picture()?);
        }
        let cells = solution.cells_to_paint()?;
        let paint = self.paint(&solution.maze);
        output::to_file(file, |out| solution.maze.write_painted(&cells, &paint, out))
    }

    fn print(&self, solution: &Solution) -> Result<()> {
        let cells = solution.cells_to_paint()?;
        let paint = output::text_style().highlight(&self.paint(&solution.maze));
        output::to_stdout(|out| solution.maze.write_painted(&cells, &paint, out))
    }

    fn paint(&self, maze: &Maze) -> String {
        self.paint.unwrap_or_else(|| maze.usual_paint()).to_string()
    }
}

struct Solution<'a> {
    maze: Maze<'a>,
    starts: Vec<Cell>,
    goal: Option<Cell>,
    /// A shortest one from a start to the goal, if there is a goal and a way to it.
    path: Option<Vec<Cell>>,
}

impl Solution<'_> {
    fn reached(&self) -> Bitboard {
        flood(self.maze.open(), &self.starts)
    }

    fn steps(&self) -> Option<usize> {
        self.path.as_ref().map(|path| path.len() - 1)
    }

    fn describe_path(&self) -> String {
        match self.steps() {
            Some(steps) => format!("a shortest path has {steps} steps"),
            None => "there is no way to the goal".into(),
        }
    }

    fn to_json(&self) -> Value {
        let mut report = json!({"reached": self.reached().len()});
        if self.goal.is_some() {
            report["steps"] = json!(self.steps());
            report["moves"] = json!(self.path.as_deref().map(spell_moves));
        }
        report
    }

    /// The path or, in a maze with no goal, all that is reached.
    fn cells_to_paint(&self) -> Result<Bitboard> {
        if self.goal.is_none() {
            return Ok(self.reached());
        }
        let open = self.maze.open();
        let mut cells = Bitboard::new(open.rows(), open.cols())?;
        for &cell in self.path.iter().flatten() {
            cells.insert(cell);
        }
        Ok(cells)
    }

    fn picture(&self) -> Result<Picture> {
        let path = self.path.as_deref().unwrap_or_default();
        Picture::of_maze(self.maze.open(), &self.starts, self.goal, path)
    }
}

/// Such as `RRDL`.
fn spell_moves(path: &[Cell]) -> String {
    path.windows(2)
        .map(|step| direction(step[0], step[1]))
        .collect()
}

fn direction((from_row, from_col): Cell, (to_row, to_col): Cell) -> char {
    match to_row.cmp(&from_row) {
        Ordering::Less => 'U',
        Ordering::Greater => 'D',
        Ordering::Equal if to_col < from_col => 'L',
        Ordering::Equal => 'R',
    }
}
