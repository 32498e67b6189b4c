//! Makes a question as plain as it is, so that it loses no shortcut to the way it was put.
//!
//! Dominoes with `monomino:0`, or by their total, or on one layer of cubes, are still just
//! dominoes. Each step here gives an instance with the same tilings. Unlike a rewrite, it comes
//! before the board is parted into regions and before any engine is asked.

use super::{Instance, Shape, Supply, Tile};
use crate::arith::Track;
use crate::error::Result;
use crate::grid::{CellSet, Lattice};
use crate::runtime::Control;

/// Tiles are tried on a board with holes if that takes no more tries than this, a few milliseconds.
const MOST_TRIES: u128 = 1 << 19;
/// Laid tiles become holes on a board of up to this many cells, which then takes a bit for each.
const MOST_CELLS_FOR_HOLES: u128 = 1 << 24;

/// A plainer instance, and how its counts become those of the first.
pub(crate) struct PlainForm {
    pub instance: Instance,
    /// Every count is multiplied by all of these.
    pub factors: Vec<u64>,
    /// Every tiling weighs this much more.
    pub weight: u64,
}

impl Instance {
    /// Gives the plain form, unless the instance is in that form or its area rules out a tiling.
    pub fn plain_form(&self, control: &Control) -> Result<Option<PlainForm>> {
        if self.board.free_cells() == 0 || self.area_forbids() {
            return Ok(None);
        }
        let mut plain = PlainForm {
            instance: self.clone(),
            factors: Vec::new(),
            weight: 0,
        };
        plain.instance.drop_idle_tiles(control)?;
        if !plain.instance.area_forbids() {
            // These two add up the weights of tiles.
            if self.columns.is_none() {
                plain.take_out_constant_weight();
                plain.take_out_laid_tiles()?;
            }
            plain.instance.loosen_supplies();
            plain.instance.straighten_if_wide();
            plain.instance.flatten_one_layer();
        }
        Ok(Some(plain).filter(|it| it.instance != *self))
    }

    /// Drops the tiles that no tiling can have, unless every tiling must.
    fn drop_idle_tiles(&mut self, control: &Control) -> Result<()> {
        let mut is_useful = self.which_tiles_may_fit();
        let tries = self
            .board
            .volume()
            .saturating_mul(self.images().count() as u128);
        // Which of two such tiles lies across the seam depends on how the board is turned.
        let are_told_apart = self.tile_that_comes_round_as_another().is_none();
        if self.has_holes() && tries <= MOST_TRIES && are_told_apart {
            for (tile, is_useful) in is_useful.iter_mut().enumerate() {
                *is_useful = *is_useful && self.can_lay(tile, control)?;
            }
        }
        for (number, tile) in self.tiles.iter().enumerate() {
            is_useful[number] |= tile.supply.least > 0 || self.copies_laid(number) > 0;
        }
        let mut is_useful = is_useful.into_iter();
        self.tiles.retain(|_| is_useful.next() == Some(true));
        if !self.tiles.iter().any(|tile| tile.is_blank) {
            self.required = None;
        }
        Ok(())
    }

    /// Gives the weight of every tiling, if the tiles whose number is free all weigh the same for
    /// each cell.
    fn constant_weight(&self) -> Option<u64> {
        let mut weight: u128 = 0;
        let mut cells_left = self.board.free_cells();
        let mut free_tiles = Vec::new();
        for tile in &self.tiles {
            let Some(copies) = tile.supply.exact() else {
                free_tiles.push((u128::from(tile.weight), tile.area()));
                continue;
            };
            weight = weight.checked_add(u128::from(copies) * u128::from(tile.weight))?;
            cells_left = cells_left.checked_sub(tile.area().checked_mul(copies.into())?)?;
        }
        if let Some(&(per_copy, area)) = free_tiles.first() {
            for &(other_weight, other_area) in &free_tiles {
                if per_copy.checked_mul(other_area)? != other_weight.checked_mul(area)? {
                    return None;
                }
            }
            weight = weight.checked_add(cells_left.checked_mul(per_copy)? / area)?;
        }
        weight.try_into().ok()
    }

    /// Lifts the limits that the area enforces anyway. Of two tiles, only the scarcer keeps one.
    fn loosen_supplies(&mut self) {
        let cells = self.board.free_cells();
        for tile in &mut self.tiles {
            if tile.supply.least == 0 && u128::from(tile.supply.most) >= cells / tile.area() {
                tile.supply = Supply::ANY;
            }
        }
        if !self.has_supply() || !self.laid.is_empty() {
            return;
        }
        let limits = match &self.tiles[..] {
            // The area has been found to allow this tile's supply.
            [_] => vec![Supply::ANY],
            [one, other] => match limit_on_scarcer([one, other], cells) {
                Some(limits) => limits.into(),
                None => return,
            },
            _ => return,
        };
        for (tile, supply) in self.tiles.iter_mut().zip(limits) {
            tile.supply = supply;
        }
    }

    /// Takes a box that is one cube or ball thick for a board of squares.
    fn flatten_one_layer(&mut self) {
        if !self.lattice().has_layers() || self.fold.is_some() || !self.laid.is_empty() {
            return;
        }
        // The steps of a leap are those of its own lattice.
        if self.rules.has_leaps() {
            return;
        }
        let is_flat = |&symmetry: &_| self.board.motion(symmetry).sides[2] == 1;
        let Some(symmetry) = self.board.symmetries().find(is_flat) else {
            return;
        };
        let turned = self.transformed(symmetry);
        let as_squares = |cubes: &CellSet| match cubes.pattern() {
            Some(free) => free.clone().into(),
            None => CellSet::full(Lattice::Square, cubes.sides()),
        };
        let flat_tile = |tile: &Tile| {
            let fitting = tile.images.iter().filter(|image| turned.may_fit(image));
            let mut images: Vec<_> = fitting.map(|image| Shape(as_squares(&image.0))).collect();
            images.sort();
            (!images.is_empty()).then(|| tile.with_images(images))
        };
        if let Some(tiles) = turned.tiles.iter().map(flat_tile).collect() {
            *self = turned.with(as_squares(&turned.board), tiles);
            self.require(turned.required.as_ref().map(as_squares));
        }
    }
}

/// Gives supplies of two tiles that allow the same tilings of so many cells, with a limit on at
/// most one of them. The copies of either fix those of the other.
fn limit_on_scarcer(tiles: [&Tile; 2], cells: u128) -> Option<[Supply; 2]> {
    let range_of = |[tile, other]: [&Tile; 2]| {
        let area_of = |copies: u64| other.area().saturating_mul(copies.into());
        let least = cells
            .saturating_sub(area_of(other.supply.most))
            .div_ceil(tile.area());
        let most = cells.checked_sub(area_of(other.supply.least))? / tile.area();
        Some(Supply {
            least: tile.supply.least.max(least.try_into().ok()?),
            most: tile.supply.most.min(most.try_into().ok()?),
        })
    };
    let [one, other] = tiles;
    let ranges = [range_of([one, other])?, range_of([other, one])?];
    let scarcer = usize::from(ranges[1].most < ranges[0].most);
    let mut supplies = [Supply::ANY; 2];
    supplies[scarcer] = ranges[scarcer];
    (ranges[scarcer].least <= ranges[scarcer].most).then_some(supplies)
}

impl PlainForm {
    /// Asks for the plain count, if all tilings weigh the same.
    fn take_out_constant_weight(&mut self) {
        let instance = &mut self.instance;
        let has_weights = instance.track != Track::Plain || instance.chooses_one;
        let Some(weight) = instance.constant_weight().filter(|_| has_weights) else {
            return;
        };
        if instance.chooses_one {
            self.factors.push(weight);
        } else {
            self.weight = weight;
        }
        (instance.track, instance.chooses_one) = (Track::Plain, false);
        instance.tiles.iter_mut().for_each(|tile| tile.weight = 0);
    }

    /// Makes holes of the laid tiles, unless their edges matter or one of them may be the chosen
    /// one.
    fn take_out_laid_tiles(&mut self) -> Result<()> {
        let instance = &self.instance;
        let edges_matter = instance.fold.is_some() || !instance.rules.is_empty();
        let is_small = instance.board.volume() <= MOST_CELLS_FOR_HOLES;
        if instance.laid.is_empty() || edges_matter || instance.chooses_one || !is_small {
            return Ok(());
        }
        for piece in instance.laid_pieces() {
            let tile = &instance.tiles[piece.tile];
            self.factors.push(tile.multiplicity);
            self.weight += u64::from(tile.weight);
        }
        self.instance = instance.without_laid()?;
        Ok(())
    }
}
