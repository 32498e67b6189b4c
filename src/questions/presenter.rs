//! The tilings that engines find, as the pieces that a user sees.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::problem::Problem;
use crate::error::Result;
use crate::grid::{Board, Cell};
use crate::model::{Instance, Lot, Piece, Placed, Supply, Tile, sort_tiling};

pub(super) struct Presenter {
    board: Board,
    /// For each tile, the lots that its copies come from. A blank has none, and is no piece.
    lots: Vec<Vec<Lot>>,
    laid: Vec<Placed>,
    /// The names that places ask for, by the first cell of each.
    names_of_places: BTreeMap<Cell, Arc<str>>,
}

impl Presenter {
    /// `whole` is the problem's instance, with the tiles that are laid.
    pub fn new(problem: &Problem, whole: &Instance) -> Result<Self> {
        let joining = problem.joined_tiles()?;
        let mut boxed: BTreeMap<_, _> = joining.lots_of_boxed_tiles().collect();
        let lots_of = |tile: &Tile| {
            if tile.is_blank {
                return Vec::new();
            }
            boxed.remove(&tile.images[0]).unwrap_or_else(|| {
                let (name, supply) = (tile.name().into(), Supply::ANY);
                vec![Lot { name, supply }]
            })
        };
        let named_places = problem.places.iter().filter_map(|place| {
            let first_cell = place.cells_on(&problem.board, whole)?[0];
            Some((first_cell, place.name.as_deref()?.into()))
        });
        Ok(Self {
            board: problem.board.clone(),
            lots: whole.tiles.iter().map(lots_of).collect(),
            laid: whole.laid_pieces().collect(),
            names_of_places: named_places.collect(),
        })
    }

    /// Sorts a tiling, and adds the laid tiles, which an engine may have taken for holes.
    pub fn completed(&self, mut tiling: Vec<Placed>) -> Vec<Placed> {
        tiling.retain(|placed| !self.is_laid(placed));
        tiling.extend_from_slice(&self.laid);
        sort_tiling(&mut tiling);
        tiling
    }

    /// No other piece touches a laid one, so any one cell tells.
    fn is_laid(&self, placed: &Placed) -> bool {
        let mut laid = self.laid.iter();
        laid.any(|laid| laid.cells.contains(&placed.cells[0]))
    }

    pub fn pieces(&self, tiling: Vec<Placed>) -> Vec<Piece> {
        let mut tiling = self.completed(tiling);
        tiling.retain(|placed| !self.lots[placed.tile].is_empty());
        let names = self.names(&tiling);
        let piece = |(placed, name): (Placed, &str)| {
            let points = placed.cells.iter().map(|&cell| self.board.position(cell));
            Piece::new(
                name.into(),
                self.is_laid(&placed),
                self.board.lattice(),
                points,
            )
        };
        tiling.into_iter().zip(names).map(piece).collect()
    }

    /// Makes the piece of one placement, unless that is a blank. It could be any of its tile's lots,
    /// and so has all their names.
    pub fn lone_piece(&self, placed: &Placed) -> Option<Piece> {
        let lots = self.lots[placed.tile].iter();
        let mut names: Vec<_> = lots.map(|lot| &*lot.name).collect();
        names.dedup();
        let is_laid = self.is_laid(placed);
        let name = match self.names_of_places.get(&placed.cells[0]) {
            _ if names.is_empty() => return None,
            Some(asked_for) if names.contains(&&**asked_for) => asked_for.to_string(),
            _ => names.join(" or "),
        };
        let points = placed.cells.iter().map(|&cell| self.board.position(cell));
        Some(Piece::new(name, is_laid, self.board.lattice(), points))
    }

    /// The name of each piece. Those that a place asks for are dealt first.
    fn names(&self, tiling: &[Placed]) -> Vec<&str> {
        let mut dealer = Dealer::default();
        let asked_for = |placed: &Placed| {
            let name = self.names_of_places.get(&placed.cells[0])?;
            dealer.deal_by_name(placed.tile, &self.lots[placed.tile], name)
        };
        let asked: Vec<_> = tiling.iter().map(asked_for).collect();
        let name = |(placed, asked): (&Placed, Option<_>)| {
            asked.unwrap_or_else(|| dealer.deal(placed.tile, &self.lots[placed.tile]))
        };
        tiling.iter().zip(asked).map(name).collect()
    }
}

/// Says which lot each copy of a tile in one tiling comes from.
#[derive(Default)]
struct Dealer {
    /// The copies that have been dealt, by tile and lot.
    dealt: BTreeMap<(usize, usize), u64>,
}

impl Dealer {
    /// Every lot gets its least number of copies before any gets more.
    fn deal<'a>(&mut self, tile: usize, lots: &'a [Lot]) -> &'a str {
        if let [only] = lots {
            return &only.name;
        }
        self.deal_from(tile, lots, |lot, dealt| dealt < lot.supply.least)
            .or_else(|| self.deal_from(tile, lots, |lot, dealt| dealt < lot.supply.most))
            .unwrap_or(&lots[0].name)
    }

    /// Deals a copy of that name, or gives `None` if none is left.
    fn deal_by_name<'a>(&mut self, tile: usize, lots: &'a [Lot], name: &str) -> Option<&'a str> {
        let has_copy = |lot: &Lot, dealt| *lot.name == *name && dealt < lot.supply.most;
        self.deal_from(tile, lots, has_copy)
    }

    fn deal_from<'a>(
        &mut self,
        tile: usize,
        lots: &'a [Lot],
        will_do: impl Fn(&Lot, u64) -> bool,
    ) -> Option<&'a str> {
        for (number, lot) in lots.iter().enumerate() {
            let dealt = self.dealt.entry((tile, number)).or_default();
            if will_do(lot, *dealt) {
                *dealt += 1;
                return Some(&lot.name);
            }
        }
        None
    }
}
