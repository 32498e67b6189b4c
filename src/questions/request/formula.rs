//! Arithmetic on whole numbers, as in a modulus (`1e9+7`, `2^61-1`) or a sweep's braces (`2(d-n)`).
//!
//! ```text
//! sum     = product { (+ | -) product }
//! product = signed { (* | / | %) signed }
//! signed  = { + | - } power
//! power   = atom [ (^ | **) atom ]
//! atom    = number | name | ( sum )
//! ```
//!
//! `2n`, `2(n+1)`, `n(n+1)` and `(n+1)(n+2)` are products.

use crate::{Error, Result};

/// Each pair of brackets is a level of recursion. No one writes nearly this many.
const MOST_NESTING: usize = 32;

/// Gives the value of a name as text, or `None` if there is no such name.
pub type Names<'a, 'v> = &'a mut dyn FnMut(&str) -> Option<&'v str>;

/// Works out a formula exactly, or fails. Division rounds down, and `%` is what it leaves.
pub fn evaluate(formula: &str, names: Names) -> Result<i128> {
    let mut evaluator = Evaluator {
        rest: formula,
        names,
        depth: 0,
    };
    let value = evaluator.sum()?;
    if !evaluator.rest.trim().is_empty() {
        return Err(evaluator.lacks("one of + - * / % ^"));
    }
    Ok(value)
}

pub fn starts_name(mark: char) -> bool {
    mark.is_alphabetic() || mark == '_'
}

pub fn continues_name(mark: char) -> bool {
    mark.is_alphanumeric() || mark == '_'
}

/// Works a formula out as it reads it.
struct Evaluator<'a, 'v> {
    rest: &'a str,
    names: Names<'a, 'v>,
    /// The brackets that are open.
    depth: usize,
}

/// Whether `2n` may stand here. People read `6/2n` and `2^3n` in two ways.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ImpliedProduct {
    Allowed,
    Unclear,
}

impl<'a> Evaluator<'a, '_> {
    fn sum(&mut self) -> Result<i128> {
        let mut sum = self.product()?;
        loop {
            sum = if self.take("+") {
                exact(sum.checked_add(self.product()?))?
            } else if self.take("-") {
                exact(sum.checked_sub(self.product()?))?
            } else {
                return Ok(sum);
            };
        }
    }

    fn product(&mut self) -> Result<i128> {
        let mut product = self.signed(ImpliedProduct::Allowed)?;
        loop {
            product = if self.take("*") {
                exact(product.checked_mul(self.signed(ImpliedProduct::Allowed)?))?
            } else if self.take("/") {
                divide(product, self.signed(ImpliedProduct::Unclear)?)?.quotient
            } else if self.take("%") {
                divide(product, self.signed(ImpliedProduct::Unclear)?)?.remainder
            } else {
                return Ok(product);
            };
        }
    }

    fn signed(&mut self, coefficient: ImpliedProduct) -> Result<i128> {
        let sign = self.sign();
        let mut may_take_name = self.is_at(|mark| mark.is_ascii_digit());
        let mut value = self.power()?;
        while self.is_at(|mark| mark == '(' || may_take_name && starts_name(mark)) {
            may_take_name = false;
            if coefficient == ImpliedProduct::Unclear {
                return Err(self.lacks("a '*', or brackets,"));
            }
            value = exact(value.checked_mul(self.power()?))?;
        }
        exact(value.checked_mul(sign))
    }

    fn sign(&mut self) -> i128 {
        let mut sign = 1;
        loop {
            if self.take("-") {
                sign = -sign;
            } else if !self.take("+") {
                return sign;
            }
        }
    }

    /// `2^3^2` is read in two ways too, and so is left unread.
    fn power(&mut self) -> Result<i128> {
        let base = self.atom()?;
        if !self.take("^") && !self.take("**") {
            return Ok(base);
        }
        let exponent = self.atom()?;
        if self.is_at(|mark| starts_name(mark) || mark == '(') {
            return Err(self.lacks("a '*', or brackets,"));
        }
        raise(base, exponent)
    }

    fn atom(&mut self) -> Result<i128> {
        if self.take("(") {
            self.rest_of_brackets()
        } else if self.is_at(|mark| mark.is_ascii_digit()) {
            self.number()
        } else if self.is_at(starts_name) {
            self.name()
        } else {
            Err(self.lacks("a number or a name"))
        }
    }

    fn rest_of_brackets(&mut self) -> Result<i128> {
        if self.depth == MOST_NESTING {
            return Err(Error::input(format!(
                "brackets are nested past the limit of {MOST_NESTING}"
            )));
        }
        self.depth += 1;
        let value = self.sum()?;
        self.depth -= 1;
        if !self.take(")") {
            return Err(self.lacks("a ')'"));
        }
        Ok(value)
    }

    /// Reads a number such as `12`, `1_000` or `1e9`.
    fn number(&mut self) -> Result<i128> {
        let mut digits = self.take_while(|mark| mark.is_ascii_digit()).to_owned();
        while self.take_before_digits(&["_"]) {
            digits += self.take_while(|mark| mark.is_ascii_digit());
        }
        let number: i128 = exact(digits.parse().ok())?;
        if !self.take_before_digits(&["e", "E", "e+", "E+"]) {
            return Ok(number);
        }
        let exponent = exact(self.take_while(|mark| mark.is_ascii_digit()).parse().ok())?;
        exact(number.checked_mul(raise(10, exponent)?))
    }

    /// Takes one of these marks within a number, unless it starts a name: `2e+1` has the name `e`
    /// if there is one.
    fn take_before_digits(&mut self, marks: &[&str]) -> bool {
        let word = self.rest.split(|mark| !continues_name(mark)).next();
        if word.and_then(|word| (self.names)(word)).is_some() {
            return false;
        }
        let mut after = marks.iter().filter_map(|mark| self.rest.strip_prefix(mark));
        let digits = after.find(|after| after.starts_with(|mark: char| mark.is_ascii_digit()));
        self.rest = digits.unwrap_or(self.rest);
        digits.is_some()
    }

    fn name(&mut self) -> Result<i128> {
        let name = self.take_while(continues_name);
        let Some(value) = (self.names)(name) else {
            return Err(Error::input(format!(
                "{name} names no parameter so far; give one with -p {name}=VALUES"
            )));
        };
        value.parse().map_err(|_| {
            Error::input(format!(
                "arithmetic needs whole numbers, and {name} is {value}"
            ))
        })
    }

    /// Says whether the next mark, after any blanks, is one that is wanted.
    fn is_at(&mut self, is_wanted: impl Fn(char) -> bool) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.starts_with(is_wanted)
    }

    fn take(&mut self, symbol: &str) -> bool {
        let after = self.rest.trim_start().strip_prefix(symbol);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    fn take_while(&mut self, is_wanted: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|mark| !is_wanted(mark));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn lacks(&self, what: &str) -> Error {
        Error::input(match self.rest.trim().chars().next() {
            Some(mark) => format!("there must be {what} before the '{mark}'"),
            None => format!("there must be {what} at the end"),
        })
    }
}

struct Division {
    quotient: i128,
    remainder: i128,
}

fn divide(dividend: i128, divisor: i128) -> Result<Division> {
    if divisor == 0 {
        return Err(Error::input("there is a division by zero"));
    }
    let mut quotient = exact(dividend.checked_div(divisor))?;
    let mut remainder = dividend % divisor;
    // Rust rounds towards 0, which is up if the result is negative.
    if remainder != 0 && (remainder < 0) != (divisor < 0) {
        quotient -= 1;
        remainder += divisor;
    }
    Ok(Division {
        quotient,
        remainder,
    })
}

fn raise(base: i128, exponent: i128) -> Result<i128> {
    if exponent < 0 {
        return Err(Error::input(format!("the exponent {exponent} is negative")));
    }
    let exponent = exact(exponent.try_into().ok())?;
    exact(base.checked_pow(exponent))
}

fn exact<T>(checked: Option<T>) -> Result<T> {
    checked.ok_or_else(|| Error::input("there is an overflow: numbers must stay below 2^127"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn with_names(formula: &str) -> Result<i128> {
        let values = [("n", "7"), ("d", "10"), ("e", "3"), ("word", "all")];
        let value_of = |name: &str| values.iter().find(|(known, _)| *known == name);
        evaluate(formula, &mut |name| Some(value_of(name)?.1))
    }

    fn without_names(formula: &str) -> Option<i128> {
        evaluate(formula, &mut |_| None).ok()
    }

    #[test]
    fn the_usual_moduli_are_read_exactly() {
        for formula in ["1e9+7", "1E+9 + 7", "10^9+7", "10**9+7", "+1_000_000_007"] {
            assert_eq!(without_names(formula), Some(1_000_000_007), "{formula}");
        }
        assert_eq!(without_names("2^61-1"), Some((1 << 61) - 1));
        assert_eq!(without_names("1e18+9"), Some(1_000_000_000_000_000_009));
        assert_eq!(without_names("119*2^23+1"), Some(998_244_353));
    }

    #[test]
    fn nothing_is_rounded_or_guessed() {
        for formula in ["", "1.5e3", "1e-3", "2^3^2", "2^200", "1 2", "7+"] {
            assert_eq!(without_names(formula), None, "{formula}");
        }
    }

    #[test]
    fn operators_bind_as_in_algebra_and_division_rounds_down() {
        for (formula, value) in [
            ("d-n-1", 2),
            ("2*(d-n)", 6),
            ("2(d - n)", 6),
            ("2n+1", 15),
            ("2n^2", 98),
            ("2n/3", 4),
            ("2e+1", 7),
            ("-n^2", -49),
            ("d - -n", 17),
            ("d/3*3", 9),
            ("(n-d)/2", -2),
            ("(n-d)%2", 1),
            ("n/-2", -4),
            ("n%-2", -1),
        ] {
            assert_eq!(with_names(formula).unwrap(), value, "{formula}");
        }
    }

    #[test]
    fn a_fault_is_named() {
        let nested = |depth| format!("{}n{}", "(".repeat(depth), ")".repeat(depth));
        assert_eq!(with_names(&nested(MOST_NESTING)).unwrap(), 7);
        for (formula, cause) in [
            ("n+m", "m names no parameter"),
            ("word+1", "word is all"),
            ("n/(d-10)", "division by zero"),
            ("n%0", "division by zero"),
            ("n^99", "overflow"),
            ("(-2^126*2)/-1", "overflow"),
            ("2^(n-d)", "negative"),
            ("6/2n", "brackets"),
            ("2^3n", "brackets"),
            ("(n", "')'"),
            ("n d", "before the 'd'"),
            (&nested(MOST_NESTING + 1), "limit of 32"),
        ] {
            let message = with_names(formula).unwrap_err().to_string();
            assert!(message.contains(cause), "{formula}: {message}");
        }
    }
}
