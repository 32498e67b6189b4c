//! Takes a table of states through one row.
//!
//! Each site has a table of the states that wait there. The sites are emptied in order, each into
//! the tables of later ones, so a cell that is already covered costs a state nothing.

use super::table::Table;
use super::viable::Viable;
use crate::arith::Layout;
use crate::cover::{Cover, GrowthWatch, Key, Layer, upcoming, with_key_length};
use crate::engines::scan::Effort;
use crate::error::Result;
use crate::run::Limits;

/// About a tenth of a millisecond of work.
const STATES_BETWEEN_CHECKS: usize = 4096;
/// Only states within this many sites count as held, so that a very wide row is not quadratic.
const SITES_COUNTED: usize = 64;
/// Tables are grown ahead of need only while the budget could hold this many times what is in use.
const ROOM_TO_GROW_AHEAD: u64 = 4;

pub(super) struct RowCrossing<'a> {
    pub cover: &'a Cover,
    pub row: usize,
    pub layer: &'a Layer,
    /// Of the counts that come in.
    pub layout_before: Layout,
    /// Of the counts within the row and after it.
    pub layout: Layout,
    pub viable: Option<&'a Viable>,
    /// The crossing gives up when it holds more states than this.
    pub most_states: Option<usize>,
    pub watch: &'a mut GrowthWatch,
    pub effort: &'a mut Effort,
    pub limits: &'a Limits,
}

impl RowCrossing<'_> {
    /// The states after the row, or `None` if the crossing gave up.
    pub fn run(self, states: Table) -> Result<Option<Table>> {
        with_key_length!(self.cover.words(), N => self.run_with_length::<N>(states))
    }

    fn run_with_length<const N: usize>(mut self, states: Table) -> Result<Option<Table>> {
        let mut waiting = self.enter::<N>(states)?;
        for site in 0..self.layer.end() {
            let nearby = waiting[site..].iter().take(SITES_COUNTED);
            let held: usize = nearby.map(Table::len).sum();
            if self.most_states.is_some_and(|most| held > most) {
                return Ok(None);
            }
            if waiting[site].len() == 0 {
                continue;
            }
            let table = std::mem::replace(&mut waiting[site], self.empty_table());
            self.effort.record(held as u64, table.len() as u64);
            self.grow_ahead(&mut waiting, site, table.len())?;
            self.empty_site::<N>(site, &table, &mut waiting, held)?;
        }
        Ok(waiting.pop())
    }

    fn empty_table(&self) -> Table {
        Table::new(self.cover.words(), self.layout.words(), &self.limits.budget)
    }

    /// A table for each site, with each state at its first open one. The last table is for the
    /// states that are through the row.
    fn enter<const N: usize>(&self, states: Table) -> Result<Vec<Table>> {
        let mut waiting: Vec<_> = (0..=self.layer.end()).map(|_| self.empty_table()).collect();
        let mut entering = self.cover.empty_key();
        for (key, value) in states.keys().iter().zip(states.values()) {
            entering.copy_from_slice(key);
            let site = self.layer.next_open_site(key, 0);
            let place = self.value_at::<N>(&mut waiting, site, &mut entering)?;
            self.layout_before.convert(value, self.layout, place);
        }
        Ok(waiting)
    }

    /// The value of the state that waits at `site` with this key.
    #[inline(always)]
    fn value_at<'t, const N: usize>(
        &self,
        waiting: &'t mut [Table],
        site: usize,
        key: &mut [u64],
    ) -> Result<&'t mut [u64]> {
        if site == self.layer.end() {
            self.cover.slide::<N>(key, self.row);
        }
        waiting[site].value::<N>(key)
    }

    fn grow_ahead(&self, waiting: &mut [Table], site: usize, expected: usize) -> Result<()> {
        let budget = &self.limits.budget;
        for later in upcoming(waiting, site) {
            let is_too_small = later.capacity() < expected;
            if is_too_small && budget.could_hold(ROOM_TO_GROW_AHEAD * budget.reserved()) {
                later.reserve(expected - later.len())?;
            }
        }
        Ok(())
    }

    /// Adds the count of each state in `table` to those of its successors.
    fn empty_site<const N: usize>(
        &mut self,
        site: usize,
        table: &Table,
        waiting: &mut [Table],
        states_held: usize,
    ) -> Result<()> {
        let layer = self.layer;
        let layout = self.layout;
        let mut scratch: Key = self.cover.empty_key();
        let scratch = &mut scratch[..];
        for (number, value) in table.values().enumerate() {
            if (number + 1).is_multiple_of(STATES_BETWEEN_CHECKS) {
                self.limits.control.check()?;
                self.watch
                    .check(self.cover, self.row, states_held, self.limits)?;
            }
            let key = table.keys().get::<N>(number);
            let add_to_successor = |by_move: usize, site: usize, successor: &mut [u64]| {
                let sum = self.value_at::<N>(waiting, site, successor)?;
                layout.add(sum, value, layer.moves()[by_move].weight);
                Ok(())
            };
            match self.viable {
                Some(viable) => {
                    let moves = viable.moves::<N>(self.row, key, scratch);
                    layer.expand_among::<N>(moves, site, key, scratch, add_to_successor)?;
                }
                None => layer.expand::<N>(site, key, scratch, add_to_successor)?,
            }
        }
        Ok(())
    }
}
