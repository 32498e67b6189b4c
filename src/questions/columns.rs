//! The columns of a count that is sorted by several numbers of tiles at once.

use std::collections::BTreeMap;

use super::problem::Problem;
use super::question::Question;
use super::selection::By;
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{Instance, Room, Tile};
use crate::setting::Setting;

impl By {
    /// Whether it asks for a line of numbers, and not for one K.
    pub(super) fn has_columns(&self) -> bool {
        matches!(self, Self::Each | Self::Several(_))
    }

    /// Lists the selections in it that are no lists themselves.
    pub(super) fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Several(parts) => parts.iter().flat_map(Self::parts).collect(),
            _ => vec![self],
        }
    }

    /// Refuses columns, for a setting that takes one selection of tiles.
    pub(super) fn check_is_one_for(&self, setting: Setting) -> Result<()> {
        if !self.has_columns() {
            return Ok(());
        }
        Err(Error::input(message!(
            "{} takes a tile, a family or 'total'; '{self}' is for {}",
            setting,
            Setting::By
        )))
    }
}

/// The selections that have a column each, and then the tiles that have.
struct Headings<'a> {
    selections: Vec<&'a By>,
    tiles: Vec<Tile>,
}

impl<'a> Question<'a> {
    /// Gives what the tilings are sorted by, if that has columns.
    pub fn columns(self) -> Option<&'a By> {
        let (setting, by) = self.counted()?;
        (setting == Setting::By && by.has_columns()).then_some(by)
    }
}

impl Problem {
    /// The name of each column of [`Outcome::by_columns`](crate::Outcome::by_columns), if the
    /// count has that.
    ///
    /// ```
    /// use tilecount::{Board, By, Problem, TileSet};
    /// let mut problem = Problem::new(Board::rectangle(2, 3), TileSet::parse("L3,domino")?);
    /// problem.by = Some(By::Several(vec![By::Total, By::Each]));
    /// assert_eq!(problem.columns()?.unwrap(), ["total", "domino", "L3"]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn columns(&self) -> Result<Option<Vec<String>>> {
        let Some(by) = self.by.as_ref().filter(|by| by.has_columns()) else {
            return Ok(None);
        };
        let Headings { selections, tiles } = self.headings(by)?;
        let names = selections.into_iter().map(By::to_string);
        Ok(Some(names.chain(tiles.iter().map(Tile::name)).collect()))
    }

    fn headings<'a>(&self, by: &'a By) -> Result<Headings<'a>> {
        let mut selections = by.parts();
        if selections.contains(&&By::Symmetry) {
            return Err(Error::input(message!(
                "{} symmetry takes no further column; sort by tiles under {} in its place",
                Setting::By,
                Setting::Symmetric
            )));
        }
        let mut tiles = Vec::new();
        if selections.contains(&&By::Each) {
            selections.retain(|selection| **selection != By::Each);
            let room = Room::of(self.board.cell_set(), self.topology());
            tiles = self.tiles.listed_in(&room)?;
        }
        Ok(Headings { selections, tiles })
    }

    pub(super) fn sort_into_columns(&self, instance: &mut Instance, by: &By) -> Result<()> {
        let Headings { selections, tiles } = self.headings(by)?;
        let least_images = tiles.iter().map(|tile| &tile.images[0]);
        let own_columns: BTreeMap<_, _> = least_images.zip(selections.len()..).collect();
        let counted_in = |tile: &Tile| {
            if tile.is_blank {
                return Vec::new();
            }
            let shared = (0..selections.len()).filter(|&column| selections[column].has(tile));
            let own = own_columns.get(&tile.images[0]).copied();
            shared.chain(own).collect()
        };
        instance.sort_into_columns(selections.len() + tiles.len(), counted_in, self.most)
    }
}
