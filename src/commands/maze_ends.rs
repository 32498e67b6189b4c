//! Where a maze starts and ends: as `--from` and `--to` say, or else as its own marks do.

use crate::console::errors::bad_input;
use crate::host::Host;
use crate::{Cell, Maze, Result};

/// A longer list would not help.
const MOST_OPENINGS_NAMED: usize = 4;

pub struct Ends {
    /// Never empty.
    pub starts: Vec<Cell>,
    /// The path goes to the nearest.
    pub goals: Vec<Cell>,
}

impl Ends {
    /// `from`, `to` and `free` are the values of those options. Frees the markers that they name.
    pub fn find(
        maze: &mut Maze,
        from: Option<&str>,
        to: Option<&str>,
        free: Option<&str>,
        host: &dyn Host,
    ) -> Result<Self> {
        let starts = find_starts(maze, from, free, host)?;
        let goals = match to {
            Some(place) => locate(maze, "--to", place, host)?,
            None => marked_goal(maze, host),
        };
        if !starts.is_empty() {
            return Ok(Self { starts, goals });
        }
        Self::at_gaps(maze, goals, host).ok_or_else(|| {
            bad_input(format!(
                "there is no start; give --from ROW,COL{}, or in text mark it with '*' or one 'S'",
                hint_of_openings(maze)
            ))
        })
    }

    /// The two gaps in a picture's outer wall. Any `goals` that were named must be in one of them.
    fn at_gaps(maze: &Maze, goals: Vec<Cell>, host: &dyn Host) -> Option<Self> {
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
        host.note(&format!(
            "going from the gap at {from_row},{from_col} to the one at {to_row},{to_col}"
        ));
        Some(Self { starts, goals })
    }
}

fn find_starts(
    maze: &mut Maze,
    from: Option<&str>,
    free: Option<&str>,
    host: &dyn Host,
) -> Result<Vec<Cell>> {
    let marked = maze.starts();
    let Some(place) = from else {
        return Ok(marked);
    };
    if place == "*" && maze.find('*').len() > 1 {
        return Ok(open_all(maze, '*'));
    }
    // Many stars that are not the start are walls.
    let stars_are_free = free.is_some_and(|free| free.contains('*'));
    if marked.len() > 1 && !stars_are_free {
        for star in marked {
            maze.set_open(star, false);
        }
    }
    let starts = locate(maze, "--from", place, host)?;
    if starts.len() > 1 {
        let cause = not_one_cell(starts.len());
        return Err(bad_input(format!("--from '{place}' {cause}")));
    }
    Ok(starts)
}

fn marked_goal(maze: &Maze, host: &dyn Host) -> Vec<Cell> {
    let goal = maze.goal();
    if goal.is_none() && maze.find('E').len() > 1 && maze.is_marker('E') {
        host.note(
            "several cells have an 'E', so they were taken as walls; --to E goes to the nearest",
        );
    }
    Vec::from_iter(goal)
}

/// The cells that an option names, by their character or as `ROW,COL`.
fn locate(maze: &mut Maze, flag: &str, place: &str, host: &dyn Host) -> Result<Vec<Cell>> {
    if let Some(cell) = parse_cell(place)
        && !maze.open().contains(cell)
        && maze.open_marker(cell)?
    {
        host.note(&format!(
            "took what is at {place} as a marker, and not as a wall"
        ));
    }
    let located = match place.parse() {
        Ok(mark) => open_marked_cells(maze, mark),
        Err(_) => cell_at(maze, place).map(|cell| vec![cell]),
    };
    located.map_err(|cause| bad_input(format!("{flag} '{place}' {cause}")))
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
