//! The inner loop of all arithmetic on residues here.

/// The sum of the products of residues, for a modulus of at most 2^63.
#[inline]
pub(super) fn dot(pairs: impl Iterator<Item = (u64, u64)>, modulus: u64) -> u64 {
    // A product is below this multiple of the modulus, so one subtraction keeps the sum below it
    // too, and only the last step need divide.
    let ceiling = u128::from(modulus) << 64;
    let mut sum: u128 = 0;
    for (a, b) in pairs {
        sum += u128::from(a) * u128::from(b);
        sum = sum.min(sum.wrapping_sub(ceiling));
    }
    (sum % u128::from(modulus)) as u64
}

/// The coefficient of x^`power` in the product of two polynomials.
pub(super) fn coefficient_of_product(a: &[u64], b: &[u64], power: usize, modulus: u64) -> u64 {
    // Lower powers of `a` would need higher ones than `b` has.
    let lowest = (power + 1).saturating_sub(b.len());
    let rising = a.iter().skip(lowest).copied();
    let falling = b[..=power - lowest].iter().rev().copied();
    dot(rising.zip(falling), modulus)
}
