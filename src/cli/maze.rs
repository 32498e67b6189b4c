//! `tilecount maze`.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::{self, User, output};
use crate::files::pictures::{Canvas, TextStyle};
use crate::files::text::Inert;
use crate::files::{self, destination};
use crate::message::inert;
use crate::questions::maze::SolvedMaze;
use crate::setting::Group;
use crate::{Cell, Journey, Maze, Result, Setting};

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
    given: GivenSettings<Self>,
    #[arg(long, value_name = "CELL", help = Setting::From.help())]
    from: Option<String>,
    #[arg(long, value_name = "CELL", help = Setting::To.help())]
    to: Option<String>,
    #[arg(long, help = Setting::Outside.help())]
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
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        let with_help = |setting, help| options::of(setting).help(help).help_heading(None);
        let forms = "A drawing (space and '.' are free), a matrix (0 is free), a PNG or a Moving AI \
                     map; '-' is standard input";
        let mut options = vec![
            with_help(Setting::Board, forms).value_name("FILE"),
            with_help(Setting::Free, "The free characters; all others are walls"),
            with_help(
                Setting::Threshold,
                "The darkest grey of a PNG that is floor, from 1 to 255 [default: 128]",
            ),
            with_help(
                Setting::Cell,
                "The side of a cell in a PNG, in pixels [default: 1]",
            ),
            with_help(
                Setting::ReadAs,
                "drawing or matrix: the reading to take of a file that has two",
            ),
        ];
        options.extend(options::of_groups(&[Group::Limits]));
        options
    }
}

impl Args {
    pub fn run(self) -> Result<()> {
        let request = self.given.request()?;
        if let Some(file) = &self.output {
            destination::check_extension(file, &["txt", "png", "svg"])?;
            destination::check_place(file, &[request.board.name()])?;
        }
        terminal::enforce_limits(&request);
        let bytes = request.board.read()?;
        let maze = Journey::read(&bytes, &request, &User)?;
        if let Some(file) = &self.output
            && !destination::has_extension(file, "txt")
        {
            let open = maze.open();
            destination::check_picture_size(file, Canvas::of_squares(open.rows(), open.cols()))?;
        }
        let journey = Journey {
            from: self.from.clone(),
            to: self.to.clone(),
            may_go_outside: self.outside,
        };
        let solution = journey.solve(maze, &request, &User)?;

        if self.json {
            output::print_json(&to_json(&solution))?;
        } else if solution.has_goal() {
            output::note(describe_path(&solution));
        }
        match &self.output {
            Some(file) => self.save(&solution, file),
            None if self.json => Ok(()),
            None => self.print(&solution),
        }
    }

    fn save(&self, solution: &SolvedMaze, file: &Path) -> Result<()> {
        if !destination::has_extension(file, "txt") {
            return destination::save_picture(file, &solution.picture()?);
        }
        let cells = solution.cells_to_paint()?;
        let paint = self.paint(&solution.maze);
        files::output::to_file(file, |out| solution.maze.write_painted(&cells, &paint, out))
    }

    fn print(&self, solution: &SolvedMaze) -> Result<()> {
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

fn steps(solution: &SolvedMaze) -> Option<usize> {
    solution.path.as_ref().map(|path| path.len() - 1)
}

fn describe_path(solution: &SolvedMaze) -> String {
    match steps(solution) {
        Some(steps) => format!("a shortest path has {steps} steps"),
        None => "there is no way to the goal".into(),
    }
}

fn to_json(solution: &SolvedMaze) -> Value {
    let mut report = json!({"reached": solution.reached().len()});
    if solution.has_goal() {
        report["steps"] = json!(steps(solution));
        report["moves"] = json!(solution.path.as_deref().map(spell_moves));
    }
    report
}

/// Spells a path by its directions, as in `RRDL`.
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
