//! The search: cover the first open cell in each way that fits, and take it back afterwards.

use std::ops::Range;

use dashu_int::UBig;
use rand::{Rng, RngExt};

use super::candidates::{Candidates, WordBits};
use crate::error::Result;
use crate::grid::ones;
use crate::model::{Instance, Placed, Supply};
use crate::runtime::{Limits, Reservation, bytes_of};

/// This many nodes take about a millisecond.
const NODES_BETWEEN_PAUSES: u64 = 1 << 16;
/// Deeper levels change the progress by less than a bar can show.
const LEVELS_IN_PROGRESS: usize = 24;

/// The state of the search. Its stack is on the heap, so that a long board cannot overflow
/// anything.
pub(crate) struct Backtracker {
    cols: usize,
    candidates: Candidates,
    /// A bit for each cell that is still to be covered.
    open: Vec<u64>,
    /// The copies in use and the supply of each tile.
    stocks: Vec<TileUse>,
    stack: Vec<StackLevel>,
    /// Where to go on: the untried candidates of the first open cell, or `None` if none is open.
    untried: Option<Range<u32>>,
    nodes: u64,
    reservation: Reservation,
}

struct TileUse {
    used: u64,
    supply: Supply,
    weight: u64,
    multiplicity: u64,
}

/// A candidate that is on the board.
#[derive(Clone, Copy)]
struct StackLevel {
    candidate: u32,
    /// The number just past the last candidate of its cell.
    end: u32,
}

/// Why the search stopped.
pub(super) enum BacktrackStop {
    AtTiling,
    Paused,
    Exhausted,
}

/// With nothing left to try, the search takes back its last candidate.
const RETREAT: Option<Range<u32>> = Some(0..0);

impl Backtracker {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        let candidates = Candidates::new(instance, limits)?;
        let cols = instance.cols();
        let cells = instance.rows() * cols;
        let mut open = vec![0; cells / 64 + 1];
        for cell in (0..cells).filter(|cell| instance.is_open((cell / cols, cell % cols))) {
            open[cell / 64] |= 1 << (cell % 64);
        }
        let deepest_stack = (cells * size_of::<StackLevel>()) as u64;
        let stocks = instance.tiles.iter().map(|tile| TileUse {
            used: 0,
            supply: tile.supply,
            weight: tile.weight.into(),
            multiplicity: tile.multiplicity,
        });
        let mut search = Self {
            reservation: limits.budget.reserve(bytes_of(&open) + deepest_stack)?,
            cols,
            candidates,
            open,
            stocks: stocks.collect(),
            stack: Vec::new(),
            untried: None,
            nodes: 0,
        };
        search.untried = search.first_open_cell(0);
        Ok(search)
    }

    pub fn bytes(&self) -> u64 {
        self.candidates.bytes() + self.reservation.bytes()
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    /// Goes on to the next tiling, but pauses now and then on the way.
    #[inline]
    pub(super) fn advance(&mut self) -> BacktrackStop {
        let mut untried = std::mem::replace(&mut self.untried, RETREAT);
        loop {
            let Some(mut candidates) = untried else {
                if self.has_used_enough() && self.candidates.obey_rules(self.on_board()) {
                    return BacktrackStop::AtTiling;
                }
                untried = RETREAT;
                continue;
            };
            if let Some(candidate) = candidates.find(|&candidate| self.fits(candidate)) {
                untried = self.place(candidate, candidates.end);
                self.nodes += 1;
                if self.nodes.is_multiple_of(NODES_BETWEEN_PAUSES) {
                    self.untried = untried;
                    return BacktrackStop::Paused;
                }
            } else if let Some(level) = self.take_back() {
                untried = Some(level.candidate + 1..level.end);
            } else {
                return BacktrackStop::Exhausted;
            }
        }
    }

    /// Gives the weight of the tiles that are on the board.
    #[inline]
    pub(super) fn weight(&self) -> u64 {
        let stocks = self.stocks.iter();
        stocks.map(|stock| stock.used * stock.weight).sum()
    }

    /// Gives the copies of each tile that are on the board.
    pub(super) fn copies(&self) -> impl Iterator<Item = u64> {
        self.stocks.iter().map(|stock| stock.used)
    }

    /// Gives the product of the multiplicities of the tiles on the board. An orbit counts as one
    /// tile.
    pub(super) fn multiplicity(&self) -> UBig {
        let stock_of = |number| &self.stocks[self.candidates.get(number).tile as usize];
        let multiplicity = self.on_board().map(|number| stock_of(number).multiplicity);
        multiplicity.fold(UBig::ONE, |product, factor| product * factor)
    }

    /// The candidates that are on the board.
    #[inline(always)]
    fn on_board(&self) -> impl Iterator<Item = u32> {
        self.stack.iter().map(|level| level.candidate)
    }

    pub(super) fn placed(&self) -> Vec<Placed> {
        let numbers = self.stack.iter().map(|level| level.candidate);
        if let Some(tiling) = self.candidates.unfolded(numbers) {
            return tiling;
        }
        let cells_of = |bits: &WordBits| {
            let first = bits.word as usize * 64;
            ones(bits.mask).map(move |bit| first + bit)
        };
        let placed = |level: &StackLevel| {
            let candidate = self.candidates.get(level.candidate);
            let words = std::iter::once(&candidate.head).chain(self.candidates.rest(candidate));
            let cells = words.flat_map(cells_of);
            Placed {
                tile: candidate.tile as usize,
                cells: cells
                    .map(|cell| (cell / self.cols, cell % self.cols))
                    .collect(),
            }
        };
        self.stack.iter().map(placed).collect()
    }

    /// The share of the tree that lies behind the current node, were the tree even.
    pub(super) fn progress(&self) -> f64 {
        let mut done = 0.0;
        for level in self.stack.iter().take(LEVELS_IN_PROGRESS).rev() {
            let rivals = self.candidates.rivals_of(level.candidate);
            let tried = f64::from(level.candidate - rivals.start);
            done = (tried + done) / rivals.len() as f64;
        }
        done
    }

    /// An unbiased guess at the size of the search tree, from one random descent (Knuth, 1975).
    /// The search must not have begun.
    pub fn guess_nodes(&mut self, random: &mut impl Rng) -> f64 {
        let mut nodes = 0.0;
        let mut nodes_at_level = 1.0;
        let mut untried = self.first_open_cell(0);
        while let Some(candidates) = untried {
            let end = candidates.end;
            let fitting: Vec<u32> = candidates.filter(|&next| self.fits(next)).collect();
            if fitting.is_empty() {
                break;
            }
            nodes_at_level *= fitting.len() as f64;
            nodes += nodes_at_level;
            untried = self.place(fitting[random.random_range(..fitting.len())], end);
        }
        while self.take_back().is_some() {}
        nodes
    }

    /// Finds the candidates of the first open cell, which is not before word `from`.
    #[inline(always)]
    fn first_open_cell(&self, from: usize) -> Option<Range<u32>> {
        let word = from + self.open[from..].iter().position(|&word| word != 0)?;
        let cell = word * 64 + self.open[word].trailing_zeros() as usize;
        Some(self.candidates.of_cell(cell))
    }

    #[inline(always)]
    fn has_used_enough(&self) -> bool {
        let mut stocks = self.stocks.iter();
        stocks.all(|stock| stock.used >= stock.supply.least)
    }

    #[inline(always)]
    fn fits(&self, number: u32) -> bool {
        let candidate = self.candidates.get(number);
        let is_open = |bits: &WordBits| bits.mask & !self.open[bits.word as usize] == 0;
        if !is_open(&candidate.head) {
            return false;
        }
        let stock = &self.stocks[candidate.tile as usize];
        let is_in_stock = stock.used + u64::from(candidate.copies) <= stock.supply.most;
        is_in_stock && self.candidates.rest(candidate).iter().all(is_open)
    }

    /// Lays a candidate, and gives the candidates of the next open cell.
    #[inline(always)]
    fn place(&mut self, candidate: u32, end: u32) -> Option<Range<u32>> {
        self.stack.push(StackLevel { candidate, end });
        self.toggle_cells(candidate);
        let placed = self.candidates.get(candidate);
        self.stocks[placed.tile as usize].used += u64::from(placed.copies);
        self.first_open_cell(placed.head.word as usize)
    }

    #[inline(always)]
    fn take_back(&mut self) -> Option<StackLevel> {
        let level = self.stack.pop()?;
        self.toggle_cells(level.candidate);
        let lifted = self.candidates.get(level.candidate);
        self.stocks[lifted.tile as usize].used -= u64::from(lifted.copies);
        Some(level)
    }

    #[inline(always)]
    fn toggle_cells(&mut self, number: u32) {
        let candidate = self.candidates.get(number);
        self.open[candidate.head.word as usize] ^= candidate.head.mask;
        for bits in self.candidates.rest(candidate) {
            self.open[bits.word as usize] ^= bits.mask;
        }
    }
}
