//! Puts the values of a case into a template.

use super::braces::{self, has_braces};
use super::parameters::Parameters;
use crate::message::message;
use crate::questions::request::has_empty_range;
use crate::{Error, Result, Setting, Template};

/// Gives the settings of one case.
pub fn fill(template: &Template, parameters: &Parameters, case: usize) -> Result<Template> {
    let mut is_used = vec![false; parameters.iter().len()];
    fill_marking(template, parameters, case, &mut is_used)
}

fn fill_marking(
    template: &Template,
    parameters: &Parameters,
    case: usize,
    is_used: &mut [bool],
) -> Result<Template> {
    let mut names = parameters.lookup(case, is_used);
    let mut filled = template.clone();
    for text in filled.texts_mut() {
        if has_braces(text) {
            *text = braces::fill(text, &mut names)?;
        }
    }
    Ok(filled)
}

/// An unused parameter would only repeat every count.
pub fn check_all_are_used(template: &Template, parameters: &Parameters) -> Result<()> {
    let mut is_used: Vec<_> = parameters.iter().map(|each| each.is_in_a_range).collect();
    fill_marking(template, parameters, 0, &mut is_used).map_err(parameters.in_case(0))?;
    for (parameter, is_used) in parameters.iter().zip(is_used) {
        if !is_used {
            let name = &parameter.name;
            return Err(Error::input(message!(
                "{} {name} is not used; put {{{name}}} in the board or an option",
                Setting::Parameter
            )));
        }
    }
    Ok(())
}

/// The entries whose range has been empty in each case so far, as the first case has them. A range
/// may be empty in some cases, but one that is so in all is more likely a slip.
#[derive(Default)]
pub struct AlwaysEmpty(Option<Vec<(usize, String)>>);

impl AlwaysEmpty {
    pub fn look_at(&mut self, filled: &Template) {
        let texts = |setting| filled.texts(setting);
        let entries_of = |setting| texts(setting).flat_map(|list| list.split(','));
        let lists = [
            Setting::Squares,
            Setting::Cubes,
            Setting::Triangles,
            Setting::Tiles,
        ];
        let entries = lists.into_iter().flat_map(entries_of);
        let weights = entries_of(Setting::Weight);
        let weighted = weights.map(|weight| weight.split_once('=').unwrap_or_default().0);
        let others = [
            Setting::Remove,
            Setting::Optional,
            Setting::By,
            Setting::Sum,
        ]
        .into_iter()
        .flat_map(texts);
        let numbered = entries.chain(weighted).chain(others).enumerate();
        let empty = numbered.filter(|(_, text)| has_empty_range(text));
        let empty: Vec<_> = empty.map(|(place, text)| (place, text.into())).collect();
        match &mut self.0 {
            Some(so_far) => so_far.retain(|(place, _)| empty.iter().any(|now| now.0 == *place)),
            None => self.0 = Some(empty),
        }
    }

    pub fn remarks(self) -> impl Iterator<Item = String> {
        let entries = self.0.into_iter().flatten();
        entries.map(|(_, text)| format!("the range of {text} is empty in every case"))
    }
}
