//! UVa 784, Maze Exploration: a number of mazes, each ended by a line of underscores. The answer is
//! the same text without the number, and with `#` on all that a `*` can reach.

use std::io::Write;
use std::ops::Range;

use super::answer::unwritten;
use crate::error::Result;
use crate::files::read::cutting::Cutting;
use crate::files::read::free::Free;
use crate::files::read::maze_rows::MazeRows;
use crate::files::read::text::{Line, excerpt};
use crate::grid::flood;
use crate::grid::{Bitboard, WORD_BITS};
use crate::runtime::Limits;

/// These characters are free, and every other is a wall.
const FREE: &str = " *";
/// A flood holds a grid each for the free cells, the dry ones and those that it has reached.
const GRIDS_HELD: usize = 3;

/// Paints every maze of `lines`, however many `header` says that there are.
pub(super) fn solve(
    text: &str,
    header: &Line,
    lines: &[Line],
    limits: &Limits,
    notes: &mut Vec<String>,
    out: &mut dyn Write,
) -> Result<()> {
    let Ok(declared) = header.text.trim().parse::<u64>() else {
        let cause = format!("{} is not the number of mazes", excerpt(header.text));
        return Err(header.fault(cause));
    };

    let mut found = 0;
    let mut cases = lines.split_inclusive(is_separator).peekable();
    while let Some(case) = cases.next() {
        // Blank lines after the last maze are copied out, but are no maze.
        if !case.iter().all(Line::is_blank) {
            found += 1;
        }
        let rows = match case {
            [rows @ .., last] if is_separator(last) => rows,
            _ => case,
        };
        let end = cases.peek().map_or(text.len(), |next| next[0].offset);
        paint(text, case[0].offset..end, rows, limits, out)?;
    }

    if found != declared {
        notes.push(format!(
            "line {}: the count is {declared}, but the number of mazes is {found}",
            header.number
        ));
    }
    Ok(())
}

fn is_separator(line: &Line) -> bool {
    !line.is_blank() && line.text.trim().bytes().all(|byte| byte == b'_')
}

/// Writes the `span` of the text, with the maze in these lines of it painted.
fn paint(
    text: &str,
    span: Range<usize>,
    lines: &[Line],
    limits: &Limits,
    out: &mut dyn Write,
) -> Result<()> {
    limits.control.check()?;
    let cutting = Cutting::AS_IT_STANDS;
    let widths = lines.iter().map(|line| cutting.width(line));
    let cols = widths.max().unwrap_or(0);
    Bitboard::check_size(lines.len(), cols)?;
    let grid_bytes = lines.len() * cols.div_ceil(WORD_BITS) * size_of::<u64>();
    let _reservation = limits.budget.reserve((GRIDS_HELD * grid_bytes) as u64)?;
    let mut open = Bitboard::new(lines.len(), cols)?;
    let rows = MazeRows::scan(lines, cutting, &Free::of_marks(FREE), &mut open);

    let starts: Vec<_> = rows.find(text, '*').collect();
    let reached = flood(&open, &starts);
    rows.write_painted(text, span, &reached, "#", out)
        .map_err(unwritten)
}
