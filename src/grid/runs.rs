//! A grid as runs of neighbouring cells. A large board has far fewer of those than cells.

use std::ops::Range;

use super::{Bitboard, CellSet, Vector, WORD_BITS};
use crate::error::Result;

/// A row of a bitboard, and some neighbouring columns of it.
pub(crate) type Run = (usize, Range<usize>);

/// Cells that follow each other by equal steps, as their images under any symmetry do too.
#[derive(Clone, Copy)]
pub(crate) struct CellLine {
    pub first: Vector,
    pub step: Vector,
    /// The number of cells, which is at least 1.
    pub length: usize,
}

impl CellLine {
    pub fn cell(&self, index: usize) -> Vector {
        std::array::from_fn(|axis| self.first[axis] + index as i128 * self.step[axis])
    }

    pub fn ends(self) -> [Vector; 2] {
        [self.first, self.cell(self.length - 1)]
    }
}

impl Bitboard {
    /// Gives the runs of a row from the left, each as long as it can be.
    pub(crate) fn runs_in(&self, row: usize) -> impl Iterator<Item = Range<usize>> + Clone {
        runs_of(self.row(row))
    }

    /// Finds the first of these columns whose cell in the row is in the set.
    pub(crate) fn first_in_row(&self, row: usize, cols: Range<usize>) -> Option<usize> {
        let words = &self.row(row)[..cols.end.div_ceil(WORD_BITS)];
        first_bit(words, cols.start, true).filter(|&col| col < cols.end)
    }

    /// Gives the cells that have no left neighbour in the set.
    pub(crate) fn starts_of_runs(&self) -> Self {
        let mut starts = Self::blank(self.rows(), self.cols());
        for row in 0..self.rows() {
            for run in self.runs_in(row) {
                starts.insert((row, run.start));
            }
        }
        starts
    }
}

/// Counts the runs that lie over each place, given how many more begin there than have just ended.
pub(crate) fn running_sums(changes: &[i64]) -> Vec<u64> {
    let add = |sum: &mut i64, change: &i64| {
        *sum += change;
        Some(*sum as u64)
    };
    changes.iter().scan(0, add).collect()
}

/// Gives the runs of set bits in some words, each as long as it can be.
fn runs_of(words: &[u64]) -> impl Iterator<Item = Range<usize>> + Clone {
    let run_from = move |col: usize| {
        let start = first_bit(words, col, true)?;
        let end = first_bit(words, start, false).unwrap_or(words.len() * WORD_BITS);
        Some(start..end)
    };
    std::iter::successors(run_from(0), move |last| run_from(last.end))
}

/// Finds the first bit from `start` on that has this value.
fn first_bit(words: &[u64], start: usize, value: bool) -> Option<usize> {
    let inversion = if value { 0 } else { u64::MAX };
    let mut wanted = u64::MAX << (start % WORD_BITS);
    for (index, word) in words.iter().enumerate().skip(start / WORD_BITS) {
        let found = (word ^ inversion) & wanted;
        if found != 0 {
            return Some(index * WORD_BITS + found.trailing_zeros() as usize);
        }
        wanted = u64::MAX;
    }
    None
}

impl CellSet {
    /// Gives the same box with just these runs of it.
    pub fn with_runs(&self, runs: impl Iterator<Item = Run>) -> Result<Self> {
        let mut free = Bitboard::new(self.rows() as usize, self.cols() as usize)?;
        for (row, cols) in runs {
            free.insert_run(row, cols);
        }
        Ok(self.with_pattern(free))
    }

    /// Divides the free cells into lines. The set must be small enough to hold as a bitboard.
    pub fn lines(&self) -> impl Iterator<Item = CellLine> {
        let runs_in = move |row: usize| {
            let of_pattern = self
                .pattern()
                .into_iter()
                .flat_map(move |it| it.runs_in(row));
            let whole = Some(0..self.cols() as usize).filter(|_| self.pattern().is_none());
            of_pattern.chain(whole).map(move |cols| (row, cols))
        };
        let rows = if self.volume() == 0 { 0 } else { self.rows() };
        let runs = (0..rows as usize).flat_map(runs_in);
        runs.flat_map(|run| self.lines_of(run))
    }

    /// Gives the ends of those lines. Whichever way the set is turned, its outermost cells are
    /// among them.
    pub fn ends_of_lines(&self) -> impl Iterator<Item = Vector> {
        self.lines().flat_map(CellLine::ends)
    }

    /// Divides a run, which must not be empty, into lines. With layers there is a line for each
    /// stack, and otherwise one for each place in a stack.
    pub fn lines_of(&self, (row, cols): Run) -> impl Iterator<Item = CellLine> + use<> {
        let (stacks, depth) = (self.stacks(), self.sides()[2] as usize);
        let is_solid = self.lattice().has_layers();
        let Range { start, end } = cols;
        let line_from = move |col: usize| {
            let (step, length) = if is_solid {
                ([0, 0, 1], (end - col).min(depth - col % depth))
            } else {
                ([0, 1, 0], (end - col).div_ceil(depth))
            };
            let first = stacks.coordinates((row, col));
            CellLine {
                first,
                step,
                length,
            }
        };
        let end_of_firsts = if is_solid {
            end
        } else {
            end.min(start + depth)
        };
        let next_first = move |&col: &usize| {
            let next = if is_solid {
                (col / depth + 1) * depth
            } else {
                col + 1
            };
            (next < end_of_firsts).then_some(next)
        };
        std::iter::successors(Some(start), next_first).map(line_from)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::Lattice;

    #[test]
    fn lines_have_each_cell_once_and_give_its_images() {
        for (lattice, sides) in [
            (Lattice::Square, [3, 128, 1]),
            (Lattice::Hex, [4, 70, 1]),
            (Lattice::Triangle, [3, 70, 2]),
            (Lattice::Cube, [2, 30, 5]),
            (Lattice::Ball, [3, 14, 5]),
        ] {
            let full = CellSet::full(lattice, sides);
            let kept = full
                .cells()
                .enumerate()
                .filter(|(it, _)| it % 97 != 1 && it % 101 != 3);
            let cell_set = full.with_cells(kept.map(|(_, cell)| cell)).unwrap();
            let cells_of = |line: CellLine| (0..line.length).map(move |index| line.cell(index));
            let mut cells: Vec<_> = cell_set.lines().flat_map(cells_of).collect();
            cells.sort_unstable();
            assert_eq!(cells, Vec::from_iter(cell_set.cells()), "{lattice}");
            for symmetry in lattice.symmetries() {
                let motion = cell_set.motion(symmetry);
                let mut moved: Vec<_> = cells.iter().map(|&cell| motion.apply(cell)).collect();
                moved.sort_unstable();
                assert!(
                    cell_set
                        .transformed(symmetry)
                        .cells()
                        .eq(moved.iter().copied())
                );
                let rows = moved.chunk_by(|one, other| one[0] == other[0]);
                let lengths = rows.map(|row| row.len() as u64).collect();
                assert_eq!(cell_set.cells_in_rows_of_image(&motion), Some(lengths));
            }
        }
    }
}
