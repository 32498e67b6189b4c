//! Many counts at once, put together from their residues modulo one prime after another.

use dashu_int::UBig;
use num_modular::{ModularCoreOps, ModularUnaryOps};

use crate::error::Result;
use crate::runtime::Control;

/// This many counts take up a prime in about a millisecond, if they have some thousands of digits.
const COUNTS_BETWEEN_CHECKS: usize = 1 << 10;

/// Some counts, each known modulo the product of the primes so far.
pub(crate) struct Lifting {
    counts: Vec<UBig>,
    product: UBig,
}

impl Lifting {
    pub fn new(counts: usize) -> Self {
        Self {
            counts: vec![UBig::ZERO; counts],
            product: UBig::ONE,
        }
    }

    /// Gives the product of the primes so far. A count below it is known exactly.
    pub fn product(&self) -> &UBig {
        &self.product
    }

    /// Takes the residue of each count modulo a new prime, as [`super::modular::lift`] does.
    pub fn take(&mut self, prime: u64, residues: &[u32], control: &Control) -> Result<()> {
        let inverse = (&self.product % prime).invm(&prime);
        let inverse = inverse.expect("the primes are distinct");
        for (number, (count, &residue)) in self.counts.iter_mut().zip(residues).enumerate() {
            if number.is_multiple_of(COUNTS_BETWEEN_CHECKS) {
                control.check()?;
            }
            let shortfall = u64::from(residue).subm(&*count % prime, &prime);
            *count += &self.product * shortfall.mulm(inverse, &prime);
        }
        self.product *= prime;
        Ok(())
    }

    pub fn into_counts(self) -> Vec<UBig> {
        self.counts
    }
}
