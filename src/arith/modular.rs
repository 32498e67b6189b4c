//! Primes, and counts put together from their residues.

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use num_modular::{ModularCoreOps, ModularUnaryOps};

use super::Tally;

/// For a prime below this, the sum of two residues fits a 32-bit lane.
const NARROW_PRIME_LIMIT: u64 = 1 << 31;

/// Lists the primes below `limit`, largest first.
pub(crate) fn primes_below(limit: u64) -> impl Iterator<Item = u64> {
    (2..limit)
        .rev()
        .filter(|&number| primal_check::miller_rabin(number))
}

/// Lists the primes that exact counts are put together from. Stored files rely on this sequence.
pub(crate) fn narrow_primes() -> impl Iterator<Item = u64> {
    primes_below(NARROW_PRIME_LIMIT)
}

/// Returns the shortest run of [`narrow_primes`] whose product has more bits than `bound`,
/// followed by `spare` more.
pub(crate) fn primes_for(bound: &UBig, spare: usize) -> Vec<u64> {
    let mut primes = narrow_primes();
    let mut chosen = Vec::new();
    let mut product = UBig::ONE;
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
///
/// Adding a multiple of `product` keeps all that is known already, and just one of the first
/// `prime` multiples makes up the shortfall.
pub(crate) fn lift(value: &mut UBig, product: &UBig, residue: u64, prime: u64) {
    let shortfall = residue.subm(&*value % prime, &prime);
    let inverse = (product % prime)
        .invm(&prime)
        .expect("the primes are distinct");
    *value += product * shortfall.mulm(inverse, &prime);
}

/// Returns the least counts that have these residues, by the Chinese remainder theorem. Each tally
/// comes with its prime, and has a residue of 0 for any weight that it lacks.
pub(crate) fn combine(residues: &[(u64, Tally)]) -> Tally {
    let mut counts = Tally::default();
    for (_, tally) in residues {
        for weights in tally.0.keys() {
            counts.add_at(weights.clone(), &UBig::ZERO);
        }
    }

    let mut product = UBig::ONE;
    for &(prime, ref tally) in residues {
        for (weight, count) in &mut counts.0 {
            let residue = tally.0.get(weight).map_or(0, |residue| residue % prime);
            lift(count, &product, residue, prime);
        }
        product *= prime;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arith::{Ring, Track};

    /// Returns what a count modulo each prime would give. It drops the weights whose residue is 0.
    fn residues(counts: &Tally, primes: &[u64]) -> Vec<(u64, Tally)> {
        let reduced = |prime| counts.clone().settled(Ring::Modulo(prime), Track::Every);
        primes
            .iter()
            .map(|&prime| (prime, reduced(prime)))
            .collect()
    }

    #[test]
    fn the_primes_that_shard_files_rely_on_stay_the_same() {
        let primes = [2_147_483_647, 2_147_483_629, 2_147_483_587];
        assert_eq!(primes_for(&UBig::ZERO, 0), primes[..1]);
        assert_eq!(primes_for(&UBig::ZERO, 2), primes);
        assert_eq!(primes_for(&UBig::from((1_u64 << 30) - 1), 0), primes[..1]);
        assert_eq!(primes_for(&UBig::from(1_u64 << 30), 0), primes[..2]);
    }

    #[test]
    fn residues_combine_to_any_count_below_the_product_of_their_primes() {
        let primes = primes_for(&(UBig::ONE << 200), 0);
        let product: UBig = primes.iter().map(|&prime| UBig::from(prime)).product();
        for count in [UBig::ONE, UBig::from(3_u8).pow(120), product - UBig::ONE] {
            let counts = Tally::single(0, count);
            assert_eq!(combine(&residues(&counts, &primes)), counts);
        }
    }

    #[test]
    fn a_weight_that_one_prime_lacks_has_a_residue_of_zero_there() {
        let primes = [11, 7, 5];
        let mut counts = Tally::default();
        for (weight, prime) in (0..).zip(primes) {
            counts.add(weight, &UBig::from(3 * prime));
        }
        assert_eq!(combine(&residues(&counts, &primes)), counts);
    }
}
