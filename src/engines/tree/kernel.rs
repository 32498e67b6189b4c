//! The inner loops of a join, which see only places and counts.

use fearless_simd::{Level, dispatch};

use super::numbers::Numbers;
use super::terms::{Batch, Places, Terms};

/// The new table is filled in blocks of this many bytes, which stay in the cache while
/// all their terms arrive.
const BYTES_PER_BLOCK: usize = 64 << 10;

/// One join, ready to be run.
pub(super) struct Kernel<'a, N: Numbers> {
    pub numbers: &'a N,
    pub terms: &'a Terms,
    pub left: &'a [N::Value],
    /// It is `None` if all its counts are 1.
    pub right: Option<&'a [N::Value]>,
    pub simd: Level,
}

impl<N: Numbers> Kernel<'_, N> {
    pub const COUNTS_PER_BLOCK: usize = BYTES_PER_BLOCK / size_of::<N::Value>();

    /// Computes the block of the new table that starts at place `first`.
    pub fn fill(&self, block: &mut [N::Value], first: usize) {
        dispatch!(self.simd, _ => block.fill(self.numbers.zero()));
        let wanted = first..first + block.len();
        self.terms.visit(wanted, &mut |[left, right, new], batch| {
            // A list may start before the block, though each of its terms is within.
            let at = [left, right, new.wrapping_sub(first)];
            dispatch!(self.simd, _ => self.add_batch(block, at, batch));
        });
    }

    #[inline(always)]
    fn add_batch(&self, block: &mut [N::Value], [left, right, new]: Places, batch: Batch) {
        let numbers = self.numbers;
        let lefts = &self.left[left..];
        match (batch, self.right.map(|counts| &counts[right..])) {
            (Batch::Run(length), None) => {
                for (sum, left) in block[new..][..length].iter_mut().zip(lefts) {
                    numbers.add(sum, left);
                }
            }
            (Batch::Run(length), Some(rights)) => {
                let right = &rights[0];
                for (sum, left) in block[new..][..length].iter_mut().zip(lefts) {
                    numbers.add_product(sum, left, right);
                }
            }
            (Batch::List(terms), None) => {
                for &[left, _, sum] in terms {
                    let sum = &mut block[new.wrapping_add(sum.into())];
                    numbers.add(sum, &lefts[usize::from(left)]);
                }
            }
            (Batch::List(terms), Some(rights)) => {
                for &[left, right, sum] in terms {
                    let sum = &mut block[new.wrapping_add(sum.into())];
                    let factors = (&lefts[usize::from(left)], &rights[usize::from(right)]);
                    numbers.add_product(sum, factors.0, factors.1);
                }
            }
        }
    }
}
