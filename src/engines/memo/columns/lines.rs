//! The lines that occur in one row, by number. A list holds only those numbers, so its cost does
//! not grow with the columns.

use std::collections::BTreeMap;

use crate::cover::{ANY_LENGTH, Cover, KeySet, Layer};
use crate::error::{Error, Result};
use crate::runtime::bytes_of;

/// Numbers have 32 bits, and one list may bring as many new lines as there are already.
const MOST_LINES: usize = 1 << 30;
const UNKNOWN: u32 = u32::MAX;

pub(super) struct Lines {
    all: KeySet,
    /// The distinct weights of the layer's moves.
    gains: Vec<Gain>,
    /// The number of each move's gain.
    gains_of_moves: Vec<usize>,
    bytes_of_gains: u64,
}

/// What some moves add to a line.
struct Gain {
    weights: Vec<u64>,
    /// The line that each line becomes, as far as that has been asked for.
    successors: Vec<u32>,
}

impl Lines {
    pub fn new(cover: &Cover, layer: &Layer) -> Self {
        let instance = cover.instance();
        let mut gains = Vec::new();
        let mut numbers = BTreeMap::new();
        let gain_of = |number: usize| {
            let made = &layer.moves()[number];
            // A move weighs its kind times its copies, so the two tell its gain.
            let kind = made.tile().map(|tile| instance.tiles[tile].weight);
            *numbers.entry((kind, made.weight)).or_insert_with(|| {
                gains.push(Gain {
                    weights: cover.weights_of(made),
                    successors: Vec::new(),
                });
                gains.len() - 1
            })
        };
        let gains_of_moves = (0..layer.moves().len()).map(gain_of).collect();
        Self {
            all: KeySet::new(instance.weights_per_tile()),
            bytes_of_gains: gains.iter().map(|gain| bytes_of(&gain.weights)).sum(),
            gains,
            gains_of_moves,
        }
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn weights(&self, line: u32) -> &[u64] {
        self.all.get::<ANY_LENGTH>(line as usize)
    }

    pub fn number_of(&mut self, weights: &[u64]) -> u32 {
        self.all.intern::<ANY_LENGTH>(weights) as u32
    }

    /// Gives for each line the one that this move turns it into, which is right at least for
    /// the `wanted` lines.
    pub fn after_move(&mut self, by_move: usize, wanted: &[u32]) -> Result<&[u32]> {
        if self.all.len() > MOST_LINES {
            return Err(Error::size("a row has more than the limit of 2^30 lines"));
        }
        let gain = &mut self.gains[self.gains_of_moves[by_move]];
        self.bytes_of_gains -= bytes_of(&gain.successors);
        gain.successors.resize(self.all.len(), UNKNOWN);
        self.bytes_of_gains += bytes_of(&gain.successors);
        let mut sum = Vec::new();
        for &line in wanted {
            let successor = &mut gain.successors[line as usize];
            if *successor == UNKNOWN {
                let before = self.all.get::<ANY_LENGTH>(line as usize).iter();
                sum.clear();
                sum.extend(before.zip(&gain.weights).map(|(old, more)| old + more));
                *successor = self.all.intern::<ANY_LENGTH>(&sum) as u32;
            }
        }
        Ok(&gain.successors)
    }

    pub fn bytes(&self) -> u64 {
        self.all.bytes() + self.bytes_of_gains
    }

    pub fn into_set(self) -> KeySet {
        self.all
    }
}
