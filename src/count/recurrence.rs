//! The recurrence. Every DP in the crate is this transition with some way of storing its states.
//!
//! A state is a key whose bits are the covered cells. Its first uncovered station can only be covered by a placement
//! that starts there, so each such placement that fits gives one successor.

use std::ops::Range;

use super::keys::{has_bit, length, overlap, unite};
use crate::Result;

/// A run of cells to cover in order, with the placements that start at each.
#[derive(Debug, Default)]
pub(crate) struct Sweep {
    pub words: usize,
    pub stations: Vec<Station>,
    pub choices: Vec<Choice>,
    /// The bits that each choice sets, `words` apiece.
    pub masks: Vec<u64>,
}

#[derive(Debug)]
pub(crate) struct Station {
    pub bit: usize,
    pub choices: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub tile: u32,
    pub copies: u32,
    pub weight: u32,
    pub counter: Option<Counter>,
}

/// A field of the key that counts the copies of a tile in limited supply.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counter {
    pub word: usize,
    pub shift: u32,
    pub most: u64,
}

impl Counter {
    #[inline(always)]
    pub fn read(self, key: &[u64]) -> u64 {
        key[self.word] >> self.shift & u64::MAX >> self.most.leading_zeros()
    }
}

impl Sweep {
    #[inline(always)]
    pub fn mask<const N: usize>(&self, choice: usize) -> &[u64] {
        let words = length::<N>(self.words);
        &self.masks[choice * words..][..words]
    }

    /// The first station, from `from` on, that `key` leaves uncovered; or the number of stations if there is none.
    #[inline(always)]
    pub fn settle(&self, key: &[u64], from: usize) -> usize {
        from + self.stations[from..]
            .iter()
            .take_while(|station| has_bit(key, station.bit))
            .count()
    }

    /// Calls `emit(choice, station, successor)` for each way to cover `station`. `next` is scratch space.
    #[inline(always)]
    pub fn expand<const N: usize>(
        &self,
        station: usize,
        key: &[u64],
        next: &mut [u64],
        emit: impl FnMut(usize, usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        self.expand_among::<N>(
            self.stations[station].choices.clone(),
            station,
            key,
            next,
            emit,
        )
    }

    /// As [`Self::expand`], for some of the station's choices.
    #[inline(always)]
    pub fn expand_among<const N: usize>(
        &self,
        choices: impl Iterator<Item = usize>,
        station: usize,
        key: &[u64],
        next: &mut [u64],
        mut emit: impl FnMut(usize, usize, &mut [u64]) -> Result<()>,
    ) -> Result<()> {
        let words = length::<N>(self.words);
        let (key, next) = (&key[..words], &mut next[..words]);
        for choice in choices {
            let mask = self.mask::<N>(choice);
            if overlap(key, mask) {
                continue;
            }
            unite(next, key, mask);
            if let Choice {
                counter: Some(counter),
                copies,
                ..
            } = self.choices[choice]
            {
                if counter.read(key) + u64::from(copies) > counter.most {
                    continue;
                }
                next[counter.word] += u64::from(copies) << counter.shift;
            }
            emit(choice, self.settle(next, station + 1), next)?;
        }
        Ok(())
    }

    /// Takes each choice that is the only one to fit, so long as it `is_silent`, and gives the station where that ends.
    /// `None` if nothing fits there.
    #[inline(always)]
    pub fn follow_forced<const N: usize>(
        &self,
        mut station: usize,
        key: &mut [u64],
        is_silent: &[bool],
    ) -> Option<usize> {
        let key = &mut key[..length::<N>(self.words)];
        while let Some(Station { choices, .. }) = self.stations.get(station) {
            let mut fitting = choices
                .clone()
                .filter(|&choice| !overlap(key, self.mask::<N>(choice)));
            let only = fitting.next()?;
            if !is_silent[only] || fitting.next().is_some() {
                break;
            }
            key.iter_mut()
                .zip(self.mask::<N>(only))
                .for_each(|(word, mask)| *word |= mask);
            station = self.settle(key, station + 1);
        }
        Some(station)
    }

    /// Whether some station has no placement that covers it alone. If each has one, no state is ever stuck.
    pub fn can_stick(&self) -> bool {
        let is_single = |choice| {
            self.mask::<0>(choice)
                .iter()
                .map(|word| word.count_ones())
                .sum::<u32>()
                == 1
        };
        !self
            .stations
            .iter()
            .all(|station| station.choices.clone().any(is_single))
    }

    /// Whether some station is uncovered and no placement that fits would cover it. Such a state is dead.
    pub fn is_stuck<const N: usize>(&self, key: &[u64], coverable: &mut [u64]) -> bool {
        let words = length::<N>(self.words);
        let (key, coverable) = (&key[..words], &mut coverable[..words]);
        coverable.copy_from_slice(key);
        for mask in self.masks.chunks_exact(words) {
            let fits = if overlap(key, mask) { 0 } else { u64::MAX };
            coverable
                .iter_mut()
                .zip(mask)
                .for_each(|(coverable, mask)| *coverable |= mask & fits);
        }
        self.settle(coverable, 0) < self.stations.len()
    }
}
