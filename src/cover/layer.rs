//! The transition, which every DP in the crate shares.
//!
//! A state is a key, and it waits at its first site whose bit is clear. Only a move of that site
//! can set the bit, so each such move that fits gives one successor. Equal successors merge, and
//! their counts add. With middle anchors, one more move of each site leaves its cell open, for a
//! tile that is anchored at a later site.

use std::hash::{Hash, Hasher};
use std::ops::Range;

use super::counter::Counter;
use super::dead_ends::DeadEndSearch;
use super::keys::{ANY_LENGTH, has_bit, length, overlap, union};
use crate::error::Result;
use crate::runtime::{Budget, Reservation};

/// The sites of one stretch of the scan, in order, with the moves of each.
#[derive(Debug)]
pub(crate) struct Layer {
    /// The length of a key, in words.
    words: usize,
    sites: Vec<Site>,
    moves: Vec<Move>,
    /// The bits that must be clear for each move to fit, as keys side by side.
    needs_clear: Vec<u64>,
    /// The bits that each move sets, as keys side by side.
    sets: Vec<u64>,
    /// The search that drops dead states. A layer has one under middle anchors or foresight.
    dead_end_search: Option<DeadEndSearch>,
    reservation: Reservation,
}

/// A bit that the scan must get past, and the numbers of the moves that get past it.
#[derive(Debug, PartialEq)]
struct Site {
    bit: usize,
    moves: Range<usize>,
}

/// One way to get past a site. Its bits are kept in the [`Layer`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Move {
    pub tile: u32,
    pub weight: u32,
    /// The number of ways to make the move, by which it multiplies the count. It is never 0.
    pub multiplicity: u64,
    /// The number of copies that the move places, and adds to any counter.
    pub(super) copies: u32,
    pub(super) counter: Option<Counter>,
}

impl Move {
    /// The move that places no tile. It leaves a cell open for a later tile, or passes a stop.
    pub(super) const NO_TILE: Self = Self {
        tile: u32::MAX,
        weight: 0,
        multiplicity: 1,
        copies: 0,
        counter: None,
    };

    /// Returns the tile that the move places, if it places one.
    #[inline(always)]
    pub fn tile(&self) -> Option<usize> {
        (self.tile != Self::NO_TILE.tile).then_some(self.tile as usize)
    }

    pub fn has_counter(&self) -> bool {
        self.counter.is_some()
    }

    /// Adds the move to its counter in a key, and tells whether the supply allows that.
    #[inline(always)]
    pub(super) fn count_in(&self, key: &mut [u64]) -> bool {
        self.counter
            .is_none_or(|counter| counter.try_add(key, self.copies))
    }
}

impl Layer {
    /// Makes an empty layer, with memory reserved for this many sites and moves.
    pub(super) fn with_capacity(
        words: usize,
        sites: usize,
        moves: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let bytes_per_move = size_of::<Move>() + 2 * words * size_of::<u64>();
        let bytes = size_of::<Self>() + sites * size_of::<Site>() + moves * bytes_per_move;
        Ok(Self {
            reservation: budget.reserve(bytes as u64)?,
            words,
            sites: Vec::with_capacity(sites),
            moves: Vec::with_capacity(moves),
            needs_clear: Vec::with_capacity(moves * words),
            sets: Vec::with_capacity(moves * words),
            dead_end_search: None,
        })
    }

    pub(super) fn with_dead_end_search(mut self, search: DeadEndSearch) -> Result<Self> {
        self.reservation.grow(search.bytes())?;
        self.dead_end_search = Some(search);
        Ok(self)
    }

    #[inline(always)]
    pub fn dead_end_search(&self) -> Option<&DeadEndSearch> {
        self.dead_end_search.as_ref()
    }

    pub(super) fn push_site(&mut self, bit: usize) {
        let moves = self.moves.len()..self.moves.len();
        self.sites.push(Site { bit, moves });
    }

    /// Adds a move to the last site.
    pub(super) fn push_move(&mut self, new: Move, needs_clear: &[u64], sets: &[u64]) {
        self.moves.push(new);
        self.needs_clear.extend_from_slice(needs_clear);
        self.sets.extend_from_slice(sets);
        let site = self.sites.last_mut().expect("a move follows its site");
        site.moves.end = self.moves.len();
    }

    pub fn words(&self) -> usize {
        self.words
    }

    pub fn bytes(&self) -> u64 {
        self.reservation.bytes()
    }

    /// Returns the memory of one key for each move.
    pub(super) fn bytes_of_keys(&self) -> u64 {
        size_of_val(&self.sets[..]) as u64
    }

    /// Returns the number of sites. A state that has passed them all is said to wait at this
    /// number.
    #[inline(always)]
    pub fn end(&self) -> usize {
        self.sites.len()
    }

    #[inline(always)]
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Returns the numbers of one site's moves.
    #[inline(always)]
    pub fn moves_at(&self, site: usize) -> Range<usize> {
        self.sites[site].moves.clone()
    }

    #[inline(always)]
    pub fn needs_clear<const N: usize>(&self, number: usize) -> &[u64] {
        let words = length::<N>(self.words);
        &self.needs_clear[number * words..][..words]
    }

    #[inline(always)]
    pub fn sets<const N: usize>(&self, number: usize) -> &[u64] {
        let words = length::<N>(self.words);
        &self.sets[number * words..][..words]
    }

    /// Returns the first site, from `from` on, whose bit is clear in `key`, or else [`Self::end`].
    #[inline(always)]
    pub fn next_open_site(&self, key: &[u64], from: usize) -> usize {
        let sites = self.sites[from..].iter();
        from + sites.take_while(|site| has_bit(key, site.bit)).count()
    }

    /// Calls `emit(move, next_site, successor)` for each move of `site` that fits `key`. The
    /// successor waits at `next_site`. It is made in `scratch`, and `emit` may change it.
    #[inline(always)]
    pub fn expand<const N: usize>(
        &self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
        emit: impl FnMut(usize, usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        self.expand_among::<N>(self.moves_at(site), site, key, scratch, emit)
    }

    /// Works as [`Self::expand`] does, but tries only the moves that have these numbers.
    #[inline(always)]
    pub fn expand_among<const N: usize>(
        &self,
        numbers: impl Iterator<Item = usize>,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
        mut emit: impl FnMut(usize, usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        let words = length::<N>(self.words);
        let key = &key[..words];
        let successor = &mut scratch[..words];
        for number in numbers {
            if overlap(key, self.needs_clear::<N>(number)) {
                continue;
            }
            for (word, united) in successor.iter_mut().zip(union(key, self.sets::<N>(number))) {
                *word = united;
            }
            if self.moves[number].count_in(successor) {
                emit(number, self.next_open_site(successor, site + 1), successor)?;
            }
        }
        Ok(())
    }

    /// Tells whether a state that waits at `site` may lead to a tiling. It is true unless the layer
    /// has a search for dead ends, and that proves the state dead.
    #[inline(always)]
    pub fn may_be_live<const N: usize>(
        &self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
    ) -> bool {
        self.dead_end_search()
            .is_none_or(|search| search.may_be_live::<N>(site, key, scratch))
    }

    /// Tells whether [`Self::has_unfillable_site`] can hold for any key. It cannot if each site has
    /// a move that needs nothing but the site itself.
    pub fn can_have_unfillable_site(&self) -> bool {
        let needs_one_bit = |number| {
            let words = self.needs_clear::<ANY_LENGTH>(number).iter();
            words.map(|word| word.count_ones()).sum::<u32>() == 1
        };
        !(0..self.end()).all(|site| self.moves_at(site).any(needs_one_bit))
    }

    /// Tells whether some site is open that no fitting move would fill. Such a state is dead. Tiles
    /// must be anchored at their first cells.
    pub fn has_unfillable_site<const N: usize>(&self, key: &[u64], scratch: &mut [u64]) -> bool {
        let words = length::<N>(self.words);
        let key = &key[..words];
        let fillable = &mut scratch[..words];
        fillable.copy_from_slice(key);
        for site in &self.sites {
            for number in site.moves.clone() {
                // Whether a move fits is too irregular to branch on, so it becomes a mask.
                let if_it_fits = if overlap(key, self.needs_clear::<N>(number)) {
                    0
                } else {
                    !0
                };
                for (word, bits) in fillable.iter_mut().zip(self.sets::<N>(number)) {
                    *word |= bits & if_it_fits;
                }
            }
            // A tile is placed at the first site that it fills, so no later move fills this one.
            if !has_bit(fillable, site.bit) {
                return true;
            }
        }
        false
    }
}

impl PartialEq for Layer {
    fn eq(&self, other: &Self) -> bool {
        // Naming every field makes a new one fail to compile until it is compared.
        let Self {
            words,
            sites,
            moves,
            needs_clear,
            sets,
            dead_end_search,
            reservation: _,
        } = self;
        (words, sites, moves) == (&other.words, &other.sites, &other.moves)
            && (needs_clear, sets) == (&other.needs_clear, &other.sets)
            && *dead_end_search == other.dead_end_search
    }
}

impl Eq for Layer {}

impl Hash for Layer {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.sets.hash(hasher);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Makes a layer with sites on bits 0, 1, and so on. Each move is given as the bits that must
    /// be clear and the bits that it sets.
    fn layer(sites: &[&[(u64, u64)]]) -> Layer {
        let plain = Move {
            tile: 0,
            weight: 0,
            multiplicity: 1,
            copies: 1,
            counter: None,
        };
        let mut layer = Layer::with_capacity(1, sites.len(), 8, &Budget::new(None)).unwrap();
        for (bit, moves) in sites.iter().enumerate() {
            layer.push_site(bit);
            for &(needs_clear, sets) in *moves {
                layer.push_move(plain, &[needs_clear], &[sets]);
            }
        }
        layer
    }

    fn successors(layer: &Layer, key: u64) -> Vec<(usize, u64)> {
        let mut found = Vec::new();
        let note = |_, site, successor: &mut [u64]| {
            found.push((site, successor[0]));
            Ok(())
        };
        layer.expand::<1>(0, &[key], &mut [0], note).unwrap();
        found
    }

    #[test]
    fn a_successor_skips_the_sites_that_are_filled() {
        let layer = layer(&[&[(0b001, 0b001), (0b011, 0b011)], &[], &[]]);
        assert_eq!(successors(&layer, 0b100), [(1, 0b101), (3, 0b111)]);
        assert_eq!(successors(&layer, 0b010), [(2, 0b011)]);
    }

    #[test]
    fn a_bit_that_need_not_be_clear_may_be_set_again() {
        let layer = layer(&[&[(0b001, 0b101)]]);
        assert_eq!(successors(&layer, 0b100), [(1, 0b101)]);
    }

    #[test]
    fn a_site_that_no_fitting_move_sets_is_unfillable() {
        let dominoes = layer(&[&[(0b011, 0b011)], &[(0b110, 0b110)], &[]]);
        assert!(dominoes.can_have_unfillable_site());
        assert!(dominoes.has_unfillable_site::<1>(&[0b010], &mut [0]));
        assert!(!dominoes.has_unfillable_site::<1>(&[0b001], &mut [0]));
    }
}
