//! What it is worth to have used a tile. The unit is one side of a cell in the outline.
//!
//! A limited tile that seldom fits is worth using early, while there is still a choice. How seldom
//! it fits is learnt from the passes so far.

use crate::cover::Cover;
use crate::model::Tile;

/// A tile is worth this much more than one that fits e times as often. From 2 to 3 suits the
/// hexominoes and the partridge puzzle; at 1 or 6 they take several times as long.
const WORTH_OF_RARITY: f64 = 3.0;
/// While the supplies still demand copies, each cell that another tile covers costs this much.
const COST_OF_SPARE_CELL: f64 = 3.0;
/// The tile that is furthest over its share of the weight that a tiling may have costs this much.
const COST_OF_HEAVIEST: f64 = 4.0;
/// How much of what was learnt outlasts a pass.
const MEMORY: f64 = 0.5;

/// What a state must yet do, and has done.
#[derive(Clone, Copy)]
pub(super) struct Balance {
    open_cells: u64,
    /// The area of the copies that the supplies still demand.
    owed_cells: u64,
    pub weight: u64,
}

pub(super) struct Appraiser {
    /// What is known of each tile.
    tiles: Vec<TileAppraisal>,
    /// The tiles that can run out.
    limited: Vec<usize>,
    most_weight: u64,
    /// The weight and the area of the tile that weighs least for its area.
    lightest: (u64, u64),
    pub start: Balance,
}

struct TileAppraisal {
    area: u64,
    weight: u64,
    least: u64,
    /// The most copies that may be used, which is no more than the board has room for.
    most: u64,
    cost_of_weight: f64,
    worth: f64,
    /// The number of states that had the tile in stock, and of its moves that fitted them.
    chances: f64,
    fits: f64,
}

impl TileAppraisal {
    fn of(tile: &Tile, cells: u64) -> Self {
        let area = u64::try_from(tile.area()).unwrap_or(u64::MAX);
        Self {
            area,
            weight: tile.weight.into(),
            least: tile.supply.least,
            most: tile.supply.most.min(cells / area),
            cost_of_weight: 0.0,
            worth: 0.0,
            chances: 0.0,
            fits: 0.0,
        }
    }

    fn rarity(&self) -> f64 {
        ((self.chances + 1.0) / (self.fits + 1.0)).ln()
    }
}

impl Appraiser {
    /// Makes an appraiser for the tilings that weigh no more than `most_weight`.
    pub fn new(cover: &Cover, most_weight: u64) -> Self {
        let instance = cover.instance();
        let cells = instance.board.free_cells() as u64;
        let mut tiles: Vec<_> = instance
            .tiles
            .iter()
            .map(|it| TileAppraisal::of(it, cells))
            .collect();
        let weight_per_cell = most_weight as f64 / cells as f64;
        let excess = |appraisal: &TileAppraisal| {
            appraisal.weight as f64 - weight_per_cell * appraisal.area as f64
        };
        let most_excess = tiles.iter().map(excess).fold(0.0, f64::max);
        if most_excess > 0.0 {
            for appraisal in &mut tiles {
                appraisal.cost_of_weight = COST_OF_HEAVIEST * excess(appraisal) / most_excess;
            }
        }
        let lightest = instance
            .lightest_tiles_first()
            .first()
            .map(|&it| &tiles[it]);
        Self {
            limited: (0..tiles.len())
                .filter(|&it| cover.is_limited(it))
                .collect(),
            lightest: lightest.map_or((0, 1), |appraisal| (appraisal.weight, appraisal.area)),
            tiles,
            most_weight,
            start: Balance {
                open_cells: cells,
                owed_cells: cells - instance.spare_area() as u64,
                weight: 0,
            },
        }
    }

    /// Notes which tiles a state has in stock. It must be called before the state's moves are
    /// appraised.
    #[inline(always)]
    pub fn see_state(&mut self, cover: &Cover, key: &[u64]) {
        for &tile in &self.limited {
            let appraisal = &mut self.tiles[tile];
            appraisal.chances += f64::from(cover.copies_used(tile, key) < appraisal.most);
        }
    }

    /// Gives the balance after a fitting move that is the tile's `nth` copy, from 0, and what that
    /// move is worth. It gives `None` if the balance shows that no tiling is left.
    #[inline(always)]
    pub fn appraise(
        &mut self,
        mut balance: Balance,
        tile: usize,
        nth: u64,
    ) -> Option<(Balance, f64)> {
        let appraisal = &mut self.tiles[tile];
        appraisal.fits += 1.0;
        let mut worth = appraisal.worth - appraisal.cost_of_weight;
        balance.open_cells -= appraisal.area;
        balance.weight += appraisal.weight;
        if nth < appraisal.least {
            balance.owed_cells -= appraisal.area;
        } else if balance.owed_cells > 0 {
            worth -= COST_OF_SPARE_CELL * appraisal.area as f64;
        }
        let spare_weight = self.most_weight.checked_sub(balance.weight)?;
        let (weight, area) = self.lightest;
        let is_light_enough = u128::from(balance.open_cells) * u128::from(weight)
            <= u128::from(spare_weight) * u128::from(area);
        (is_light_enough && balance.owed_cells <= balance.open_cells).then_some((balance, worth))
    }

    /// Sets each limited tile's worth, so that a cell of them is worth nothing on average.
    /// Otherwise a state would be favoured just for having covered more.
    pub fn learn(&mut self) {
        let over_all_copies = |of_one: fn(&TileAppraisal) -> f64| -> f64 {
            let tiles = self.limited.iter().map(|&tile| &self.tiles[tile]);
            tiles
                .map(|appraisal| appraisal.most as f64 * of_one(appraisal))
                .sum()
        };
        let per_cell = over_all_copies(TileAppraisal::rarity)
            / over_all_copies(|appraisal| appraisal.area as f64);
        for &tile in &self.limited {
            let appraisal = &mut self.tiles[tile];
            appraisal.worth =
                WORTH_OF_RARITY * (appraisal.rarity() - per_cell * appraisal.area as f64);
            appraisal.chances *= MEMORY;
            appraisal.fits *= MEMORY;
        }
    }
}
