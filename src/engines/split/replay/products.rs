//! Sums of products of counts, which is what a join comes to.

use dashu_int::UBig;

use super::format::{TableFormat, power_above};
use crate::arith::vector::{Arithmetic, Vector};

/// One thread's part of the sum.
#[derive(Default)]
pub(super) struct Subtotal {
    /// Item `i` is the sum of the products of planes whose numbers add up to `i`.
    by_planes: Vec<UBig>,
    of_floats: f64,
}

impl Subtotal {
    /// Multiplies each plane of `first` by each of `second`, vector by vector and lane by lane.
    #[inline(always)]
    pub fn add_products<'a>(
        &mut self,
        arithmetic: Arithmetic,
        first: impl Iterator<Item = &'a [Vector]>,
        second: impl Iterator<Item = &'a [Vector]> + Clone,
    ) {
        for (i, a) in first.enumerate() {
            for (j, b) in second.clone().enumerate() {
                match arithmetic {
                    Arithmetic::Float => self.of_floats += dot_floats(a, b),
                    Arithmetic::Narrow(_) => *self.of_planes(i + j) += dot_narrow(a, b),
                    Arithmetic::Wide(_) | Arithmetic::Limbs { .. } => {
                        *self.of_planes(i + j) += dot_wide(a, b);
                    }
                }
            }
        }
    }

    /// Adds the squares of counts in limbs. Planes `i` and `j` give the same product as `j` and
    /// `i`, so it is computed once and doubled.
    #[inline(always)]
    pub fn add_squares<'a>(&mut self, planes: impl Iterator<Item = &'a [Vector]> + Clone) {
        for (i, a) in planes.clone().enumerate() {
            *self.of_planes(2 * i) += dot_wide(a, a);
            for (j, b) in planes.clone().enumerate().take(i) {
                *self.of_planes(i + j) += dot_wide(a, b) << 1;
            }
        }
    }

    fn of_planes(&mut self, number: usize) -> &mut UBig {
        if self.by_planes.len() <= number {
            self.by_planes.resize(number + 1, UBig::ZERO);
        }
        &mut self.by_planes[number]
    }
}

/// One thread's part of a sum in which some terms stand for two equal ones.
#[derive(Default)]
pub(super) struct Subtotals {
    once: Subtotal,
    twice: Subtotal,
}

impl Subtotals {
    #[inline(always)]
    pub fn part(&mut self, counts_twice: bool) -> &mut Subtotal {
        if counts_twice {
            &mut self.twice
        } else {
            &mut self.once
        }
    }
}

/// Works as [`total`] does, and counts twice the terms that stand for two.
pub(super) fn total_with_doubles(by_thread: &[Subtotals], formats: [&TableFormat; 2]) -> UBig {
    let parts = by_thread
        .iter()
        .flat_map(|it| [&it.once, &it.twice, &it.twice]);
    total(parts, formats)
}

/// Adds up the threads' parts, given the formats of the two tables that were multiplied.
pub(super) fn total<'a>(
    subtotals: impl IntoIterator<Item = &'a Subtotal>,
    [first, second]: [&TableFormat; 2],
) -> UBig {
    let subtotals = subtotals.into_iter();
    let bits_per_plane = match first.arithmetic {
        Arithmetic::Float => {
            let sum = subtotals.map(|subtotal| subtotal.of_floats).sum();
            return power_above(sum, first.exponent + second.exponent);
        }
        Arithmetic::Limbs { bits } => bits as usize,
        Arithmetic::Narrow(_) | Arithmetic::Wide(_) => 0,
    };
    let mut total = UBig::ZERO;
    for subtotal in subtotals {
        for (planes, sum) in subtotal.by_planes.iter().enumerate() {
            total += sum << (planes * bits_per_plane);
        }
    }
    total
}

#[inline(always)]
fn dot_floats(a: &[Vector], b: &[Vector]) -> f64 {
    let a: &[[f32; 16]] = bytemuck::cast_slice(a);
    let b: &[[f32; 16]] = bytemuck::cast_slice(b);
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for (lane, sum) in sums.iter_mut().enumerate() {
            *sum += f64::from(a[lane]) * f64::from(b[lane]);
        }
    }
    sums.iter().sum()
}

/// Returns the dot product of narrow residues. Each word holds two of at most 31 bits, so its two
/// products fit a word together. The halves of that word can be summed 2^32 times without overflow,
/// and slots are fewer than that.
#[inline(always)]
fn dot_narrow(a: &[Vector], b: &[Vector]) -> u128 {
    const LOW_HALF: u64 = u32::MAX as u64;
    let mut low_sums = [0_u64; 8];
    let mut high_sums = [0_u64; 8];
    for (Vector(a), Vector(b)) in a.iter().zip(b) {
        for word in 0..8 {
            let of_low_residues = (a[word] & LOW_HALF) * (b[word] & LOW_HALF);
            let of_high_residues = (a[word] >> 32) * (b[word] >> 32);
            let products = of_low_residues + of_high_residues;
            low_sums[word] += products & LOW_HALF;
            high_sums[word] += products >> 32;
        }
    }
    let total = |sums: [u64; 8]| sums.into_iter().map(u128::from).sum::<u128>();
    total(low_sums) + (total(high_sums) << 32)
}

/// Returns the dot product of wide lanes. The low and the high words of the products are summed
/// apart, so that neither sum can overflow.
#[inline(always)]
fn dot_wide(a: &[Vector], b: &[Vector]) -> UBig {
    let (mut low_sum, mut high_sum) = (0_u128, 0_u128);
    for (Vector(a), Vector(b)) in a.iter().zip(b) {
        for (&a, &b) in a.iter().zip(b) {
            let product = u128::from(a) * u128::from(b);
            low_sum += u128::from(product as u64);
            high_sum += product >> u64::BITS;
        }
    }
    high_sum += low_sum >> u64::BITS;
    UBig::from_words(&[
        low_sum as u64,
        high_sum as u64,
        (high_sum >> u64::BITS) as u64,
    ])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn products_of_the_largest_lanes_do_not_overflow() {
        let limbs = [Vector([u64::MAX; 8]); 3];
        assert_eq!(
            dot_wide(&limbs, &limbs),
            UBig::from(u64::MAX).pow(2) * 24_u8
        );
        let residue: u32 = (1 << 31) - 1;
        let residues = [bytemuck::cast([residue; 16]); 3];
        assert_eq!(
            dot_narrow(&residues, &residues),
            u128::from(residue).pow(2) * 48
        );
    }
}
