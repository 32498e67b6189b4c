//! Whole numbers as people write moduli: `1e9+7`, `10^9+7`, `2**61-1`, `119*2^23+1`.

/// `None` if it is no such formula, or on overflow.
pub fn evaluate(formula: &str) -> Option<i128> {
    let formula = formula.to_ascii_lowercase();
    let formula = formula.replace("**", "^").replace("e+", "e");
    let formula = formula.strip_prefix('+').unwrap_or(&formula);
    let signs = formula.matches(['+', '-']);
    let mut terms = formula.split(['+', '-']).map(product);
    let first = terms.next()??;
    signs.zip(terms).try_fold(first, |sum, (sign, term)| {
        if sign == "+" {
            sum.checked_add(term?)
        } else {
            sum.checked_sub(term?)
        }
    })
}

fn product(term: &str) -> Option<i128> {
    let mut factors = term.split('*').map(power);
    factors.try_fold(1, |product: i128, factor| product.checked_mul(factor?))
}

/// `N`, `N^K` or `NeK`.
fn power(factor: &str) -> Option<i128> {
    let raise = |base: i128, exponent| base.checked_pow(number(exponent)?.try_into().ok()?);
    if let Some((base, exponent)) = factor.split_once('^') {
        raise(number(base)?, exponent)
    } else if let Some((mantissa, exponent)) = factor.split_once('e') {
        number(mantissa)?.checked_mul(raise(10, exponent)?)
    } else {
        number(factor)
    }
}

fn number(digits: &str) -> Option<i128> {
    digits.trim().replace('_', "").parse().ok()
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn the_usual_moduli_are_read_exactly() {
        for formula in ["1e9+7", "1E+9 + 7", "10^9+7", "10**9+7", "+1_000_000_007"] {
            assert_eq!(evaluate(formula), Some(1_000_000_007), "{formula}");
        }
        assert_eq!(evaluate("2^61-1"), Some((1 << 61) - 1));
        assert_eq!(evaluate("1e18+9"), Some(1_000_000_000_000_000_009));
        assert_eq!(evaluate("119*2^23+1"), Some(998_244_353));
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        for formula in ["", "-7", "1.5e3", "1e-3", "2^3^2", "2^200", "1 2", "7+"] {
            assert_eq!(evaluate(formula), None, "{formula}");
        }
    }
}
