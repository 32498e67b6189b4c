//! What `maze` asks: what can be reached from a start, and a shortest way to a goal.

use super::maze_ends::Ends;
use super::maze_solution::Solution;
use crate::args::values;
use crate::console::errors::within;
use crate::console::input;
use crate::host::Host;
use crate::{Maze, Result};

#[derive(clap::Args)]
pub struct MazeArgs {
    /// A drawing (space and '.' are free), a matrix (0 is free), a PNG or a Moving AI map; '-' is
    /// standard input
    pub file: String,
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
}

impl MazeArgs {
    /// `bytes` are those of the file.
    pub fn read<'a>(&self, bytes: &'a [u8], host: &dyn Host) -> Result<Maze<'a>> {
        let reading = match values::threshold(&self.threshold)? {
            Some(threshold) => Maze::read_picture(bytes, threshold),
            None => Maze::read(bytes, self.free.as_deref()),
        };
        host.accept(&self.file, reading)
    }

    pub fn solve<'a>(&self, mut maze: Maze<'a>, host: &dyn Host) -> Result<Solution<'a>> {
        let (from, to) = (self.from.as_deref(), self.to.as_deref());
        let ends = Ends::find(&mut maze, from, to, self.free.as_deref(), host);
        let ends = ends.map_err(within(input::name(&self.file)))?;
        let mut solution = Solution::new(maze, ends);
        if !self.outside {
            solution.keep_inside(host);
        }
        solution.remark_on_no_way(host);
        Ok(solution)
    }
}
