//! What a lane holds, and how two of them add.

use bytemuck::cast;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i64x8};

use super::lanes::{NARROW_LANES, Vector, WIDE_LANES};

/// The kind of number that each lane of a vector holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    /// A lane is one digit of an exact count in base 2^`bits`. The spare bits of its word take the
    /// carries of a whole pass.
    Limbs { bits: u32 },
    /// A lane is a residue of this modulus, which is at most 2^31.
    Narrow(u32),
    /// A lane is a residue of this modulus, which is at most 2^63.
    Wide(u64),
    /// A lane is a scaled float, which gives an upper bound on the count.
    Float,
}

impl Arithmetic {
    #[inline(always)]
    pub fn lanes(self) -> usize {
        match self {
            Self::Limbs { .. } | Self::Wide(_) => WIDE_LANES,
            Self::Narrow(_) | Self::Float => NARROW_LANES,
        }
    }

    /// Adds two vectors lane by lane. Residues come out reduced, while limbs keep their carries.
    #[inline(always)]
    pub fn add<S: Simd>(self, simd: S, a: Vector, b: Vector) -> Vector {
        match self {
            Self::Limbs { .. } => Vector((a.wide(simd) + b.wide(simd)).to_array()),
            Self::Narrow(modulus) => {
                // Below the modulus, the difference wraps round and is the larger of the two.
                let sum = a.narrow(simd) + b.narrow(simd);
                cast(sum.min(sum - modulus).to_array())
            }
            Self::Wide(modulus) => {
                // The difference lies in -2^63..2^63, so its sign says which of the two to keep.
                let sum = a.signed(simd) + b.signed(simd);
                let difference = sum - modulus as i64;
                let is_reduced = difference.simd_lt(i64x8::splat(simd, 0));
                cast(is_reduced.select(sum, difference).to_array())
            }
            Self::Float => cast((a.float(simd) + b.float(simd)).to_array()),
        }
    }

    /// Returns the better score of two `[score, count]` pairs, with the count that reaches it. The
    /// score of `b` is first lowered by `penalty`. A score falls as the weight rises, so that the
    /// all-zero pair means that there is no tiling.
    #[inline(always)]
    pub fn add_best<S: Simd>(
        self,
        simd: S,
        a: [Vector; 2],
        b: [Vector; 2],
        penalty: u32,
    ) -> [Vector; 2] {
        let score_a = a[0].signed(simd);
        let score_b = b[0].penalised(simd, penalty).signed(simd);
        let a_wins = score_a.simd_gt(score_b);
        let b_wins = score_b.simd_gt(score_a);

        // The loser's count becomes zero, so one addition serves for a win and for a tie.
        let zero = i64x8::splat(simd, 0);
        let count_a = b_wins.select(zero, a[1].signed(simd));
        let count_b = a_wins.select(zero, b[1].signed(simd));
        let count = self.add(simd, cast(count_a.to_array()), cast(count_b.to_array()));

        let score = a_wins.select(score_a, score_b);
        [cast(score.to_array()), count]
    }

    /// Raises a running bound so that it covers the lanes of `seen` too. For integers the bound has
    /// as many bits as the largest lane, and for floats it is that lane itself.
    #[inline(always)]
    pub fn raise_ceiling<S: Simd>(self, simd: S, bound: Vector, seen: Vector) -> Vector {
        match self {
            // Floats that are not negative are in the same order as their bits.
            Self::Float => cast(bound.narrow(simd).max(seen.narrow(simd)).to_array()),
            _ => Vector((bound.wide(simd) | seen.wide(simd)).to_array()),
        }
    }
}

/// Multiplies floats by a power of two. A result that would underflow is raised to the least normal
/// float, so that an upper bound stays one.
#[inline(always)]
pub(crate) fn rescale<S: Simd>(simd: S, floats: Vector, factor: f32) -> Vector {
    let scaled = floats.float(simd) * factor;
    let least = f32x16::splat(simd, f32::MIN_POSITIVE);
    cast(scaled.max(least).to_array())
}

#[cfg(test)]
mod tests {
    use fearless_simd::dispatch;

    use super::*;
    use crate::arith::vector::simd_levels;

    /// Makes a vector with `value` in every lane.
    fn filled(arithmetic: Arithmetic, value: u64) -> Vector {
        if arithmetic.lanes() == WIDE_LANES {
            Vector([value; WIDE_LANES])
        } else {
            cast([value as u32; NARROW_LANES])
        }
    }

    fn check_sums(arithmetic: Arithmetic, modulus: u64) {
        let last = modulus - 1;
        let sums = [
            (last, last, last - 1),
            (last, 1, 0),
            (last, 0, last),
            (0, 0, 0),
        ];
        for level in simd_levels() {
            for (a, b, expected) in sums {
                let [a, b, expected] = [a, b, expected].map(|value| filled(arithmetic, value));
                let sum = dispatch!(level, simd => arithmetic.add(simd, a, b));
                assert_eq!(sum.0, expected.0, "{arithmetic:?} at {level:?}");
            }
        }
    }

    #[test]
    fn narrow_residues_add_up_to_the_largest_modulus() {
        for modulus in [2, (1 << 31) - 1, 1 << 31] {
            check_sums(Arithmetic::Narrow(modulus), modulus.into());
        }
    }

    #[test]
    fn wide_residues_add_up_to_the_largest_modulus() {
        for modulus in [2, (1 << 31) + 1, (1 << 63) - 1, 1 << 63] {
            check_sums(Arithmetic::Wide(modulus), modulus);
        }
    }

    #[test]
    fn the_better_score_keeps_its_count_and_a_tie_adds_both() {
        // There are two lanes each where a wins, where b wins and where they tie. In the last two,
        // first b and then a holds no tiling.
        let a = [
            Vector([9, 9, 5, 5, 7, 7, 4, 0]),
            Vector([1, 2, 3, 4, 5, 6, 7, 0]),
        ];
        let b = [
            Vector([9, 10, 8, 20, 9, 9, 0, 6]),
            Vector([10, 20, 30, 40, 50, 99, 0, 80]),
        ];
        let penalty = 2;
        let arithmetic = Arithmetic::Wide(100);
        for level in simd_levels() {
            let [score, count] = dispatch!(level, simd => arithmetic.add_best(simd, a, b, penalty));
            assert_eq!(score.0, [9, 9, 6, 18, 7, 7, 4, 4], "{level:?}");
            assert_eq!(count.0, [1, 2, 30, 40, 55, 5, 7, 80], "{level:?}");
        }
    }

    #[test]
    fn a_rescaled_bound_never_underflows() {
        let mut floats = [8.0_f32; NARROW_LANES];
        floats[3] = f32::MIN_POSITIVE;
        let mut expected = [2.0_f32; NARROW_LANES];
        expected[3] = f32::MIN_POSITIVE;
        for level in simd_levels() {
            let scaled = dispatch!(level, simd => rescale(simd, cast(floats), 0.25));
            assert_eq!(
                cast::<_, [f32; NARROW_LANES]>(scaled),
                expected,
                "{level:?}"
            );
        }
    }
}
