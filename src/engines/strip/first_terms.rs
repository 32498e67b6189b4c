//! The counts for 0, 1, 2, ... rows, by multiplying a vector by the strip's matrix.

use std::collections::BTreeMap;

use dashu_int::UBig;

use super::automaton::Automaton;
use super::dot::dot;
use super::matrix::MatrixEntry;
use crate::arith::Ring;
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::Result;
use crate::runtime::{BYTES_PER_INTEGER_WORD, Budget, Limits, Reservation};

/// An integer's own fields and its allocation's, counted as words.
const WORDS_OF_OVERHEAD: usize = 4;

/// The scan that makes the first terms. A step is one term.
pub(crate) struct FirstTerms<'a> {
    matrix: StepMatrix<'a>,
    needed: usize,
    /// For each state, the ways from it to the goal in as many rows as there are terms.
    pub(super) ways: Vec<UBig>,
    pub(super) terms: Vec<UBig>,
    reservation: Reservation,
}

enum StepMatrix<'a> {
    /// Each row's states, filed by their number of ways. Those of one number are summed first,
    /// since adding is much cheaper than multiplying.
    Exact(Vec<Vec<(&'a UBig, Vec<u32>)>>),
    /// Each row's states with their ways, as residues.
    Modulo(u64, Vec<Vec<(u32, u64)>>),
}

impl<'a> FirstTerms<'a> {
    pub fn new(automaton: &'a Automaton, ring: Ring, budget: &Budget) -> Self {
        let mut ways = vec![UBig::ZERO; automaton.states()];
        ways[automaton.goal()] = ring.reduce(UBig::ONE);
        // The strip of no rows has its one tiling under any rule.
        ways[0] = ring.reduce(UBig::ONE);
        Self {
            matrix: StepMatrix::new(automaton, ring),
            needed: automaton.terms_needed(),
            ways,
            terms: Vec::new(),
            reservation: budget.reserve_nothing(),
        }
    }

    pub fn terms(&self) -> &[UBig] {
        &self.terms
    }

    pub(super) fn is_complete(&self) -> bool {
        self.terms.len() >= self.needed
    }

    /// Gives the memory of the terms, and of the ways before a step and after it.
    pub(super) fn bytes(&self) -> u64 {
        let lengths = self.ways.iter().map(|ways| ways.as_words().len());
        let words = lengths.max().unwrap_or(0) + WORDS_OF_OVERHEAD;
        let integers = 2 * self.ways.len() + self.terms.len();
        (integers * words * BYTES_PER_INTEGER_WORD) as u64
    }
}

impl Scan for FirstTerms<'_> {
    fn survives_interruption(&self) -> bool {
        true
    }

    fn step(&mut self, _: &Limits) -> Result<Status> {
        self.reservation.resize(self.bytes())?;
        self.terms.push(self.ways[0].clone());
        self.ways = self.matrix.times(&self.ways);
        Ok(Status::finished_if(self.is_complete()))
    }

    fn progress(&self) -> f64 {
        let done = self.terms.len() as f64 / self.needed as f64;
        match self.matrix {
            // Exact terms lengthen as they go.
            StepMatrix::Exact(_) => done * done,
            StepMatrix::Modulo(..) => done,
        }
    }

    fn effort(&self) -> Effort {
        Effort::default()
    }
}

impl<'a> StepMatrix<'a> {
    fn new(automaton: &'a Automaton, ring: Ring) -> Self {
        let rows = automaton.rows().iter();
        let Ring::Modulo(modulus) = ring else {
            return Self::Exact(rows.map(|row| states_by_ways(row)).collect());
        };
        let reduced = |entry: &MatrixEntry| (entry.state, &entry.ways % modulus);
        Self::Modulo(
            modulus,
            rows.map(|row| row.iter().map(reduced).collect()).collect(),
        )
    }

    fn times(&self, vector: &[UBig]) -> Vec<UBig> {
        match self {
            Self::Exact(rows) => rows.iter().map(|row| exact_dot(row, vector)).collect(),
            Self::Modulo(modulus, rows) => {
                let residues: Vec<u64> = vector.iter().map(|item| item % *modulus).collect();
                let pair = |&(state, ways): &(u32, u64)| (residues[state as usize], ways);
                let products = rows.iter().map(|row| dot(row.iter().map(pair), *modulus));
                products.map(UBig::from).collect()
            }
        }
    }
}

fn states_by_ways(row: &[MatrixEntry]) -> Vec<(&UBig, Vec<u32>)> {
    let mut states: BTreeMap<&UBig, Vec<u32>> = BTreeMap::new();
    for entry in row {
        states.entry(&entry.ways).or_default().push(entry.state);
    }
    states.into_iter().collect()
}

fn exact_dot(row: &[(&UBig, Vec<u32>)], vector: &[UBig]) -> UBig {
    let add_item = |sum: UBig, &state: &u32| sum + &vector[state as usize];
    let product =
        |(ways, states): &(&UBig, Vec<u32>)| states.iter().fold(UBig::ZERO, add_item) * *ways;
    row.iter().map(product).sum()
}
