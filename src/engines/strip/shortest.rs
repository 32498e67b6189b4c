//! The shortest linear recurrence of a run of terms.
//!
//! A recurrence is given as its denominator `1, -c1, -c2, ...`. That is padded with zeros to one
//! more than the number of terms that come before the recurrence takes over.

use dashu_int::{IBig, UBig};
use num_modular::{ModularCoreOps, ModularUnaryOps};

use super::dot::coefficient_of_product;
use crate::arith::modular::{lift, primes_below};
use crate::error::Result;
use crate::runtime::Control;

/// The larger the primes, the fewer are needed, and these leave `dot` a bit to spare.
const PRIME_LIMIT: u64 = 1 << 62;

/// The recurrence that was last found too short, kept to correct later ones with.
struct Correction {
    denominator: Vec<u64>,
    /// The term that it failed on, and the inverse of what it missed that by.
    failed_at: usize,
    inverse_miss: u64,
}

/// Finds the recurrence modulo a prime, by Berlekamp and Massey's algorithm. Whenever the
/// recurrence misses a term, a multiple of an earlier one that missed is taken from it, which mends
/// that term and spoils none before.
pub(super) fn modulo_prime(terms: &[u64], prime: u64, control: &Control) -> Result<Vec<u64>> {
    let mut current = vec![1];
    // Terms are counted from 1 here, so that this one can have failed before them all.
    let mut correction = Correction {
        denominator: vec![1],
        failed_at: 0,
        inverse_miss: 1,
    };
    for seen in 1..=terms.len() {
        control.check()?;
        let miss = coefficient_of_product(&current, terms, seen - 1, prime);
        if miss == 0 {
            continue;
        }
        let order = current.len() - 1;
        let outgrown = (2 * order < seen).then(|| current.clone());
        if outgrown.is_some() {
            current.resize(seen - order + 1, 0);
        }
        let factor = miss.mulm(correction.inverse_miss, &prime);
        let shifted = &mut current[seen - correction.failed_at..];
        for (ours, theirs) in shifted.iter_mut().zip(&correction.denominator) {
            *ours = ours.subm(theirs.mulm(factor, &prime), &prime);
        }
        if let Some(denominator) = outgrown {
            correction = Correction {
                denominator,
                failed_at: seen,
                inverse_miss: miss.invm(&prime).expect("the modulus is prime"),
            };
        }
    }
    Ok(current)
}

/// Lifts recurrences modulo primes until one holds exactly on every term. No prime gives a longer
/// recurrence than the shortest true one, so the result is the shortest.
pub(super) fn exact(terms: &[UBig], control: &Control) -> Result<Vec<IBig>> {
    // These are the coefficients modulo the product of the primes so far.
    let mut lifted = Vec::new();
    let mut product = UBig::ONE;
    let mut last_guess = Vec::new();
    for prime in primes_below(PRIME_LIMIT) {
        let reduced: Vec<u64> = terms.iter().map(|term| term % prime).collect();
        let residues = modulo_prime(&reduced, prime, control)?;
        // A prime that gives a shorter recurrence than another is unlucky, and is of no use.
        if residues.len() < lifted.len() {
            continue;
        }
        if residues.len() > lifted.len() {
            lifted = vec![UBig::ZERO; residues.len()];
            product = UBig::ONE;
        }
        for (coefficient, residue) in lifted.iter_mut().zip(residues) {
            lift(coefficient, &product, residue, prime);
        }
        product *= prime;
        let guess: Vec<IBig> = lifted
            .iter()
            .map(|value| nearest_zero(value, &product))
            .collect();
        // The exact test is slow, so it waits until a prime has changed nothing.
        if guess == last_guess && holds(&guess, terms, control)? {
            return Ok(guess);
        }
        last_guess = guess;
    }
    unreachable!("the primes outlast any recurrence that can be held")
}

/// The integer nearest zero that has this residue.
fn nearest_zero(residue: &UBig, modulus: &UBig) -> IBig {
    if residue << 1 > *modulus {
        residue.as_ibig() - modulus
    } else {
        residue.as_ibig().clone()
    }
}

/// The coefficient of x^`power` in the denominator times the series of the terms. Once the
/// recurrence has taken over, that is what it misses the term by.
pub(super) fn product_at(denominator: &[IBig], terms: &[UBig], power: usize) -> IBig {
    let pairs = denominator.iter().zip(terms[..=power].iter().rev());
    pairs.map(|(coefficient, term)| coefficient * term).sum()
}

/// Whether the recurrence holds for ever. The misses are themselves counts of the automaton's. So
/// once as many in a row are 0 as it has states, which is half the terms, all are.
fn holds(denominator: &[IBig], terms: &[UBig], control: &Control) -> Result<bool> {
    let takes_over_at = denominator.len() - 1;
    for power in (takes_over_at..terms.len()).take(terms.len() / 2) {
        control.check()?;
        if !product_at(denominator, terms, power).is_zero() {
            return Ok(false);
        }
    }
    Ok(true)
}
