//! The rectangles of an instance. A move is the number of one, in the order of their sizes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::descent::SkylineDescent;
use super::outline::{Outline, Segment, Terrain, row_bit};
use crate::arith::Track;
use crate::engines::search::tree::{Branch, Descent, Pruning, Tree};
use crate::error::Result;
use crate::grid::Symmetry;
use crate::model::{Instance, Supply, Tile};
use crate::runtime::Budget;

/// Rows and columns have 32-bit numbers, and a table has an entry for each row.
const MOST_SIDE: u64 = 1 << 20;
/// A board with holes has an entry for each cell.
const MOST_CELLS_WITH_HOLES: u128 = 1 << 22;
/// The rounds take exponential time in the tiles, and are hopeless with more than this many.
pub(in crate::engines::search) const MOST_TILES: u64 = 64;
/// Up to about this many tiles, the rounds are likely to beat any other method.
pub(in crate::engines::search) const FEW_TILES: u64 = 16;
/// A node takes this long, and a nanosecond more for each rectangle.
const LEAST_NANOS_PER_NODE: u64 = 40;

pub(in crate::engines::search) struct SkylineTree {
    pub(super) instance: Instance,
    pub(super) terrain: Terrain,
    pub(super) start: Outline,
    /// They are sorted by width, and then by height.
    pub(super) rectangles: Vec<Rectangle>,
    /// For each height, this has the area of the largest rectangle that is no higher.
    pub(super) largest_areas: Vec<u64>,
    /// For each width, this has the [bits](row_bit) of the heights of its rectangles.
    pub(super) heights_by_width: Vec<u128>,
    /// Whether the stock may be too small for a narrow part of the board. On a board with holes,
    /// the outline does not tell how large those are.
    pub(super) may_run_short: bool,
    /// The tree has only the tilings of at most this many tiles, if it is a number.
    pub(super) most_tiles: Option<u32>,
    /// Whether a tiling stands for its image from left to right. Of the two, the tree has the one
    /// with the later rectangle in the top left corner.
    pub(super) is_mirrored: bool,
    has_cut_off: AtomicBool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rectangle {
    pub width: u32,
    pub height: u32,
    pub tile: usize,
}

impl Rectangle {
    #[inline(always)]
    pub fn area(self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

/// Whether a skyline can take the instance.
pub(in crate::engines::search) fn suits(instance: &Instance) -> bool {
    let board = &instance.board;
    let tiles_lie_anywhere = instance.laid.is_empty() && instance.required.is_none();
    let is_plain = instance.is_flat() && instance.fold.is_none() && tiles_lie_anywhere;
    let is_small = board.rows().max(board.cols()) <= MOST_SIDE
        && (instance.is_uniform() || board.volume() <= MOST_CELLS_WITH_HOLES);
    (is_plain && is_small && instance.rules.is_empty() && instance.lattice().has_grid_lines())
        && instance.images().all(|(_, image)| image.is_rectangle())
}

/// Whether just the tilings with the fewest tiles are wanted, and a skyline may find those.
pub(in crate::engines::search) fn wants_fewest_tiles(instance: &Instance) -> bool {
    let weighs_one = |(tile, _): (usize, _)| instance.tiles[tile].weight == 1;
    let is_by_number = instance.track == Track::Least && instance.images().all(weighs_one);
    is_by_number && suits(instance) && instance.least_weight_by_area() <= MOST_TILES
}

/// Turns the board so that it starts with the most ledges, and then is narrowest. The next best
/// way follows.
pub(in crate::engines::search) fn best_orientation(
    instance: &Instance,
    budget: &Budget,
) -> Result<[Symmetry; 2]> {
    let mut ranked = Vec::new();
    for symmetry in instance.board.symmetries() {
        let terrain = Terrain::new(&instance.board.transformed(symmetry), budget)?;
        let ledges = Outline::of(&terrain).ledges(terrain.rows);
        ranked.push((std::cmp::Reverse(ledges), terrain.cols, symmetry));
    }
    ranked.sort_by_key(|&(ledges, cols, _)| (ledges, cols));
    Ok([0, 1].map(|rank| ranked[rank].2))
}

impl SkylineTree {
    /// The instance must [suit](suits) it.
    pub fn new(
        instance: &Instance,
        most_tiles: Option<u32>,
        pruning: Pruning,
        budget: &Budget,
    ) -> Result<Self> {
        let fills_anything = |tile: &Tile| tile.area() == 1 && tile.supply == Supply::ANY;
        let may_run_short = instance.is_uniform() && !instance.tiles.iter().any(fills_anything);
        let instance = instance.with_tight_supplies();
        let terrain = Terrain::new(&instance.board, budget)?;
        let mut rectangles = Vec::new();
        let mut largest_areas = vec![0; instance.rows() + 1];
        let mut heights_by_width = vec![0; instance.cols() + 1];
        for (tile, image) in instance.images() {
            let rectangle = Rectangle {
                width: image.cols() as u32,
                height: image.rows() as u32,
                tile,
            };
            rectangles.push(rectangle);
            heights_by_width[rectangle.width as usize] |= row_bit(rectangle.height);
            let largest = &mut largest_areas[rectangle.height as usize];
            *largest = rectangle.area().max(*largest);
        }
        rectangles.sort_unstable();
        for height in 1..largest_areas.len() {
            largest_areas[height] = largest_areas[height].max(largest_areas[height - 1]);
        }
        Ok(Self {
            start: Outline::of(&terrain),
            is_mirrored: pruning == Pruning::Full && instance.is_uniform(),
            instance,
            terrain,
            rectangles,
            largest_areas,
            heights_by_width,
            may_run_short,
            most_tiles,
            has_cut_off: AtomicBool::new(false),
        })
    }

    /// Notes that the limit on tiles has hidden a part of the tree.
    #[inline(always)]
    pub(super) fn note_cut_off(&self) {
        // A write would take the line from the other threads' caches.
        if !self.has_cut_off() {
            self.has_cut_off.store(true, Relaxed);
        }
    }

    #[inline(always)]
    pub(super) fn has_cut_off(&self) -> bool {
        self.has_cut_off.load(Relaxed)
    }
}

impl Tree for SkylineTree {
    fn roots(&self) -> Vec<Branch> {
        vec![Branch::WHOLE]
    }

    /// A move that does not fit only leaves the branch empty.
    fn has(&self, branch: &Branch) -> bool {
        let exists = |&number: &u32| (number as usize) < self.rectangles.len();
        branch.moves.iter().all(exists)
    }

    fn descend(self: Arc<Self>, branch: Branch) -> Box<dyn Descent> {
        Box::new(SkylineDescent::new(self, branch))
    }

    fn nanos_per_node(&self) -> u64 {
        LEAST_NANOS_PER_NODE + self.rectangles.len() as u64
    }

    /// Each tile has a frame, with at most a segment for each column and a child for each
    /// rectangle.
    fn bytes_per_descent(&self) -> u64 {
        /// This covers the rest of a frame.
        const BYTES_PER_FRAME: u64 = 96;

        let tiles = self
            .instance
            .most_tiles()
            .min(self.most_tiles.unwrap_or(u32::MAX).into());
        let segments = match self.terrain.has_holes() {
            true => u64::from(self.terrain.cols),
            false => u64::from(self.terrain.cols).min(tiles as u64 + 1),
        };
        let of_lists = (segments + self.rectangles.len() as u64) * size_of::<Segment>() as u64;
        (tiles as u64 + 1).saturating_mul(BYTES_PER_FRAME + of_lists)
    }
}
