//! What follows the `=` of a `-p`: words and ranges split at `,`, or whole texts split at `;`.

use std::collections::HashSet;

use super::braces;
use crate::files::results::MOST_CASES;
use crate::questions::request::formula::Names;
use crate::{Error, Result};

/// Says whether the list may differ with the earlier parameters.
pub fn has_formulas(list: &str) -> bool {
    !list.contains(';') && list.split(',').any(is_formula)
}

/// Says whether a word is a formula, as `{2n}` and `1..{d-1}` are. Any other word, such as
/// `board{1}.txt`, is taken as it stands.
fn is_formula(word: &str) -> bool {
    let outside_braces = braces::replace(word, |_| Ok(String::new()));
    let is_numeric = |mark: char| mark.is_ascii_digit() || ".- ".contains(mark);
    braces::has_braces(word) && outside_braces.is_ok_and(|rest| rest.chars().all(is_numeric))
}

/// Gives the values of a list, which are all different. There are none only if formulas leave every
/// range empty.
pub fn values(list: &str, earlier: Names) -> Result<Vec<String>> {
    let mut values = if list.contains(';') {
        list.split_terminator(';').map(String::from).collect()
    } else {
        expand_words(list, earlier)?
    };
    if has_formulas(list) {
        // In `{d},{2d}` the two meet when d is 0, which is no slip.
        let mut seen = HashSet::new();
        values.retain(|value| seen.insert(value.clone()));
    }
    check_values(&values)?;
    Ok(values)
}

fn expand_words(list: &str, earlier: Names) -> Result<Vec<String>> {
    let mut values = Vec::new();
    for word in list.split(',').map(str::trim) {
        if is_formula(word) {
            check_parts(word)?;
            values.extend(expand_word(&braces::fill(word, earlier)?)?);
        } else {
            values.extend(expand_fixed_word(word)?);
        }
        if values.len() > MOST_CASES {
            return Err(too_many_cases());
        }
    }
    Ok(values)
}

/// `2{d}` would be joined as text, where a product is meant.
fn check_parts(formula: &str) -> Result<()> {
    let outline = braces::replace(formula, |_| Ok("{".into()))?;
    let is_joined = |part: &str| part.contains('{') && part.trim_matches([' ', '-']) != "{";
    if outline.split("..").any(is_joined) {
        return Err(Error::input(format!(
            "'{formula}' has a number next to braces; put the whole formula in them, as in {{2d}}"
        )));
    }
    Ok(())
}

/// A range that is always empty is a slip.
fn expand_fixed_word(word: &str) -> Result<Vec<String>> {
    let values = expand_word(word)?;
    if values.is_empty() {
        return Err(Error::input(format!(
            "the range {word} is empty; put the lower end first"
        )));
    }
    Ok(values)
}

/// Gives the numbers of `A..B` or `A..B..STEP`, or else the word itself.
fn expand_word(word: &str) -> Result<Vec<String>> {
    let numbers: Vec<_> = word.split("..").map(str::parse::<i128>).collect();
    match numbers[..] {
        [Ok(first), Ok(last)] => expand_range(word, first, last, 1),
        [Ok(first), Ok(last), Ok(step)] => expand_range(word, first, last, step),
        _ if is_meant_as_range(word) => Err(Error::input(format!(
            "'{word}' is not a range such as 1..20 or 2..20..2"
        ))),
        _ => Ok(vec![word.into()]),
    }
}

/// Says whether a word looks like a faulty range, as `1..` does and `../board.txt` does not.
fn is_meant_as_range(word: &str) -> bool {
    word.contains("..")
        && word
            .chars()
            .all(|mark| mark == '.' || mark.is_ascii_digit())
}

fn expand_range(word: &str, first: i128, last: i128, step: i128) -> Result<Vec<String>> {
    if step < 1 {
        return Err(Error::input(format!(
            "the range {word} must step by 1 or more"
        )));
    }
    if first > last {
        return Ok(Vec::new());
    }
    let span = last.checked_sub(first).ok_or_else(too_many_cases)?;
    let steps = span / step;
    if steps >= MOST_CASES as i128 {
        return Err(too_many_cases());
    }
    let numbers = (0..=steps).map(|index| first + index * step);
    Ok(numbers.map(|number| number.to_string()).collect())
}

/// A row must fit on a line, and its values must tell which case it is.
fn check_values(values: &[String]) -> Result<()> {
    let is_unwritable = |value: &String| value.is_empty() || value.contains(['\n', '\r']);
    if values.iter().any(is_unwritable) {
        return Err(Error::input("a value is empty, or holds a line break"));
    }
    let mut seen = HashSet::new();
    for value in values {
        let is_new = seen.insert(value);
        if !is_new {
            return Err(Error::input(format!("the value {value} is there twice")));
        }
    }
    Ok(())
}

pub fn too_many_cases() -> Error {
    Error::size(format!("a sweep has at most {MOST_CASES} cases"))
}
