//! Compiles the layer of one walk. Here cells become bits, and placements become moves.

use std::cmp::Reverse;
use std::ops::Range;

use super::compiled::Cover;
use super::counter::Counter;
use super::keys::{Key, key_of, set_bit, union};
use super::layer::{Layer, Move};
use super::marks::{MarkBit, MoveBits};
use super::outlook::{Outlook, SearchOrder};
use super::sites::{Site, SiteKind, sites};
use super::walk::{Meeting, Walk};
use crate::error::Result;
use crate::grid::Cell;
use crate::model::{Demand, Placement};
use crate::runtime::{Limits, Reservation, bytes_of};

/// Cells of placements and words of their keys: under a millisecond of work.
const CELLS_BETWEEN_CHECKS: usize = 1 << 16;

pub(super) struct Compiler<'a> {
    cover: &'a Cover,
    walk: &'a Walk,
    limits: &'a Limits,
    /// All that the keys of the walk have.
    marks: Vec<MarkBit>,
    sites: Vec<Site>,
    _reservation: Reservation,
}

/// Things made from placements, each with its bits, that have yet to be filed under their cells.
struct Unfiled<T> {
    items: Vec<Item<T>>,
    /// Side by side.
    keys: Vec<u64>,
}

impl<T> Unfiled<T> {
    fn push(&mut self, position: usize, made: T, keys: impl Iterator<Item = u64>) {
        self.items.push(Item {
            position,
            offset: self.keys.len(),
            made,
        });
        self.keys.extend(keys);
    }
}

struct Item<T> {
    /// Its cell's place in a walk, or in a search.
    position: usize,
    /// Where its keys start.
    offset: usize,
    made: T,
}

impl<'a> Compiler<'a> {
    pub fn new(cover: &'a Cover, walk: &'a Walk, limits: &'a Limits) -> Result<Self> {
        let mut marks = cover.sliding_marks(walk.base());
        let sites = sites(cover, walk, &marks);
        marks.extend(cover.lasting_marks());
        let bytes = marks.iter().map(MarkBit::bytes).sum();
        Ok(Self {
            _reservation: limits.budget.reserve(bytes)?,
            cover,
            walk,
            limits,
            marks,
            sites,
        })
    }

    /// Each placement is a move of the site at its anchor.
    pub fn layer(&self) -> Result<Layer> {
        let Self { cover, walk, .. } = *self;
        let rows = cover.lines().rows_from(walk.base(), walk.rows().end);
        let mut moves = self.gather(rows, |placement, moves| {
            if let Meeting::At(position) = cover.meeting(walk, placement.cells) {
                self.add_moves(placement, position, moves);
            }
        })?;
        moves
            .items
            .sort_unstable_by_key(|item| (item.position, item.offset));

        let words = cover.words();
        let has_empty_move = |site: &&Site| match site.kind {
            SiteKind::Cell => cover.leaves_dents(),
            SiteKind::Stop(demand) => demand == Demand::AtMostOnce,
        };
        let most_moves = moves.items.len() + self.sites.iter().filter(has_empty_move).count();
        let budget = &self.limits.budget;
        let mut layer = Layer::with_capacity(words, self.sites.len(), most_moves, budget)?;
        let no_bits = cover.empty_key();
        let mut unfiled = moves.items.iter().peekable();
        for site in &self.sites {
            layer.push_site(site.bit);
            match site.kind {
                SiteKind::Cell => {
                    while let Some(next) = unfiled.next_if(|item| item.position == site.position) {
                        let (needs_clear, rest) = moves.keys[next.offset..].split_at(words);
                        layer.push_move(next.made, needs_clear, &rest[..words]);
                    }
                    if cover.leaves_dents() {
                        layer.push_move(Move::NO_TILE, &no_bits, &no_bits);
                    }
                }
                SiteKind::Stop(Demand::AtMostOnce) => {
                    let own_bit = key_of([site.bit].into_iter(), words);
                    layer.push_move(Move::NO_TILE, &own_bit, &own_bit);
                }
                SiteKind::Stop(Demand::AtLeastOnce) => {}
            }
        }
        Ok(layer)
    }

    /// For the states of [`Self::layer`]. It reaches `rows_beyond` the walk, if the window does.
    pub fn outlook(&self, rows_beyond: usize) -> Result<Outlook> {
        let Self { cover, walk, .. } = *self;
        let window = cover.lines().rows_in_window(walk.base());
        let in_view = walk.over_rows(window.start..window.end.min(walk.rows().end + rows_beyond));
        let order = if cover.instance().rules.keep_tiles_apart() && walk.width() > 0 {
            SearchOrder::ByCols {
                rows: in_view.rows().len(),
                cols: walk.width(),
            }
        } else {
            SearchOrder::ByRows
        };
        // A cell's site comes after any stops that share its position.
        let site_at = |position| self.sites.partition_point(|site| site.position <= position) - 1;

        let mut fillers = self.gather(in_view.rows(), |placement, fillers| {
            let last_site = match cover.meeting(walk, placement.cells) {
                Meeting::Before => return,
                Meeting::At(position) => site_at(position),
                Meeting::After => usize::MAX,
            };
            let cells = placement.cells.iter().copied();
            let positions = cells.clone().filter_map(|cell| in_view.position(cell));
            let in_window = cells.filter(|(row, _)| window.contains(row));
            if let Some(first) = positions.map(|position| order.turn(position)).min()
                && let Some(bits) = self.bits_of(placement, in_window)
            {
                fillers.push(first, last_site, bits.exclusive.into_iter());
            }
        })?;
        let latest_first = |item: &Item<usize>| (item.position, Reverse(item.made), item.offset);
        fillers.items.sort_unstable_by_key(latest_first);

        let cells_in_view = in_view.cells().enumerate();
        let is_open = |&(_, cell): &(usize, Cell)| cover.instance().is_open(cell);
        let in_turn = |(position, cell)| (order.turn(position), cell);
        let mut spots: Vec<_> = cells_in_view.filter(is_open).map(in_turn).collect();
        spots.sort_unstable();
        let rows_behind = walk.rows().start.saturating_sub(window.start);
        let offset = rows_behind * walk.width();
        let due_at = |position: usize| {
            spots.partition_point(|spot| spot.0 < order.turns_due(position + offset))
        };
        let site_positions = self.sites.iter().map(|site| site.position);
        let due = site_positions.chain([walk.len()]).map(due_at).collect();
        let mut outlook = Outlook::new(cover.words(), due);
        let mut unfiled = fillers.items.iter().peekable();
        for &(turn, cell) in &spots {
            outlook.push_spot(self.bit(cell));
            while let Some(next) = unfiled.next_if(|item| item.position == turn) {
                outlook.push_filler(&fillers.keys[next.offset..][..cover.words()], next.made);
            }
        }
        Ok(outlook)
    }

    /// What `add` makes of the placements whose first cells are in these rows.
    fn gather<T>(
        &self,
        rows: Range<usize>,
        mut add: impl FnMut(&Placement, &mut Unfiled<T>),
    ) -> Result<Unfiled<T>> {
        let mut unfiled = Unfiled {
            items: Vec::new(),
            keys: Vec::new(),
        };
        let mut reservation = self.limits.budget.reserve_nothing();
        let mut cells_unchecked = 0;
        for row in rows {
            self.cover.instance().placements(row, |placement| {
                let cells_compared = placement.cells.len() * (1 + self.marks.len());
                cells_unchecked += cells_compared + self.cover.words();
                if cells_unchecked > CELLS_BETWEEN_CHECKS {
                    cells_unchecked = 0;
                    self.limits.control.check()?;
                }
                add(&placement, &mut unfiled);
                reservation.resize(bytes_of(&unfiled.items) + bytes_of(&unfiled.keys))
            })?;
        }
        Ok(unfiled)
    }

    fn bit(&self, cell: Cell) -> usize {
        self.cover.lines().bit(self.walk.base(), cell)
    }

    /// Of some of a placement's cells, and of its marks. `None` if it breaks a rule on its own.
    fn bits_of(
        &self,
        placement: &Placement,
        cells: impl Iterator<Item = Cell>,
    ) -> Option<MoveBits> {
        let bits = MoveBits {
            exclusive: key_of(cells.map(|cell| self.bit(cell)), self.cover.words()),
            repeatable: Key::from_elem(0, self.cover.words()),
        };
        if self.cover.instance().tiles[placement.tile].is_blank {
            return Some(bits);
        }
        bits.with_marks(&self.marks, placement)
    }

    /// The ways to make a placement, each with the bits that must be clear and those that it sets.
    fn add_moves(&self, placement: &Placement, position: usize, moves: &mut Unfiled<Move>) {
        let Some(mut bits) = self.bits_of(placement, placement.cells.iter().copied()) else {
            return;
        };
        let mut counter = self.cover.counter(placement.tile);
        // A tile that may be used once is as good as one more cell, which is quicker to test.
        if let Some(bit) = counter.and_then(Counter::single_bit)
            && placement.copies == 1
        {
            set_bit(&mut bits.exclusive, bit);
            counter = None;
        }
        let mut add = |weight, bits: &MoveBits| {
            let made = Move {
                tile: placement.tile as u32,
                weight,
                multiplicity: self.cover.multiplicity_of(placement),
                copies: placement.copies,
                counter,
            };
            let sets = union(&bits.exclusive, &bits.repeatable);
            moves.push(position, made, bits.exclusive.iter().copied().chain(sets));
        };

        let weight = self.cover.instance().tiles[placement.tile].weight * placement.copies;
        let Some(chosen_bit) = self.cover.chosen_bit() else {
            return add(weight, &bits);
        };
        add(0, &bits);
        set_bit(&mut bits.exclusive, chosen_bit);
        for _ in 0..weight {
            add(0, &bits);
        }
    }
}
