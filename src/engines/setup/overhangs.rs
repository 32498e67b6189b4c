//! A closer guess at the best orientation of a board with holes.
//!
//! A state is made of overhangs: the parts of tiles that lie below a line between two rows. The
//! ways to set overhangs side by side, where the holes allow, follow the number of states closely
//! enough to compare scans. A scan's time goes mostly to its few most crowded lines.

use std::collections::BTreeSet;
use std::ops::Range;

use super::orientation;
use crate::cover::{CutSide, Span};
use crate::engines::split::{Scheme, schemes};
use crate::error::Result;
use crate::grid::{Cell, Symmetry};
use crate::model::Instance;

/// A board whose narrow side is no more than this is counted before a closer guess could pay.
const MOST_COLS_WITHOUT_LOOK: usize = 10;
/// With more placements than about this, the look would delay a refusal.
const MOST_PLACEMENTS: u128 = 1 << 18;
/// A place with no free cell is passed about this many times as fast as one with a placement.
const EMPTY_PLACES_PER_PLACEMENT: u128 = 8;
/// A tile of more cells than this has too many overhangs, and they are too long to compare.
const MOST_TILE_CELLS: u128 = 100;
/// The cost of a state on the first line, where that on the last is one more. Counts lengthen down
/// the board, but not if they are residues, and only halfway if they come from both ends.
const COST_OF_A_SHORT_COUNT: f64 = 1.0;
/// The cost of planning one half of a state, in the same units.
const COST_OF_PLANNING_A_HALF: f64 = 200.0;

/// Finds the orientation that promises least work, and the best that scans in another direction.
pub(super) fn best_two(instance: &Instance) -> Result<[Symmetry; 2]> {
    if !is_worth_a_look(instance) {
        return Ok(orientation::best_two(instance));
    }
    let mut ranked = Vec::new();
    for symmetry in instance.board.symmetries() {
        let turned = instance.transformed(symmetry);
        ranked.push((
            work_of_all_passes(&turned, schemes::whole(&turned))?,
            symmetry,
        ));
    }
    ranked.sort_by(|(a, _), (b, _)| a.total_cmp(b));
    let (_, best) = ranked[0];
    let mut orientations = ranked.into_iter().map(|(_, orientation)| orientation);
    let next_best = orientations.find(|other| !other.has_same_top_as(best));
    Ok([best, next_best.expect("a board has four sides")])
}

/// Whether the board has holes, and is wide enough that its overhangs should be looked at.
pub(crate) fn is_worth_a_look(instance: &Instance) -> bool {
    let is_flat =
        !instance.topology.wraps_rows && !instance.topology.wraps_cols && instance.fold.is_none();
    let is_wide = instance.rows().min(instance.cols()) > MOST_COLS_WITHOUT_LOOK;
    // In a layer of cubes, overhangs that share no cell may well overlap in their columns.
    let has_layers = instance.lattice().has_layers();
    let has_marks = !instance.rules.is_empty();
    !instance.is_uniform() && is_flat && is_wide && !has_layers && !has_marks && are_few(instance)
}

/// Whether the overhangs can be listed in a moment.
pub(super) fn are_few(instance: &Instance) -> bool {
    // Tiles are tried all over the box, which a thin board on a slant hardly fills.
    let board = &instance.board;
    let boxes = board
        .symmetries()
        .map(|symmetry| board.motion(symmetry).sides);
    let largest_box = boxes
        .map(|sides| sides.map(u128::from).iter().product())
        .max();
    let cells = board
        .free_cells()
        .max(largest_box.unwrap_or(0) / EMPTY_PLACES_PER_PLACEMENT);
    let placements = cells.saturating_mul(instance.images().count() as u128);
    let has_small_tiles = instance
        .images()
        .all(|(_, image)| image.area() <= MOST_TILE_CELLS);
    placements <= MOST_PLACEMENTS && has_small_tiles
}

/// Guesses the work of all the passes of a scheme, in states. Between two passes one side is a row
/// ahead of the other, so each has the overhangs of its own line.
pub(crate) fn work_of_all_passes(instance: &Instance, scheme: Scheme) -> Result<f64> {
    let overhangs = overhangs_by_line(instance)?;
    // The rows of a rectangle share one plan.
    let cost_of_half = if instance.is_uniform() {
        0.0
    } else {
        COST_OF_PLANNING_A_HALF
    };
    let work_of = |span: Span| {
        let done = span.done_after();
        let left = overhangs[done.left]
            .iter()
            .filter(|cols| cols.start < scheme.cut);
        let right = overhangs[done.right]
            .iter()
            .filter(|cols| cols.start >= scheme.cut);
        let halves = match span.side {
            CutSide::Left => ways_side_by_side(left.clone(), instance.cols()),
            CutSide::Right => ways_side_by_side(right.clone(), instance.cols()),
        };
        let states = ways_side_by_side(left.chain(right), instance.cols());
        let share_done = span.base() as f64 / instance.rows() as f64;
        states * (COST_OF_A_SHORT_COUNT + share_done) + halves * cost_of_half
    };
    Ok(scheme.spans(instance.rows()).map(work_of).sum())
}

/// Gives the columns of each overhang of the line above each row, and of the line below the last.
fn overhangs_by_line(instance: &Instance) -> Result<Vec<Vec<Range<usize>>>> {
    let mut overhangs = vec![BTreeSet::new(); instance.rows() + 1];
    for row in 0..instance.rows() {
        instance.placements(row, |placement| {
            let cells = placement.cells;
            for first in 1..cells.len() {
                let (row_before, _) = cells[first - 1];
                let (row_of_first, _) = cells[first];
                for on_line in &mut overhangs[row_before + 1..row_of_first + 1] {
                    on_line.insert(cells[first..].to_vec());
                }
            }
            Ok(())
        })?;
    }
    let columns = |overhang: &Vec<Cell>| {
        let cols = || overhang.iter().map(|&(_, col)| col);
        cols().min().unwrap_or(0)..cols().max().unwrap_or(0) + 1
    };
    Ok(overhangs
        .iter()
        .map(|on_line| on_line.iter().map(columns).collect())
        .collect())
}

/// Counts the sets of overhangs of which no two share a column.
fn ways_side_by_side<'a>(overhangs: impl Iterator<Item = &'a Range<usize>>, cols: usize) -> f64 {
    let mut starts_by_last_col = vec![Vec::new(); cols];
    for overhang in overhangs {
        starts_by_last_col[overhang.end - 1].push(overhang.start);
    }
    // Item `i` is for the first `i` columns.
    let mut ways = vec![1.0];
    for (col, starts) in starts_by_last_col.iter().enumerate() {
        let ending_in_an_overhang: f64 = starts.iter().map(|&start| ways[start]).sum();
        ways.push(ways[col] + ending_in_an_overhang);
    }
    ways[cols]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Bitboard;

    #[test]
    fn a_hole_bars_the_overhangs_of_every_tile_that_would_cover_it() {
        // Four columns hold 5 sets of 2x2 squares, and 2 if the second column has a hole.
        let board = Bitboard::from_fn(3, 4, |row, col| (row, col) != (0, 1)).unwrap();
        let overhangs = overhangs_by_line(&Instance::on(board.into(), "1x1,2x2")).unwrap();
        let ways = overhangs
            .iter()
            .map(|on_line| ways_side_by_side(on_line.iter(), 4));
        assert_eq!(ways.collect::<Vec<_>>(), [1.0, 2.0, 5.0, 1.0]);
    }

    #[test]
    fn a_count_meets_the_open_part_first_and_its_check_meets_it_last() {
        // The left half is open, and the right half has room for no square.
        let board = Bitboard::from_fn(12, 30, |row, col| col < 15 || (row + col) % 2 == 0);
        let instance = Instance::on(board.unwrap().into(), "1x1,2x2");
        let row_of_left_side = |orientation: Symmetry| orientation.apply((5, 0), 12, 30).0;
        assert_eq!(best_two(&instance).unwrap().map(row_of_left_side), [0, 29]);
    }
}
