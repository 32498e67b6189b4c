//! A run of rows that all have the same layer.

use super::repeat::{self, Repeat};
use super::states::States;
use crate::arith::Layout;
use crate::cover::{Cover, Key, Layer};
use crate::engines::scan::Effort;
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Budget, Limits};

/// Fewer rows than this would not repay looking for a [`Repeat`].
const LEAST_ROWS_LEFT: usize = 8;

/// Guesses what a [`Repeat`] would take, if a scan with so many states is likely to use one.
pub(crate) fn likely_repeat_bytes(
    instance: &Instance,
    states: f64,
    value_words: f64,
    budget: &Budget,
) -> Option<f64> {
    /// A state has a node at only those sites that it leaves open.
    const SHARE_OF_OPEN_SITES: f64 = 0.4;
    const GRAPH_BYTES_PER_NODE: f64 = 14.0;

    let rows_to_settle = 2 * instance.reach();
    let is_long = instance.is_uniform() && instance.rows() > rows_to_settle + LEAST_ROWS_LEFT;
    let nodes = states * instance.cols() as f64 * SHARE_OF_OPEN_SITES;
    let bytes = nodes * (GRAPH_BYTES_PER_NODE + value_words * size_of::<u64>() as f64);
    let fits = bytes <= repeat::MOST_BYTES as f64 && budget.could_hold(2 * bytes as u64);
    (is_long && fits).then_some(bytes)
}

pub(super) struct Alike {
    signature: Key,
    pub layer: Layer,
    /// The number of states before the last row.
    states_before: Option<usize>,
    /// The number of states when a repeat was last looked for.
    states_when_tried: Option<usize>,
    repeat: Option<Repeat>,
}

impl Alike {
    /// The run that `row` belongs to: that of the row before, or else a new one.
    pub fn of_row(last: Option<Self>, cover: &Cover, row: usize, limits: &Limits) -> Result<Self> {
        let signature = cover.signature(row);
        if let Some(same) = last.filter(|last| last.signature == signature) {
            return Ok(same);
        }
        Ok(Self {
            signature,
            layer: cover.row_layer(row, limits)?,
            states_before: None,
            states_when_tried: None,
            repeat: None,
        })
    }

    /// Looks for a repeat when the number of states has stopped changing, once for each number.
    pub fn look_for_repeat(
        &mut self,
        cover: &Cover,
        row: usize,
        states: &States,
        limits: &Limits,
    ) -> Result<()> {
        let count = Some(states.len());
        let is_steady = self.states_before == count;
        self.states_before = count;
        let would_repay = row + LEAST_ROWS_LEFT < cover.rows();
        if is_steady && would_repay && self.states_when_tried != count {
            self.states_when_tried = count;
            self.repeat = Repeat::find(cover, row, &self.layer, states, limits)?;
        }
        Ok(())
    }

    /// Takes the counts through a row by the repeat. It does nothing and gives `None` if there is
    /// no repeat, or no room for it any more.
    pub fn try_repeat(
        &mut self,
        states: &mut States,
        before: Layout,
        after: Layout,
        budget: &Budget,
    ) -> Result<Option<Effort>> {
        let Some(repeat) = &mut self.repeat else {
            return Ok(None);
        };
        if !repeat.make_room_for(after) {
            self.repeat = None;
            return Ok(None);
        }
        repeat
            .apply(&self.layer, states, before, after, budget)
            .map(Some)
    }
}
