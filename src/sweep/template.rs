//! Puts the parameters' values in place of `{n}`, `{2n}`, `{n-1}` and `{2n+1}`.

use tilecount::Result;

use super::parameters::Parameters;
use crate::args::CountArgs;
use crate::console::errors::bad_input;

/// The options of one case. Fails if a parameter is unknown or unused.
pub fn fill(template: &CountArgs, parameters: &Parameters, case: usize) -> Result<CountArgs> {
    let mut filler = Filler::new(parameters, case);
    let mut args = template.clone();
    for text in texts(&mut args) {
        if has_placeholder(text) {
            *text = filler.fill(text)?;
        }
    }
    filler.check_all_were_used()?;
    Ok(args)
}

pub fn has_placeholder(text: &str) -> bool {
    text.contains('{')
}

/// Every value in which a parameter may stand.
fn texts(args: &mut CountArgs) -> Vec<&mut String> {
    let setup = &mut args.problem.setup;
    let mut texts = vec![&mut setup.board];
    texts.extend(&mut setup.tiles.squares);
    texts.extend(&mut setup.tiles.tiles);
    texts.extend(&mut setup.tiles.tile_file);
    texts.extend(&mut setup.tiles.pieces);
    texts.extend(&mut setup.free);
    texts.extend(&mut setup.threshold);
    texts.extend(&mut setup.wrap);
    texts.extend(&mut setup.tiles.orient);
    texts.extend(&mut args.problem.modulus);
    texts.extend(&mut args.problem.by);
    texts.extend(&mut args.engine);
    texts.extend(&mut args.checkpoint);
    texts.extend(&mut args.limits.threads);
    texts.extend(&mut args.limits.memory);
    texts.extend(&mut args.limits.timeout);
    texts
}

/// Fills texts with the values of one case, and remembers which it has used.
struct Filler<'a> {
    parameters: &'a Parameters,
    values: Vec<String>,
    is_used: Vec<bool>,
}

impl<'a> Filler<'a> {
    fn new(parameters: &'a Parameters, case: usize) -> Self {
        let values = parameters.values(case);
        Self {
            parameters,
            is_used: vec![false; values.len()],
            values,
        }
    }

    fn fill(&mut self, text: &str) -> Result<String> {
        let mut parts = text.split('{');
        let mut filled = String::from(parts.next().unwrap_or_default());
        for part in parts {
            let Some((inside, after)) = part.split_once('}') else {
                return Err(bad_input(format!("'{text}' has a '{{' with no '}}'")));
            };
            filled += &self.evaluate(inside)?;
            filled += after;
        }
        Ok(filled)
    }

    fn evaluate(&mut self, inside: &str) -> Result<String> {
        let placeholder = Placeholder::split(inside);
        let name = placeholder.name;
        let Some(index) = self.parameters.position(name) else {
            return Err(bad_input(format!(
                "{{{inside}}} names no parameter; give one with -p NAME=VALUES"
            )));
        };
        self.is_used[index] = true;

        let value = &self.values[index];
        // With no arithmetic, the value may be any text.
        if inside == name {
            return Ok(value.clone());
        }
        match placeholder.calculate(value) {
            Some(number) => Ok(number.to_string()),
            None => Err(bad_input(format!(
                "{{{inside}}} needs whole numbers, as in {{2n+1}}, and {name} is {value}"
            ))),
        }
    }

    /// An unused parameter would only repeat every count.
    fn check_all_were_used(&self) -> Result<()> {
        for (parameter, &is_used) in self.parameters.iter().zip(&self.is_used) {
            if !is_used {
                let name = &parameter.name;
                return Err(bad_input(format!(
                    "-p {name} is not used; put {{{name}}} in the board or an option"
                )));
            }
        }
        Ok(())
    }
}

/// What stands between braces: in `2n+1`, the parts are `2`, `n` and `+1`.
struct Placeholder<'a> {
    /// May be empty.
    factor: &'a str,
    name: &'a str,
    /// With its sign. May be empty.
    offset: &'a str,
}

impl<'a> Placeholder<'a> {
    fn split(inside: &'a str) -> Self {
        let digits = inside.bytes().take_while(u8::is_ascii_digit).count();
        let (factor, rest) = inside.split_at(digits);
        let sign = rest.find(['+', '-']).unwrap_or(rest.len());
        let (name, offset) = rest.split_at(sign);
        Self {
            factor,
            name,
            offset,
        }
    }

    /// `None` if a part is no whole number, or on overflow.
    fn calculate(&self, value: &str) -> Option<i128> {
        let value: i128 = value.parse().ok()?;
        let factor = number_or(self.factor, 1)?;
        let offset = number_or(self.offset, 0)?;
        value.checked_mul(factor)?.checked_add(offset)
    }
}

fn number_or(text: &str, if_empty: i128) -> Option<i128> {
    if text.is_empty() {
        Some(if_empty)
    } else {
        text.parse().ok()
    }
}
