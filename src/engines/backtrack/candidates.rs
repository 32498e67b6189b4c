//! Every placement as a few words of bits, filed under its first cell.
//!
//! Cells are numbered in row-major order, with no padding between rows.

use std::ops::Range;

use crate::engines::judge::Judge;
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::model::{Instance, Placed, Placement, TileOrbits};
use crate::runtime::{Limits, Reservation, bytes_of};

/// Cells, candidates and their words are numbered in 32 bits.
const MOST_ITEMS: usize = 1 << 31;
/// A placement with more cells than this takes long enough to look at the clock after it.
const SLOW_PLACEMENT_CELLS: usize = 1024;

/// Some bits of one word of the board.
#[derive(Clone, Copy, Default)]
pub(super) struct WordBits {
    pub word: u32,
    pub mask: u64,
}

pub(super) struct Candidate {
    pub tile: u32,
    pub copies: u32,
    /// The candidate's number among the instance's placements, which come in another order.
    placement: u32,
    /// The word of its first cell. Most candidates that do not fit fail on this one.
    pub head: WordBits,
    /// The places of its other words in the common list of those.
    rest: Range<u32>,
}

pub(super) struct Candidates {
    /// The candidates of cell `i` are `first_of_cell[i]..first_of_cell[i + 1]`.
    first_of_cell: Vec<u32>,
    list: Vec<Candidate>,
    other_words: Vec<WordBits>,
    judge: Option<Judge>,
    orbits: Option<TileOrbits>,
    reservation: Reservation,
}

fn too_large() -> Error {
    Error::size("backtracking takes at most 2^31 cells and placements; try another engine")
}

impl Candidates {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        let cols = instance.cols();
        let cells = instance.rows().saturating_mul(cols);
        if cells >= MOST_ITEMS {
            return Err(too_large());
        }
        // Nearly every cell starts a candidate, so a board that cannot fit is refused at once.
        let least_bytes = cells * (size_of::<u32>() + size_of::<Candidate>());
        limits.budget.ensure_room_for(least_bytes as u64)?;
        let mut candidates = Self {
            first_of_cell: Vec::with_capacity(cells + 1),
            list: Vec::new(),
            other_words: Vec::new(),
            judge: Judge::of(instance, &limits.budget),
            orbits: TileOrbits::of(instance),
            reservation: limits.budget.reserve_nothing(),
        };
        // A board with no columns may still have any number of rows.
        if cols > 0 {
            for row in 0..instance.rows() {
                limits.control.check()?;
                candidates.add_row(instance, row, limits)?;
            }
        }
        candidates.first_of_cell.push(candidates.list.len() as u32);
        Ok(candidates)
    }

    fn add_row(&mut self, instance: &Instance, row: usize, limits: &Limits) -> Result<()> {
        let mut by_column = Vec::new();
        instance.placements(row, |placement| {
            let (_, first_col) = placement.cells[0];
            let place = self.list.len() + by_column.len();
            by_column.push((
                first_col,
                self.candidate(&placement, place, instance.cols()),
            ));
            if let Some(judge) = &mut self.judge {
                judge.add(&placement)?;
            }
            if let Some(orbits) = &mut self.orbits {
                orbits.add(&placement);
            }
            if self.list.len() + by_column.len() + self.other_words.len() >= MOST_ITEMS {
                return Err(too_large());
            }
            if placement.cells.len() > SLOW_PLACEMENT_CELLS {
                limits.control.check()?;
            }
            // The row's candidates are about to be held twice.
            self.reservation
                .resize(self.bytes() + 2 * bytes_of(&by_column))
        })?;
        by_column.sort_by_key(|&(col, _)| col);
        for col in 0..instance.cols() {
            let earlier = by_column.partition_point(|&(first_col, _)| first_col < col);
            self.first_of_cell.push((self.list.len() + earlier) as u32);
        }
        self.list
            .extend(by_column.into_iter().map(|(_, candidate)| candidate));
        self.reservation.resize(self.bytes())
    }

    fn candidate(&mut self, placement: &Placement, place: usize, cols: usize) -> Candidate {
        let number = |&(row, col): &Cell| row * cols + col;
        let bits = |cells: &[Cell]| WordBits {
            word: (number(&cells[0]) / 64) as u32,
            mask: cells.iter().map(|cell| 1 << (number(cell) % 64)).sum(),
        };
        let share_a_word = |a: &Cell, b: &Cell| number(a) / 64 == number(b) / 64;
        let mut words = placement.cells.chunk_by(share_a_word).map(bits);
        let head = words.next().unwrap_or_default();
        let start = self.other_words.len() as u32;
        self.other_words.extend(words);
        Candidate {
            tile: placement.tile as u32,
            copies: placement.copies,
            placement: place as u32,
            head,
            rest: start..self.other_words.len() as u32,
        }
    }

    pub fn bytes(&self) -> u64 {
        let of_orbits = self.orbits.as_ref().map_or(0, TileOrbits::bytes);
        bytes_of(&self.first_of_cell)
            + bytes_of(&self.list)
            + bytes_of(&self.other_words)
            + of_orbits
    }

    /// Gives all the tiles of these candidates, if there is a fold.
    pub fn unfolded(&self, numbers: impl Iterator<Item = u32>) -> Option<Vec<Placed>> {
        let orbits = self.orbits.as_ref()?;
        let pieces = numbers.flat_map(|number| orbits.pieces(self.get(number).placement));
        Some(pieces.collect())
    }

    #[inline(always)]
    pub fn get(&self, number: u32) -> &Candidate {
        &self.list[number as usize]
    }

    #[inline(always)]
    pub fn rest(&self, candidate: &Candidate) -> &[WordBits] {
        &self.other_words[candidate.rest.start as usize..candidate.rest.end as usize]
    }

    #[inline(always)]
    pub fn of_cell(&self, cell: usize) -> Range<u32> {
        self.first_of_cell[cell]..self.first_of_cell[cell + 1]
    }

    /// Whether these candidates, which cover the board, obey the rules.
    #[inline(always)]
    pub fn obey_rules(&self, numbers: impl Iterator<Item = u32>) -> bool {
        let placements = numbers.map(|number| self.get(number).placement);
        let judge = self.judge.as_ref();
        judge.is_none_or(|judge| judge.allows(placements))
    }

    /// All the candidates that share this one's first cell.
    pub fn rivals_of(&self, number: u32) -> Range<u32> {
        let next_cell = self.first_of_cell.partition_point(|&first| first <= number);
        self.of_cell(next_cell - 1)
    }
}
