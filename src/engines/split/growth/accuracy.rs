//! The most by which a replay in floats can miss the true product.
//!
//! Nothing is ever subtracted. So each rounding changes a result by at most one part in 2^53, and
//! only the longest chain of them matters. A product may also underflow, and lose up to 2^-1074,
//! which later steps multiply by their gain at most.

use super::weights::Product;
use crate::engines::split::plan::Tape;

/// A bound on what some steps of a replay do to any of their results.
#[derive(Clone, Copy)]
pub(super) struct Accuracy {
    /// The longest chain of roundings.
    roundings: u64,
    /// No value on the way is more than this many times the largest input. It is at least 1.
    gain: f64,
}

impl Accuracy {
    pub const EXACT: Self = Self::of_roundings(0);

    pub const fn of_roundings(roundings: u64) -> Self {
        Self {
            roundings,
            gain: 1.0,
        }
    }

    /// Follows the steps of a tape, as the kernel takes them.
    pub fn of_tape(tape: &Tape, product: impl Fn(u32) -> Product) -> Self {
        let scaled = |value: Self, weight: Option<&u32>| match weight {
            Some(&weight) if weight > 0 => value.times(product(weight)),
            _ => value,
        };
        let mut slots = vec![Self::EXACT; tape.slots()];
        for load in tape.loads.iter().filter(|load| load.adds()) {
            slots[load.slot()] = slots[load.slot()].plus(Self::EXACT);
        }
        for (number, (to, terms)) in tape.sums.iter().enumerate() {
            let mut total = slots[terms[0] as usize];
            for &term in &terms[1..] {
                total = total.plus(scaled(slots[term as usize], tape.sum_weights.get(number)));
            }
            slots[to as usize] = total;
        }
        let mut worst = Self::EXACT;
        for (number, &slot) in tape.stores.iter().enumerate() {
            worst = worst.or(scaled(slots[slot as usize], tape.store_weights.get(number)));
        }
        worst
    }

    fn plus(self, other: Self) -> Self {
        Self {
            roundings: self.roundings.max(other.roundings) + 1,
            gain: self.gain + other.gain,
        }
    }

    fn times(self, product: Product) -> Self {
        self.then(Self {
            roundings: product.roundings + 1,
            gain: product.factor.max(1.0),
        })
    }

    /// Gives a bound that holds for either.
    pub fn or(self, other: Self) -> Self {
        Self {
            roundings: self.roundings.max(other.roundings),
            gain: self.gain.max(other.gain),
        }
    }

    /// Gives the bound for these steps, followed by the others.
    pub fn then(self, other: Self) -> Self {
        Self {
            roundings: self.roundings + other.roundings,
            gain: self.gain * other.gain,
        }
    }

    /// Bounds the share of a result that roundings can add or lose.
    pub fn relative_error(self) -> f64 {
        /// This covers the errors of errors, in any chain of under 2^45 roundings.
        const MARGIN: f64 = 1.01;
        self.roundings as f64 * (f64::EPSILON / 2.0) * MARGIN
    }

    /// Bounds what underflows can add or lose, if the inputs are near 1 at most. The least normal
    /// float is 2^52 times what one underflow loses, which is more than any chain has.
    pub fn absolute_error(self) -> f64 {
        self.gain * f64::MIN_POSITIVE
    }
}
