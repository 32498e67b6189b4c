//! The settings that cannot be combined.

use super::problem::{Problem, Wrap};
use crate::arith::Ring;
use crate::error::{Error, Result};
use crate::grid::Lattice;
use crate::model::{Instance, Rule};
use crate::run::{Engine, Options, Scratch};

impl Problem {
    pub(super) fn check_settings(&self, options: &Options) -> Result<()> {
        let moduli = 1..=Ring::MOST_MODULUS;
        if self
            .modulus
            .is_some_and(|modulus| !moduli.contains(&modulus))
        {
            return Err(Error::input("`Problem::modulus` must be from 1 to 2^63"));
        }
        let lattice = self.board.lattice();
        if lattice != Lattice::Square && self.wrap != Wrap::Flat {
            return Err(Error::input(format!(
                "`Problem::wrap` and `lattice` {lattice} cannot be combined; only squares wrap"
            )));
        }
        if options.checkpoint.is_some() && options.engine == Engine::Backtrack {
            return Err(Error::input(
                "`Options::checkpoint` and `Engine::Backtrack` cannot be combined; use another engine",
            ));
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
        let wrap = ("`Problem::wrap`", self.wrap != Wrap::Flat);
        let distinct = ("`Problem::distinct`", self.distinct);
        let by = ("`Problem::by`", self.by.is_some());
        let fewest = ("`Problem::fewest`", self.fewest);
        let most = ("`Problem::most`", self.most);
        let sum = ("`Problem::sum`", self.sum.is_some());
        let pairs = [
            (distinct, wrap),
            (fewest, most),
            (sum, by),
            (sum, fewest),
            (sum, most),
        ];
        for ((one, has_one), (other, has_other)) in pairs {
            if has_one && has_other {
                return Err(Error::input(format!(
                    "{one} and {other} cannot be combined"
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
            "`Problem::wrap`".into()
        } else if lattice != Lattice::Square {
            format!("`lattice` {lattice}")
        } else if self.pack {
            "`Problem::pack`".into()
        } else if self.rules.contains(&Rule::Maximal) {
            "`Problem::rules` maximal".into()
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "`Problem::rules` {rule} and {other} cannot be combined; that rule is for whole \
             tilings of flat boards of squares"
        )))
    }

    /// Names what a determinant cannot count, whether or not it makes a difference on this board.
    pub(super) fn check_is_of_dimers(&self, instance: &Instance) -> Result<()> {
        let settings = [
            ("`Problem::rules`", !self.rules.is_empty()),
            ("`Problem::pack`", self.pack),
            ("`Problem::by`", self.by.is_some()),
            ("`Problem::fewest`", self.fewest),
            ("`Problem::most`", self.most),
            ("`Problem::sum`", self.sum.is_some()),
            ("`Problem::distinct`", self.distinct),
            (
                "this `Problem::wrap`",
                !matches!(self.wrap, Wrap::Flat | Wrap::Cylinder),
            ),
            ("a limited supply (:N)", instance.has_supply()),
        ];
        let setting = settings.into_iter().find(|&(_, is_given)| is_given);
        let other_tile = instance
            .tiles
            .iter()
            .find(|tile| !tile.images[0].is_dimer());
        let other = match (setting, other_tile) {
            (Some((setting, _)), _) => setting.into(),
            (None, Some(tile)) => format!("the tile {}", tile.name()),
            (None, None) => return Ok(()),
        };
        Err(Error::input(format!(
            "`Engine::Determinant` and {other} cannot be combined; it counts the tilings of a flat \
             board or a cylinder by dominoes, lozenges or dihexes"
        )))
    }

    /// It would be unclear whether a tile that has run out could be added to a packing.
    pub(super) fn check_supplies(&self, instance: &Instance) -> Result<()> {
        if !self.rules.contains(&Rule::Maximal) {
            return Ok(());
        }
        let other = if instance.has_supply() {
            "a limited supply (:N)"
        } else if instance.tiles.iter().any(|tile| tile.colours == 0) {
            "`Problem::weights` of 0"
        } else {
            return Ok(());
        };
        Err(Error::input(format!(
            "`Problem::rules` maximal and {other} cannot be combined; every tile must be at hand"
        )))
    }
}
