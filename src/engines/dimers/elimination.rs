//! A determinant modulo one prime, by Gaussian elimination on just the unknowns near the scan.
//!
//! Each of those is held as a combination of a few others, the *parameters*:
//!
//! ```text
//! for each equation:
//!     if it has new unknowns:   the last is its pivot, and is a sum of the equation's others;
//!                               any more become parameters, as in the first row and below a hole
//!     if it has none:           it is a relation between the parameters; one is its pivot, and is
//!                               replaced in all that is held
//! ```
//!
//! Nearly all equations are of the first kind, and take only additions. So a board of n by n takes
//! about n^3 steps, where its band matrix would take n^4.

use std::io;

use fearless_simd::Level;

use super::matrix::{Matrix, Term, is_odd};
use crate::arith::vector::{Factor, Field};
use crate::engines::{SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;

/// Combinations are lengthened by this many residues at a time, so that they are whole vectors.
const LANES: usize = 16;
/// An elimination pauses after this much work, which takes about ten milliseconds.
const RESIDUES_PER_TURN: usize = 1 << 25;
/// Taking up an equation at all costs about as much as adding this many residues.
const RESIDUES_PER_EQUATION: usize = 512;

/// The memory of one elimination.
pub(super) fn bytes_for(matrix: &Matrix) -> u64 {
    let residues = (matrix.slots + 2) * matrix.slots.next_multiple_of(LANES);
    ((residues + matrix.equations().len()) * size_of::<u32>()) as u64
}

/// An entry of the matrix, modulo the prime.
#[derive(Clone, Copy)]
struct Coefficient {
    factor: Factor,
    negated_inverse: Factor,
}

/// The unknown that an equation was solved for, and what it was multiplied by there.
struct Pivot {
    unknown: u32,
    factor: Factor,
}

/// Several lie in one list and are changed by different threads, so each has its own cache lines.
#[repr(align(128))]
pub(super) struct Elimination {
    prime: u64,
    field: Field,
    /// For each equation that has been solved, the unknown that it was solved for.
    pivots: Vec<u32>,
    /// The product of what those unknowns were multiplied by.
    product: u32,
    /// By weight, positive and negative.
    coefficients: Vec<[Coefficient; 2]>,
    /// For each slot, `stride` residues. All past the first `width` are 0, as are all of a slot that
    /// holds nothing.
    combinations: Vec<u32>,
    stride: usize,
    width: usize,
    /// By slot.
    is_held: Vec<bool>,
    /// By place in a combination, its unknown.
    parameters: Vec<u32>,
    /// The places of the parameters that have been replaced.
    vacant: Vec<usize>,
    /// The terms of an equation, but for its new pivot.
    sum: Vec<u32>,
    /// That sum, solved for a parameter.
    relation: Vec<u32>,
    residues_in_turn: usize,
}

impl Elimination {
    pub fn new(matrix: &Matrix, prime: u64) -> Self {
        let field = Field::new(prime);
        let coefficient = |residue| Coefficient {
            factor: field.factor(residue),
            negated_inverse: field.factor(field.negative(field.inverse(residue))),
        };
        let with_both_signs = |&weight: &u128| {
            let residue = field.residue(weight);
            [residue, field.negative(residue)].map(coefficient)
        };
        let stride = matrix.slots.next_multiple_of(LANES);
        Self {
            prime,
            field,
            pivots: Vec::with_capacity(matrix.equations().len()),
            product: 1,
            coefficients: matrix.weights.iter().map(with_both_signs).collect(),
            combinations: vec![0; matrix.slots * stride],
            stride,
            width: 0,
            is_held: vec![false; matrix.slots],
            parameters: Vec::new(),
            vacant: Vec::new(),
            sum: vec![0; stride],
            relation: vec![0; stride],
            residues_in_turn: 0,
        }
    }

    pub fn prime(&self) -> u64 {
        self.prime
    }

    pub fn equations_solved(&self) -> usize {
        self.pivots.len()
    }

    /// Solves some more equations. After the last it gives the determinant, with the sign that makes
    /// that the count, or the count's square.
    pub fn take_turn(&mut self, matrix: &Matrix, simd: Level) -> Option<u64> {
        fearless_simd::dispatch!(simd, _ => self.solve_some(matrix)).map(u64::from)
    }

    #[inline(always)]
    fn solve_some(&mut self, matrix: &Matrix) -> Option<u32> {
        self.residues_in_turn = 0;
        for terms in matrix.equations_from(self.pivots.len()) {
            if self.residues_in_turn > RESIDUES_PER_TURN {
                return None;
            }
            let Some(pivot) = self.solve(terms) else {
                return Some(0);
            };
            self.product = self.field.product(self.product, pivot.factor);
            self.pivots.push(pivot.unknown);
            for term in terms {
                if term.is_last_use {
                    self.combination(term.slot as usize).fill(0);
                    self.is_held[term.slot as usize] = false;
                }
            }
            self.residues_in_turn += RESIDUES_PER_EQUATION + terms.len() * self.width;
        }
        if is_odd(std::mem::take(&mut self.pivots)) == matrix.is_negated {
            Some(self.product)
        } else {
            Some(self.field.negative(self.product))
        }
    }

    /// `None` if the matrix is singular.
    #[inline(always)]
    fn solve(&mut self, terms: &[Term]) -> Option<Pivot> {
        let mut newest = None;
        for term in terms {
            // The prime may divide a weight.
            let is_present = self.coefficient(term).factor.value != 0;
            if is_present
                && !self.is_held[term.slot as usize]
                && let Some(earlier) = newest.replace(term)
            {
                self.add_parameter(earlier)?;
            }
        }
        let width = self.width;
        self.sum[..width].fill(0);
        for term in terms {
            if self.is_held[term.slot as usize] {
                let factor = self.coefficient(term).factor;
                let combination = &self.combinations[term.slot as usize * self.stride..][..width];
                self.field
                    .add_multiple(&mut self.sum[..width], combination, factor);
            }
        }
        match newest {
            Some(term) => Some(self.define(term)),
            None => self.replace_a_parameter(),
        }
    }

    /// `None` if there would be more parameters than slots. Some choice of them then makes all that
    /// is held 0, so the matrix is singular.
    #[inline(always)]
    fn add_parameter(&mut self, term: &Term) -> Option<()> {
        let place = self.vacant.pop().unwrap_or(self.parameters.len());
        if place == self.stride {
            return None;
        }
        if place == self.parameters.len() {
            self.parameters.push(term.unknown);
            self.width = self.parameters.len().next_multiple_of(LANES);
        }
        self.parameters[place] = term.unknown;
        self.combination(term.slot as usize)[place] = 1;
        self.is_held[term.slot as usize] = true;
        Some(())
    }

    /// Holds the unknown that makes this term cancel the sum.
    #[inline(always)]
    fn define(&mut self, term: &Term) -> Pivot {
        let coefficient = self.coefficient(term);
        let slot = term.slot as usize;
        let combination = &mut self.combinations[slot * self.stride..][..self.width];
        self.field
            .add_multiple(combination, &self.sum, coefficient.negated_inverse);
        self.is_held[slot] = true;
        Pivot {
            unknown: term.unknown,
            factor: coefficient.factor,
        }
    }

    /// Makes the sum 0. `None` if it is so already.
    #[inline(always)]
    fn replace_a_parameter(&mut self) -> Option<Pivot> {
        let Self { field, width, .. } = *self;
        let place = self.sum[..width].iter().position(|&residue| residue != 0)?;
        let pivot = self.sum[place];
        let negated_inverse = field.factor(field.negative(field.inverse(pivot)));
        let relation = &mut self.relation[..width];
        relation.fill(0);
        field.add_multiple(relation, &self.sum, negated_inverse);
        // The relation has -1 in that place, so each combination is left with 0 there.
        for combination in self.combinations.chunks_exact_mut(self.stride) {
            if combination[place] != 0 {
                let factor = field.factor(combination[place]);
                field.add_multiple(combination, relation, factor);
            }
        }
        self.residues_in_turn += self.is_held.len() * width;
        self.vacant.push(place);
        Some(Pivot {
            unknown: self.parameters[place],
            factor: field.factor(pivot),
        })
    }

    #[inline(always)]
    fn coefficient(&self, term: &Term) -> Coefficient {
        self.coefficients[usize::from(term.weight)][usize::from(term.is_negative)]
    }

    #[inline(always)]
    fn combination(&mut self, slot: usize) -> &mut [u32] {
        &mut self.combinations[slot * self.stride..][..self.width]
    }
}

/// An elimination between two turns, in a checkpoint.
impl Elimination {
    pub fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        let is_held: Vec<_> = self.is_held.iter().map(|&it| u32::from(it)).collect();
        let vacant: Vec<_> = self.vacant.iter().map(|&place| place as u32).collect();
        out.words(&[self.prime, self.product.into()])?;
        let lists = [
            &self.pivots,
            &self.parameters,
            &vacant,
            &is_held,
            &self.combinations,
        ];
        lists.into_iter().try_for_each(|list| out.half_words(list))
    }

    /// Goes on from what [`Self::write`] wrote.
    pub fn read(matrix: &Matrix, saved: &mut SnapshotReader) -> Result<Self> {
        let [prime, product] = saved.words()?;
        if prime >= Field::PRIME_LIMIT || !primal_check::miller_rabin(prime) || product >= prime {
            return Err(unfit_checkpoint());
        }
        let mut elimination = Self::new(matrix, prime);
        elimination.product = product as u32;
        saved.half_words(&mut elimination.pivots)?;
        saved.half_words(&mut elimination.parameters)?;
        let (mut vacant, mut is_held) = (Vec::new(), Vec::new());
        saved.half_words(&mut vacant)?;
        saved.half_words(&mut is_held)?;
        saved.half_words(&mut elimination.combinations)?;
        elimination.vacant = vacant.into_iter().map(|place| place as usize).collect();
        elimination.is_held = is_held.into_iter().map(|it| it != 0).collect();
        elimination.width = elimination.parameters.len().next_multiple_of(LANES);
        if !elimination.suits(matrix) {
            return Err(unfit_checkpoint());
        }
        Ok(elimination)
    }

    fn suits(&self, matrix: &Matrix) -> bool {
        let equations = matrix.equations().len();
        let mut unknowns = self.pivots.iter().chain(&self.parameters);
        let mut residues = self.combinations.iter();
        self.pivots.len() <= equations
            && self.width <= self.stride
            && self.is_held.len() == matrix.slots
            && self.combinations.len() == matrix.slots * self.stride
            && self.vacant.iter().all(|&it| it < self.parameters.len())
            && unknowns.all(|&unknown| (unknown as usize) < equations)
            && residues.all(|&residue| u64::from(residue) < self.prime)
    }
}
