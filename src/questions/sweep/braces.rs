//! Text with parameters in braces: `{n}` for a value as it stands, or a formula such as `{2(d-n)}`.

use crate::questions::request::formula::{self, Names};
use crate::{Error, Result};

/// An error quotes this much of what may be a very long text.
pub const LONGEST_QUOTE: usize = 60;

pub fn has_braces(text: &str) -> bool {
    text.contains('{')
}

/// Gives the text with each pair of braces replaced by its value.
pub fn fill(text: &str, names: Names) -> Result<String> {
    replace(text, |inside| {
        evaluate(inside, names)
            .map_err(|error| error.within(format!("{{{inside:.LONGEST_QUOTE$}}}")))
    })
}

/// Gives the text with each pair of braces replaced by what `replacement` makes of its inside.
pub fn replace(text: &str, mut replacement: impl FnMut(&str) -> Result<String>) -> Result<String> {
    let mut parts = text.split('{');
    let mut replaced = String::from(parts.next().unwrap_or_default());
    for part in parts {
        let Some((inside, after)) = part.split_once('}') else {
            return Err(Error::input(format!(
                "'{text:.LONGEST_QUOTE$}' has a '{{' with no '}}'; within braces, group with ( )"
            )));
        };
        replaced += &replacement(inside)?;
        replaced += after;
    }
    Ok(replaced)
}

fn evaluate(inside: &str, names: Names) -> Result<String> {
    // With no arithmetic, the value may be any text.
    if let Some(value) = names(inside.trim()) {
        return Ok(value.into());
    }
    let number = formula::evaluate(inside, names)?;
    // No option takes such a number. Sweeps rely on `{2n+1}` getting the status `size` for one.
    if number > u64::MAX.into() && inside.contains(['*', '^', '(']) {
        return Err(Error::input(format!(
            "there is an overflow: {number} is past 2^64 - 1"
        )));
    }
    Ok(number.to_string())
}
