//! A maze with its ends, and a shortest path between them.

use super::ends::Ends;
use crate::files::pictures::Picture;
use crate::message::message;
use crate::questions::Caller;
use crate::setting::Setting;
use crate::{Bitboard, Cell, Maze, Result, flood, nearest, shortest_path};

pub struct SolvedMaze<'a> {
    pub maze: Maze<'a>,
    ends: Ends,
    /// A shortest path from a start to a goal, if there is a goal and a way to it.
    pub path: Option<Vec<Cell>>,
}

impl<'a> SolvedMaze<'a> {
    pub fn new(maze: Maze<'a>, ends: Ends) -> Self {
        let path = find_path(maze.open(), &ends);
        Self { maze, ends, path }
    }

    /// Replaces a path that leaves the outer wall between two cells that are inside it.
    pub fn keep_inside(&mut self, caller: &dyn Caller) {
        let Some(path @ [first, .., last]) = self.path.as_deref() else {
            return;
        };
        let Some(inside) = self
            .maze
            .inside()
            .filter(|inside| inside != self.maze.open())
        else {
            return;
        };
        let is_inside = |&cell: &Cell| inside.contains(cell);
        if !is_inside(first) || !is_inside(last) || path.iter().all(is_inside) {
            return;
        }
        let steps = path.len() - 1;
        caller.note(message!(
            "the path was kept inside the outer wall; {} allows one of {steps} steps",
            Setting::Outside
        ));
        self.path = find_path(&inside, &self.ends);
    }

    pub fn has_goal(&self) -> bool {
        !self.ends.goals.is_empty()
    }

    pub fn reached(&self) -> Bitboard {
        flood(self.maze.open(), &self.ends.starts)
    }

    /// Gives the path or, in a maze with no goal, all that is reached.
    pub fn cells_to_paint(&self) -> Result<Bitboard> {
        if !self.has_goal() {
            return Ok(self.reached());
        }
        let open = self.maze.open();
        let mut cells = Bitboard::new(open.rows(), open.cols())?;
        for &cell in self.path.iter().flatten() {
            cells.insert(cell);
        }
        Ok(cells)
    }

    pub fn picture(&self) -> Result<Picture> {
        let path = self.path.as_deref().unwrap_or_default();
        let goal = path.last().or(self.ends.goals.first()).copied();
        Picture::of_maze(self.maze.open(), &self.ends.starts, goal, path)
    }
}

fn find_path(open: &Bitboard, Ends { starts, goals }: &Ends) -> Option<Vec<Cell>> {
    let goal = match goals[..] {
        [] => return None,
        [goal] => goal,
        _ => nearest(open, starts, goals)?,
    };
    shortest_path(open, starts, goal)
}
