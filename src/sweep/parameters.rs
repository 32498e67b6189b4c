//! A sweep's parameters, and the numbering of the cases that they make.

use std::collections::HashSet;

use tilecount::{Error, Result};

use super::columns::{Columns, K_COLUMN, RESULT_COLUMNS, TAG_COLUMN};
use crate::args::ProblemArgs;
use crate::console::errors::{bad_input, too_large, within};

/// Every case is checked, and kept in memory, before the first is counted.
pub const MOST_CASES: usize = 1_000_000;
/// An error quotes this much of a `-p`, which may be a very long list.
const LONGEST_QUOTE: usize = 60;

pub struct Parameter {
    pub name: String,
    /// At least one, and all different.
    pub values: Vec<String>,
}

pub struct Parameters(Vec<Parameter>);

impl Parameters {
    /// Reads the value of each `-p`. The problem decides which names the results take.
    pub fn parse(texts: &[String], problem: &ProblemArgs) -> Result<Self> {
        let mut all = Self(Vec::new());
        for text in texts {
            let place = format!("-p {text:.LONGEST_QUOTE$}");
            let parameter = Parameter::parse(text).map_err(within(place))?;
            check_is_no_result_column(&parameter.name, problem)?;
            all.add(parameter)?;
        }
        Ok(all)
    }

    fn add(&mut self, parameter: Parameter) -> Result<()> {
        if self.position(&parameter.name).is_some() {
            return Err(bad_input(format!("-p {} is given twice", parameter.name)));
        }
        if self.case_count().saturating_mul(parameter.values.len()) > MOST_CASES {
            return Err(too_many_cases());
        }
        self.0.push(parameter);
        Ok(())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Parameter> {
        self.0.iter()
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|parameter| parameter.name == name)
    }

    pub fn case_count(&self) -> usize {
        self.iter()
            .map(|parameter| parameter.values.len())
            .product()
    }

    /// The columns of a sweep of this problem, when it is not sharded.
    pub fn columns(&self, problem: &ProblemArgs) -> Columns {
        Columns {
            parameters: self
                .iter()
                .map(|parameter| parameter.name.clone())
                .collect(),
            has_k: problem.has_k(),
            has_tag: false,
        }
    }

    /// Each parameter's value in a case. A case's number has a digit for each parameter, which is
    /// the index of its value.
    pub fn values(&self, case: usize) -> Vec<String> {
        let mut higher_digits = case;
        let mut values = Vec::new();
        for parameter in self.iter().rev() {
            let base = parameter.values.len();
            values.push(parameter.values[higher_digits % base].clone());
            higher_digits /= base;
        }
        values.reverse();
        values
    }

    /// Such as `s=2 n=10`.
    pub fn describe(&self, case: usize) -> String {
        let pairs: Vec<_> = self
            .iter()
            .zip(self.values(case))
            .map(|(parameter, value)| format!("{}={value}", parameter.name))
            .collect();
        pairs.join(" ")
    }
}

impl Parameter {
    fn parse(text: &str) -> Result<Self> {
        let Some((name, list)) = text.split_once('=') else {
            return Err(bad_input("write NAME=VALUES, such as n=1..20"));
        };
        let values = parse_list(list)?;
        check_name(name)?;
        check_values(&values)?;
        Ok(Self {
            name: name.into(),
            values,
        })
    }
}

/// Whole texts split at `;` or, if there is none, words and ranges split at `,`.
fn parse_list(list: &str) -> Result<Vec<String>> {
    if list.contains(';') {
        return Ok(list.split_terminator(';').map(String::from).collect());
    }
    let mut values = Vec::new();
    for word in list.split(',') {
        values.extend(expand_word(word.trim())?);
        if values.len() > MOST_CASES {
            return Err(too_many_cases());
        }
    }
    Ok(values)
}

/// The numbers of `A..B` or `A..B..STEP`, or else the word itself.
fn expand_word(word: &str) -> Result<Vec<String>> {
    let numbers: Vec<_> = word.split("..").map(str::parse::<i128>).collect();
    match numbers[..] {
        [Ok(first), Ok(last)] => expand_range(word, first, last, 1),
        [Ok(first), Ok(last), Ok(step)] => expand_range(word, first, last, step),
        _ if is_meant_as_range(word) => Err(bad_input(format!(
            "'{word}' is not a range such as 1..20 or 2..20..2"
        ))),
        _ => Ok(vec![word.into()]),
    }
}

/// As `1..` is, but not `../board.txt`.
fn is_meant_as_range(word: &str) -> bool {
    word.contains("..")
        && word
            .chars()
            .all(|mark| mark == '.' || mark.is_ascii_digit())
}

fn expand_range(word: &str, first: i128, last: i128, step: i128) -> Result<Vec<String>> {
    if first > last || step < 1 {
        return Err(bad_input(format!(
            "the range {word} is empty; put the lower end first, and step by 1 or more"
        )));
    }
    let span = last.checked_sub(first).ok_or_else(too_many_cases)?;
    let steps = span / step;
    if steps >= MOST_CASES as i128 {
        return Err(too_many_cases());
    }
    let numbers = (0..=steps).map(|index| first + index * step);
    Ok(numbers.map(|number| number.to_string()).collect())
}

fn check_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    let goes_on_well = name
        .chars()
        .all(|mark| mark.is_alphanumeric() || mark == '_');
    if !starts_well || !goes_on_well {
        return Err(bad_input(
            "a name is a letter followed by letters, digits or '_'",
        ));
    }
    Ok(())
}

/// A row must fit on a line, and its values must tell which case it is.
fn check_values(values: &[String]) -> Result<()> {
    let is_unwritable = |value: &String| value.is_empty() || value.contains(['\n', '\r']);
    if values.iter().any(is_unwritable) {
        return Err(bad_input("a value is empty, or holds a line break"));
    }
    let mut seen = HashSet::new();
    for value in values {
        let is_new = seen.insert(value);
        if !is_new {
            return Err(bad_input(format!("the value {value} is there twice")));
        }
    }
    Ok(())
}

fn check_is_no_result_column(name: &str, problem: &ProblemArgs) -> Result<()> {
    let is_taken = match name {
        K_COLUMN => problem.has_k(),
        // Even with no --shard, so that any sweep can be sharded later.
        TAG_COLUMN => true,
        _ => RESULT_COLUMNS.contains(&name),
    };
    if is_taken {
        return Err(bad_input(format!(
            "-p {name}: that is the name of a result column; choose another"
        )));
    }
    Ok(())
}

fn too_many_cases() -> Error {
    too_large(format!("a sweep has at most {MOST_CASES} cases"))
}
