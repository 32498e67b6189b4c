//! The claims that a tape makes as it goes.
//!
//! The graph of a pass sees only its own side of the cut. It would otherwise hold a copy of most of
//! itself for each claim. So a tape keeps the claim apart: it traces the graph once under each. A
//! *crossing* is what a move does across the cut, and takes a count from one trace to a later one.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::symbols::SymbolicCount;
use crate::cover::{ANY_LENGTH, Key, KeySet, Layer, overlap, union};
use crate::runtime::bytes_of;

/// The crossing of a move that keeps to the bits that the graph sees.
pub(super) const NO_CROSSING: u32 = u32::MAX;

/// The distinct crossings of a layer's moves.
pub(super) struct Crossings {
    /// The number of each move's crossing, or [`NO_CROSSING`].
    pub of_move: Vec<u32>,
    /// For each crossing, the bits that must be clear and then the bits that it sets.
    bits: KeySet,
}

impl Crossings {
    /// `unseen` are the bits that the graph does not see.
    pub fn new(layer: &Layer, unseen: &[u64]) -> Self {
        let mut bits = KeySet::new(2 * layer.words());
        let mut of_move = Vec::with_capacity(layer.moves().len());
        for number in 0..layer.moves().len() {
            let sets = layer.sets::<ANY_LENGTH>(number);
            if !overlap(sets, unseen) {
                of_move.push(NO_CROSSING);
                continue;
            }
            let both = layer.needs_clear::<ANY_LENGTH>(number).iter().chain(sets);
            let across = both.zip(unseen.iter().cycle());
            let across: Key = across.map(|(word, unseen)| word & unseen).collect();
            of_move.push(bits.intern::<ANY_LENGTH>(&across) as u32);
        }
        Self { of_move, bits }
    }

    fn words(&self) -> usize {
        self.bits.words() / 2
    }
}

/// A count that waits at a node for the trace of its claim.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub node: u32,
    pub count: SymbolicCount,
}

/// The result of a crossing under the claim that is being traced.
#[derive(Clone, Copy)]
enum Outcome {
    Collision,
    /// The crossing only sets marks that the claim has already.
    SameClaim,
    /// The number of the greater claim that it makes.
    Claim(u32),
}

/// The claims of one tape, each with the counts that wait for its trace.
pub(super) struct ClaimQueue<'a> {
    crossings: &'a Crossings,
    claims: KeySet,
    /// The arrivals under each claim. Lists past the last claim are empty, and kept for reuse.
    arrivals: Vec<Vec<Arrival>>,
    /// The claims that are still to be traced, each after its number of bits. A crossing only adds
    /// bits, so nothing can arrive under a claim once it is the least.
    untraced: BinaryHeap<Reverse<(u32, u32)>>,
    /// The claim that is being traced.
    current: usize,
    traces: u64,
    /// The outcome of each crossing, with the trace in which it was last found.
    outcomes: Vec<(u64, Outcome)>,
    arrival_bytes: u64,
}

impl<'a> ClaimQueue<'a> {
    pub fn new(crossings: &'a Crossings) -> Self {
        Self {
            crossings,
            claims: KeySet::new(crossings.words()),
            arrivals: Vec::new(),
            untraced: BinaryHeap::new(),
            current: 0,
            traces: 0,
            outcomes: vec![(0, Outcome::Collision); crossings.bits.len()],
            arrival_bytes: 0,
        }
    }

    /// Begins a tape, whose first claim is the empty one.
    pub fn restart(&mut self) {
        self.claims.clear();
        self.number_of(&Key::from_elem(0, self.crossings.words()));
    }

    /// Moves on to the next claim, and hands over its arrivals. It returns false if none is left.
    pub fn advance(&mut self, mut take: impl FnMut(&[Arrival])) -> bool {
        let Some(Reverse((_, claim))) = self.untraced.pop() else {
            return false;
        };
        self.current = claim as usize;
        self.traces += 1;
        take(&self.arrivals[self.current]);
        self.arrivals[self.current].clear();
        true
    }

    pub fn current(&self) -> &[u64] {
        self.claims.get::<ANY_LENGTH>(self.current)
    }

    /// Takes a count over a crossing. It returns true if the count stays in the current trace, and
    /// is then still the caller's to deliver.
    #[inline(always)]
    pub fn cross(&mut self, crossing: u32, arrival: Arrival) -> bool {
        let crossing = crossing as usize;
        if self.outcomes[crossing].0 != self.traces {
            self.outcomes[crossing] = (self.traces, self.outcome_of(crossing));
        }
        match self.outcomes[crossing].1 {
            Outcome::Collision => false,
            Outcome::SameClaim => true,
            Outcome::Claim(claim) => {
                let arrivals = &mut self.arrivals[claim as usize];
                let earlier_bytes = bytes_of(arrivals);
                arrivals.push(arrival);
                self.arrival_bytes += bytes_of(arrivals) - earlier_bytes;
                false
            }
        }
    }

    pub fn bytes(&self) -> u64 {
        self.claims.bytes() + bytes_of(&self.arrivals) + self.arrival_bytes
    }

    fn outcome_of(&mut self, crossing: usize) -> Outcome {
        let bits = self.crossings.bits.get::<ANY_LENGTH>(crossing);
        let (needs_clear, sets) = bits.split_at(self.crossings.words());
        if overlap(self.current(), needs_clear) {
            return Outcome::Collision;
        }
        let greater: Key = union(self.current(), sets).collect();
        match self.number_of(&greater) {
            claim if claim == self.current => Outcome::SameClaim,
            claim => Outcome::Claim(claim as u32),
        }
    }

    /// Returns the number of a claim, which joins the queue if it is new.
    fn number_of(&mut self, claim: &[u64]) -> usize {
        let known = self.claims.len();
        let number = self.claims.intern::<ANY_LENGTH>(claim);
        if number == known {
            let bits = claim.iter().map(|word| word.count_ones()).sum();
            self.untraced.push(Reverse((bits, number as u32)));
            if number == self.arrivals.len() {
                self.arrivals.push(Vec::new());
            }
        }
        number
    }
}
