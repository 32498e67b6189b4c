//! The marks of an instance's rules, as bits of a key.
//!
//! A mark stands for one place where a rule could be broken. Most marks are *sliding* ones, which
//! move with the window. Such a mark has its bit in its *home row*, the row below its last cell, in
//! one of the planes that follow that row's cells. It belongs to the side of the cut that has its
//! column. That side is sure to scan the home row after all of the mark's cells are passed, and so
//! can test the mark before it leaves the window. A *lasting* mark, which a tile in any row may
//! set, keeps one bit for the whole scan.

use std::collections::BTreeSet;

use super::bars::BAR_PLANE;
use super::keys::{Key, has_bit, set_bit};
use super::window::{KeyLines, MOST_COLS, MarkRoom};
use crate::error::{Error, Result};
use crate::grid::Cell;
use crate::message::message;
use crate::model::{Condition, Demand, Instance, Mark, Placement};
use crate::setting::Setting;

/// The division of a line's planes among the conditions of the rules.
pub(super) struct MarkPlanes {
    /// Each condition, with the first of its planes. Plane 0 holds the cells.
    conditions: Vec<(&'static dyn Condition, usize)>,
    pub has_bars: bool,
    pub room: MarkRoom,
}

/// A mark, with the bit that it has in the keys at one base.
pub(super) struct MarkBit {
    pub bit: usize,
    pub mark: Mark,
    condition: &'static dyn Condition,
}

impl MarkPlanes {
    pub fn new(instance: &Instance) -> Result<Self> {
        let mut conditions = Vec::new();
        let mut room = MarkRoom::default();
        let has_bars = !instance.rules.apart.is_empty();
        if has_bars {
            room.planes = BAR_PLANE;
            room.rows_to_home = instance.rows_of_leap(&instance.rules.apart);
            // A tile that lies across the seam bars the cells above it too.
            room.rows_across_seam = (instance.reach() - 1).saturating_add(room.rows_to_home);
        }
        for condition in instance.rules.conditions_in_keys() {
            let own = condition.room(instance)?;
            conditions.push((condition, 1 + room.planes));
            room.planes += own.planes;
            if own.planes > 0 {
                room.rows_to_home = room.rows_to_home.max(own.rows_below + 1);
                room.rows_across_seam = room.rows_across_seam.max(own.rows_below);
            }
            if !condition.lasting_marks(instance).is_empty() {
                room.has_lasting_line = true;
            }
        }
        // Each mark is tested at a site of its own, so marks count towards the limit on columns.
        let per_row = instance.cols().saturating_mul(1 + room.planes);
        if per_row as u64 > MOST_COLS {
            let first = instance.rules.conditions().next();
            return Err(Error::size(message!(
                "under {}, a row has {per_row} cells and places to check, which is \
                 past the limit of {MOST_COLS}",
                first.map_or(Setting::Rule, |it| it.setting())
            )));
        }
        Ok(Self {
            conditions,
            has_bars,
            room,
        })
    }

    /// Lists the marks whose home rows are `homes`, with their bits at this base.
    pub fn sliding(
        &self,
        instance: &Instance,
        lines: KeyLines,
        base: usize,
        homes: impl Iterator<Item = usize>,
    ) -> Vec<MarkBit> {
        let mut marks = Vec::new();
        for home in homes.filter(|&home| home > 0) {
            for &(condition, first_plane) in &self.conditions {
                for mark in condition.marks_ending_in(instance, home - 1) {
                    debug_assert!(
                        condition
                            .room(instance)
                            .is_ok_and(|it| mark.plane < it.planes)
                    );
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

    pub fn lasting(&self, instance: &Instance, lines: KeyLines) -> Vec<MarkBit> {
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

    /// Tells whether the marks of this plane may be set many times.
    pub fn is_repeatable(&self, plane: usize) -> bool {
        if self.has_bars && plane == BAR_PLANE {
            return true;
        }
        let mut conditions = self.conditions.iter();
        let owner = conditions.rfind(|&&(_, first_plane)| first_plane <= plane);
        owner.is_some_and(|(condition, _)| condition.demand() == Demand::AtLeastOnce)
    }
}

impl MarkBit {
    pub fn demand(&self) -> Demand {
        self.condition.demand()
    }

    /// Returns the cells that a scan must pass before it tests the mark. Under a fold they include
    /// the representatives of the mark's cells, since tiles are placed at those.
    pub fn awaited_cells(&self, instance: &Instance) -> BTreeSet<Cell> {
        let cells = self.mark.cells.iter();
        let both = cells.flat_map(|&cell| [cell, instance.representative(cell)]);
        both.collect()
    }

    pub fn bytes(&self) -> u64 {
        size_of::<Self>() as u64 + self.mark.bytes()
    }
}

/// The bits that a move sets.
#[derive(Clone)]
pub(super) struct MoveBits {
    /// The bits that must be clear before the move sets them.
    pub exclusive: Key,
    /// The bits that the move sets whether or not they were set before.
    pub repeatable: Key,
}

impl MoveBits {
    /// Adds those of `marks` that a placement sets. The result is `None` if the placement breaks a
    /// rule on its own.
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
