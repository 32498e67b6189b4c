//! The options of `count` with parameters in them, and the options that they give in each case.

use super::braces::{self, has_braces};
use super::parameters::Parameters;
use crate::Result;
use crate::args::{CountArgs, has_empty_range};
use crate::console::errors::bad_input;

/// The options of one case.
pub fn fill(template: &CountArgs, parameters: &Parameters, case: usize) -> Result<CountArgs> {
    let mut is_used = vec![false; parameters.iter().len()];
    fill_marking(template, parameters, case, &mut is_used)
}

fn fill_marking(
    template: &CountArgs,
    parameters: &Parameters,
    case: usize,
    is_used: &mut [bool],
) -> Result<CountArgs> {
    let mut names = parameters.lookup(case, is_used);
    let mut args = template.clone();
    for text in texts(&mut args) {
        if has_braces(text) {
            *text = braces::fill(text, &mut names)?;
        }
    }
    Ok(args)
}

/// An unused parameter would only repeat every count.
pub fn check_all_are_used(template: &CountArgs, parameters: &Parameters) -> Result<()> {
    let mut is_used: Vec<_> = parameters.iter().map(|each| each.is_in_a_range).collect();
    fill_marking(template, parameters, 0, &mut is_used).map_err(parameters.in_case(0))?;
    for (parameter, is_used) in parameters.iter().zip(is_used) {
        if !is_used {
            let name = &parameter.name;
            return Err(bad_input(format!(
                "-p {name} is not used; put {{{name}}} in the board or an option"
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
    pub fn look_at(&mut self, args: &CountArgs) {
        let setup = &args.problem.setup;
        let entries = setup.tiles.lists().flat_map(|list| list.split(','));
        let weights = setup.rules.weight.iter().flat_map(|list| list.split(','));
        let weighted = weights.map(|weight| weight.split_once('=').unwrap_or_default().0);
        let counted = args.problem.by.iter().chain(&args.problem.sum);
        let others = setup.board.remove.iter().chain(counted).map(String::as_str);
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

/// Every value in which a parameter may stand.
fn texts(args: &mut CountArgs) -> Vec<&mut String> {
    let setup = &mut args.problem.setup;
    let mut texts = vec![&mut setup.board.name];
    texts.extend(&mut setup.board.remove);
    texts.extend(&mut setup.tiles.squares);
    texts.extend(&mut setup.tiles.cubes);
    texts.extend(&mut setup.tiles.triangles);
    texts.extend(&mut setup.tiles.tiles);
    texts.extend(&mut setup.tiles.tile_file);
    texts.extend(&mut setup.tiles.pieces);
    texts.extend(&mut setup.board.free);
    texts.extend(&mut setup.board.threshold);
    texts.extend(&mut setup.lattice.lattice);
    texts.extend(&mut setup.places.place);
    texts.extend(&mut setup.wrap);
    texts.extend(&mut setup.rules.rule);
    texts.extend(&mut setup.rules.weight);
    texts.extend(&mut setup.tiles.orient);
    texts.extend(&mut args.problem.modulus);
    texts.extend(&mut args.problem.by);
    texts.extend(&mut args.problem.sum);
    texts.extend(&mut args.engine);
    texts.extend(&mut args.checkpoint);
    texts.extend(&mut args.limits.threads);
    texts.extend(&mut args.limits.memory);
    texts.extend(&mut args.limits.timeout);
    texts
}
