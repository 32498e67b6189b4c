//! Takes a table of states through one row.
//!
//! Each site has a table of the states that wait there. The sites are emptied in order, each into
//! the tables of later ones, so a cell that is already covered costs a state nothing.

use super::index::hash;
use super::queue::Queue;
use super::states::States;
use super::table::{IncomingCount, StateTable};
use super::viable::Viable;
use crate::arith::Layout;
use crate::cover::{Cover, GrowthWatch, Layer, length, upcoming, with_key_length};
use crate::engines::scan::Effort;
use crate::error::Result;
use crate::runtime::Limits;

/// This many states take about a tenth of a millisecond.
const STATES_BETWEEN_CHECKS: usize = 4096;
/// Only states within this many sites count as held, so that a very wide row is not quadratic.
const SITES_COUNTED: usize = 64;
/// Tables are grown ahead of need only while the budget could hold this many times what is in use.
const ROOM_TO_GROW_AHEAD: u64 = 4;
/// A site often has a few more states than the one before, so a table should fit a quarter more.
const MARGIN_DIVISOR: usize = 4;
/// With fewer states at a site, the tables stay in the cache and a [`Queue`] is only a detour.
const LEAST_STATES_TO_QUEUE: usize = 4096;

pub(super) struct RowCrossing<'a> {
    pub cover: &'a Cover,
    pub row: usize,
    pub layer: &'a Layer,
    /// The layout of the counts that come in.
    pub layout_before: Layout,
    /// The layout of the counts within the row and after it.
    pub layout: Layout,
    pub viable: Option<&'a Viable>,
    /// The crossing gives up when it holds more states than this.
    pub most_states: Option<usize>,
    pub watch: &'a mut GrowthWatch,
    pub effort: &'a mut Effort,
    pub limits: &'a Limits,
}

impl RowCrossing<'_> {
    /// Gives the states after the row, or `None` if the crossing gave up.
    pub fn run(self, states: States) -> Result<Option<States>> {
        with_key_length!(self.cover.words(), N => self.run_with_length::<N>(states))
    }

    fn run_with_length<const N: usize>(mut self, states: States) -> Result<Option<States>> {
        let mut waiting = self.enter::<N>(states)?;
        for site in 0..self.layer.end() {
            let nearby = waiting[site..].iter().take(SITES_COUNTED);
            let held: usize = nearby.map(StateTable::len).sum();
            if self.most_states.is_some_and(|most| held > most) {
                return Ok(None);
            }
            if waiting[site].len() == 0 {
                continue;
            }
            let emptied = StateTable::of(self.no_states(), &self.limits.budget);
            let states = std::mem::replace(&mut waiting[site], emptied).into_states();
            self.effort.record(held as u64, states.len() as u64);
            self.grow_ahead::<N>(&mut waiting, site, states.len())?;
            self.empty_site::<N>(site, states, &mut waiting[site + 1..], held)?;
        }
        Ok(waiting.pop().map(StateTable::into_states))
    }

    fn no_states(&self) -> States {
        States::new(self.cover.words(), self.layout.words(), &self.limits.budget)
    }

    /// A table for each site, with each state at its first open one. The last table is for the
    /// states that are through the row.
    fn enter<const N: usize>(&self, states: States) -> Result<Vec<StateTable>> {
        let budget = &self.limits.budget;
        let words = length::<N>(self.cover.words());
        let mut waiting: Vec<_> = (0..=self.layer.end()).map(|_| self.no_states()).collect();
        let entering = &mut self.cover.empty_key()[..words];
        // Distinct keys stay distinct as the window slides, so nothing merges here.
        states.drain(|records| {
            for record in records.chunks_exact(words + self.layout_before.words()) {
                let (key, value) = record.split_at(words);
                let site = self.layer.next_open_site(key, 0);
                entering.copy_from_slice(key);
                self.slide_if_through::<N>(site, entering);
                let place = waiting[site].push::<N>(entering)?;
                self.layout_before.convert(value, self.layout, place);
            }
            Ok(())
        })?;
        let table = |states| StateTable::of(states, budget);
        Ok(waiting.into_iter().map(table).collect())
    }

    #[inline(always)]
    fn slide_if_through<const N: usize>(&self, site: usize, key: &mut [u64]) {
        if site == self.layer.end() {
            self.cover.slide::<N>(key, self.row);
        }
    }

    /// The next few sites will have about as many states as this one. A table that is told so
    /// while it is nearly empty has little to hash again.
    fn grow_ahead<const N: usize>(
        &self,
        waiting: &mut [StateTable],
        site: usize,
        expected: usize,
    ) -> Result<()> {
        let budget = &self.limits.budget;
        let with_margin = expected + expected / MARGIN_DIVISOR;
        for table in upcoming(waiting, site) {
            let is_too_small = table.capacity() < with_margin;
            if is_too_small && budget.could_hold(ROOM_TO_GROW_AHEAD * budget.reserved()) {
                table.expect::<N>(expected)?;
            }
        }
        Ok(())
    }

    /// Adds the count of each of these states to those of its successors, which wait in the tables
    /// of the `later` sites.
    fn empty_site<const N: usize>(
        &mut self,
        site: usize,
        states: States,
        later: &mut [StateTable],
        states_held: usize,
    ) -> Result<()> {
        let record_words = self.cover.words() + self.layout.words();
        let is_crowded = states.len() >= LEAST_STATES_TO_QUEUE;
        let mut words_unchecked = 0;
        states.drain(|records| {
            words_unchecked += records.len();
            if words_unchecked >= STATES_BETWEEN_CHECKS * record_words {
                words_unchecked = 0;
                self.limits.control.check()?;
                self.watch
                    .check(self.cover, self.row, states_held, self.limits)?;
            }
            if is_crowded {
                self.send_by_queue::<N>(site, records, later)
            } else {
                self.send_at_once::<N>(site, records, later)
            }
        })
    }

    /// Each way of sending is a function of its own, so that its loop has all the registers.
    #[inline(never)]
    fn send_at_once<const N: usize>(
        &self,
        site: usize,
        records: &[u64],
        later: &mut [StateTable],
    ) -> Result<()> {
        let layout = self.layout;
        self.expand::<N>(
            site,
            records,
            #[inline(always)]
            |table, key, arrival| later[table].add::<N>(key, arrival, layout),
        )
    }

    #[inline(never)]
    fn send_by_queue<const N: usize>(
        &self,
        site: usize,
        records: &[u64],
        later: &mut [StateTable],
    ) -> Result<()> {
        let mut queue = Queue::new(self.cover.words(), self.layout);
        self.expand::<N>(
            site,
            records,
            #[inline(always)]
            |table, key, arrival| {
                queue.push(table, key, arrival);
                if queue.is_full() {
                    queue.deliver::<N>(later)?;
                }
                Ok(())
            },
        )?;
        queue.deliver::<N>(later)
    }

    /// Calls `send(table, key, arrival)` for each successor of each record. Tables are numbered
    /// from that of the next site.
    #[inline(always)]
    fn expand<'r, const N: usize>(
        &self,
        site: usize,
        records: &'r [u64],
        mut send: impl FnMut(usize, &[u64], IncomingCount<'r>) -> Result<()>,
    ) -> Result<()> {
        let words = length::<N>(self.cover.words());
        let scratch = &mut self.cover.empty_key()[..words];
        let all_moves = self.layer.moves_at(site);
        for record in records.chunks_exact(words + self.layout.words()) {
            match self.viable {
                Some(viable) => {
                    let moves = viable.moves::<N>(self.row, &record[..words], scratch);
                    self.make_moves::<N>(moves, site, record, scratch, &mut send)?;
                }
                None => {
                    self.make_moves::<N>(all_moves.clone(), site, record, scratch, &mut send)?
                }
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn make_moves<'r, const N: usize>(
        &self,
        moves: impl Iterator<Item = usize>,
        site: usize,
        record: &'r [u64],
        scratch: &mut [u64],
        send: &mut impl FnMut(usize, &[u64], IncomingCount<'r>) -> Result<()>,
    ) -> Result<()> {
        let layer = self.layer;
        let (key, value) = record.split_at(scratch.len());
        layer.expand_among::<N>(
            moves,
            site,
            key,
            scratch,
            #[inline(always)]
            |by_move, next_site, successor| {
                self.slide_if_through::<N>(next_site, successor);
                let arrival = IncomingCount {
                    hash: hash(successor),
                    value,
                    weight: layer.moves()[by_move].weight,
                    multiplicity: layer.moves()[by_move].multiplicity,
                };
                send(next_site - site - 1, successor, arrival)
            },
        )
    }
}
