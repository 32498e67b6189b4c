//! A determinant modulo one prime, by Gaussian elimination on just the unknowns near the scan.
//!
//! An unknown is held in a slot from the first equation that has it to the last. It is held as a
//! linear combination of a few other unknowns, the *parameters*:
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

use super::matrix::{KasteleynMatrix, Term, is_odd};
use crate::arith::vector::{Factor, PrimeField};
use crate::engines::{SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;

/// Combinations are lengthened by this many residues at a time, so that they are whole vectors.
const LANES: usize = 16;
/// An elimination pauses after a *turn* of this much work, which takes about ten milliseconds.
const RESIDUES_PER_TURN: usize = 1 << 25;
/// Taking up an equation at all costs about as much as adding this many residues.
const RESIDUES_PER_EQUATION: usize = 512;

/// Returns the memory that one elimination takes.
pub(super) fn bytes_for(matrix: &KasteleynMatrix) -> u64 {
    let residues = (matrix.slots + 2) * matrix.slots.next_multiple_of(LANES);
    ((residues + matrix.equations().len()) * size_of::<u32>()) as u64
}

/// An entry of the matrix modulo the prime, ready to multiply by and to divide by.
#[derive(Clone, Copy)]
struct ModularEntry {
    factor: Factor,
    negated_inverse: Factor,
}

/// The unknown that an equation was solved for, and its coefficient in that equation.
struct Pivot {
    unknown: u32,
    factor: Factor,
}

/// An elimination that is under way. Several lie in one list and are changed by different threads,
/// so each has its own cache lines.
#[repr(align(128))]
pub(super) struct Elimination {
    prime: u64,
    field: PrimeField,
    /// For each equation that has been solved, the unknown that it was solved for.
    pivots: Vec<u32>,
    /// The product of the coefficients of those unknowns.
    product: u32,
    /// The positive and the negative entry for each of the matrix's weights.
    coefficients: Vec<[ModularEntry; 2]>,
    /// The combination of each slot, as `stride` residues with a column for each parameter. All
    /// past the first `width` are 0, as are all those of a slot that holds nothing.
    combinations: Vec<u32>,
    stride: usize,
    /// The number of columns that have been used, rounded up to whole vectors.
    width: usize,
    /// Tells for each slot whether it holds an unknown.
    is_held: Vec<bool>,
    /// The unknown that each column of a combination stands for.
    parameters: Vec<u32>,
    /// The columns of the parameters that have been replaced, which new parameters can take.
    vacant: Vec<usize>,
    /// The sum of the current equation's terms, apart from its new pivot, as a combination.
    sum: Vec<u32>,
    /// That sum, scaled so that it has -1 for the parameter that is being replaced.
    relation: Vec<u32>,
    /// The work that the current turn has done, in residues added.
    residues_in_turn: usize,
}

impl Elimination {
    pub fn new(matrix: &KasteleynMatrix, prime: u64) -> Self {
        let field = PrimeField::new(prime);
        let coefficient = |residue| ModularEntry {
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

    /// Solves some more equations. After the last it returns the determinant, with the sign that
    /// makes it the count, or the count's square.
    pub fn take_turn(&mut self, matrix: &KasteleynMatrix, simd: Level) -> Option<u64> {
        fearless_simd::dispatch!(simd, _ => self.solve_some(matrix)).map(u64::from)
    }

    #[inline(always)]
    fn solve_some(&mut self, matrix: &KasteleynMatrix) -> Option<u32> {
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

    /// Solves one equation for one unknown. The result is `None` if the matrix is singular.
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

    /// Makes the term's unknown a parameter. The result is `None` if there would be more parameters
    /// than slots. Some choice of them then makes all that is held 0, so the matrix is singular.
    #[inline(always)]
    fn add_parameter(&mut self, term: &Term) -> Option<()> {
        let column = self.vacant.pop().unwrap_or(self.parameters.len());
        if column == self.stride {
            return None;
        }
        if column == self.parameters.len() {
            self.parameters.push(term.unknown);
            self.width = self.parameters.len().next_multiple_of(LANES);
        }
        self.parameters[column] = term.unknown;
        self.combination(term.slot as usize)[column] = 1;
        self.is_held[term.slot as usize] = true;
        Some(())
    }

    /// Holds the term's unknown as the combination that makes the term cancel the sum.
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

    /// Solves "the sum is 0" for one parameter, and substitutes that in every combination. The
    /// result is `None` if the sum is 0 whatever the parameters are, since the matrix is then
    /// singular.
    #[inline(always)]
    fn replace_a_parameter(&mut self) -> Option<Pivot> {
        let Self { field, width, .. } = *self;
        let column = self.sum[..width].iter().position(|&residue| residue != 0)?;
        let pivot = self.sum[column];
        let negated_inverse = field.factor(field.negative(field.inverse(pivot)));
        let relation = &mut self.relation[..width];
        relation.fill(0);
        field.add_multiple(relation, &self.sum, negated_inverse);
        // The relation has -1 in that column, so each combination is left with 0 there.
        for combination in self.combinations.chunks_exact_mut(self.stride) {
            if combination[column] != 0 {
                let factor = field.factor(combination[column]);
                field.add_multiple(combination, relation, factor);
            }
        }
        self.residues_in_turn += self.is_held.len() * width;
        self.vacant.push(column);
        Some(Pivot {
            unknown: self.parameters[column],
            factor: field.factor(pivot),
        })
    }

    #[inline(always)]
    fn coefficient(&self, term: &Term) -> ModularEntry {
        self.coefficients[usize::from(term.weight)][usize::from(term.is_negative)]
    }

    #[inline(always)]
    fn combination(&mut self, slot: usize) -> &mut [u32] {
        &mut self.combinations[slot * self.stride..][..self.width]
    }
}

/// These methods save and restore an elimination between two turns, for a checkpoint.
impl Elimination {
    pub fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        let is_held: Vec<_> = self.is_held.iter().map(|&it| u32::from(it)).collect();
        let vacant: Vec<_> = self.vacant.iter().map(|&column| column as u32).collect();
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

    /// Restores the elimination that [`Self::write`] saved.
    pub fn read(matrix: &KasteleynMatrix, saved: &mut SnapshotReader) -> Result<Self> {
        let [prime, product] = saved.words()?;
        if prime >= PrimeField::PRIME_LIMIT
            || !primal_check::miller_rabin(prime)
            || product >= prime
        {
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
        elimination.vacant = vacant.into_iter().map(|column| column as usize).collect();
        elimination.is_held = is_held.into_iter().map(|it| it != 0).collect();
        elimination.width = elimination.parameters.len().next_multiple_of(LANES);
        if !elimination.suits(matrix) {
            return Err(unfit_checkpoint());
        }
        Ok(elimination)
    }

    /// Tells whether restored lists have the lengths and the ranges that this matrix allows.
    fn suits(&self, matrix: &KasteleynMatrix) -> bool {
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
