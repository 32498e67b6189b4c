//! One far term of a linear recurrence, in a number of steps logarithmic in its index.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use num_modular::ModularUnaryOps;

use super::dot::coefficient_of_product;
use crate::error::Result;
use crate::runtime::Control;

/// Finds a term modulo any number, by Bostan and Mori's method. Multiplying the generating function
/// above and below by the denominator at -x leaves only even powers below. So only every other
/// power above matters, and the index halves. It never divides.
pub(super) fn modulo(
    denominator: &[u64],
    terms: &[u64],
    mut index: u64,
    modulus: u64,
    control: &Control,
) -> Result<u64> {
    let order = denominator.len() - 1;
    let product = |a: &[u64], b: &[u64], power| coefficient_of_product(a, b, power, modulus);
    let mut numerator: Vec<u64> = (0..order)
        .map(|at| product(denominator, terms, at))
        .collect();
    let mut denominator = denominator.to_vec();
    while index > 0 {
        control.check()?;
        let mut at_minus_x = denominator.clone();
        for odd in at_minus_x.iter_mut().skip(1).step_by(2) {
            *odd = odd.negm(&modulus);
        }
        let parity = (index % 2) as usize;
        let above = |half| product(&numerator, &at_minus_x, 2 * half + parity);
        numerator = (0..order).map(above).collect();
        let below = |half| product(&denominator, &at_minus_x, 2 * half);
        denominator = (0..=order).map(below).collect();
        index /= 2;
    }
    Ok(numerator.first().copied().unwrap_or(0))
}

/// The way to an exact far term.
///
/// If x^n is `p0 + p1 x + ...` modulo the characteristic polynomial, then term n is
/// `p0 a(0) + p1 a(1) + ...`. So x is raised to half the index by squaring, and the last and
/// dearest square is folded into that sum.
pub(super) struct Squaring {
    pub denominator: Vec<IBig>,
    /// The first terms, of which there are at least twice as many as the recurrence is long.
    pub terms: Vec<UBig>,
    /// x raised to the leading bits of half the index, lowest coefficient first.
    pub power: Vec<IBig>,
    /// The bits of half the index that are still to be taken in.
    pub bits_left: u32,
}

impl Squaring {
    pub fn new(denominator: Vec<IBig>, terms: Vec<UBig>, index: u64) -> Self {
        Self {
            denominator,
            terms,
            power: vec![IBig::ONE],
            bits_left: (index / 2).max(1).ilog2() + 1,
        }
    }

    /// Takes in the next bit. If that is stopped, nothing has changed.
    pub fn square(&mut self, index: u64, control: &Control) -> Result<()> {
        let bit = self.bits_left - 1;
        // A set bit multiplies the square by x.
        let shift = ((index / 2) >> bit & 1) as usize;
        let mut square = vec![IBig::ZERO; (2 * self.power.len()).saturating_sub(1) + shift];
        for (i, a) in self.power.iter().enumerate() {
            for (j, b) in self.power[..i].iter().enumerate() {
                control.check()?;
                square[i + j + shift] += (a * b) << 1;
            }
            square[2 * i + shift] += a * a;
        }
        self.power = self.reduced(square, control)?;
        self.bits_left = bit;
        Ok(())
    }

    /// Replaces each power that is too high by the lower ones that the recurrence gives for it.
    fn reduced(&self, mut polynomial: Vec<IBig>, control: &Control) -> Result<Vec<IBig>> {
        let coefficients = &self.denominator[1..];
        while polynomial.len() > coefficients.len() {
            control.check()?;
            let top = polynomial.pop().unwrap_or_default();
            for (lower, coefficient) in polynomial.iter_mut().rev().zip(coefficients) {
                *lower -= &top * coefficient;
            }
        }
        Ok(polynomial)
    }

    /// The term, once no bits are left.
    pub fn finish(&self, index: u64, control: &Control) -> Result<UBig> {
        let parity = (index % 2) as usize;
        let mut term = IBig::ZERO;
        for (i, outer) in self.power.iter().enumerate() {
            control.check()?;
            let pairs = self.power.iter().zip(&self.terms[i + parity..]);
            let inner: IBig = pairs.map(|(coefficient, term)| coefficient * term).sum();
            term += outer * inner;
        }
        Ok(term.unsigned_abs())
    }
}
