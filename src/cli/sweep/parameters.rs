//! A sweep's parameters, and the templates that use them.

use std::collections::HashSet;

use tilecount::{Error, ErrorKind, Result};

use super::rows::RESULT_COLUMNS;
use crate::cli::problem::CountArgs;
use crate::cli::{bad_input, within};

pub const MOST_CASES: usize = 1_000_000;

pub struct Parameter {
    pub name: String,
    pub values: Vec<String>,
}

pub struct Parameters(pub Vec<Parameter>);

fn too_many() -> Error {
    Error::new(
        ErrorKind::Size,
        format!("a sweep has at most {MOST_CASES} cases"),
    )
}

fn is_name(text: &str) -> bool {
    text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text
            .chars()
            .all(|mark| mark.is_alphanumeric() || mark == '_')
}

/// The numbers of `A..B` or `A..B..STEP`, or else the word itself.
fn expand(word: &str) -> Result<Vec<String>> {
    let parts: Vec<_> = word.split("..").map(str::parse::<i128>).collect();
    let (first, last, step) = match parts[..] {
        [Ok(first), Ok(last)] => (first, last, 1),
        [Ok(first), Ok(last), Ok(step)] => (first, last, step),
        _ if parts.len() > 1
            && word
                .chars()
                .all(|mark| mark == '.' || mark.is_ascii_digit()) =>
        {
            return Err(bad_input(format!(
                "'{word}' is not a range such as 1..20 or 2..20..2"
            )));
        }
        _ => return Ok(vec![word.into()]),
    };
    if first > last || step < 1 {
        return Err(bad_input(format!(
            "the range {word} is empty; put the lower end first, and step by 1 or more"
        )));
    }
    let steps = last
        .checked_sub(first)
        .map(|span| span / step)
        .filter(|&steps| steps < MOST_CASES as i128)
        .ok_or_else(too_many)?;
    Ok((0..=steps)
        .map(|index| (first + index * step).to_string())
        .collect())
}

impl Parameter {
    fn parse(text: &str) -> Result<Self> {
        let (name, list) = text
            .split_once('=')
            .ok_or_else(|| bad_input("write NAME=VALUES, such as n=1..20"))?;
        let mut values = Vec::new();
        if list.contains(';') {
            values.extend(
                list.strip_suffix(';')
                    .unwrap_or(list)
                    .split(';')
                    .map(String::from),
            );
        } else {
            for word in list.split(',') {
                values.extend(expand(word.trim())?);
                if values.len() > MOST_CASES {
                    return Err(too_many());
                }
            }
        }
        let mut seen = HashSet::new();
        if !is_name(name) {
            Err(bad_input(
                "a name is a letter followed by letters, digits or '_'",
            ))
        } else if values
            .iter()
            .any(|value| value.is_empty() || value.contains(['\n', '\r']))
        {
            Err(bad_input("a value is empty, or holds a line break"))
        } else if let Some(twice) = values.iter().find(|value| !seen.insert(*value)) {
            Err(bad_input(format!("the value {twice} is there twice")))
        } else {
            Ok(Self {
                name: name.into(),
                values,
            })
        }
    }
}

impl Parameters {
    pub fn parse(texts: &[String], has_k: bool) -> Result<Self> {
        let mut all = Self(Vec::new());
        for text in texts {
            let parameter = Parameter::parse(text).map_err(within(format!("-p {text:.60}")))?;
            let name = parameter.name.as_str();
            if RESULT_COLUMNS.contains(&name) || name == "shard" || has_k && name == "k" {
                return Err(bad_input(format!(
                    "-p {name}: that is the name of a result column; choose another"
                )));
            } else if all.0.iter().any(|known| known.name == name) {
                return Err(bad_input(format!("-p {name} is given twice")));
            } else if all.cases().saturating_mul(parameter.values.len()) > MOST_CASES {
                return Err(too_many());
            }
            all.0.push(parameter);
        }
        Ok(all)
    }

    pub fn cases(&self) -> usize {
        self.0
            .iter()
            .map(|parameter| parameter.values.len())
            .product()
    }

    pub fn names(&self) -> Vec<String> {
        self.0
            .iter()
            .map(|parameter| parameter.name.clone())
            .collect()
    }

    /// The last parameter varies fastest.
    pub fn values(&self, mut case: usize) -> Vec<String> {
        let mut values = Vec::new();
        for parameter in self.0.iter().rev() {
            values.insert(0, parameter.values[case % parameter.values.len()].clone());
            case /= parameter.values.len();
        }
        values
    }

    /// Such as `s=2 n=10`.
    pub fn describe(&self, case: usize) -> String {
        let pairs = self
            .0
            .iter()
            .zip(self.values(case))
            .map(|(parameter, value)| format!("{}={value}", parameter.name));
        pairs.collect::<Vec<_>>().join(" ")
    }

    /// The options of one case. Fails if a parameter is unknown or unused.
    pub fn apply(&self, template: &CountArgs, case: usize) -> Result<CountArgs> {
        let (mut args, values, mut used) = (
            template.clone(),
            self.values(case),
            vec![false; self.0.len()],
        );
        for text in texts(&mut args).filter(|text| text.contains('{')) {
            let mut pieces = text.split('{');
            let mut filled = String::from(pieces.next().unwrap_or_default());
            for piece in pieces {
                let (inside, after) = piece
                    .split_once('}')
                    .ok_or_else(|| bad_input(format!("'{text}' has a '{{' with no '}}'")))?;
                filled += &(self.evaluate(inside, &values, &mut used)? + after);
            }
            *text = filled;
        }
        match self.0.iter().zip(used).find(|(_, used)| !used) {
            Some((Parameter { name, .. }, _)) => Err(bad_input(format!(
                "-p {name} is not used; put {{{name}}} in the board or an option"
            ))),
            None => Ok(args),
        }
    }

    /// `n`, `2n`, `n-1` or `2n+1`.
    fn evaluate(&self, inside: &str, values: &[String], used: &mut [bool]) -> Result<String> {
        let rest = inside.trim_start_matches(|mark: char| mark.is_ascii_digit());
        let (factor, (name, offset)) = (
            &inside[..inside.len() - rest.len()],
            rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len())),
        );
        let unknown = || {
            bad_input(format!(
                "{{{inside}}} names no parameter; give one with -p NAME=VALUES"
            ))
        };
        let index = self
            .0
            .iter()
            .position(|parameter| parameter.name == name)
            .ok_or_else(unknown)?;
        used[index] = true;
        if name == inside {
            return Ok(values[index].clone());
        }
        let number = |text: &str, absent: i128| {
            if text.is_empty() {
                Some(absent)
            } else {
                text.parse().ok()
            }
        };
        let value = || {
            number(&values[index], 0)?
                .checked_mul(number(factor, 1)?)?
                .checked_add(number(offset, 0)?)
        };
        let no_number = || {
            bad_input(format!(
                "{{{inside}}} needs whole numbers, as in {{2n+1}}, and {name} is {}",
                values[index]
            ))
        };
        value().map(|value| value.to_string()).ok_or_else(no_number)
    }
}

/// Every value in which a parameter may stand.
pub fn texts(args: &mut CountArgs) -> impl Iterator<Item = &mut String> {
    let CountArgs {
        problem,
        engine,
        checkpoint,
        limits,
        ..
    } = args;
    let (on, limits) = (
        &mut problem.on,
        [&mut limits.threads, &mut limits.memory, &mut limits.timeout],
    );
    let lists = [
        &mut on.tiles.squares,
        &mut on.tiles.tiles,
        &mut on.tiles.tile_file,
    ];
    let single = [
        &mut on.free,
        &mut on.wrap,
        &mut on.tiles.orient,
        &mut problem.modulus,
        &mut problem.by,
        engine,
        checkpoint,
    ];
    [&mut on.board]
        .into_iter()
        .chain(lists.into_iter().flatten())
        .chain(single.into_iter().chain(limits).flatten())
}
