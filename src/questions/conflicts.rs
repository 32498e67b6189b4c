//! The settings that have no meaning together. What an engine cannot do is its own
//! [objection](crate::engines::Bidder::objection).

use super::problem::Problem;
use crate::arith::Ring;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{Instance, Rule, Wrap};
use crate::runtime::{Options, Scratch};
use crate::setting::Setting;

pub(super) fn check_modulus(modulus: Option<u64>) -> Result<()> {
    match modulus {
        None | Some(1..=Ring::MOST_MODULUS) => Ok(()),
        Some(_) => Err(Error::input(message!(
            "{} must be from 1 to 2^63",
            Setting::Modulus
        ))),
    }
}

impl Problem {
    pub(super) fn check_settings(&self, options: &Options) -> Result<()> {
        check_modulus(self.modulus)?;
        if let Some(sum) = &self.sum {
            sum.check_is_one_for(Setting::Sum)?;
        }
        for weight in &self.weights {
            weight.tiles.check_is_one_for(Setting::Weight)?;
        }
        let lattice = self.board.lattice();
        if !lattice.may_wrap() && self.wrap != Wrap::Flat {
            return Err(Error::input(message!(
                "{} and {} {lattice} cannot be combined; only squares wrap",
                Setting::Wrap,
                Setting::Lattice
            )));
        }
        if let Some(folder) = &options.scratch {
            Scratch::new(folder).check()?;
        }
        self.rules
            .iter()
            .try_for_each(|&rule| self.check_rule(rule))
    }

    fn check_rule(&self, rule: Rule) -> Result<()> {
        if rule == Rule::Maximal {
            return Ok(());
        }
        let lattice = self.board.lattice();
        let may_wrap = rule == Rule::Tatami;
        let other = if self.wrap != Wrap::Flat && !may_wrap {
            Setting::Wrap.into()
        } else if !lattice.has_grid_lines() {
            message!("{} {lattice}", Setting::Lattice)
        } else if let Some(setting) = self.packing_setting() {
            setting.into()
        } else if self.required_cells().is_some() {
            "optional cells".into()
        } else if self.rules.contains(&Rule::Maximal) {
            message!("{} maximal", Setting::Rule)
        } else {
            return Ok(());
        };
        let boards = if may_wrap { "boards" } else { "flat boards" };
        Err(Error::input(message!(
            "{} {rule} and {} cannot be combined; that rule is for whole \
             tilings of {boards} of squares",
            Setting::Rule,
            other
        )))
    }

    /// It would be unclear whether a tile that has run out could be added to a packing.
    pub(super) fn check_supplies(&self, instance: &Instance) -> Result<()> {
        if !self.rules.contains(&Rule::Maximal) {
            return Ok(());
        }
        let other = if instance.has_supply() {
            message!("a limited supply (:N)")
        } else if instance.tiles.iter().any(|tile| tile.multiplicity == 0) {
            message!("{} of 0", Setting::Weight)
        } else {
            return Ok(());
        };
        Err(Error::input(message!(
            "{} maximal and {} cannot be combined; every tile must be at hand",
            Setting::Rule,
            other
        )))
    }
}
