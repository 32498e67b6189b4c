//! Compiles the layer of one walk. Here cells become bits, and placements become moves.

use std::cmp::Reverse;
use std::ops::Range;

use super::compiled::Cover;
use super::counter::Counter;
use super::keys::{Key, flip_bit};
use super::layer::{Layer, Move};
use super::outlook::Outlook;
use super::walk::{Meeting, Walk};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::Placement;
use crate::run::{Limits, bytes_of};

/// Cells of placements and words of their keys: under a millisecond of work.
const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

pub(super) struct Compiler<'a> {
    pub cover: &'a Cover,
    pub walk: &'a Walk,
    pub limits: &'a Limits,
}

/// Things made from placements, each with a key, that have yet to be filed under their cells.
struct Unfiled<T> {
    items: Vec<Item<T>>,
    /// Side by side.
    keys: Vec<u64>,
}

struct Item<T> {
    /// Its cell's place in a walk.
    position: usize,
    /// Where its key starts.
    offset: usize,
    made: T,
}

impl Compiler<'_> {
    /// Each open cell of the walk is a site. Each placement is a move of the site at its anchor.
    pub fn layer(&self) -> Result<Layer> {
        let Self { cover, walk, .. } = *self;
        let rows = cover.lines().rows_from(walk.base(), walk.rows().end);
        let mut moves = self.gather(rows, |placement| {
            let Meeting::At(position) = cover.meeting(walk, placement.cells) else {
                return None;
            };
            let (made, bits) = self.as_move(placement);
            Some((position, made, bits))
        })?;
        moves
            .items
            .sort_unstable_by_key(|item| (item.position, item.offset));

        let words = cover.words();
        let sites = self.open_cells(walk).count();
        let dents = if cover.leaves_dents() { sites } else { 0 };
        let most_moves = moves.items.len() + dents;
        let mut layer = Layer::with_capacity(words, sites, most_moves, &self.limits.budget)?;
        let no_bits = cover.empty_key();
        let mut unfiled = moves.items.iter().peekable();
        for (position, cell) in self.open_cells(walk) {
            layer.push_site(self.bit(cell));
            while let Some(next) = unfiled.next_if(|item| item.position == position) {
                // A cell is covered exactly once, so the bits that are set must all be clear.
                let bits = &moves.keys[next.offset..][..words];
                layer.push_move(next.made, bits, bits);
            }
            if cover.leaves_dents() {
                layer.push_move(Move::LEAVE_DENT, &no_bits, &no_bits);
            }
        }
        Ok(layer)
    }

    /// For the states of [`Self::layer`]. It reaches `rows_beyond` the walk, if the window does.
    pub fn outlook(&self, rows_beyond: usize) -> Result<Outlook> {
        let Self { cover, walk, .. } = *self;
        let window = cover.lines().rows_in_window(walk.base());
        let in_view = walk.over_rows(window.start..window.end.min(walk.rows().end + rows_beyond));
        let site_positions: Vec<_> = self
            .open_cells(walk)
            .map(|(position, _)| position)
            .collect();
        let site_at = |position| site_positions.partition_point(|&earlier| earlier < position);

        let mut fillers = self.gather(in_view.rows(), |placement| {
            let last_site = match cover.meeting(walk, placement.cells) {
                Meeting::Before => return None,
                Meeting::At(position) => site_at(position),
                Meeting::After => usize::MAX,
            };
            let cells = placement.cells.iter().copied();
            let first = cells
                .clone()
                .filter_map(|cell| in_view.position(cell))
                .min()?;
            let in_window = cells.filter(|(row, _)| window.contains(row));
            Some((first, last_site, self.bits(in_window)))
        })?;
        let latest_first = |item: &Item<usize>| (item.position, Reverse(item.made), item.offset);
        fillers.items.sort_unstable_by_key(latest_first);

        let spots: Vec<_> = self.open_cells(&in_view).collect();
        let rows_behind = walk.rows().start.saturating_sub(window.start);
        let offset = rows_behind * walk.width();
        let due_at = |position: &usize| spots.partition_point(|spot| spot.0 < position + offset);
        let end = walk.rows().len() * walk.width();
        let due = site_positions.iter().chain([&end]).map(due_at).collect();
        let mut outlook = Outlook::new(cover.words(), due);
        let mut unfiled = fillers.items.iter().peekable();
        for &(position, cell) in &spots {
            outlook.push_spot(self.bit(cell));
            while let Some(next) = unfiled.next_if(|item| item.position == position) {
                outlook.push_filler(&fillers.keys[next.offset..][..cover.words()], next.made);
            }
        }
        Ok(outlook)
    }

    /// What `make` makes of the placements whose first cells are in these rows.
    fn gather<T>(
        &self,
        rows: Range<usize>,
        mut make: impl FnMut(&Placement) -> Option<(usize, T, Key)>,
    ) -> Result<Unfiled<T>> {
        let mut items = Vec::new();
        let mut keys = Vec::new();
        let mut reservation = self.limits.budget.reserve_nothing();
        let mut cells_unchecked = 0;
        for row in rows {
            self.cover.instance().placements(row, |placement| {
                cells_unchecked += placement.cells.len() + self.cover.words();
                if cells_unchecked > CELLS_BETWEEN_CHECKS {
                    cells_unchecked = 0;
                    self.limits.control.check()?;
                }
                let Some((position, made, key)) = make(&placement) else {
                    return Ok(());
                };
                items.push(Item {
                    position,
                    offset: keys.len(),
                    made,
                });
                keys.extend_from_slice(&key);
                reservation.resize(bytes_of(&items) + bytes_of(&keys))
            })?;
        }
        Ok(Unfiled { items, keys })
    }

    /// Each with its place in the walk.
    fn open_cells(&self, walk: &Walk) -> impl Iterator<Item = (usize, Cell)> {
        let cells = walk.cells().enumerate();
        cells.filter(|&(_, cell)| self.cover.instance().is_open(cell))
    }

    fn bit(&self, cell: Cell) -> usize {
        self.cover.lines().bit(self.walk.base(), cell)
    }

    fn bits(&self, cells: impl Iterator<Item = Cell>) -> Key {
        let mut bits = self.cover.empty_key();
        for cell in cells {
            flip_bit(&mut bits, self.bit(cell));
        }
        bits
    }

    /// A placement as a move, and its bits.
    fn as_move(&self, placement: &Placement) -> (Move, Key) {
        let mut bits = self.bits(placement.cells.iter().copied());
        let mut counter = self.cover.counter(placement.tile);
        // A tile that may be used once is as good as one more cell, which is quicker to test.
        if let Some(bit) = counter.and_then(Counter::single_bit)
            && placement.copies == 1
        {
            flip_bit(&mut bits, bit);
            counter = None;
        }
        let made = Move {
            tile: placement.tile as u32,
            weight: self.cover.instance().tiles[placement.tile].weight * placement.copies,
            copies: placement.copies,
            counter,
        };
        (made, bits)
    }
}
