//! Why a rectangle need not be tried: too few tiles would be left, or too few small ones.

use super::outline::{Outline, Valley, row_bit};
use super::tree::{Rectangle, SkylineTree};

/// What the limit on tiles allows the next rectangle.
pub(super) struct Allowance {
    /// The tiles that are left, less one for each ledge.
    spare_tiles: u32,
    least_area: u64,
    /// A rectangle adds a ledge unless it ends at one of the rows that have these bits.
    rows_of_ledges: u128,
}

impl Allowance {
    pub const UNLIMITED: Self = Self {
        spare_tiles: u32::MAX,
        least_area: 0,
        rows_of_ledges: 0,
    };

    /// Gives `None` if the outline needs more tiles than are left.
    #[inline(always)]
    pub fn of(
        outline: &Outline,
        open_area: u64,
        tiles_left: u32,
        tree: &SkylineTree,
    ) -> Option<Self> {
        let rows = tree.terrain.rows;
        let spare_tiles = tiles_left.checked_sub(outline.ledges(rows))?;
        let mut rows_of_ledges = tree.terrain.rows_with_holes;
        let mut highest = rows;
        for segment in &outline.0 {
            rows_of_ledges |= row_bit(segment.row);
            highest = highest.min(segment.row);
        }
        let largest_area = tree.largest_areas[(rows - highest) as usize];
        let by_later_tiles = largest_area.saturating_mul(tiles_left.saturating_sub(1).into());
        Some(Self {
            spare_tiles,
            least_area: open_area.saturating_sub(by_later_tiles),
            rows_of_ledges,
        })
    }

    /// A rectangle takes a spare tile if it adds a ledge, and another if it leaves a part of its
    /// valley. That part takes a third, unless one rectangle can fill its width and add no ledge.
    #[inline(always)]
    pub fn admits(&self, rectangle: Rectangle, valley: Valley, tree: &SkylineTree) -> bool {
        let bottom = row_bit(valley.row + rectangle.height);
        let mut spent = u32::from(self.rows_of_ledges & bottom == 0);
        let width_left = valley.width - rectangle.width;
        if width_left > 0 {
            let bottoms = tree.heights_by_width[width_left as usize].rotate_left(valley.row);
            spent += 1 + u32::from(bottoms & (self.rows_of_ledges | bottom) == 0);
        }
        spent <= self.spare_tiles && rectangle.area() >= self.least_area
    }
}

/// The tiles that are left when so many copies of each have been laid.
#[derive(Clone, Copy)]
pub(super) struct Stock<'a> {
    pub tree: &'a SkylineTree,
    pub copies: &'a [u64],
}

impl Stock<'_> {
    #[inline(always)]
    pub fn of(self, rectangle: Rectangle) -> u64 {
        self.tree.instance.tiles[rectangle.tile].supply.most - self.copies[rectangle.tile]
    }

    /// Whether the tiles that are narrow enough have the area to fill a valley to its rim.
    #[inline(always)]
    pub fn may_fill_valley(self, width: u32, depth: u32) -> bool {
        let narrow = self
            .tree
            .rectangles
            .iter()
            .take_while(|it| it.width <= width);
        self.may_fill([depth, width], narrow)
    }

    /// Whether the tiles that are low enough have the area to fill the gap between a tile and the
    /// bottom of the board.
    #[inline(always)]
    pub fn may_fill_gap(self, width: u32, height: u32) -> bool {
        let low = self.tree.rectangles.iter().filter(|it| it.height <= height);
        self.may_fill([height, width], low)
    }

    #[inline(always)]
    fn may_fill<'a>(
        self,
        [height, width]: [u32; 2],
        mut rectangles: impl Iterator<Item = &'a Rectangle>,
    ) -> bool {
        let mut unfilled = u64::from(height) * u64::from(width);
        let completes = |&rectangle: &Rectangle| {
            let within =
                u64::from(rectangle.height.min(height)) * u64::from(rectangle.width.min(width));
            unfilled = unfilled.saturating_sub(within.saturating_mul(self.of(rectangle)));
            unfilled == 0
        };
        height == 0 || width == 0 || rectangles.any(completes)
    }
}
