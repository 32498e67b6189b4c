//! An instance as the search sees it: its moves, each filed under its first cell.
//!
//! Cells are numbered in row-major order, with no padding between rows.

use std::ops::Range;

use dashu_int::UBig;
use serde::{Deserialize, Serialize};

use super::fits::{Fits, MOVES_PER_SET};
use super::pockets::Pockets;
use super::stock::{PackedStock, StockFields};
use crate::arith::{Tally, Track};
use crate::engines::judge::Judge;
use crate::error::{Error, Result};
use crate::grid::{Cell, ones};
use crate::message::message;
use crate::model::{Instance, Placement};
use crate::runtime::{Limits, Reservation, bytes_of};
use crate::setting::Setting;

/// No search of a larger board would end, and its tables would take long to make.
const MOST_CELLS: u128 = 1024;

/// Which nodes the search leaves out. Checkpoints store it as part of a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Pruning {
    None,
    /// The search drops nodes that have pockets, and confines one piece by symmetry.
    Full,
}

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

pub(crate) struct Tree {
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
    Error::size(message!(
        "{} search takes at most {MOST_CELLS} cells, tiles that span 128 of them row by \
         row, and 128 limited pieces of which 255 are alike; try another engine",
        Setting::Engine
    ))
}

impl Tree {
    /// Fails with a `Size` error if the instance is past the engine's limits.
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
                Pruning::Full => Pockets::new(&instance, &moves, &fields),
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

    /// Adds the tiling that has these moves, so many times.
    pub(super) fn count(&self, numbers: &[u32], times: u64, tally: &mut Tally) {
        let mut weight = 0;
        let mut ways = UBig::from(times);
        for one in numbers.iter().map(|&number| &self.moves[number as usize]) {
            let tile = &self.instance.tiles[one.tile as usize];
            weight += u64::from(tile.weight) * u64::from(one.copies);
            if tile.multiplicity > 1 {
                ways *= tile.multiplicity;
            }
        }
        if self.instance.chooses_one {
            ways *= weight;
        }
        match self.instance.track {
            Track::Plain => tally.add(0, &ways),
            Track::Every | Track::Least => tally.add(weight, &ways),
        }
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
