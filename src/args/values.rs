//! Reads the values of single options.

use super::formula;
use crate::console::errors::bad_input;
use crate::{Orient, Result, Wrap};

/// What may stand between the sides of a size.
pub const TIMES: [char; 3] = ['x', 'X', '×'];
/// The library's bound, checked here too so that the message can quote the value.
const LARGEST_MODULUS: u64 = 1 << 63;

/// Parses the value of an option, if it was given. `expected` says what would have been right.
pub fn parse_option<T>(
    flag: &str,
    value: &Option<String>,
    expected: &str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Option<T>> {
    let Some(text) = value else {
        return Ok(None);
    };
    match parse(text.trim()) {
        Some(parsed) => Ok(Some(parsed)),
        None => Err(bad_input(format!("{flag} '{text}': give {expected}"))),
    }
}

/// `None` if it was not given, since commands differ in their default.
pub fn orient(value: &Option<String>) -> Result<Option<Orient>> {
    parse_option("--orient", value, "free, rotate or fixed", parse_orient)
}

pub fn wrap(value: &Option<String>) -> Result<Wrap> {
    let wrap = parse_option(
        "--wrap",
        value,
        "cylinder, torus, mobius, klein or none",
        parse_wrap,
    )?;
    Ok(wrap.unwrap_or_default())
}

pub fn modulus(value: &Option<String>) -> Result<Option<u64>> {
    let expected =
        "a whole number from 1 to 9223372036854775808 (2^63), such as 998244353, 1e9+7 or 2^61-1";
    parse_option("--mod", value, expected, parse_modulus)
}

pub fn threshold(value: &Option<String>) -> Result<Option<u8>> {
    let parse = |text: &str| text.parse().ok().filter(|&grey| grey > 0);
    parse_option("--threshold", value, "a grey from 1 to 255", parse)
}

fn parse_orient(text: &str) -> Option<Orient> {
    match text.to_ascii_lowercase().as_str() {
        "free" => Some(Orient::Free),
        "rotate" => Some(Orient::Rotate),
        "fixed" => Some(Orient::Fixed),
        _ => None,
    }
}

fn parse_wrap(text: &str) -> Option<Wrap> {
    match text.to_lowercase().as_str() {
        "none" => Some(Wrap::Flat),
        "cylinder" => Some(Wrap::Cylinder),
        "torus" => Some(Wrap::Torus),
        "mobius" | "moebius" | "möbius" => Some(Wrap::Mobius),
        "klein" => Some(Wrap::Klein),
        _ => None,
    }
}

fn parse_modulus(text: &str) -> Option<u64> {
    let modulus = formula::evaluate(text, &mut |_| None).ok()?;
    let modulus = modulus.try_into().ok()?;
    (1..=LARGEST_MODULUS).contains(&modulus).then_some(modulus)
}
