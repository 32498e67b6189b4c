//! Where a maze starts and ends: as `--from` and `--to` say, or else as its own marks do.

use tilecount::{Bitboard, Cell, Maze, Result};

use crate::console::errors::bad_input;

/// A border with more open cells than this is no wall with gaps, and a list would not help.
const MOST_OPENINGS_NAMED: usize = 4;

/// `from` and `free` are the values of those options.
pub fn find_starts(maze: &mut Maze, from: Option<&str>, free: Option<&str>) -> Result<Vec<Cell>> {
    let marked = maze.starts();
    let has_many_stars = marked.len() > 1;
    match from {
        None if marked.is_empty() => Err(bad_input(format!(
            "there is no start; give --from ROW,COL{}, or in text mark it with '*' or one 'S'",
            hint_of_openings(maze.open())
        ))),
        None => Ok(marked),
        Some("*") if has_many_stars => Ok(marked),
        Some(place) => {
            // Many stars that are not the start are walls.
            let stars_are_free = free.is_some_and(|free| free.contains('*'));
            if has_many_stars && !stars_are_free {
                for star in marked {
                    maze.set_open(star, false);
                }
            }
            Ok(vec![locate(maze, "--from", place)?])
        }
    }
}

pub fn find_goal(maze: &mut Maze, to: Option<&str>) -> Result<Option<Cell>> {
    match to {
        Some(place) => locate(maze, "--to", place).map(Some),
        None => Ok(maze.goal()),
    }
}

/// The cell that an option names, by its character or as `ROW,COL`.
fn locate(maze: &mut Maze, flag: &str, place: &str) -> Result<Cell> {
    let located = match place.parse() {
        Ok(mark) => open_marked_cell(maze, mark),
        Err(_) => cell_at(maze, place),
    };
    located.map_err(|cause| bad_input(format!("{flag} '{place}' {cause}")))
}

/// A cell, or the rest of a sentence on what is wrong with its name.
type Located = std::result::Result<Cell, String>;

/// A cell named by its character is free, whatever the reader took that character for.
fn open_marked_cell(maze: &mut Maze, mark: char) -> Located {
    let cells = maze.find(mark);
    let [cell] = cells[..] else {
        let found = cells.len();
        return Err(format!(
            "must mark one cell, but marks {found}; give ROW,COL"
        ));
    };
    maze.set_open(cell, true);
    Ok(cell)
}

fn cell_at(maze: &Maze, place: &str) -> Located {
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
        let hint = hint_of_openings(open);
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
fn hint_of_openings(open: &Bitboard) -> String {
    let openings: Vec<_> = border(open.rows(), open.cols())
        .filter(|&cell| open.contains(cell))
        .take(MOST_OPENINGS_NAMED + 1)
        .map(|(row, col)| format!("{row},{col}"))
        .collect();
    if openings.is_empty() || openings.len() > MOST_OPENINGS_NAMED {
        return String::new();
    }
    format!(" (the outer wall is open at {})", openings.join(" and "))
}

/// The cells on the edge of a grid, in reading order.
fn border(rows: usize, cols: usize) -> impl Iterator<Item = Cell> {
    let first_col_to_last = cols.saturating_sub(1).max(1);
    (0..rows).flat_map(move |row| {
        let is_top_or_bottom = row == 0 || row + 1 == rows;
        let step = if is_top_or_bottom {
            1
        } else {
            first_col_to_last
        };
        (0..cols).step_by(step).map(move |col| (row, col))
    })
}
