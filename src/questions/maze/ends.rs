//! Where a maze starts and ends: as the journey says, or else as its own marks do.

use super::Journey;
use crate::message::message;
use crate::questions::Caller;
use crate::setting::Setting;
use crate::{Cell, Error, Maze, Result};

/// A longer list would not help.
const MOST_OPENINGS_NAMED: usize = 4;

pub struct Ends {
    /// There is at least one start.
    pub starts: Vec<Cell>,
    /// The path goes to the nearest of the goals.
    pub goals: Vec<Cell>,
}

impl Ends {
    /// Finds the ends, and frees the markers that the journey names. `free` has the characters
    /// that the user has called free.
    pub fn find(
        maze: &mut Maze,
        journey: &Journey,
        free: Option<&str>,
        caller: &dyn Caller,
    ) -> Result<Self> {
        let starts = find_starts(maze, journey.from.as_deref(), free, caller)?;
        let goals = match &journey.to {
            Some(place) => locate(maze, Setting::To, place, caller)?,
            None => Vec::from_iter(maze.goal()),
        };
        if !starts.is_empty() {
            return Ok(Self { starts, goals });
        }
        Self::at_gaps(maze, goals, caller).ok_or_else(|| {
            Error::input(message!(
                "there is no start; give {} ROW,COL{}, or in text mark it with '*' or one 'S'",
                Setting::From,
                hint_of_openings(maze)
            ))
        })
    }

    /// Finds the two gaps in a picture's outer wall. Any `goals` that were named must be in one of
    /// them.
    fn at_gaps(maze: &Maze, goals: Vec<Cell>, caller: &dyn Caller) -> Option<Self> {
        if !maze.is_picture() {
            return None;
        }
        let [first, second] = maze.gaps().try_into().ok()?;
        let (starts, goals) = match goals.first() {
            None => (first, second),
            Some(goal) if second.contains(goal) => (first, goals),
            Some(goal) if first.contains(goal) => (second, goals),
            Some(_) => return None,
        };
        let ((from_row, from_col), (to_row, to_col)) = (starts[0], goals[0]);
        caller.note(message!(
            "going from the gap at {from_row},{from_col} to the one at {to_row},{to_col}"
        ));
        Some(Self { starts, goals })
    }
}

fn find_starts(
    maze: &mut Maze,
    from: Option<&str>,
    free: Option<&str>,
    caller: &dyn Caller,
) -> Result<Vec<Cell>> {
    let marked = maze.starts();
    let Some(place) = from else {
        check_has_one_kind_of_start(maze, &marked)?;
        return Ok(marked);
    };
    if place == "*" && maze.find('*').len() > 1 {
        return Ok(open_all(maze, '*'));
    }
    // Many stars that are not the start may be walls.
    let stars_are_free = free.is_some_and(|free| free.contains('*'));
    if marked.len() > 1 && !stars_are_free {
        for star in marked {
            maze.set_open(star, false);
        }
    }
    let starts = locate(maze, Setting::From, place, caller)?;
    if starts.len() > 1 {
        let cause = not_one_cell(starts.len());
        return Err(Error::input(message!(
            "{} '{place}' {cause}",
            Setting::From
        )));
    }
    Ok(starts)
}

/// Fails if the maze has a lone `S` as well as the stars that are its `starts`.
fn check_has_one_kind_of_start(maze: &Maze, starts: &[Cell]) -> Result<()> {
    match (&maze.find('S')[..], starts) {
        ([letter], [star @ (row, _), ..]) if letter != star => Err(Error::at_line(
            maze.line_of(*row).unwrap_or_default(),
            message!(
                "the start may be '*' or 'S'; give {} S or {} '*'",
                Setting::From,
                Setting::From
            ),
        )),
        _ => Ok(()),
    }
}

/// Finds the cells that an option names, by their character or as `ROW,COL`.
fn locate(
    maze: &mut Maze,
    setting: Setting,
    place: &str,
    caller: &dyn Caller,
) -> Result<Vec<Cell>> {
    if let Some(cell) = parse_cell(place)
        && !maze.open().contains(cell)
        && maze.open_marker(cell)?
    {
        caller.note(message!(
            "took what is at {place} as a marker, and not as a wall"
        ));
    }
    let located = match place.parse() {
        Ok(mark) => open_marked_cells(maze, mark),
        Err(_) => cell_at(maze, place).map(|cell| vec![cell]),
    };
    located.map_err(|cause| Error::input(message!("{} '{place}' {cause}", setting)))
}

/// What was named, or the rest of a sentence on what is wrong with its name.
type Located<T> = std::result::Result<T, String>;

/// A lone cell named by its character is free, whatever the reader took that character for.
fn open_marked_cells(maze: &mut Maze, mark: char) -> Located<Vec<Cell>> {
    let found = maze.find(mark).len();
    if found == 1 || found > 1 && maze.is_marker(mark) {
        Ok(open_all(maze, mark))
    } else {
        Err(not_one_cell(found))
    }
}

fn not_one_cell(found: usize) -> String {
    format!("must mark one cell, but marks {found}; give ROW,COL")
}

fn open_all(maze: &mut Maze, mark: char) -> Vec<Cell> {
    let cells = maze.find(mark);
    for &cell in &cells {
        maze.set_open(cell, true);
    }
    cells
}

fn cell_at(maze: &Maze, place: &str) -> Located<Cell> {
    let (row, col) = parse_cell(place).ok_or("is neither ROW,COL nor one character")?;
    let open = maze.open();
    if row >= open.rows() || col >= open.cols() {
        return Err(format!(
            "is outside the {}x{} grid; cells count from 0",
            open.rows(),
            open.cols()
        ));
    }
    if !open.contains((row, col)) {
        let on_line = match maze.line_of(row) {
            Some(line) => format!(", on line {line}"),
            None => String::new(),
        };
        let hint = hint_of_openings(maze);
        return Err(format!(
            "is in a wall{on_line}; cells are ROW,COL from 0{hint}"
        ));
    }
    Ok((row, col))
}

fn parse_cell(text: &str) -> Option<Cell> {
    let (row, col) = text.split_once(',')?;
    Some((row.trim().parse().ok()?, col.trim().parse().ok()?))
}

/// Names the gaps in the outer wall, if there are just a few. Otherwise it is empty.
fn hint_of_openings(maze: &Maze) -> String {
    let middle = |gap: &Vec<Cell>| gap[gap.len() / 2];
    let gaps = maze.gaps();
    let openings: Vec<_> = gaps
        .iter()
        .map(middle)
        .map(|(row, col)| format!("{row},{col}"))
        .collect();
    if openings.is_empty() || openings.len() > MOST_OPENINGS_NAMED {
        return String::new();
    }
    format!(" (the outer wall is open at {})", openings.join(" and "))
}
