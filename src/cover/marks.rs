//! The marks of an instance's rules, as bits of a key.
//!
//! A mark has its *home* in the line below its last cell, in planes that follow the line's cells.
//! It belongs to the side of the cut that has its column. That side is sure to scan the home row
//! after all of the mark's cells are passed, and so can test it before it leaves the window.

use std::collections::BTreeSet;

use super::keys::{Key, has_bit, set_bit};
use super::window::{Lines, MOST_COLS, MarkRoom};
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::message::message;
use crate::model::{Condition, Demand, Instance, Mark, Placement};
use crate::runtime::bytes_of;
use crate::setting::Setting;

/// How the rules share the planes of a line.
pub(super) struct MarkPlanes {
    /// Each with its first plane. Plane 0 has the cells.
    conditions: Vec<(&'static dyn Condition, usize)>,
    pub room: MarkRoom,
}

/// A mark, in the keys of one window.
pub(super) struct MarkBit {
    pub bit: usize,
    pub mark: Mark,
    condition: &'static dyn Condition,
}

impl MarkPlanes {
    pub fn new(instance: &Instance) -> Result<Self> {
        let mut conditions = Vec::new();
        let mut room = MarkRoom::default();
        for condition in instance.rules.conditions() {
            let own = condition.room(instance)?;
            conditions.push((condition, 1 + room.planes));
            room.planes += own.planes;
            if own.planes > 0 {
                room.rows_to_home = room.rows_to_home.max(own.rows_below + 1);
            }
            if !condition.lasting_marks(instance).is_empty() {
                room.has_lasting_line = true;
            }
        }
        // A mark is tested at a site, so it is limited as a column is.
        let per_row = instance.cols().saturating_mul(1 + room.planes);
        if per_row as u64 > MOST_COLS {
            return Err(Error::size(message!(
                "under {}, a row has {per_row} cells and places to check, which is \
                 past the limit of {MOST_COLS}",
                Setting::Rule
            )));
        }
        Ok(Self { conditions, room })
    }

    /// The marks that have their homes in these rows, when the window starts at row `base`.
    pub fn sliding(
        &self,
        instance: &Instance,
        lines: Lines,
        base: usize,
        homes: impl Iterator<Item = usize>,
    ) -> Vec<MarkBit> {
        let mut marks = Vec::new();
        for home in homes.filter(|&home| home > 0) {
            for &(condition, first_plane) in &self.conditions {
                for mark in condition.marks_ending_in(instance, home - 1) {
                    let bit = lines.bit_in_plane(base, (home, mark.col), first_plane + mark.plane);
                    marks.push(MarkBit {
                        bit,
                        mark,
                        condition,
                    });
                }
            }
        }
        marks
    }

    pub fn lasting(&self, instance: &Instance, lines: Lines) -> Vec<MarkBit> {
        let mut marks = Vec::new();
        for &(condition, _) in &self.conditions {
            for mark in condition.lasting_marks(instance) {
                marks.push(MarkBit {
                    bit: lines.lasting_bit(mark.col),
                    mark,
                    condition,
                });
            }
        }
        marks
    }

    /// Whether the marks of this plane may be set many times.
    pub fn is_repeatable(&self, plane: usize) -> bool {
        let mut conditions = self.conditions.iter();
        let owner = conditions.rfind(|&&(_, first_plane)| first_plane <= plane);
        owner.is_some_and(|(condition, _)| condition.demand() == Demand::AtLeastOnce)
    }
}

impl MarkBit {
    pub fn demand(&self) -> Demand {
        self.condition.demand()
    }

    /// The cells that a scan must pass before it tests the mark. Under a fold, a tile is met at the
    /// cells that stand for its own.
    pub fn awaited_cells(&self, instance: &Instance) -> BTreeSet<Cell> {
        let cells = self.mark.cells.iter();
        let both = cells.flat_map(|&cell| [cell, instance.representative(cell)]);
        both.collect()
    }

    pub fn bytes(&self) -> u64 {
        size_of::<Self>() as u64 + bytes_of(&self.mark.cells)
    }
}

/// The bits of a move.
#[derive(Clone)]
pub(super) struct MoveBits {
    /// They must be clear, and are then set.
    pub exclusive: Key,
    /// They are set, whatever they were.
    pub repeatable: Key,
}

impl MoveBits {
    /// Adds those of `marks` that a placement sets. `None` if it breaks a rule on its own.
    pub fn with_marks(mut self, marks: &[MarkBit], placement: &Placement) -> Option<Self> {
        for piece in placement.pieces() {
            for one in marks {
                let times = one.condition.times_set(&one.mark, piece);
                match (one.demand(), times) {
                    (_, 0) => {}
                    (Demand::AtLeastOnce, _) => set_bit(&mut self.repeatable, one.bit),
                    (Demand::AtMostOnce, 1) if !has_bit(&self.exclusive, one.bit) => {
                        set_bit(&mut self.exclusive, one.bit);
                    }
                    (Demand::AtMostOnce, _) => return None,
                }
            }
        }
        Some(self)
    }
}
