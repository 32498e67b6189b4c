//! Refuses a question that seems to tell apart two positions of one tile.
//!
//! Unless tiles are fixed, `1x2` and `2x1` are one tile. Someone who lists both and counts the
//! first means the level dominoes, and would be given the count of all.

use super::problem::Problem;
use super::question::Question;
use super::selection::By;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{Joining, Shape};
use crate::setting::Setting;

impl Problem {
    pub(super) fn check_positions(&self, question: Question, joining: &Joining) -> Result<()> {
        if let Some((setting, counted)) = question.counted() {
            for part in counted.parts() {
                check_names_all(joining, setting, |shape| part.names(shape))?;
            }
        }
        for weight in &self.weights {
            // Positions that have equal weights need not be told apart.
            let alike = self
                .weights
                .iter()
                .filter(|it| it.colours == weight.colours);
            let is_named = |shape: &Shape| alike.clone().any(|it| it.tiles.names(shape));
            check_names_all(joining, Setting::Weight, is_named)?;
        }
        self.check_weights_agree()
    }

    /// Of two weights for one tile the later holds, which is a slip if they name two positions.
    fn check_weights_agree(&self) -> Result<()> {
        let mut earlier: Vec<(&Shape, u64)> = Vec::new();
        for weight in &self.weights {
            let By::Tile(shape) = &weight.tiles else {
                continue;
            };
            let images = shape.images(self.tiles.orient);
            for &(other, colours) in &earlier {
                if other != shape && images.contains(other) && colours != weight.colours {
                    return Err(are_one_tile(Setting::Weight, other, shape));
                }
            }
            earlier.push((shape, weight.colours));
        }
        Ok(())
    }
}

/// Refuses a setting that names some of the positions in which a tile is listed, but not all.
fn check_names_all(
    joining: &Joining,
    setting: Setting,
    is_named: impl Fn(&Shape) -> bool,
) -> Result<()> {
    match joining.merged_positions(is_named) {
        Some([one, other]) => Err(are_one_tile(setting, &one, &other)),
        None => Ok(()),
    }
}

fn are_one_tile(setting: Setting, one: &Shape, other: &Shape) -> Error {
    Error::input(message!(
        "{} cannot tell {one} from {other}, which are one tile while tiles may turn; to keep \
         them apart, give {} fixed, and to take them together, list only one among the tiles",
        setting,
        Setting::Orient
    ))
}
