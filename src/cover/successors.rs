//! Finds the successors of states without adding them to any set, so that threads can share the
//! work.

use super::fits::FitIndex;
use super::keys::{ANY_LENGTH, length, union};
use super::layer::Layer;
use crate::error::Result;
use crate::grid::ones;
use crate::runtime::{Budget, Reservation};

/// The transition of one layer, as a graph of `split` sees it.
pub(crate) struct Expander<'a> {
    pub(super) layer: &'a Layer,
    /// Tells for each move whether it is *skippable*: the caller need not see it on an edge. Such a
    /// move must have no counter.
    is_skippable: &'a [bool],
    /// The bits that must be clear for each move to fit, with a list for each site.
    needs_clear: FitIndex,
    /// The bits that each move sets, as keys side by side.
    sets: Vec<u64>,
    _reservation: Reservation,
}

impl<'a> Expander<'a> {
    /// Its moves neither test nor set the `unseen` bits, of which no site may have one.
    pub fn new(
        layer: &'a Layer,
        unseen: &[u64],
        is_skippable: &'a [bool],
        budget: &Budget,
    ) -> Result<Self> {
        let reservation =
            budget.reserve(layer.bytes_of_keys() * (FitIndex::MOST_GROWTH as u64 + 1))?;
        let seen_bits = |bits_of_move: fn(&Layer, usize) -> &[u64]| {
            let keys = (0..layer.moves().len()).map(|number| bits_of_move(layer, number));
            let words = keys.flat_map(|key| key.iter().zip(unseen));
            words.map(|(word, unseen)| word & !unseen).collect()
        };
        let needs_clear = seen_bits(Layer::needs_clear::<ANY_LENGTH>);
        let moves_of_sites = (0..layer.end()).map(|site| layer.moves_at(site).len());
        Ok(Self {
            layer,
            is_skippable,
            needs_clear: FitIndex::new(layer.words(), needs_clear, moves_of_sites),
            sets: seen_bits(Layer::sets::<ANY_LENGTH>),
            _reservation: reservation,
        })
    }

    /// Calls `emit(move, next_site, successor)` for each move that fits a state that waits at
    /// `site`. Each successor has been taken on through skippable moves while they were forced.
    #[inline(always)]
    pub(super) fn expand<const N: usize>(
        &self,
        site: usize,
        key: &[u64],
        scratch: &mut [u64],
        mut emit: impl FnMut(usize, usize, &[u64]),
    ) {
        if !self.layer.may_be_live::<N>(site, key, scratch) {
            return;
        }
        let successor = &mut scratch[..length::<N>(self.layer.words())];
        for roster in self.needs_clear.rosters(site) {
            for bit in ones(self.needs_clear.fitting::<N>(roster, key)) {
                let number = roster.patterns.start + bit;
                for (word, united) in successor.iter_mut().zip(union(key, self.sets::<N>(number))) {
                    *word = united;
                }
                if self.layer.moves()[number].count_in(successor)
                    && let Some(next_site) = self.follow_forced::<N>(site, successor)
                {
                    emit(number, next_site, successor);
                }
            }
        }
    }

    #[inline(always)]
    fn sets<const N: usize>(&self, number: usize) -> &[u64] {
        let words = length::<N>(self.layer.words());
        &self.sets[number * words..][..words]
    }

    /// Makes forced moves on a key that has just passed a site, and returns the site at which it
    /// then waits. A move is made only if it is skippable and no other fits. The result is `None`
    /// if the state comes to a site where nothing fits.
    #[inline(always)]
    fn follow_forced<const N: usize>(&self, mut site: usize, key: &mut [u64]) -> Option<usize> {
        loop {
            site = self.layer.next_open_site(key, site + 1);
            if site == self.layer.end() {
                return Some(site);
            }
            let mut only_move = None;
            for roster in self.needs_clear.rosters(site) {
                let fitting = self.needs_clear.fitting::<N>(roster, key);
                if fitting == 0 {
                    continue;
                }
                if only_move.is_some() || fitting & (fitting - 1) != 0 {
                    return Some(site);
                }
                only_move = Some(roster.patterns.start + fitting.trailing_zeros() as usize);
            }
            let only_move = only_move?;
            if !self.is_skippable[only_move] {
                return Some(site);
            }
            for (word, bits) in key.iter_mut().zip(self.sets::<N>(only_move)) {
                *word |= bits;
            }
        }
    }
}
