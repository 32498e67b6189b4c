//! Narrow lanes that multiply as well as add: residues of a prime, and floats that keep their zeros.

use bytemuck::{cast, cast_ref};
use fearless_simd::prelude::*;

use super::arithmetic::Arithmetic;
use super::field::{Factor, PrimeField};
use super::lanes::{NARROW_LANES, Vector};

/// Floats are scaled so that the largest is about 2 to this power. That leaves some 80 bits for
/// what a pass adds to the product of two.
const TOP_EXPONENT: i32 = 20;
/// A scaled float is at least 2 to this power, so that the product of two cannot underflow.
const BOTTOM_EXPONENT: i32 = -60;

/// The sums and products of the numbers in narrow lanes. All bits of a zero are clear.
pub(crate) trait Semiring: Copy + Send + Sync {
    /// A number that is ready to multiply vectors by.
    type Factor: Copy + Send + Sync;
    /// A running sum of products in each lane.
    type Products: Copy + Send;
    /// A sum over all lanes.
    type Total: Copy + Default + PartialEq + Send;

    const NO_PRODUCTS: Self::Products;
    /// The bits of a lane that holds 1.
    const ONE: u32;

    fn factor(self, number: u64) -> Self::Factor;

    /// Gives the factor that brings lanes of this extent into range, if one does.
    fn rescaling(self, extent: Extent) -> Option<Self::Factor>;

    fn add<S: Simd>(self, simd: S, a: Vector, b: Vector) -> Vector;

    fn times<S: Simd>(self, simd: S, vector: Vector, factor: Self::Factor) -> Vector;

    fn add_product<S: Simd>(self, simd: S, products: &mut Self::Products, a: Vector, b: Vector);

    fn total(self, products: &Self::Products) -> Self::Total;

    fn add_totals(self, a: Self::Total, b: Self::Total) -> Self::Total;
}

/// The bits of the least lane that is not zero, less one, and of the greatest lane.
#[derive(Clone, Copy)]
pub(crate) struct Extent {
    below_least: u32,
    greatest: u32,
}

impl Extent {
    pub const OF_ZEROS: Self = Self {
        below_least: u32::MAX,
        greatest: 0,
    };

    #[inline(always)]
    pub fn of(vectors: &[Vector]) -> Self {
        let mut extent = Self::OF_ZEROS;
        for &lane in bytemuck::cast_slice::<_, u32>(vectors) {
            // A zero wraps round, and so is never the least.
            extent.below_least = extent.below_least.min(lane.wrapping_sub(1));
            extent.greatest = extent.greatest.max(lane);
        }
        extent
    }

    pub fn with(self, other: Self) -> Self {
        Self {
            below_least: self.below_least.min(other.below_least),
            greatest: self.greatest.max(other.greatest),
        }
    }
}

/// Floats that are not negative. They never underflow, so one is 0 only if its count is.
#[derive(Clone, Copy)]
pub(crate) struct Floats;

impl Semiring for Floats {
    type Factor = f32;
    type Products = Vector;
    type Total = f64;

    const NO_PRODUCTS: Vector = Vector::ZERO;
    const ONE: u32 = 1_f32.to_bits();

    fn factor(self, number: u64) -> f32 {
        number as f32
    }

    fn rescaling(self, extent: Extent) -> Option<f32> {
        if extent.greatest == 0 {
            return Some(1.0);
        }
        // Floats that are not negative are in the same order as their bits.
        let [least, greatest] = [extent.below_least + 1, extent.greatest].map(f32::from_bits);
        if !greatest.is_finite() {
            return None;
        }
        let factor = 2_f32.powi(TOP_EXPONENT - greatest.log2() as i32);
        (least * factor >= 2_f32.powi(BOTTOM_EXPONENT)).then_some(factor)
    }

    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: Vector, b: Vector) -> Vector {
        Arithmetic::Float.add(simd, a, b)
    }

    #[inline(always)]
    fn times<S: Simd>(self, simd: S, vector: Vector, factor: f32) -> Vector {
        cast((vector.float(simd) * factor).to_array())
    }

    #[inline(always)]
    fn add_product<S: Simd>(self, simd: S, products: &mut Vector, a: Vector, b: Vector) {
        *products = cast((products.float(simd) + a.float(simd) * b.float(simd)).to_array());
    }

    fn total(self, products: &Vector) -> f64 {
        let lanes = cast_ref::<_, [f32; NARROW_LANES]>(products);
        lanes.iter().copied().map(f64::from).sum()
    }

    fn add_totals(self, a: f64, b: f64) -> f64 {
        a + b
    }
}

/// The residues of a prime below 2^31.
#[derive(Clone, Copy)]
pub(crate) struct Residues {
    prime: u64,
    field: PrimeField,
}

impl Residues {
    pub fn new(prime: u64) -> Self {
        let field = PrimeField::new(prime);
        Self { prime, field }
    }

    /// Adds a product to a sum that stays below the prime's square, and so needs no division.
    #[inline(always)]
    fn plus_product(self, sum: u64, a: u32, b: u32) -> u64 {
        let sum = sum.wrapping_add(u64::from(a).wrapping_mul(b.into()));
        // Below the square, the difference wraps round and is the larger of the two.
        sum.min(sum.wrapping_sub(self.prime.wrapping_mul(self.prime)))
    }
}

impl Semiring for Residues {
    type Factor = Factor;
    type Products = [u64; NARROW_LANES];
    type Total = u32;

    const NO_PRODUCTS: Self::Products = [0; NARROW_LANES];
    const ONE: u32 = 1;

    fn factor(self, number: u64) -> Factor {
        self.field.factor((number % self.prime) as u32)
    }

    fn rescaling(self, _: Extent) -> Option<Factor> {
        Some(self.factor(1))
    }

    #[inline(always)]
    fn add<S: Simd>(self, simd: S, a: Vector, b: Vector) -> Vector {
        Arithmetic::Narrow(self.prime as u32).add(simd, a, b)
    }

    #[inline(always)]
    fn times<S: Simd>(self, _: S, vector: Vector, factor: Factor) -> Vector {
        if factor.value == 1 {
            return vector;
        }
        let mut lanes: [u32; NARROW_LANES] = cast(vector);
        for lane in &mut lanes {
            *lane = self.field.product(*lane, factor);
        }
        cast(lanes)
    }

    #[inline(always)]
    fn add_product<S: Simd>(self, _: S, products: &mut Self::Products, a: Vector, b: Vector) {
        let (a, b): ([u32; NARROW_LANES], [u32; NARROW_LANES]) = (cast(a), cast(b));
        for lane in 0..NARROW_LANES {
            products[lane] = self.plus_product(products[lane], a[lane], b[lane]);
        }
    }

    fn total(self, products: &Self::Products) -> u32 {
        self.field
            .residue(products.iter().copied().map(u128::from).sum())
    }

    fn add_totals(self, a: u32, b: u32) -> u32 {
        (u64::from(a + b) % self.prime) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rescaling(floats: [f32; 2]) -> Option<f32> {
        let mut lanes = [0.0; NARROW_LANES];
        lanes[3..5].copy_from_slice(&floats);
        Floats.rescaling(Extent::of(&[cast(lanes)]))
    }

    #[test]
    fn floats_that_could_underflow_or_have_overflowed_are_out_of_range() {
        assert_eq!(rescaling([0.0, 0.0]), Some(1.0));
        assert_eq!(rescaling([1.0, 2_f32.powi(80)]), Some(2_f32.powi(-60)));
        assert_eq!(rescaling([1.0, 2_f32.powi(81)]), None);
        assert_eq!(rescaling([f32::MAX, f32::INFINITY]), None);
    }
}
