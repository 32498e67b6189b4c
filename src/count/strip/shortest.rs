//! The shortest linear recurrence of a run of terms.
//!
//! A recurrence is its denominator `1, -c1, -c2, ...`, padded with zeros to one more than the number of terms that come
//! before it takes over.

use dashu_int::{IBig, UBig};
use num_modular::{ModularCoreOps, ModularUnaryOps};

use super::dot;
use crate::Result;
use crate::arith::modular::{lift, primes_below};
use crate::run::Job;

/// Berlekamp and Massey's algorithm.
pub(super) fn modulo_prime(terms: &[u64], prime: u64, job: &Job) -> Result<Vec<u64>> {
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut gap, mut inverse_miss) = (0, 1);
    for seen in 0..terms.len() {
        job.check()?;
        gap += 1;
        let miss = dot(
            current
                .iter()
                .copied()
                .zip(terms[..=seen].iter().rev().copied()),
            prime,
        );
        if miss == 0 {
            continue;
        }
        let (factor, outgrown) = (
            miss.mulm(inverse_miss, &prime),
            (2 * (current.len() - 1) <= seen).then(|| current.clone()),
        );
        if outgrown.is_some() {
            current.resize(seen + 3 - current.len(), 0);
        }
        for (ours, theirs) in current[gap..].iter_mut().zip(&previous) {
            *ours = ours.subm(theirs.mulm(factor, &prime), &prime);
        }
        if let Some(outgrown) = outgrown {
            (previous, gap, inverse_miss) = (
                outgrown,
                0,
                miss.invm(&prime).expect("the modulus is prime"),
            );
        }
    }
    Ok(current)
}

/// Lifts recurrences modulo primes until one holds exactly on every term. No prime gives a longer recurrence than the
/// shortest true one, so the result is the shortest.
pub(super) fn exact(terms: &[UBig], job: &Job) -> Result<Vec<IBig>> {
    let (mut lifted, mut product, mut candidate) = (Vec::new(), UBig::ONE, Vec::new());
    for prime in primes_below(1 << 62) {
        let residues = modulo_prime(
            &terms.iter().map(|term| term % prime).collect::<Vec<_>>(),
            prime,
            job,
        )?;
        if residues.len() > lifted.len() {
            (lifted, product) = (vec![UBig::ZERO; residues.len()], UBig::ONE);
        } else if residues.len() < lifted.len() {
            continue;
        }
        lifted
            .iter_mut()
            .zip(residues)
            .for_each(|(value, residue)| lift(value, &product, residue, prime));
        product *= prime;
        let signed =
            |value: &UBig| IBig::from(value.clone()) - &product * u8::from(value << 1 > product);
        let before = std::mem::replace(&mut candidate, lifted.iter().map(signed).collect());
        if before == candidate && holds(&candidate, terms, job)? {
            return Ok(candidate);
        }
    }
    unreachable!("the primes outlast any recurrence that can be held")
}

/// The coefficient of x^`power` in the denominator times the series of the terms.
pub(super) fn product_at(denominator: &[IBig], terms: &[UBig], power: usize) -> IBig {
    denominator
        .iter()
        .zip(terms[..=power].iter().rev())
        .map(|(coefficient, term)| coefficient * term)
        .sum()
}

/// The misses of a recurrence are themselves counts of the automaton's, so once as many in a row are 0 as it has
/// states, which is half the terms, all are.
fn holds(denominator: &[IBig], terms: &[UBig], job: &Job) -> Result<bool> {
    for power in (denominator.len() - 1..terms.len()).take(terms.len() / 2) {
        job.check()?;
        if !product_at(denominator, terms, power).is_zero() {
            return Ok(false);
        }
    }
    Ok(true)
}
