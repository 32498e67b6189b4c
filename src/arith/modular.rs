//! Primes, and counts put together from their residues.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_modular::{ModularCoreOps, ModularUnaryOps};

use super::Tally;

/// The primes below `limit`, falling.
pub(crate) fn primes_below(limit: u64) -> impl Iterator<Item = u64> {
    (2..limit)
        .rev()
        .filter(|&number| primal_check::miller_rabin(number))
}

/// The shortest run of primes falling from 2^31 whose product exceeds `bound`, and `spare` more.
/// Shard files rely on this sequence.
pub(crate) fn primes_for(bound: &UBig, spare: usize) -> Vec<u64> {
    let mut primes = primes_below(1 << 31);
    let (mut chosen, mut product) = (Vec::new(), UBig::ONE);
    while chosen.is_empty() || product.bit_len() <= bound.bit_len() {
        let prime = primes
            .next()
            .expect("no count that can be held needs every 31-bit prime");
        product *= prime;
        chosen.push(prime);
    }
    chosen.extend(primes.take(spare));
    chosen
}

/// Lifts `value`, known modulo `product`, to the number that is also `residue` modulo `prime`.
pub(crate) fn lift(value: &mut UBig, product: &UBig, residue: u64, prime: u64) {
    let inverse = (product % prime)
        .invm(&prime)
        .expect("the primes are distinct");
    *value += product * residue.subm(&*value % prime, &prime).mulm(inverse, &prime);
}

/// The least counts with these residues, by the Chinese remainder theorem.
pub(crate) fn combine(residues: &[(u64, Tally)]) -> Tally {
    let mut counts = Tally::default();
    residues
        .iter()
        .flat_map(|(_, tally)| tally.0.keys())
        .for_each(|&weight| counts.add(weight, &UBig::ZERO));
    let mut product = UBig::ONE;
    for (prime, tally) in residues {
        for (weight, count) in &mut counts.0 {
            lift(
                count,
                &product,
                tally.0.get(weight).map_or(0, |residue| residue % *prime),
                *prime,
            );
        }
        product *= *prime;
    }
    counts
}
