//! One far term of a linear recurrence, in a number of steps logarithmic in its index.

use dashu_int::ops::UnsignedAbs;
use dashu_int::{IBig, UBig};
use num_modular::ModularUnaryOps;

use super::dot;
use crate::Result;
use crate::run::Job;

/// Bostan and Mori's method, which halves the index by multiplying above and below by the denominator at -x. It never
/// divides, so any modulus will do.
pub(super) fn modulo(
    denominator: &[u64],
    terms: &[u64],
    mut index: u64,
    modulus: u64,
    job: &Job,
) -> Result<u64> {
    let product_at = |a: &[u64], b: &[u64], power: usize| {
        let skipped = (power + 1).saturating_sub(b.len());
        dot(
            a.iter()
                .skip(skipped)
                .copied()
                .zip(b[..=power - skipped].iter().rev().copied()),
            modulus,
        )
    };
    let length = denominator.len();
    let mut numerator: Vec<u64> = (0..length - 1)
        .map(|power| product_at(denominator, terms, power))
        .collect();
    let mut denominator = denominator.to_vec();
    while index > 0 {
        job.check()?;
        let mut mirrored = denominator.clone();
        mirrored
            .iter_mut()
            .skip(1)
            .step_by(2)
            .for_each(|odd| *odd = odd.negm(&modulus));
        numerator = (0..length - 1)
            .map(|half| product_at(&numerator, &mirrored, 2 * half + index as usize % 2))
            .collect();
        denominator = (0..length)
            .map(|half| product_at(&denominator, &mirrored, 2 * half))
            .collect();
        index /= 2;
    }
    Ok(numerator.first().copied().unwrap_or(0))
}

/// Raises x to half the index modulo the characteristic polynomial, whose coefficients stay small, and finishes with a
/// quadratic form. `terms` must be twice as many as the recurrence is long.
pub(super) fn exact(denominator: &[IBig], terms: &[UBig], index: u64, job: &Job) -> Result<UBig> {
    let (length, half) = (denominator.len() - 1, index / 2);
    let mut power = vec![IBig::ONE];
    for bit in (0..=half.max(1).ilog2()).rev() {
        let odd = (half >> bit & 1) as usize;
        let mut square = vec![IBig::ZERO; 2 * power.len() - 1 + odd];
        for (i, j) in (0..power.len()).flat_map(|i| (0..=i).map(move |j| (i, j))) {
            job.check()?;
            square[i + j + odd] += (&power[i] * &power[j]) << usize::from(i != j);
        }
        while square.len() > length {
            job.check()?;
            let top = square.pop().unwrap_or_default();
            square
                .iter_mut()
                .rev()
                .zip(&denominator[1..])
                .for_each(|(lower, coefficient)| *lower -= &top * coefficient);
        }
        power = square;
        job.progress(0.5_f64.powi(bit as i32 + 1));
    }
    let mut term = IBig::ZERO;
    for (i, outer) in power.iter().enumerate() {
        job.check()?;
        let inner: IBig = power
            .iter()
            .zip(&terms[i + index as usize % 2..])
            .map(|(inner, term)| inner * term)
            .sum();
        term += outer * inner;
    }
    Ok(term.unsigned_abs())
}
