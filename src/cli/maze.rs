//! `tilecount maze`.

use std::path::{Path, PathBuf};

use crate::args::Limits;
use crate::commands::{MazeArgs, Solution};
use crate::console::terminal::{Inert, inert};
use crate::console::{destination, output};
use crate::files::pictures::{Canvas, TextStyle};
use crate::host::console;
use crate::{Maze, Result};

/// Unicode keeps this character for a program's own use, so no text has it.
const STAND_IN_FOR_PAINT: &str = "\u{fdd0}";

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
    #[command(flatten)]
    maze: MazeArgs,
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
            destination::check_place(file, &[&self.maze.file])?;
        }
        self.limits.enforce()?;
        let host = &*console();
        let bytes = host.read(&self.maze.file)?;
        let maze = self.maze.read(&bytes, host)?;
        if let Some(file) = &self.output
            && !destination::has_extension(file, "txt")
        {
            let open = maze.open();
            destination::check_picture_size(file, Canvas::of_squares(open.rows(), open.cols()))?;
        }
        let solution = self.maze.solve(maze, host)?;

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
        let maze = &solution.maze;
        let paint = self.paint(maze);
        let style = output::text_style();
        if matches!(style, TextStyle::Plain) {
            return output::to_stdout(|out| maze.write_painted(&cells, &paint, out));
        }
        // The paint gets its colour only once the maze's own control characters are spelled out.
        output::to_stdout_in_colour(|out| {
            let mut text = Vec::new();
            maze.write_painted(&cells, STAND_IN_FOR_PAINT, &mut Inert::new(&mut text))?;
            let paint = style.highlight(&inert(&paint));
            let painted = String::from_utf8_lossy(&text).replace(STAND_IN_FOR_PAINT, &paint);
            out.write_all(painted.as_bytes())
        })
    }

    fn paint(&self, maze: &Maze) -> String {
        self.paint.unwrap_or_else(|| maze.usual_paint()).to_string()
    }
}
