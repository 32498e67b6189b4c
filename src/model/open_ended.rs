//! A rewrite for all bars, or all rectangles, that needs just one bit of state for each column.
//!
//! When a family has every size, a scan need not know how far a tile reaches, but only that it goes
//! on. A tiling is then a choice, for each two neighbouring cells, between a *wall* and a *join*,
//! under a rule that looks at four such choices at a time:
//!
//! - For bars, those around a cell. It must not be joined both across and down.
//! - For rectangles, those around a corner point. The rule is the same, except that all four may be
//!   joins, as they are inside a tile. So no wall has a loose end, and none turns on its own.
//!
//! Call that cell or point a *junction*. Junctions form a grid, and each choice lies on an *arm*
//! between two of them. This is an exact cover again, which any engine can count. Each junction
//! becomes a stretch of one row, with those of these cells that apply to it:
//!
//! ```text
//! L l . # # # . U u . n .
//! ```
//!
//! | Cell | It is there if | It is covered by |
//! |---|---|---|
//! | `###` | Always | The junction's tile |
//! | `L`, `U` | The arm to the left, or up, may be a join | That tile if it is a wall, and else the neighbour's |
//! | `l`, `u` | That arm must be a wall | The junction's tile |
//! | `n` | The junction owns no cell of the board | The junction's tile |
//!
//! There is a tile for each way to meet the rule. Each has the three cells `###`, and no other
//! three lie side by side, so a tile fits only at a junction.
//!
//! A checkpoint's table is in terms of these cells and tiles. Any change to them, or to the limits
//! below, needs a new setting in the route.

use super::whole_family::WholeFamily;
use super::{Instance, OpenFamily, Shape, Supply, Tile};
use crate::grid::{Bitboard, Cell, CellSet};

// These are the columns within a junction's stretch.
const LEFT_ARM: usize = 0;
const LEFT_WALL: usize = 1;
const TOKEN: [usize; 3] = [3, 4, 5];
const UP_ARM: usize = 7;
const UP_WALL: usize = 8;
const NO_CELL: usize = 10;
const STRETCH: usize = 12;

/// A wider board would, once stretched, be near the most columns that a scan takes.
const MOST_COLS: u64 = 1 << 10;
/// The stretched board is written out, at this size in 6 MiB.
const MOST_CELLS: u128 = 1 << 22;

impl Instance {
    /// Gives an instance with as many tilings of each weight, if the tiles are a [`WholeFamily`]
    /// and the board is not too large.
    pub fn open_ended(&self) -> Option<Self> {
        let cells = u128::from(self.board.rows()) * u128::from(self.board.cols());
        if self.board.cols() > MOST_COLS || cells > MOST_CELLS {
            return None;
        }
        let whole = self.whole_family()?;
        let board = stretched(&self.board, whole.family);
        Some(Self {
            track: self.track,
            columns: self.columns.clone(),
            chooses_one: self.chooses_one,
            ..Self::plain(board, junction_tiles(whole))
        })
    }
}

fn stretched(board: &CellSet, family: OpenFamily) -> CellSet {
    let rows = board.rows() as usize + offset(family);
    let cols = board.cols() as usize + offset(family);
    let mut free = Bitboard::new(rows, cols * STRETCH).expect("the board's size has been checked");
    for row in 0..rows {
        for col in 0..cols {
            for place in places_of_junction(board, family, (row, col)) {
                free.insert((row, col * STRETCH + place));
            }
        }
    }
    free.into()
}

/// Says how far a junction lies below and to the right of the cell that it owns. A point owns the
/// cell whose bottom right corner it is.
fn offset(family: OpenFamily) -> usize {
    match family {
        OpenFamily::Bars => 0,
        OpenFamily::Rectangles => 1,
    }
}

/// Lists the columns of its stretch in which a junction has cells.
fn places_of_junction(board: &CellSet, family: OpenFamily, (row, col): Cell) -> Vec<usize> {
    let is_free_back = |up, left| board.is_free((row.wrapping_sub(up), col.wrapping_sub(left)));
    let owns_a_cell = is_free_back(offset(family), offset(family));
    let mut places = TOKEN.to_vec();
    if owns_a_cell {
        // For a cell and for a point alike, these are the cells that the arms part from its own.
        let may_join_up = is_free_back(1, 0);
        let may_join_left = is_free_back(0, 1);
        places.push(if may_join_up { UP_ARM } else { UP_WALL });
        places.push(if may_join_left { LEFT_ARM } else { LEFT_WALL });
    } else if is_free_back(0, 0) {
        places.push(NO_CELL);
    } else {
        // All four of its arms must be walls, so there is nothing to decide.
        places.clear();
    }
    places
}

/// Which arms of a junction are joins.
#[derive(Clone, Copy)]
struct Joins {
    up: bool,
    down: bool,
    left: bool,
    right: bool,
}

impl Joins {
    fn all() -> impl Iterator<Item = Self> {
        (0..0b10000).map(|bits| Self {
            up: bits & 0b0001 != 0,
            down: bits & 0b0010 != 0,
            left: bits & 0b0100 != 0,
            right: bits & 0b1000 != 0,
        })
    }

    fn are_allowed(self, family: OpenFamily) -> bool {
        let has_vertical = self.up || self.down;
        let has_horizontal = self.left || self.right;
        let has_no_wall = self.up && self.down && self.left && self.right;
        let is_straight = !(has_vertical && has_horizontal);
        is_straight || family == OpenFamily::Rectangles && has_no_wall
    }

    /// Makes the tile that covers the cells `###`, these other places of its own stretch, and the
    /// arms by which it joins later junctions.
    fn tile(self, own_places: impl IntoIterator<Item = usize>) -> Tile {
        let mut cells = Bitboard::new(2, 2 * STRETCH).expect("it is small");
        for place in TOKEN.into_iter().chain(own_places) {
            cells.insert((0, place));
        }
        if self.down {
            cells.insert((1, UP_ARM));
        }
        if self.right {
            cells.insert((0, STRETCH + LEFT_ARM));
        }
        let shape = Shape::new(&cells).expect("it has the token");
        Tile::new(vec![shape], None, Supply::ANY)
    }
}

fn junction_tiles(whole: WholeFamily) -> Vec<Tile> {
    let family = whole.family;
    let mut tiles = Vec::new();
    for joins in Joins::all().filter(|joins| joins.are_allowed(family)) {
        // A bar has one such junction, at its first cell, and a rectangle one, at its last corner.
        let stands_for_a_tile = !joins.up && !joins.left;
        for up in ways_to_cover(joins.up, UP_ARM, UP_WALL) {
            for left in ways_to_cover(joins.left, LEFT_ARM, LEFT_WALL) {
                let mut tile = joins.tile(up.into_iter().chain(left));
                if stands_for_a_tile {
                    tile.weight = whole.weight;
                    tile.multiplicity = whole.multiplicity;
                }
                tiles.push(tile);
            }
        }
        if stands_for_a_tile && family == OpenFamily::Rectangles {
            tiles.push(joins.tile([NO_CELL]));
        }
    }
    tiles
}

/// Lists what a junction may cover of an arm to an earlier one.
fn ways_to_cover(is_join: bool, arm: usize, wall: usize) -> Vec<Option<usize>> {
    if is_join {
        vec![None]
    } else {
        vec![Some(arm), Some(wall)]
    }
}
