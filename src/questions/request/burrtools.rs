//! A request whose board is a file of BurrTools, which has the pieces too.

use super::Request;
use crate::error::{Error, Result};
use crate::grid::Lattice;
use crate::message::{Message, message};
use crate::setting::Setting;

impl Request {
    /// Whether the board's name ends in `.xmpuzzle`.
    pub(crate) fn names_burrtools(&self) -> bool {
        self.board_has_extension("xmpuzzle")
    }

    /// Fails if a setting is for such a file and the board is none, or the other way round.
    pub(super) fn check_suits_burrtools(&self) -> Result<()> {
        if !self.names_burrtools() {
            let misplaced = || message!("{} applies only to an .xmpuzzle file", Setting::Problem);
            return self
                .problem
                .map_or(Ok(()), |_| Err(Error::input(misplaced())));
        }
        let misfit: Message = if !self.tiles.is_empty() {
            "other tiles".into()
        } else if self.lattice_of_board() != Lattice::Cube {
            Setting::Lattice.into()
        } else if let Some(setting) = self.setting_for_drawings() {
            setting.into()
        } else {
            return Ok(());
        };
        Err(Error::input(message!(
            "{} and an .xmpuzzle file cannot be combined; it has its own board and pieces",
            misfit
        )))
    }
}
