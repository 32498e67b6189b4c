//! The generating function of a strip's counts.

use dashu_int::{IBig, UBig};

use super::shortest;
use crate::error::Result;
use crate::run::Control;

/// A fraction of polynomials in lowest terms, each with its lowest power first.
pub(crate) struct Series {
    pub numerator: Vec<IBig>,
    pub denominator: Vec<IBig>,
    /// The terms that come before the recurrence takes over.
    pub initial: Vec<UBig>,
}

impl Series {
    /// `terms` must be exact, and as many as the automaton needs.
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
}

fn without_top_zeros(mut polynomial: Vec<IBig>) -> Vec<IBig> {
    while polynomial.last().is_some_and(IBig::is_zero) {
        polynomial.pop();
    }
    polynomial
}
