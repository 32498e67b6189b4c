//! The generating function of a strip's counts.

use std::collections::VecDeque;

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};

use super::shortest;
use crate::error::Result;
use crate::runtime::{Control, Limits};

/// A fraction of polynomials in lowest terms, each with its lowest power first.
pub(crate) struct Series {
    pub numerator: Vec<IBig>,
    pub denominator: Vec<IBig>,
    /// The terms that come before the recurrence takes over.
    pub initial: Vec<UBig>,
}

impl Series {
    /// Finds the series that has these first terms, which must be exact, and as many as the
    /// automaton needs.
    pub fn fitting(terms: &[UBig], control: &Control) -> Result<Self> {
        let denominator = shortest::exact(terms, control)?;
        let initial = &terms[..denominator.len() - 1];
        let coefficient = |power| shortest::product_at(&denominator, initial, power);
        let numerator = (0..initial.len()).map(coefficient).collect();
        Ok(Self {
            numerator: without_top_zeros(numerator),
            denominator: without_top_zeros(denominator),
            initial: initial.to_vec(),
        })
    }

    /// Finds the series of every `step`th term of the counts that start as `initial` and go on by
    /// `coefficients`.
    ///
    /// Those come from a matrix with a row for each initial term, and these from a power of it. So
    /// twice as many terms as it has rows are enough to prove their recurrence.
    pub fn of_every_nth(
        step: usize,
        coefficients: &[IBig],
        initial: &[UBig],
        limits: &Limits,
    ) -> Result<Self> {
        let mut held = limits.budget.reserve_nothing();
        let mut kept = Vec::new();
        let mut newest_first = VecDeque::new();
        for length in 0..2 * initial.len() * step {
            limits.control.check()?;
            let term = initial.get(length).cloned().unwrap_or_else(|| {
                let products = coefficients.iter().zip(&newest_first).map(|(c, a)| c * a);
                products.sum::<IBig>().unsigned_abs()
            });
            if length % step == 0 {
                kept.push(term.clone());
                // No term so far is much longer than the last that is not 0.
                let bytes = (kept.len() + newest_first.len()) * size_of_val(term.as_words());
                held.resize(held.bytes().max(bytes as u64))?;
            }
            newest_first.push_front(term);
            newest_first.truncate(coefficients.len());
        }
        Self::fitting(&kept, &limits.control)
    }
}

fn without_top_zeros(mut polynomial: Vec<IBig>) -> Vec<IBig> {
    while polynomial.last().is_some_and(IBig::is_zero) {
        polynomial.pop();
    }
    polynomial
}
