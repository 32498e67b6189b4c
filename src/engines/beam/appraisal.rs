//! What it is worth to have used a tile. The unit is one side of a cell in the outline.
//!
//! A limited tile that seldom fits is worth using early, while there is still a choice. How seldom
//! it fits is learnt from the passes so far.

use crate::cover::Cover;
use crate::model::Tile;

/// Of a tile that fits e times less often than another. From 2 to 3 suits the hexominoes and the
/// partridge puzzle; at 1 or 6 they take several times as long.
const WORTH_OF_RARITY: f64 = 3.0;
/// For each cell that is not covered by a copy which the supplies demand, while they demand any.
const COST_OF_SPARE_CELL: f64 = 3.0;
/// Of the tile that is furthest over its share of the weight that a tiling may have.
const COST_OF_HEAVIEST: f64 = 4.0;
/// How much of what was learnt outlasts a pass.
const MEMORY: f64 = 0.5;

/// What a state must yet do, and has done.
#[derive(Clone, Copy)]
pub(super) struct Ledger {
    open_cells: u64,
    /// The area of the copies that the supplies still demand.
    owed_cells: u64,
    pub weight: u64,
}

pub(super) struct Appraiser {
    /// By tile.
    kinds: Vec<Kind>,
    /// The tiles that can run out.
    limited: Vec<usize>,
    most_weight: u64,
    /// The weight and the area of the tile that weighs least for its area.
    lightest: (u64, u64),
    pub start: Ledger,
}

struct Kind {
    area: u64,
    weight: u64,
    least: u64,
    /// No more than the board has room for.
    most: u64,
    cost_of_weight: f64,
    worth: f64,
    /// The states that had it in stock, and its moves that fitted them.
    chances: f64,
    fits: f64,
}

impl Kind {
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
    /// For the tilings that weigh no more than `most_weight`.
    pub fn new(cover: &Cover, most_weight: u64) -> Self {
        let instance = cover.instance();
        let cells = instance.board.free_cells() as u64;
        let mut kinds: Vec<_> = instance
            .tiles
            .iter()
            .map(|it| Kind::of(it, cells))
            .collect();
        let weight_per_cell = most_weight as f64 / cells as f64;
        let excess = |kind: &Kind| kind.weight as f64 - weight_per_cell * kind.area as f64;
        let most_excess = kinds.iter().map(excess).fold(0.0, f64::max);
        if most_excess > 0.0 {
            for kind in &mut kinds {
                kind.cost_of_weight = COST_OF_HEAVIEST * excess(kind) / most_excess;
            }
        }
        let lightest = instance
            .lightest_tiles_first()
            .first()
            .map(|&it| &kinds[it]);
        Self {
            limited: (0..kinds.len())
                .filter(|&it| cover.is_limited(it))
                .collect(),
            lightest: lightest.map_or((0, 1), |kind| (kind.weight, kind.area)),
            kinds,
            most_weight,
            start: Ledger {
                open_cells: cells,
                owed_cells: cells - instance.spare_area() as u64,
                weight: 0,
            },
        }
    }

    /// To be called for each state, before its moves are appraised.
    #[inline(always)]
    pub fn see_state(&mut self, cover: &Cover, key: &[u64]) {
        for &tile in &self.limited {
            let kind = &mut self.kinds[tile];
            kind.chances += f64::from(cover.copies_used(tile, key) < kind.most);
        }
    }

    /// The ledger after a fitting move that is the tile's `nth` copy, from 0, and what that is
    /// worth. `None` if the ledger shows that no tiling is left.
    #[inline(always)]
    pub fn appraise(&mut self, mut ledger: Ledger, tile: usize, nth: u64) -> Option<(Ledger, f64)> {
        let kind = &mut self.kinds[tile];
        kind.fits += 1.0;
        let mut worth = kind.worth - kind.cost_of_weight;
        ledger.open_cells -= kind.area;
        ledger.weight += kind.weight;
        if nth < kind.least {
            ledger.owed_cells -= kind.area;
        } else if ledger.owed_cells > 0 {
            worth -= COST_OF_SPARE_CELL * kind.area as f64;
        }
        let spare_weight = self.most_weight.checked_sub(ledger.weight)?;
        let (weight, area) = self.lightest;
        let is_light_enough = u128::from(ledger.open_cells) * u128::from(weight)
            <= u128::from(spare_weight) * u128::from(area);
        (is_light_enough && ledger.owed_cells <= ledger.open_cells).then_some((ledger, worth))
    }

    /// Sets each limited tile's worth, so that a cell of them is worth nothing on average. Otherwise
    /// a state would be favoured just for having covered more.
    pub fn learn(&mut self) {
        let over_all_copies = |of_one: fn(&Kind) -> f64| -> f64 {
            let kinds = self.limited.iter().map(|&tile| &self.kinds[tile]);
            kinds.map(|kind| kind.most as f64 * of_one(kind)).sum()
        };
        let per_cell = over_all_copies(Kind::rarity) / over_all_copies(|kind| kind.area as f64);
        for &tile in &self.limited {
            let kind = &mut self.kinds[tile];
            kind.worth = WORTH_OF_RARITY * (kind.rarity() - per_cell * kind.area as f64);
            kind.chances *= MEMORY;
            kind.fits *= MEMORY;
        }
    }
}
