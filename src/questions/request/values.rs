//! Reads the values of single settings from their text.

use std::num::NonZeroUsize;
use std::str::FromStr;
use std::time::Duration;

use bytesize::ByteSize;

use super::Value;
use super::formula;
use crate::arith::Ring;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{NamedSymmetry, Orient, Rule, Wrap};
use crate::setting::Setting;

/// Any of these may stand between the sides of a size.
pub const TIMES: [char; 3] = ['x', 'X', '×'];
/// Anything less is most likely a size whose unit was forgotten.
const LEAST_MEMORY_BYTES: u64 = 1 << 20;

/// Reads a value with `parse`. If that fails, the error says what was `expected`.
pub fn read<T>(
    setting: Setting,
    text: &str,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T> {
    let refusal = || Error::input(message!("{} '{text}': give {expected}", setting));
    parse(text.trim()).ok_or_else(refusal)
}

/// Reads a value whose type knows its own names, such as an engine.
pub fn named<T: FromStr<Err = Error>>(setting: Setting, text: &str) -> Result<T> {
    text.parse().map_err(|error: Error| error.within(setting))
}

pub fn rules(list: &str) -> Result<Vec<Rule>> {
    let names = list.split(',');
    names.map(|name| named(Setting::Rule, name)).collect()
}

pub fn symmetries(list: &str) -> Result<Vec<NamedSymmetry>> {
    let names = list.split(',');
    names.map(|name| named(Setting::Symmetric, name)).collect()
}

/// Reads whether tilings are counted up to symmetry, and whether that is by turns alone.
pub fn distinct(value: &Value) -> Result<(bool, bool)> {
    let Value::Text(text) = value else {
        return Ok((value.is_on(Setting::Distinct)?, false));
    };
    let parse = |word: &str| word.eq_ignore_ascii_case("turns").then_some((true, true));
    read(Setting::Distinct, text, "turns, or no word at all", parse)
}

pub fn orient(text: &str) -> Result<Orient> {
    let parse = |name: &str| match name.to_ascii_lowercase().as_str() {
        "free" => Some(Orient::Free),
        "rotate" => Some(Orient::Rotate),
        "fixed" => Some(Orient::Fixed),
        _ => None,
    };
    read(Setting::Orient, text, "free, rotate or fixed", parse)
}

pub fn wrap(text: &str) -> Result<Wrap> {
    let parse = |name: &str| match name.to_lowercase().as_str() {
        "none" => Some(Wrap::Flat),
        "cylinder" => Some(Wrap::Cylinder),
        "torus" => Some(Wrap::Torus),
        "mobius" | "moebius" | "möbius" => Some(Wrap::Mobius),
        "klein" => Some(Wrap::Klein),
        _ => None,
    };
    let expected = "cylinder, torus, mobius, klein or none";
    read(Setting::Wrap, text, expected, parse)
}

pub fn modulus(text: &str) -> Result<u64> {
    let parse = |formula: &str| {
        let modulus = formula::evaluate(formula, &mut |_| None).ok()?;
        let modulus = modulus.try_into().ok()?;
        (1..=Ring::MOST_MODULUS)
            .contains(&modulus)
            .then_some(modulus)
    };
    let expected =
        "a whole number from 1 to 9223372036854775808 (2^63), such as 998244353, 1e9+7 or 2^61-1";
    read(Setting::Modulus, text, expected, parse)
}

pub fn threshold(text: &str) -> Result<u8> {
    let parse = |digits: &str| digits.parse().ok().filter(|&grey| grey > 0);
    read(Setting::Threshold, text, "a grey from 1 to 255", parse)
}

pub fn positive(setting: Setting, text: &str) -> Result<NonZeroUsize> {
    read(setting, text, "a number from 1 up", |digits| {
        digits.parse().ok()
    })
}

pub fn memory(text: &str) -> Result<u64> {
    let parse = |size: &str| {
        let bytes = size.parse::<ByteSize>().ok()?.as_u64();
        (bytes >= LEAST_MEMORY_BYTES).then_some(bytes)
    };
    let expected = "a size with a unit, such as 512MiB or 8GiB; at least 1MiB";
    read(Setting::Memory, text, expected, parse)
}

pub fn timeout(text: &str) -> Result<Duration> {
    let parse = |time: &str| match time.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(time).ok(),
    };
    read(
        Setting::Timeout,
        text,
        "a time such as 90s, 500ms or 2h",
        parse,
    )
}
