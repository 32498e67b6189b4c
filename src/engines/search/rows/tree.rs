//! An instance as its moves, each filed under its first cell.
//!
//! Cells are numbered in row-major order, with no padding between rows.

use std::ops::Range;
use std::sync::Arc;

use super::descent::RowDescent;
use super::fits::{Fits, MOVES_PER_SET};
use super::pockets::Pockets;
use super::stock::{PackedStock, StockFields};
use crate::engines::judge::Judge;
use crate::engines::search::tree::{Branch, Descent, Pruning, Tree};
use crate::error::{Error, Result};
use crate::grid::{Cell, ones};
use crate::model::{Instance, Placement, Tile};
use crate::runtime::{Limits, Reservation, bytes_of};

/// The tables of a larger board would take long to make, and would not stay in the cache.
const MOST_CELLS: u128 = 1024;
/// A node takes about this long for each set of moves at its site.
const NANOS_PER_SET: u64 = 40;

/// A partial tiling.
#[derive(Clone, Copy)]
pub(super) struct Node {
    /// The first open cell, or the number of cells if there is none.
    pub site: u32,
    /// A bit for each cell from that one on.
    pub covered: u128,
    pub stock: PackedStock,
}

#[derive(Clone, Copy)]
pub(super) struct SearchMove {
    /// A bit for each cell from its site on.
    pub cells: u128,
    pub spends: PackedStock,
    pub site: u32,
    pub tile: u32,
    pub copies: u32,
    /// The move's number among the instance's placements.
    placement: u32,
}

impl SearchMove {
    pub fn cell_numbers(&self) -> impl Iterator<Item = usize> + use<> {
        let site = self.site as usize;
        let low = ones(self.cells as u64);
        let high = ones((self.cells >> u64::BITS) as u64).map(|bit| bit + u64::BITS as usize);
        low.chain(high).map(move |bit| site + bit)
    }
}

pub(in crate::engines::search) struct RowTree {
    pub(super) instance: Instance,
    pub(super) pruning: Pruning,
    pub(super) fields: StockFields,
    /// For each cell, 1 if it is not to be covered. A 0 follows the last.
    pub(super) holes: Vec<u128>,
    /// The moves are in the order of their sites. Checkpoints name moves by their places here.
    pub(super) moves: Vec<SearchMove>,
    /// The first move of each set.
    pub(super) first_moves: Vec<u32>,
    /// The sets of site `i` are `first_sets[i]..first_sets[i + 1]`.
    first_sets: Vec<usize>,
    pub(super) fits: Fits,
    pub(super) pockets: Pockets,
    judge: Option<Judge>,
    _reservation: Reservation,
}

fn too_large() -> Error {
    Error::size(format!(
        "a search by rows takes at most {MOST_CELLS} cells, tiles that span 128 of them row by \
         row, and 128 limited pieces of which 255 are alike"
    ))
}

impl RowTree {
    /// Fails with a `Size` error if the instance is past the limits of the tables.
    pub fn new(instance: &Instance, pruning: Pruning, limits: &Limits) -> Result<Self> {
        if instance.board.volume() > MOST_CELLS {
            return Err(too_large());
        }
        let instance = instance.with_tight_supplies();
        let fields = StockFields::of(&instance).ok_or_else(too_large)?;
        let mut judge = Judge::of(&instance, &limits.budget);
        let mut reservation = limits.budget.reserve_nothing();
        let mut moves = Vec::new();
        for row in 0..instance.rows() {
            limits.control.check()?;
            instance.placements(row, |placement| {
                moves.push(make_move(&instance, &fields, &placement, moves.len())?);
                judge.as_mut().map_or(Ok(()), |it| it.add(&placement))?;
                reservation.resize(bytes_of(&moves))
            })?;
        }
        moves.retain(|one| u64::from(one.copies) <= instance.tiles[one.tile as usize].supply.most);
        moves.sort_by_key(|one| one.site);

        let cells = instance.rows() * instance.cols();
        let of_sites = moves.chunk_by(|a, b| a.site == b.site);
        let sets: Vec<_> = of_sites.flat_map(|all| all.chunks(MOVES_PER_SET)).collect();
        let first_set = |site| sets.partition_point(|set| (set[0].site as usize) < site);
        let mut first_moves = vec![0];
        for set in &sets {
            first_moves.push(first_moves[first_moves.len() - 1] + set.len() as u32);
        }
        let is_hole = |cell| !instance.is_open((cell / instance.cols(), cell % instance.cols()));
        Ok(Self {
            holes: (0..cells)
                .map(is_hole)
                .chain([false])
                .map(u128::from)
                .collect(),
            first_moves,
            first_sets: (0..=cells + 1).map(first_set).collect(),
            fits: Fits::new(&sets, &fields, &limits.budget)?,
            pockets: match pruning {
                Pruning::DeadEnds | Pruning::Full => Pockets::new(&instance, &moves, &fields),
                Pruning::None => Pockets::blind(cells),
            },
            instance,
            pruning,
            fields,
            moves,
            judge,
            _reservation: reservation,
        })
    }

    /// The site of a node that has no open cell.
    #[inline(always)]
    pub(super) fn end(&self) -> u32 {
        self.first_sets.len() as u32 - 2
    }

    #[inline(always)]
    pub(super) fn sets_at(&self, site: u32) -> Range<usize> {
        self.first_sets[site as usize]..self.first_sets[site as usize + 1]
    }

    /// The numbers of one tile's moves.
    pub(super) fn moves_of(&self, tile: usize) -> impl Iterator<Item = u32> {
        let numbered = (0..).zip(&self.moves);
        numbered.filter_map(move |(number, one)| (one.tile as usize == tile).then_some(number))
    }

    pub(super) fn cells_of(&self, number: u32) -> Vec<Cell> {
        let cols = self.instance.cols();
        let numbers = self.moves[number as usize].cell_numbers();
        numbers.map(|cell| (cell / cols, cell % cols)).collect()
    }

    /// Whether these moves, which cover the board and leave this stock, make a tiling.
    pub(super) fn accepts(&self, numbers: &[u32], stock: PackedStock) -> bool {
        let spent = self.fields.full() - stock;
        let mut tiles = self.instance.tiles.iter().zip(&self.fields.of_tiles);
        let has_used_enough = tiles.all(|(tile, field)| {
            let used = field.map_or(0, |field| field.read(spent));
            u64::from(used) >= tile.supply.least
        });
        let placements = numbers
            .iter()
            .map(|&number| self.moves[number as usize].placement);
        has_used_enough && self.judge.as_ref().is_none_or(|it| it.allows(placements))
    }
}

impl Tree for RowTree {
    fn roots(&self) -> Vec<Branch> {
        let lacks_a_move = |(number, tile): (usize, &Tile)| {
            tile.supply.least > 0 && self.moves_of(number).next().is_none()
        };
        if self.instance.tiles.iter().enumerate().any(lacks_a_move) {
            return Vec::new();
        }
        self.confined_roots().unwrap_or_else(|| vec![Branch::WHOLE])
    }

    /// The moves must exist, lie apart, and be in stock. They may lie anywhere on the board.
    fn has(&self, branch: &Branch) -> bool {
        let mut is_covered = vec![false; self.end() as usize];
        let mut stock = self.fields.full();
        for &number in &branch.moves {
            let Some(one) = self.moves.get(number as usize) else {
                return false;
            };
            let field = self.fields.of_tiles[one.tile as usize];
            let is_in_stock = field.is_none_or(|field| field.read(stock) >= one.copies);
            if !is_in_stock || one.cell_numbers().any(|cell| is_covered[cell]) {
                return false;
            }
            stock -= one.spends;
            one.cell_numbers().for_each(|cell| is_covered[cell] = true);
        }
        true
    }

    fn descend(self: Arc<Self>, branch: Branch) -> Box<dyn Descent> {
        Box::new(RowDescent::new(self, branch))
    }

    /// It is the first open cell.
    fn level(&self, branch: &Branch) -> usize {
        let mut moves: Vec<_> = branch
            .moves
            .iter()
            .map(|&it| &self.moves[it as usize])
            .collect();
        moves.sort_unstable_by_key(|one| one.site);
        let mut moves = moves.into_iter().peekable();
        // There is a bit for each cell from the site on.
        let (mut site, mut covered) = (0, 0);
        loop {
            if let Some(one) = moves.next_if(|one| one.site as usize == site) {
                covered |= one.cells;
            }
            if (covered | self.holes[site]) & 1 == 0 {
                return site;
            }
            (site, covered) = (site + 1, covered >> 1);
        }
    }

    fn nanos_per_node(&self) -> u64 {
        let sets_per_site = self.first_moves.len().div_ceil(self.holes.len());
        sets_per_site as u64 * NANOS_PER_SET
    }

    /// A descent holds some kilobytes.
    fn bytes_per_descent(&self) -> u64 {
        0
    }
}

fn make_move(
    instance: &Instance,
    fields: &StockFields,
    placement: &Placement,
    number: usize,
) -> Result<SearchMove> {
    let cell_number = |&(row, col): &Cell| (row * instance.cols() + col) as u32;
    let site = cell_number(&placement.cells[0]);
    let bit = |cell| 1_u128.checked_shl(cell_number(cell) - site);
    let cells: Option<u128> = placement.cells.iter().map(bit).sum();
    let field = fields.of_tiles[placement.tile];
    Ok(SearchMove {
        cells: cells.ok_or_else(too_large)?,
        spends: field.map_or(0, |field| field.holding(placement.copies)),
        site,
        tile: placement.tile as u32,
        copies: placement.copies,
        placement: number as u32,
    })
}
