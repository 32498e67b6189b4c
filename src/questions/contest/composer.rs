//! UVa 12291, Polyomino Composer: each case is two sizes, and a large and a small shape with that
//! many rows. The answer is whether two copies of the small one, neither turned nor flipped, make
//! the large.

use std::io::Write;

use super::answer::write_answer;
use crate::error::{Error, Result};
use crate::files::read::text::{Line, excerpt};
use crate::grid::Bitboard;
use crate::model::{Orient, Shape};
use crate::questions::compose::compose;
use crate::runtime::Options;

/// The contest asks about exactly this many copies.
const COPIES: u64 = 2;

/// The sides of the squares that a case's two shapes are drawn in.
#[derive(Clone, Copy)]
struct Sizes {
    large: usize,
    small: usize,
}

/// Answers each case up to the line `0 0`, or to the end.
pub(super) fn solve(lines: &[Line], options: &Options, out: &mut dyn Write) -> Result<()> {
    for case in lines.chunk_by(|_, next| !starts_case(next)) {
        let header = &case[0];
        let sizes = read_sizes(header)?;
        if sizes.large == 0 && sizes.small == 0 {
            break;
        }
        solve_case(header, sizes, &case[1..], options, out)?;
    }
    Ok(())
}

fn solve_case(
    header: &Line,
    sizes: Sizes,
    body: &[Line],
    options: &Options,
    out: &mut dyn Write,
) -> Result<()> {
    let rows = rows_of_case(header, body, sizes.large + sizes.small)?;
    let (large_rows, rest) = rows.split_at(sizes.large);
    let (small_rows, rest) = rest.split_at(sizes.small);
    let large = read_shape(header, large_rows)?;
    let small = read_shape(header, small_rows)?;

    // One more row casts doubt on this case. Any other line is the faulty start of the next one,
    // and is reported once this one has its answer.
    let surplus = rest.iter().find(|line| !line.is_blank());
    if let Some(line) = surplus
        && line.text.trim_start().starts_with(['*', '.'])
    {
        return Err(line.fault(format!(
            "a row too many for the case that starts at line {}",
            header.number
        )));
    }

    let small = Shape::new(&small)?;
    let pieces = compose(&large, &small, Some(COPIES), Orient::Fixed, options)?;
    write_answer(if pieces.is_some() { 1 } else { 0 }, out)?;
    match surplus {
        Some(line) => Err(not_sizes(line)),
        None => Ok(()),
    }
}

fn starts_case(line: &Line) -> bool {
    let text = line.text.trim_start();
    text.starts_with(|mark: char| mark.is_ascii_digit())
}

fn read_sizes(header: &Line) -> Result<Sizes> {
    let numbers: Vec<_> = header.text.split_whitespace().map(str::parse).collect();
    let [Ok(large), Ok(small)] = numbers[..] else {
        return Err(not_sizes(header));
    };
    let side = usize::max(large, small);
    Bitboard::check_size(side, side)?;
    Ok(Sizes { large, small })
}

fn not_sizes(line: &Line) -> Error {
    line.fault(format!(
        "{} is not the two sizes that start a case",
        excerpt(line.text)
    ))
}

/// Gives at least `needed` rows. Blank lines are padding if the case is complete without them, and
/// otherwise rows with no cell.
fn rows_of_case<'a>(header: &Line, body: &[Line<'a>], needed: usize) -> Result<Vec<Line<'a>>> {
    let mut drawn = body.to_vec();
    drawn.retain(|line| !line.is_blank());
    if drawn.len() >= needed {
        Ok(drawn)
    } else if body.len() >= needed && !drawn.is_empty() {
        Ok(body.to_vec())
    } else {
        Err(header.fault(format!(
            "this case is cut short: it has {} of its {needed} rows",
            drawn.len()
        )))
    }
}

/// Reads a shape in a square as wide as it has rows. Short rows are padded.
fn read_shape(header: &Line, rows: &[Line]) -> Result<Bitboard> {
    let side = rows.len();
    let mut cells = Bitboard::new(side, side)?;
    for (row, line) in rows.iter().enumerate() {
        let marks = line.text.chars().filter(|mark| !mark.is_whitespace());
        for (col, mark) in marks.enumerate() {
            match mark {
                '.' => {}
                '*' if col < side => cells.insert((row, col)),
                '*' => return Err(line.fault(format!("this row is longer than {side}"))),
                _ => {
                    let cause = format!("{mark:?} is neither '*' (a cell) nor '.' (no cell)");
                    return Err(line.fault(cause));
                }
            }
        }
    }
    if cells.is_empty() {
        let line = rows.first().unwrap_or(header);
        return Err(line.fault("this shape has no cell"));
    }
    Ok(cells)
}
