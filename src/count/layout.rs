//! What the bits of a key mean, and the sweeps that an instance gives.
//!
//! A key is a window of rows that moves down with the scan; then, on a torus, the last rows of the board, which tiles
//! from the top may cover; then a counter for each tile in limited supply.

use std::ops::Range;

use smallvec::smallvec;

use super::keys::{Key, flip_bit, has_bit, length, words_for};
use super::recurrence::{Choice, Counter, Station, Sweep};
use crate::grid::{Cell, ones, window};
use crate::model::Instance;
use crate::run::Job;
use crate::{Error, Result};

pub(super) const MAX_COLS: u64 = 1 << 14;
pub(super) const MAX_ROWS: u64 = 1 << 32;
const MAX_KEY_BITS: usize = 1 << 24;

/// A part of the scan: some rows on one side of a vertical cut.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    /// The first column of the right side.
    pub cut: usize,
    /// The rows already scanned on each side.
    pub done: [usize; 2],
    pub side: usize,
    pub rows: usize,
}

impl Step {
    /// The board row at the top of the window.
    pub fn base(self) -> usize {
        self.done[0].min(self.done[1])
    }

    pub fn done_after(self) -> [usize; 2] {
        let mut done = self.done;
        done[self.side] += self.rows;
        done
    }

    /// Whether the step finishes the window's top row.
    pub fn moves_down(self) -> bool {
        self.done_after().iter().all(|&done| done > self.base())
    }
}

pub(crate) struct Layout {
    pub instance: Instance,
    pub words: usize,
    pub reach: usize,
    window_rows: usize,
    tail_rows: usize,
    /// By tile.
    counters: Vec<Option<Counter>>,
    /// The bits that a move down by one row fills from below, and those that it leaves in place.
    moving: Key,
    fixed: Key,
}

impl Layout {
    /// A layout whose sweeps may span `sweep_rows` rows.
    pub fn new(instance: &Instance, sweep_rows: usize) -> Result<Self> {
        let (rows, cols) = (instance.board.rows(), instance.board.cols());
        if cols > MAX_COLS || rows > MAX_ROWS {
            let limit = format!("a scan takes at most {MAX_COLS} columns and 2^32 rows");
            let remedy =
                "only a plain strip with unlimited tiles, on the default engine, may be longer";
            return Err(Error::size(format!(
                "{rows}x{cols} is past the limit: {limit}; {remedy}"
            )));
        }
        let reach = instance.reach();
        let (window_rows, tail_rows) = (
            reach + sweep_rows - 1,
            if instance.wrap_rows { reach - 1 } else { 0 },
        );
        let mut bits = (window_rows + tail_rows) * instance.cols();
        if bits > MAX_KEY_BITS {
            return Err(Error::size(format!(
                "a frontier of {reach} rows by {cols} is past the limit of 2^24 cells"
            )));
        }
        let counters = instance.tiles.iter().map(|tile| {
            let possible = (instance.board.free_cells() / tile.area()) as u64;
            let most = tile.supply.most.min(possible);
            (most > 0 && (tile.supply.least > 0 || most < possible)).then(|| {
                let width = most.ilog2() as usize + 1;
                let start = if bits % 64 + width > 64 {
                    bits.next_multiple_of(64)
                } else {
                    bits
                };
                bits = start + width;
                Counter {
                    word: start / 64,
                    shift: start as u32 % 64,
                    most,
                }
            })
        });
        let counters = counters.collect();
        let words = words_for(bits);
        let span = |bits: Range<usize>| {
            let mut key = smallvec![0; words];
            bits.for_each(|bit| flip_bit(&mut key, bit));
            key
        };
        let (moving, fixed) = (
            span(0..(window_rows - 1) * instance.cols()),
            span(window_rows * instance.cols()..words * 64),
        );
        Ok(Self {
            instance: instance.clone(),
            words,
            reach,
            window_rows,
            tail_rows,
            counters,
            moving,
            fixed,
        })
    }

    pub fn empty_key(&self) -> Key {
        smallvec![0; self.words]
    }

    /// Counters travel with `split`'s claims, and if they can take many values together they shatter its groups.
    pub fn has_many_counters(&self) -> bool {
        self.counters
            .iter()
            .flatten()
            .map(|counter| counter.most as f64 + 1.0)
            .product::<f64>()
            > 64.0
    }

    fn bit(&self, base: usize, (row, col): Cell) -> usize {
        let in_tail = || self.window_rows + row + self.tail_rows - self.instance.rows();
        (if row - base < self.window_rows {
            row - base
        } else {
            in_tail()
        }) * self.instance.cols()
            + col
    }

    /// The board cells among the bits of `key`.
    pub fn cells(&self, key: &[u64], base: usize) -> Vec<Cell> {
        let (rows, cols) = (self.instance.rows(), self.instance.cols());
        let bits = key
            .iter()
            .enumerate()
            .flat_map(|(index, &word)| ones(word).map(move |bit| index * 64 + bit));
        let row_of = |line: usize| match line.checked_sub(self.window_rows) {
            None => base + line,
            Some(in_tail) => rows - self.tail_rows + in_tail,
        };
        let lines = self.window_rows + self.tail_rows;
        bits.filter(|bit| bit / cols < lines)
            .map(|bit| (row_of(bit / cols), bit % cols))
            .collect()
    }

    /// The bits of the cells on one side of a cut.
    pub fn side_mask(&self, cut: usize, side: usize) -> Key {
        let (mut mask, cols) = (self.empty_key(), self.instance.cols());
        let bits = 0..(self.window_rows + self.tail_rows) * cols;
        bits.filter(|bit| usize::from(bit % cols >= cut) == side)
            .for_each(|bit| flip_bit(&mut mask, bit));
        mask
    }

    /// Moves the window down from row `base` by one row.
    #[inline(always)]
    pub fn advance<const N: usize>(&self, key: &mut [u64], base: usize) {
        let (words, cols) = (length::<N>(self.words), self.instance.cols());
        let (key, moving, fixed) = (
            &mut key[..words],
            &self.moving[..words],
            &self.fixed[..words],
        );
        for index in 0..words {
            key[index] = window(key, index * 64 + cols) & moving[index] | key[index] & fixed[index];
        }
        let entering = base + self.window_rows;
        if self.tail_rows > 0
            && (self.instance.rows() - self.tail_rows..self.instance.rows()).contains(&entering)
        {
            for col in 0..cols {
                let in_tail = self.bit(base, (entering, col));
                if has_bit(key, in_tail) {
                    flip_bit(key, in_tail);
                    flip_bit(key, self.bit(base + 1, (entering, col)));
                }
            }
        }
    }

    /// Whether a state between two rows is a finished tiling of the rows above.
    pub fn accepts(&self, key: &[u64]) -> bool {
        let cell_bits = (self.window_rows + self.tail_rows) * self.instance.cols();
        let used = |counter: &Option<Counter>| counter.map_or(0, |counter| counter.read(key));
        key[..cell_bits / 64].iter().all(|&word| word == 0)
            && key
                .get(cell_bits / 64)
                .is_none_or(|word| word & !(u64::MAX << (cell_bits % 64)) == 0)
            && self
                .counters
                .iter()
                .zip(&self.instance.tiles)
                .all(|(counter, tile)| used(counter) >= tile.supply.least)
    }

    /// All that the next three rows' sweeps depend on. Rows with equal outlooks share their sweeps and plans.
    pub fn outlook(&self, row: usize) -> Key {
        let seen = (self.instance.rows() - row).min(self.reach + self.tail_rows + 3);
        let is_unique = self.instance.fold.is_some() || self.instance.wrap_rows && row < self.reach;
        let mut outlook: Key =
            smallvec![seen as u64, if is_unique { row as u64 } else { u64::MAX }];
        if let Some(free) = self.instance.board.pattern() {
            (row..row + seen).for_each(|row| outlook.extend_from_slice(free.row(row)));
        }
        outlook
    }

    pub fn row_sweep(&self, row: usize, job: &Job) -> Result<Sweep> {
        self.sweep(
            Step {
                cut: self.instance.cols(),
                done: [row; 2],
                side: 0,
                rows: 1,
            },
            job,
        )
    }

    /// Each row of the step runs from the board's edge to the cut, so that tiles across the cut come last.
    pub fn sweep(&self, step: Step, job: &Job) -> Result<Sweep> {
        let (instance, base) = (&self.instance, step.base());
        let rows = step.done[step.side]..step.done_after()[step.side].min(instance.rows());
        let width = [step.cut, instance.cols() - step.cut][step.side];
        // Its own inverse: a column's distance from the edge, and the column at that distance.
        let from_edge = |col: usize| {
            if step.side == 0 {
                col
            } else {
                instance.cols() - 1 - col
            }
        };
        let side_of = |col: usize| usize::from(col >= step.cut);
        let (mut found, mut masks, mut affordable) = (Vec::new(), Vec::new(), Ok(()));
        for row in base..rows.end {
            instance.placements(row, |placement| {
                let near = placement.cells.iter().take_while(|cell| cell.0 <= rows.end);
                if affordable.is_err()
                    || near
                        .clone()
                        .any(|&(row, col)| row < step.done[side_of(col)])
                {
                    return;
                }
                let ours =
                    near.filter(|&&(row, col)| rows.contains(&row) && side_of(col) == step.side);
                let Some(start) = ours.map(|&(row, col)| (row, from_edge(col))).min() else {
                    return;
                };
                let (tile, copies) = (placement.tile, placement.copies);
                let (weight, mut counter) =
                    (instance.tiles[tile].weight * copies, self.counters[tile]);
                let mut mask = self.empty_key();
                placement
                    .cells
                    .iter()
                    .for_each(|&cell| flip_bit(&mut mask, self.bit(base, cell)));
                // A single copy is as good as one more cell.
                if let Some(single) = counter.take_if(|counter| counter.most == 1 && copies == 1) {
                    mask[single.word] |= 1 << single.shift;
                }
                found.push((
                    start,
                    masks.len(),
                    Choice {
                        tile: tile as u32,
                        copies,
                        weight,
                        counter,
                    },
                ));
                masks.extend_from_slice(&mask);
                affordable = job.afford(masks.len() as u64 * 32);
                if self.words > 64 && affordable.is_ok() {
                    affordable = job.check();
                }
            });
        }
        affordable?;
        found.sort_unstable_by_key(|&(start, mask, _)| (start, mask));
        let mut sweep = Sweep {
            words: self.words,
            ..Sweep::default()
        };
        for (row, distance) in rows.flat_map(|row| (0..width).map(move |distance| (row, distance)))
        {
            let (cell, first) = ((row, from_edge(distance)), sweep.choices.len());
            for &(_, mask, choice) in found[first..]
                .iter()
                .take_while(|(start, ..)| *start == (row, distance))
            {
                sweep.choices.push(choice);
                sweep.masks.extend_from_slice(&masks[mask..][..self.words]);
            }
            if instance.is_open(cell) {
                sweep.stations.push(Station {
                    bit: self.bit(base, cell),
                    choices: first..sweep.choices.len(),
                });
            }
        }
        Ok(sweep)
    }
}
