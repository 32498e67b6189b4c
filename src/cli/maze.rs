//! `tilecount maze`.

use std::path::{Path, PathBuf};

use super::maze_ends::Ends;
use super::maze_solution::Solution;
use crate::args::{Limits, values};
use crate::console::errors::within;
use crate::console::{destination, input, output};
use crate::render::Canvas;
use crate::{Maze, Result};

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
    /// The start: ROW,COL from 0, or a character [default: '*', or else a lone 'S'; in a
    /// picture, the first of two gaps in the outer wall]
    #[arg(long, value_name = "CELL")]
    from: Option<String>,
    /// The goal, likewise; of several cells with that character, the nearest [default: a lone 'E',
    /// or the other gap]
    #[arg(long, value_name = "CELL")]
    to: Option<String>,
    /// The free characters; all others are walls
    #[arg(long, value_name = "CHARS")]
    free: Option<String>,
    /// The darkest grey of a PNG that is floor, from 1 to 255 [default: 128]
    #[arg(long, value_name = "N", conflicts_with = "free")]
    threshold: Option<String>,
    /// Let the path go round the outside of the outer wall
    #[arg(long)]
    outside: bool,
    /// What to paint with [default: '#', or 'o' where the walls are '#']
    #[arg(long, value_name = "CHAR")]
    paint: Option<char>,
    /// Write the painted maze (.txt), or a picture coloured by distance (.png or .svg)
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self) -> Result<()> {
        if let Some(file) = &self.output {
            destination::check_extension(file, &["txt", "png", "svg"])?;
            destination::check_place(file, &[&self.file])?;
        }
        self.limits.enforce()?;
        let threshold = values::threshold(&self.threshold)?;
        let bytes = input::read(&self.file)?;
        let reading = match threshold {
            Some(threshold) => Maze::read_picture(&bytes, threshold),
            None => Maze::read(&bytes, self.free.as_deref()),
        };
        let maze = input::accept(&self.file, reading)?;
        if let Some(file) = &self.output
            && !destination::has_extension(file, "txt")
        {
            let open = maze.open();
            destination::check_picture_size(file, Canvas::of_squares(open.rows(), open.cols()))?;
        }
        let solution = self.solve(maze).map_err(within(input::name(&self.file)))?;

        if self.json {
            output::print_json(&solution.to_json())?;
        } else if solution.has_goal() {
            output::note(solution.describe_path());
        }
        match &self.output {
            Some(file) => self.save(&solution, file),
            None if self.json => Ok(()),
            None => self.print(&solution),
        }
    }

    fn solve<'a>(&self, mut maze: Maze<'a>) -> Result<Solution<'a>> {
        let (from, to) = (self.from.as_deref(), self.to.as_deref());
        let ends = Ends::find(&mut maze, from, to, self.free.as_deref())?;
        let mut solution = Solution::new(maze, ends);
        if !self.outside {
            solution.keep_inside();
        }
        solution.remark_on_no_way();
        Ok(solution)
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
