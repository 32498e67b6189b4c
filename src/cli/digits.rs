//! Spells a number that is known only to lie between two bounds.

use std::ops::Range;

/// Outside this range, a positive number gets an exponent.
const PLAIN_NUMBERS: Range<f64> = 1e-4..1e6;
/// With this many decimals, no float is rounded in a digit that it shares with another.
const ALL_DECIMALS: usize = 60;
/// Rounding must gain more than this many digits, or those of the bounds are given as they are.
const DIGITS_WORTH_ROUNDING: usize = 2;

/// Gives the digits that both bounds start with. Bounds on either side of a round number, such as
/// 2, have few of those or none. They are then given as far as they round alike.
pub fn shared_digits(bounds: [f64; 2]) -> String {
    let [lower, upper] = bounds;
    if lower == upper {
        return lower.to_string();
    }
    let is_plain = lower <= 0.0 || PLAIN_NUMBERS.contains(&lower);
    let spelled = |decimals: usize| {
        bounds.map(|bound| match is_plain {
            true => without_sign_of_zero(format!("{bound:.decimals$}")),
            false => format!("{bound:.decimals$e}"),
        })
    };
    let cut = common_start(spelled(ALL_DECIMALS));
    let mut roundings = (0..ALL_DECIMALS).rev().map(spelled);
    let rounded = roundings.find(|[lower, upper]| lower == upper);
    match (cut, rounded) {
        (Some(cut), Some([rounded, _])) if rounded.len() <= cut.len() + DIGITS_WORTH_ROUNDING => {
            cut
        }
        (_, Some([rounded, _])) => rounded,
        (Some(cut), None) => cut,
        (None, None) => format!("{lower:e}..{upper:e}"),
    }
}

/// Gives what two numbers start with, if that has a decimal and they have the same exponent.
fn common_start([lower, upper]: [String; 2]) -> Option<String> {
    let exponent = |number: &str| number.find('e').map(|at| number[at..].to_owned());
    let pairs = lower.chars().zip(upper.chars());
    let start = &lower[..pairs.take_while(|(a, b)| a == b).count()];
    let has_decimal = start.trim_end_matches('.').contains('.');
    let is_shared = has_decimal && exponent(&lower) == exponent(&upper);
    is_shared.then(|| format!("{start}{}", exponent(&lower).unwrap_or_default()))
}

fn without_sign_of_zero(number: String) -> String {
    if number.chars().all(|mark| "-0.".contains(mark)) {
        return number.replace('-', "");
    }
    number
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_shared_digits_are_given() {
        for (bounds, digits) in [
            ([1.234_561, 1.234_578], "1.2345"),
            ([-0.512_39, -0.512_31], "-0.5123"),
            ([1.999_998, 2.000_003], "2.00000"),
            ([9.999_998, 10.000_003], "10.00000"),
            ([-2e-7, 3e-7], "0.000000"),
            ([1.234_561e20, 1.234_578e20], "1.2345e20"),
            ([9.999_998e-9, 1.000_000_3e-8], "1.00000e-8"),
            ([0.0, 0.0], "0"),
            ([f64::NEG_INFINITY; 2], "-inf"),
        ] {
            assert_eq!(shared_digits(bounds), digits);
        }
    }
}
