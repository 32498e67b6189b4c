//! Depth-first search on a bitboard, with no memo. It shares nothing with the recurrence, and so can check it.

use std::ops::Range;

use rand::{Rng, RngExt};

use crate::arith::Tally;
use crate::grid::{Cell, ones};
use crate::model::Instance;
use crate::run::Job;
use crate::{Error, Result};

struct Piece {
    tile: u32,
    copies: u32,
    /// The word of its first cell, and its bits there.
    head: (u32, u64),
    /// Its other words.
    rest: Range<u32>,
}

/// A search that can be paused at each tiling. Its stack is on the heap, so a long board cannot overflow anything.
pub(crate) struct Search {
    instance: Instance,
    /// The uncovered cells in row-major order, with no padding between rows.
    open: Vec<u64>,
    /// The pieces that start at cell `i` are `first_piece[i]..first_piece[i + 1]`.
    first_piece: Vec<u32>,
    pieces: Vec<Piece>,
    spill: Vec<(u32, u64)>,
    /// Copies of each tile on the board, and the most allowed.
    used: Vec<(u64, u64)>,
    /// The pieces on the board, each with the end of its cell's list.
    stack: Vec<(u32, u32)>,
    has_begun: bool,
    nodes: u64,
}

impl Search {
    pub fn new(instance: &Instance, job: &Job) -> Result<Self> {
        let (rows, cols) = (instance.rows(), instance.cols());
        let too_large = || {
            Error::size("backtracking takes at most 2^31 cells and placements; try another engine")
        };
        let cells = rows
            .checked_mul(cols)
            .filter(|&cells| cells < 1 << 31)
            .ok_or_else(too_large)?;
        job.afford(cells as u64 * 40)?;
        let mut open = vec![0; cells / 64 + 1];
        let (mut pieces, mut spill, mut first_piece) =
            (Vec::new(), Vec::new(), Vec::with_capacity(cells + 1));
        for row in 0..rows * usize::from(cols > 0) {
            let (mut found, mut going) = (Vec::new(), job.check());
            instance.placements(row, |placement| {
                if going.is_err() {
                    return;
                }
                let runs = placement
                    .cells
                    .chunk_by(|a, b| (a.0 * cols + a.1) / 64 == (b.0 * cols + b.1) / 64);
                let bits = |run: &[Cell]| {
                    run.iter()
                        .map(|(row, col)| 1 << ((row * cols + col) % 64))
                        .sum::<u64>()
                };
                let mut words =
                    runs.map(|run| (((run[0].0 * cols + run[0].1) / 64) as u32, bits(run)));
                let (head, start) = (words.next().unwrap_or_default(), spill.len() as u32);
                spill.extend(words);
                let (tile, copies, rest) = (
                    placement.tile as u32,
                    placement.copies,
                    start..spill.len() as u32,
                );
                found.push((
                    placement.cells[0].1,
                    Piece {
                        tile,
                        copies,
                        head,
                        rest,
                    },
                ));
                let items = pieces.len() + found.len() + spill.len();
                going = if items < 1 << 31 {
                    job.afford(12 * cells as u64 + 64 * items as u64)
                } else {
                    Err(too_large())
                };
                if placement.cells.len() > 1024 && going.is_ok() {
                    going = job.check();
                }
            });
            going?;
            found.sort_by_key(|(col, _)| *col);
            for col in 0..cols {
                first_piece
                    .push((pieces.len() + found.partition_point(|(start, _)| *start < col)) as u32);
                open[(row * cols + col) / 64] |=
                    u64::from(instance.is_open((row, col))) << ((row * cols + col) % 64);
            }
            pieces.extend(found.into_iter().map(|(_, piece)| piece));
        }
        first_piece.push(pieces.len() as u32);
        let used = instance
            .tiles
            .iter()
            .map(|tile| (0, tile.supply.most))
            .collect();
        let instance = instance.clone();
        Ok(Self {
            instance,
            open,
            first_piece,
            pieces,
            spill,
            used,
            stack: Vec::new(),
            has_begun: false,
            nodes: 0,
        })
    }

    /// Counts all tilings, by weight.
    pub fn count(mut self, job: &Job) -> Result<Tally> {
        let weights: Vec<u64> = self
            .instance
            .tiles
            .iter()
            .map(|tile| tile.weight.into())
            .collect();
        let is_weighted = weights.iter().any(|&weight| weight > 0);
        let mut counts: Vec<u128> = vec![0];
        let mut search = || {
            while self.next_tiling(job)? {
                let by_tile = self
                    .used
                    .iter()
                    .zip(&weights)
                    .map(|((copies, _), weight)| copies * weight);
                let weight = if is_weighted {
                    by_tile.sum::<u64>() as usize
                } else {
                    0
                };
                if weight >= counts.len() {
                    counts.resize(weight + 1, 0);
                }
                counts[weight] += 1;
            }
            Ok(())
        };
        let searched: Result<()> = search();
        job.record_states(1, self.nodes);
        searched?;
        Ok(Tally(
            (0..)
                .zip(counts)
                .filter(|(_, count)| *count > 0)
                .map(|(weight, count)| (weight, count.into()))
                .collect(),
        ))
    }

    /// Goes on to the next tiling, if there is one.
    #[inline]
    pub fn next_tiling(&mut self, job: &Job) -> Result<bool> {
        let mut untried = if std::mem::replace(&mut self.has_begun, true) {
            Some(0..0)
        } else {
            self.pieces_at_first_cell(0)
        };
        loop {
            let Some(mut pieces) = untried else {
                if self
                    .used
                    .iter()
                    .zip(&self.instance.tiles)
                    .all(|((copies, _), tile)| *copies >= tile.supply.least)
                {
                    return Ok(true);
                }
                untried = Some(0..0);
                continue;
            };
            if let Some(piece) = pieces.find(|&piece| self.fits(piece)) {
                self.stack.push((piece, pieces.end));
                untried = self.place(piece);
                self.nodes += 1;
                if self.nodes.is_multiple_of(1 << 16) {
                    job.check()?;
                    job.progress(self.progress());
                }
            } else if let Some((piece, end)) = self.stack.pop() {
                self.toggle(piece, -1);
                untried = Some(piece + 1..end);
            } else {
                return Ok(false);
            }
        }
    }

    /// The tile and the cells of each piece on the board.
    pub fn placed(&self) -> impl Iterator<Item = (usize, Vec<Cell>)> {
        self.stack.iter().map(|&(piece, _)| {
            let (piece, cols) = (&self.pieces[piece as usize], self.instance.cols());
            let words = [&piece.head].into_iter().chain(self.rest(piece));
            let indices =
                words.flat_map(|&(word, bits)| ones(bits).map(move |bit| word as usize * 64 + bit));
            (
                piece.tile as usize,
                indices.map(|index| (index / cols, index % cols)).collect(),
            )
        })
    }

    /// An unbiased guess at the size of the search tree, from one random descent (Knuth, 1975).
    pub fn guess_nodes(&mut self, random: &mut impl Rng) -> f64 {
        let (mut untried, mut level, mut nodes) = (self.pieces_at_first_cell(0), 1.0, 0.0);
        while let Some(pieces) = untried.take() {
            let fitting: Vec<u32> = pieces.filter(|&piece| self.fits(piece)).collect();
            if !fitting.is_empty() {
                level *= fitting.len() as f64;
                nodes += level;
                let piece = fitting[random.random_range(..fitting.len())];
                self.stack.push((piece, 0));
                untried = self.place(piece);
            }
        }
        while let Some((piece, _)) = self.stack.pop() {
            self.toggle(piece, -1);
        }
        nodes
    }

    /// The share of the tree behind the current node, were the tree even.
    fn progress(&self) -> f64 {
        self.stack
            .iter()
            .take(24)
            .rev()
            .fold(0.0, |within, &(piece, end)| {
                let start =
                    self.first_piece[self.first_piece.partition_point(|&first| first <= piece) - 1];
                (f64::from(piece - start) + within) / f64::from(end - start)
            })
    }

    #[inline(always)]
    fn rest(&self, piece: &Piece) -> &[(u32, u64)] {
        &self.spill[piece.rest.start as usize..piece.rest.end as usize]
    }

    #[inline(always)]
    fn pieces_at_first_cell(&self, from_word: usize) -> Option<Range<u32>> {
        let word = from_word + self.open[from_word..].iter().position(|&word| word != 0)?;
        let cell = word * 64 + self.open[word].trailing_zeros() as usize;
        Some(self.first_piece[cell]..self.first_piece[cell + 1])
    }

    #[inline(always)]
    fn fits(&self, piece: u32) -> bool {
        let piece = &self.pieces[piece as usize];
        let is_open = |&(word, bits): &(u32, u64)| bits & !self.open[word as usize] == 0;
        let is_in_stock = |(copies, most): (u64, u64)| copies + u64::from(piece.copies) <= most;
        is_open(&piece.head)
            && is_in_stock(self.used[piece.tile as usize])
            && self.rest(piece).iter().all(is_open)
    }

    #[inline(always)]
    fn place(&mut self, piece: u32) -> Option<Range<u32>> {
        self.toggle(piece, 1);
        self.pieces_at_first_cell(self.pieces[piece as usize].head.0 as usize)
    }

    #[inline(always)]
    fn toggle(&mut self, piece: u32, sign: i64) {
        let piece = &self.pieces[piece as usize];
        self.open[piece.head.0 as usize] ^= piece.head.1;
        for &(word, bits) in &self.spill[piece.rest.start as usize..piece.rest.end as usize] {
            self.open[word as usize] ^= bits;
        }
        let copies = &mut self.used[piece.tile as usize].0;
        *copies = copies.wrapping_add_signed(sign * i64::from(piece.copies));
    }
}
