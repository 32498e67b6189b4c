//! Counts up to symmetry, by Burnside's lemma: the mean, over the symmetries of the problem, of the
//! tilings that each one keeps.

use dashu_int::UBig;
use num_modular::ModularUnaryOps;

use super::symmetry::Symmetries;
use crate::arith::{Ring, Tally, Track, gcd};
use crate::engines::Purpose;
use crate::error::Result;
use crate::planner::Solver;
use crate::runtime::Share;

impl Symmetries {
    /// Counts the classes of all tilings. A symmetry keeps the same tilings as the subgroup that it
    /// generates.
    pub fn count_classes(
        &self,
        track: Track,
        ring: Ring,
        purpose: Purpose,
        share: Share,
        solver: &mut Solver,
    ) -> Result<Tally> {
        let order = self.group.order() as u64;
        let wider_ring = ring_for_sum(ring, order);
        let classes = self.group.cyclic_subgroups(solver.control())?;
        let kept = self.count_each(&classes, wider_ring, purpose, share, solver)?;
        let mut sum = Tally::default();
        for (class, tally) in classes.iter().zip(kept) {
            for (weight, count) in tally.0 {
                sum.add_at(weight, &(count * class.number_of_lone_generators()));
            }
        }
        let mut mean = sum.settled(wider_ring, track);
        for count in mean.0.values_mut() {
            *count = divided(count, order, ring);
        }
        Ok(mean.settled(ring, track))
    }
}

#[cfg(feature = "cli")]
impl super::Problem {
    /// Whether the count is up to a symmetry that keeps the tilings, but not the tiles as they are
    /// listed.
    pub(crate) fn has_symmetries_beyond_its_list(&self) -> bool {
        let instance = || self.instance(&crate::Options::default());
        self.distinct && instance().is_ok_and(|it| it.has_symmetries_beyond_its_list())
    }
}

/// The ring in which a sum can be divided by `order` to give a result in `ring`. If the order has
/// no inverse modulo M, the sum is taken modulo M times the order, where it divides exactly.
pub(super) fn ring_for_sum(ring: Ring, order: u64) -> Ring {
    match ring {
        Ring::Modulo(modulus) if !are_coprime(modulus, order) => match modulus.checked_mul(order) {
            Some(wider) if wider <= Ring::MOST_MODULUS => Ring::Modulo(wider),
            _ => Ring::Exact,
        },
        _ => ring,
    }
}

/// Divides `sum`, which is in the [`ring_for_sum`] of `ring`. The result has yet to be reduced.
pub(super) fn divided(sum: &UBig, order: u64, ring: Ring) -> UBig {
    match ring {
        // Modulo 1 there is no inverse, and every count is 0.
        Ring::Modulo(modulus) if are_coprime(modulus, order) => {
            sum * order.invm(&modulus).unwrap_or(0)
        }
        _ => sum / order,
    }
}

fn are_coprime(a: u64, b: u64) -> bool {
    gcd(a.into(), b.into()) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_is_right_for_a_group_of_any_order() {
        let mean = UBig::from(10_u8).pow(25) + 7_u8;
        for order in [1, 2, 6, 8, 12, 48] {
            for modulus in [1, 2, 3, 9, 35, 1000, (1 << 63) - 2] {
                let ring = Ring::Modulo(modulus);
                let sum = ring_for_sum(ring, order).reduce(&mean * order);
                let found = ring.reduce(divided(&sum, order, ring));
                assert_eq!(found, ring.reduce(mean.clone()), "{order} modulo {modulus}");
            }
        }
    }
}
