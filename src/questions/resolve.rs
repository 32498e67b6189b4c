//! From a problem to the instance that an engine counts, and from its tally back.

use super::problem::Problem;
use super::selection::{By, Weight};
use crate::arith::{Tally, Track};
use crate::error::{Error, Result};
use crate::message::message;
use crate::model::{Instance, Joining, Room, Rule, Rules, Tile, Topology};
use crate::runtime::{Budget, Engine, Options};
use crate::setting::Setting;

/// The weights of a fold's 48 copies of such a tile still fit 32 bits.
const MOST_AREA_FOR_THE_MOST: u128 = 1 << 26;
/// One is a region, and another is that region as it is scanned. Turning it takes two more.
const IMAGES_OF_BOARD_AT_ONCE: u64 = 4;

impl Problem {
    /// What the engines are given.
    pub(super) fn instance(&self, options: &Options) -> Result<Instance> {
        let whole = self.whole_instance(options)?;
        if whole.laid.is_empty() || !self.can_take_laid_for_holes(&whole) {
            return Ok(whole);
        }
        whole.without_laid()
    }

    /// The same, if the memory has room for the images of the board that the work will make.
    pub(super) fn instance_to_work_on(&self, options: &Options) -> Result<Instance> {
        let bytes = IMAGES_OF_BOARD_AT_ONCE * self.board.cell_set().bytes();
        Budget::of(options).ensure_room_for(bytes)?;
        self.instance(options)
    }

    /// With the tile of each place laid on it.
    pub(super) fn whole_instance(&self, options: &Options) -> Result<Instance> {
        self.check_settings(options)?;
        let mut instance = Instance {
            board: self.board.cell_set().clone(),
            tiles: self.resolved_tiles()?,
            topology: self.topology(),
            fold: None,
            track: self.track(),
            rules: Rules::of(&self.rules),
            chooses_one: self.sum.is_some(),
            laid: Vec::new(),
        };
        self.lay_places(&mut instance)?;
        self.check_supplies(&instance)?;
        if options.engine == Engine::Determinant {
            self.check_is_of_dimers(&instance)?;
        }
        instance.check_tiles_can_go_round()?;
        if self.most {
            return weighed_for_the_most(instance);
        }
        Ok(instance)
    }

    /// A tally by the number of tiles that was asked about, from one by the weights of an instance
    /// that has this many cells.
    pub(super) fn by_copies(&self, tally: Tally, free_cells: u128) -> Result<Tally> {
        if !self.most {
            return Ok(tally);
        }
        let mut by_copies = Tally::default();
        for (&weight, count) in &tally.0 {
            let copies = (free_cells - u128::from(weight)).try_into().map_err(|_| {
                Error::size("the number of tiles in a tiling is past the limit of 2^64 - 1")
            })?;
            by_copies.add(copies, count);
        }
        Ok(by_copies)
    }

    fn resolved_tiles(&self) -> Result<Vec<Tile>> {
        let joining = self.joined_tiles()?;
        self.check_positions(&joining)?;
        let mut tiles = joining.into_tiles()?;
        if let Some((setting, counted)) = self.counted() {
            self.check_counted(setting, counted, &tiles)?;
            for tile in tiles.iter_mut().filter(|tile| counted.has(tile)) {
                tile.weight = 1;
            }
        }
        for weight in &self.weights {
            self.check_weight(weight, &tiles)?;
            for tile in tiles.iter_mut().filter(|tile| weight.tiles.has(tile)) {
                tile.multiplicity = weight.colours;
            }
        }
        if self.pack || self.rules.contains(&Rule::Maximal) {
            // Tiles are in order of area.
            tiles.insert(0, Tile::blank(self.board.lattice()));
        }
        Ok(tiles)
    }

    /// The entries of the tile set, joined into the tiles that this board has room for.
    pub(crate) fn joined_tiles(&self) -> Result<Joining<'_>> {
        let board = self.board.cell_set();
        self.tiles.joined_in(&Room::of(board, self.topology()))
    }

    pub(super) fn topology(&self) -> Topology {
        self.wrap.into()
    }

    fn track(&self) -> Track {
        if self.fewest || self.most {
            Track::Least
        } else if self.by.is_some() {
            Track::Every
        } else {
            Track::Plain
        }
    }

    /// The tiles whose copies are counted, if any are, and the setting that names them.
    pub(super) fn counted(&self) -> Option<(Setting, &By)> {
        match (&self.sum, &self.by) {
            (Some(sum), _) => Some((Setting::Sum, sum)),
            (None, Some(by)) => Some((Setting::By, by)),
            (None, None) => (self.fewest || self.most).then_some((Setting::By, &By::Total)),
        }
    }

    /// A shape that is too large for the board may be missing from the tiles, since a range of
    /// squares stops there.
    fn check_counted(&self, setting: Setting, counted: &By, tiles: &[Tile]) -> Result<()> {
        let fits = counted.names_a_shape_within(self.board.cell_set())?;
        if fits && !tiles.iter().any(|tile| counted.has(tile)) {
            return Err(names_no_tile(setting, counted));
        }
        Ok(())
    }

    fn check_weight(&self, weight: &Weight, tiles: &[Tile]) -> Result<()> {
        let fits = weight.tiles.names_a_shape_within(self.board.cell_set())?;
        let is_left_out_for_size = match &weight.tiles {
            By::Total => true,
            By::Tile(shape) => self.tiles.could_have(shape),
            By::Family(_) => !fits && self.tiles.is_cut_to_board(),
        };
        if is_left_out_for_size || tiles.iter().any(|tile| weight.tiles.has(tile)) {
            return Ok(());
        }
        Err(names_no_tile(Setting::Weight, &weight.tiles))
    }
}

fn names_no_tile(setting: Setting, named: &By) -> Error {
    Error::input(message!(
        "{} {named} names none of the tiles; give one of them, or 'total'",
        setting
    ))
}

/// Every tiling covers the same area. So if each tile weighs its area, less one if it is counted,
/// the lightest tilings have the most counted tiles.
fn weighed_for_the_most(mut instance: Instance) -> Result<Instance> {
    let is_too_large = |area| area > MOST_AREA_FOR_THE_MOST;
    if instance
        .images()
        .any(|(_, image)| is_too_large(image.area()))
    {
        return Err(Error::size(message!(
            "for {}, a tile is past the limit of 2^26 cells",
            Setting::Most
        )));
    }
    for tile in &mut instance.tiles {
        // A larger tile has no place on the board.
        let area = tile.area().min(MOST_AREA_FOR_THE_MOST) as u32;
        tile.weight = area - tile.weight;
    }
    Ok(instance)
}
