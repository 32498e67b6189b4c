//! A sweep's parameters, and the numbering of the cases that they make.

use hashbrown::HashMap;

use super::braces::LONGEST_QUOTE;
use super::value_list::{self, too_many_cases};
use crate::files::results::MOST_CASES;
use crate::message::message;
use crate::questions::request::formula::{continues_name, starts_name};
use crate::{Error, Result, Setting};

pub struct Parameter {
    pub name: String,
    /// The values that it takes in any case, each once, in the order in which they first come.
    pub values: Vec<String>,
    /// Its list as written, if that has formulas.
    pub formulas: Option<String>,
    /// Whether a formula of a later parameter has it.
    pub is_in_a_range: bool,
    /// Each case of the parameters up to this one, in order.
    choices: Vec<Choice>,
}

/// A case of the earlier parameters, and a value to go with it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Choice {
    earlier_case: u32,
    /// An index into the parameter's values.
    value: u32,
}

pub struct Parameters(Vec<Parameter>);

impl Parameters {
    /// Reads the value of each `-p`.
    pub fn parse(texts: &[impl AsRef<str>]) -> Result<Self> {
        let mut all = Self(Vec::new());
        for text in texts.iter().map(AsRef::as_ref) {
            let place = message!("{} {text:.LONGEST_QUOTE$}", Setting::Parameter);
            all.add(text).map_err(|error| error.within(place))?;
        }
        Ok(all)
    }

    fn add(&mut self, text: &str) -> Result<()> {
        let Some((name, list)) = text.split_once('=') else {
            return Err(Error::input("write NAME=VALUES, such as n=1..20"));
        };
        if !name.starts_with(starts_name) || !name.chars().all(continues_name) {
            return Err(Error::input(
                "a name is a letter followed by letters, digits or '_'",
            ));
        }
        if self.position(name).is_some() {
            return Err(Error::input(format!("{name} is given twice")));
        }
        let mut parameter = Parameter {
            name: name.into(),
            values: Vec::new(),
            formulas: value_list::has_formulas(list).then(|| list.into()),
            is_in_a_range: false,
            choices: Vec::new(),
        };
        if parameter.formulas.is_some() {
            self.choose_by_formulas(&mut parameter, list)?;
        } else {
            self.choose_freely(&mut parameter, list)?;
        }
        self.0.push(parameter);
        Ok(())
    }

    /// Every value goes with every earlier case.
    fn choose_freely(&self, parameter: &mut Parameter, list: &str) -> Result<()> {
        parameter.values = value_list::values(list, &mut |_| None)?;
        if self.case_count() * parameter.values.len() > MOST_CASES {
            return Err(too_many_cases());
        }
        for case in 0..self.case_count() {
            let choices = (0..parameter.values.len()).map(|value| Choice::new(case, value));
            parameter.choices.extend(choices);
        }
        Ok(())
    }

    fn choose_by_formulas(&mut self, parameter: &mut Parameter, list: &str) -> Result<()> {
        let mut is_used = vec![false; self.0.len()];
        let mut indices: HashMap<String, usize> = HashMap::new();
        for case in 0..self.case_count() {
            let values = value_list::values(list, &mut self.lookup(case, &mut is_used));
            for value in values.map_err(self.in_case(case))? {
                let index = *indices.entry(value).or_insert_with_key(|value| {
                    parameter.values.push(value.clone());
                    parameter.values.len() - 1
                });
                parameter.choices.push(Choice::new(case, index));
            }
            if parameter.choices.len() > MOST_CASES {
                return Err(too_many_cases());
            }
        }
        if parameter.choices.is_empty() {
            return Err(Error::input("it is always empty, so the sweep has no case"));
        }
        for (earlier, is_used) in self.0.iter_mut().zip(is_used) {
            earlier.is_in_a_range |= is_used;
        }
        Ok(())
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Parameter> {
        self.0.iter()
    }

    pub fn names(&self) -> Vec<String> {
        let names = self.iter().map(|parameter| parameter.name.clone());
        names.collect()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.iter().position(|parameter| parameter.name == name)
    }

    /// Gives the number of cases, which is at least 1.
    pub fn case_count(&self) -> usize {
        self.0.last().map_or(1, |last| last.choices.len())
    }

    /// Gives each parameter's value in a case.
    pub fn values(&self, mut case: usize) -> Vec<&str> {
        let mut values = Vec::with_capacity(self.0.len());
        for parameter in self.iter().rev() {
            let choice = parameter.choices[case];
            values.push(parameter.values[choice.value as usize].as_str());
            case = choice.earlier_case as usize;
        }
        values.reverse();
        values
    }

    /// Gives a case's values by name, and marks each parameter that is asked for.
    pub fn lookup<'a>(
        &'a self,
        case: usize,
        is_used: &mut [bool],
    ) -> impl FnMut(&str) -> Option<&'a str> {
        let values = self.values(case);
        move |name| {
            let index = self.position(name)?;
            is_used[index] = true;
            Some(values[index])
        }
    }

    /// Names the case in an error, as in `s=2 n=10: ...`, for `map_err`.
    pub fn in_case(&self, case: usize) -> impl Fn(Error) -> Error {
        move |error| {
            if self.0.is_empty() {
                return error;
            }
            error.within(self.describe(case))
        }
    }

    /// Names a case by its values, as in `s=2 n=10`.
    pub fn describe(&self, case: usize) -> String {
        if self.0.is_empty() {
            return "the only case".into();
        }
        let pairs = self.iter().zip(self.values(case));
        let pairs = pairs.map(|(parameter, value)| format!("{}={value}", parameter.name));
        pairs.collect::<Vec<_>>().join(" ")
    }
}

impl Choice {
    /// Both numbers are below [`MOST_CASES`], and so fit.
    fn new(earlier_case: usize, value: usize) -> Self {
        Self {
            earlier_case: earlier_case as u32,
            value: value as u32,
        }
    }
}

/// The inverse of [`Parameters::values`].
pub struct Numbering<'a>(Vec<ParameterIndex<'a>>);

/// Finds the numbers of one parameter's values and choices.
struct ParameterIndex<'a> {
    of_value: HashMap<&'a str, u32>,
    of_choice: HashMap<Choice, u32>,
}

impl<'a> Numbering<'a> {
    pub fn new(parameters: &'a Parameters) -> Self {
        let indices = |parameter: &'a Parameter| ParameterIndex {
            of_value: parameter
                .values
                .iter()
                .map(String::as_str)
                .zip(0..)
                .collect(),
            of_choice: parameter.choices.iter().copied().zip(0..).collect(),
        };
        Self(parameters.iter().map(indices).collect())
    }

    pub fn case_of(&self, values: &[String]) -> Option<usize> {
        let mut case = 0;
        for (value, indices) in values.iter().zip(&self.0) {
            case = *indices.of_choice.get(&Choice {
                earlier_case: case,
                value: *indices.of_value.get(value.as_str())?,
            })?;
        }
        Some(case as usize)
    }
}
