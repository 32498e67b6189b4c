//! How a pass came to each state that it kept.

use super::rows::CompiledRows;
use crate::model::Placed;
use crate::runtime::bytes_of;

/// This stands in place of the number of a way where there is none.
const NONE: u32 = u32::MAX;

/// A move into a state. A state goes by the number of its best way.
#[derive(Clone, Copy)]
pub(super) struct Way {
    from: u32,
    row: u32,
    by_move: u32,
    /// The next way into the same state.
    other: u32,
}

impl Way {
    /// The way into the state before any move.
    pub const START: Self = Self::new(NONE, 0, 0);

    pub const fn new(from: u32, row: usize, by_move: usize) -> Self {
        Self {
            from,
            row: row as u32,
            by_move: by_move as u32,
            other: NONE,
        }
    }
}

#[derive(Default)]
pub(super) struct Ways(Vec<Way>);

/// The numbers of some ways, from a finished tiling back to the start.
pub(super) type WayPath = Vec<u32>;

impl Ways {
    /// Ways that took more memory than this could not be numbered.
    pub const MOST_BYTES: u64 = (NONE / 2) as u64 * size_of::<Way>() as u64;

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.0)
    }

    /// Adds a state by its best way, and gives the state's number.
    pub fn add_state(&mut self, way: Way) -> u32 {
        self.0.push(way);
        self.0.len() as u32 - 1
    }

    pub fn add_other(&mut self, state: u32, way: Way) {
        let other = self.0[state as usize].other;
        self.0[state as usize].other = self.add_state(Way { other, ..way });
    }

    /// Extends a path from this way back to the start, by the best way into each state.
    pub fn extend(&self, path: &mut WayPath, mut number: u32) {
        while self.0[number as usize].from != NONE {
            path.push(number);
            number = self.0[number as usize].from;
        }
    }

    /// The path after this one, in an order that has each once.
    pub fn after(&self, mut path: WayPath) -> Option<WayPath> {
        loop {
            let other = self.0[path.pop()? as usize].other;
            if other != NONE {
                self.extend(&mut path, other);
                return Some(path);
            }
        }
    }

    pub fn tiling(&self, path: &WayPath, rows: &CompiledRows) -> Vec<Placed> {
        let ways = path.iter().map(|&number| self.0[number as usize]);
        let placed = |way: Way| rows.placed(way.row as usize, way.by_move as usize);
        ways.filter_map(placed).collect()
    }
}
