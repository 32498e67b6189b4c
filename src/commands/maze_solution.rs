//! A solved maze, and the ways to report it.

use std::cmp::Ordering;

use serde_json::{Value, json};

use super::maze_ends::Ends;
use crate::files::pictures::Picture;
use crate::host::Host;
use crate::{Bitboard, Cell, Maze, Result, flood, nearest, shortest_path};

/// Lines of box drawing, which may run along the edge of a cell as well as through it.
const THIN_WALLS: [char; 6] = ['─', '│', '━', '┃', '═', '║'];

pub struct Solution<'a> {
    pub maze: Maze<'a>,
    ends: Ends,
    /// A shortest one from a start to a goal, if there is a goal and a way to it.
    pub path: Option<Vec<Cell>>,
}

impl<'a> Solution<'a> {
    pub fn new(maze: Maze<'a>, ends: Ends) -> Self {
        let path = find_path(maze.open(), &ends);
        Self { maze, ends, path }
    }

    /// Replaces a path that leaves the outer wall between two cells that are inside it.
    pub fn keep_inside(&mut self, host: &dyn Host) {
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
        host.note(&format!(
            "the path was kept inside the outer wall; --outside allows one of {steps} steps"
        ));
        self.path = find_path(&inside, &self.ends);
    }

    /// Names what may have been meant as floor, if there is no way to the goal.
    pub fn remark_on_no_way(&self, host: &dyn Host) {
        if !self.has_goal() || self.path.is_some() {
            return;
        }
        let ends = self.ends.starts.len() + self.ends.goals.len();
        if self.maze.open().len() <= ends as u64 && !self.maze.is_picture() {
            host.note("no cell was taken as floor; name the floor's characters with --free");
        }
        if THIN_WALLS
            .iter()
            .any(|&mark| !self.maze.find(mark).is_empty())
        {
            host.note(
                "thin walls are not read: each character of box drawing is a whole cell of wall, \
                 so a way must be drawn with spaces",
            );
        }
    }

    pub fn has_goal(&self) -> bool {
        !self.ends.goals.is_empty()
    }

    pub fn reached(&self) -> Bitboard {
        flood(self.maze.open(), &self.ends.starts)
    }

    fn steps(&self) -> Option<usize> {
        self.path.as_ref().map(|path| path.len() - 1)
    }

    pub fn describe_path(&self) -> String {
        match self.steps() {
            Some(steps) => format!("a shortest path has {steps} steps"),
            None => "there is no way to the goal".into(),
        }
    }

    pub fn to_json(&self) -> Value {
        let mut report = json!({"reached": self.reached().len()});
        if self.has_goal() {
            report["steps"] = json!(self.steps());
            report["moves"] = json!(self.path.as_deref().map(spell_moves));
        }
        report
    }

    /// The path or, in a maze with no goal, all that is reached.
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
