//! Arithmetic on lists of residues modulo a prime below 2^31.
//!
//! These are plain loops, which the compiler turns into vectors of the caller's SIMD level.

use num_modular::ModularUnaryOps;

/// The field of the residues modulo one prime.
#[derive(Clone, Copy)]
pub(crate) struct PrimeField {
    prime: u32,
}

/// A residue that is ready to multiply many others with no division, by Shoup's method.
#[derive(Clone, Copy)]
pub(crate) struct Factor {
    pub value: u32,
    /// The value divided by the prime, in units of 2^-32.
    fraction: u32,
}

impl PrimeField {
    /// Primes are below this, so that the sum of two residues fits 32 bits.
    pub const PRIME_LIMIT: u64 = 1 << 31;

    pub fn new(prime: u64) -> Self {
        assert!(prime < Self::PRIME_LIMIT);
        Self {
            prime: prime as u32,
        }
    }

    pub fn residue(self, number: u128) -> u32 {
        (number % u128::from(self.prime)) as u32
    }

    #[inline(always)]
    pub fn factor(self, value: u32) -> Factor {
        let fraction = (u64::from(value) << 32) / u64::from(self.prime);
        Factor {
            value,
            fraction: fraction as u32,
        }
    }

    #[inline(always)]
    pub fn negative(self, residue: u32) -> u32 {
        self.reduced(self.prime - residue)
    }

    /// Returns the inverse of a residue, or 0 if the residue is 0.
    pub fn inverse(self, residue: u32) -> u32 {
        residue.invm(&self.prime).unwrap_or(0)
    }

    /// Multiplies a residue by a factor. The quotient by the prime is estimated from the factor's
    /// `fraction`, and is at most one too low.
    #[inline(always)]
    pub fn product(self, residue: u32, factor: Factor) -> u32 {
        let quotient = ((u64::from(residue) * u64::from(factor.fraction)) >> 32) as u32;
        let low_bits = residue.wrapping_mul(factor.value);
        self.reduced(low_bits.wrapping_sub(quotient.wrapping_mul(self.prime)))
    }

    /// Adds `factor` times each residue to its sum. Most factors are 1 or -1, which need no
    /// product.
    #[inline(always)]
    pub fn add_multiple(self, sums: &mut [u32], residues: &[u32], factor: Factor) {
        let pairs = sums.iter_mut().zip(residues);
        if factor.value == 1 {
            for (sum, &residue) in pairs {
                *sum = self.reduced(sum.wrapping_add(residue));
            }
        } else if factor.value == self.prime - 1 {
            for (sum, &residue) in pairs {
                *sum = self.reduced(sum.wrapping_add(self.prime).wrapping_sub(residue));
            }
        } else {
            for (sum, &residue) in pairs {
                *sum = self.reduced(sum.wrapping_add(self.product(residue, factor)));
            }
        }
    }

    /// Reduces a number that is below twice the prime. Below the prime, the difference wraps round
    /// and is the larger of the two.
    #[inline(always)]
    fn reduced(self, number: u32) -> u32 {
        number.min(number.wrapping_sub(self.prime))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn multiples_are_right_at_the_ends_of_the_range() {
        for prime in [2, 3, 1_000_000_007, PrimeField::PRIME_LIMIT - 1] {
            let field = PrimeField::new(prime);
            let edges = [0, 1, prime / 2, prime - 2, prime - 1];
            let residues = edges.map(|edge| edge as u32);
            for (start, factor) in edges.iter().flat_map(|&a| edges.map(|b| (a, b))) {
                let mut sums = [start as u32; 5];
                field.add_multiple(&mut sums, &residues, field.factor(factor as u32));
                let expected = edges.map(|edge| (start + edge * factor) % prime);
                assert_eq!(sums.map(u64::from), expected);
            }
        }
    }
}
