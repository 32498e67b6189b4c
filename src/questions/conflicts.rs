//! The settings that cannot be combined.

use super::problem::Problem;
use crate::arith::Ring;
use crate::error::{Error, Result};
use crate::grid::Lattice;
use crate::message::message;
use crate::model::Wrap;
use crate::model::{Instance, Rule};
use crate::runtime::{Engine, Options, Scratch};
use crate::setting::Setting;

impl Problem {
    pub(super) fn check_settings(&self, options: &Options) -> Result<()> {
        let moduli = 1..=Ring::MOST_MODULUS;
        if self
            .modulus
            .is_some_and(|modulus| !moduli.contains(&modulus))
        {
            return Err(Error::input(message!(
                "{} must be from 1 to 2^63",
                Setting::Modulus
            )));
        }
        let lattice = self.board.lattice();
        if lattice != Lattice::Square && self.wrap != Wrap::Flat {
            return Err(Error::input(message!(
                "{} and {} {lattice} cannot be combined; only squares wrap",
                Setting::Wrap,
                Setting::Lattice
            )));
        }
        if options.checkpoint.is_some() && options.engine == Engine::Backtrack {
            return Err(Error::input(message!(
                "{} and {} backtrack cannot be combined; use another engine",
                Setting::Checkpoint,
                Setting::Engine
            )));
        }
        if let Some(folder) = &options.scratch {
            Scratch::new(folder).check()?;
        }
        self.check_questions()?;
        self.rules
            .iter()
            .try_for_each(|&rule| self.check_rule(rule))
    }

    fn check_questions(&self) -> Result<()> {
        let wrap = (Setting::Wrap, self.wrap != Wrap::Flat);
        let distinct = (Setting::Distinct, self.distinct);
        let by = (Setting::By, self.by.is_some());
        let fewest = (Setting::Fewest, self.fewest);
        let most = (Setting::Most, self.most);
        let sum = (Setting::Sum, self.sum.is_some());
        let pairs = [
            (distinct, wrap),
            (fewest, most),
            (sum, by),
            (sum, fewest),
            (sum, most),
        ];
        for ((one, has_one), (other, has_other)) in pairs {
            if has_one && has_other {
                return Err(Error::input(message!(
                    "{} and {} cannot be combined",
                    one,
                    other
                )));
            }
        }
        Ok(())
    }

    fn check_rule(&self, rule: Rule) -> Result<()> {
        if rule == Rule::Maximal {
            return Ok(());
        }
        let lattice = self.board.lattice();
        let other = if self.wrap != Wrap::Flat {
            Setting::Wrap.into()
        } else if lattice != Lattice::Square {
            message!("{} {lattice}", Setting::Lattice)
        } else if self.pack {
            Setting::Pack.into()
        } else if self.rules.contains(&Rule::Maximal) {
            message!("{} maximal", Setting::Rule).into()
        } else {
            return Ok(());
        };
        Err(Error::input(message!(
            "{} {rule} and {} cannot be combined; that rule is for whole \
             tilings of flat boards of squares",
            Setting::Rule,
            other
        )))
    }

    /// Names what a determinant cannot count, whether or not it makes a difference on this board.
    pub(super) fn check_is_of_dimers(&self, instance: &Instance) -> Result<()> {
        let settings = [
            (Setting::Rule.into(), !self.rules.is_empty()),
            (Setting::Pack.into(), self.pack),
            (Setting::By.into(), self.by.is_some()),
            (Setting::Fewest.into(), self.fewest),
            (Setting::Most.into(), self.most),
            (Setting::Sum.into(), self.sum.is_some()),
            (Setting::Distinct.into(), self.distinct),
            (
                message!("this {}", Setting::Wrap),
                !matches!(self.wrap, Wrap::Flat | Wrap::Cylinder),
            ),
            ("a limited supply (:N)".into(), instance.has_supply()),
        ];
        let setting = settings.into_iter().find(|&(_, is_given)| is_given);
        let other_tile = instance
            .tiles
            .iter()
            .find(|tile| !tile.images[0].is_dimer());
        let other = match (setting, other_tile) {
            (Some((setting, _)), _) => setting,
            (None, Some(tile)) => message!("the tile {}", tile.name()),
            (None, None) => return Ok(()),
        };
        Err(Error::input(message!(
            "{} determinant and {} cannot be combined; it counts the tilings of a flat \
             board or a cylinder by dominoes, lozenges or dihexes",
            Setting::Engine,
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
