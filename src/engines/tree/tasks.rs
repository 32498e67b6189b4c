//! The heavy joins that are left to do in all the passes of a replay, and the tables that wait for
//! them.

use std::collections::{BTreeMap, VecDeque};

use super::program::Program;
use crate::runtime::Reservation;

/// A table of one pass.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Address {
    pub pass: usize,
    pub table: u32,
}

/// The counts of a table, at the start of a buffer that may be longer.
pub(super) struct Table<V> {
    pub buffer: Vec<V>,
    pub len: usize,
    pub _reservation: Reservation,
}

impl<V> Table<V> {
    pub fn counts(&self) -> &[V] {
        &self.buffer[..self.len]
    }
}

/// A join, with those of its two tables that are heavy.
pub(super) struct Task<V> {
    pub join: Address,
    pub operands: [Option<Table<V>>; 2],
}

pub(super) struct Tasks<'a, V> {
    program: &'a Program,
    /// The tables that have been computed and not yet joined. The root of each pass stays here.
    pub tables: BTreeMap<Address, Table<V>>,
    /// The joins whose tables are ready, with the latest last.
    ready: Vec<Address>,
    starts: VecDeque<Address>,
    /// The time of the joins that are left, in sums.
    pub cost_left: f64,
}

impl<'a, V> Tasks<'a, V> {
    /// Lists what is left to do when these heavy tables are known.
    pub fn new(program: &'a Program, passes: usize, known: BTreeMap<Address, Table<V>>) -> Self {
        let Program { plan, schedule, .. } = program;
        let mut tasks = Self {
            program,
            tables: BTreeMap::new(),
            ready: Vec::new(),
            starts: VecDeque::new(),
            cost_left: 0.0,
        };
        let mut is_done = vec![false; plan.tree().tables()];
        let mut kept = Vec::new();
        for pass in 0..passes {
            for table in plan.joins().rev() {
                let is_part_of_done = schedule
                    .parent(table)
                    .is_some_and(|it| is_done[it as usize]);
                let is_known = !is_part_of_done && known.contains_key(&Address { pass, table });
                is_done[table as usize] = is_part_of_done || is_known;
                kept.extend(is_known.then_some(Address { pass, table }));
            }
            let starts = schedule.starts.iter().filter(|&&it| !is_done[it as usize]);
            (tasks.starts).extend(starts.map(|&table| Address { pass, table }));
            let done = plan.joins().filter(|&it| is_done[it as usize]);
            tasks.cost_left += plan.cost - done.map(|it| plan.cost_of(it)).sum::<f64>();
        }
        kept.sort_unstable();
        for (address, table) in known.into_iter().rev() {
            if kept.binary_search(&address).is_ok() {
                tasks.add(address, table);
            }
        }
        tasks
    }

    /// Takes in a table. Its join is ready if that has no other heavy table to wait for.
    pub fn add(&mut self, address: Address, table: Table<V>) {
        self.tables.insert(address, table);
        let Some(parent) = self.program.schedule.parent(address.table) else {
            return;
        };
        let join = Address {
            table: parent,
            ..address
        };
        let mut heavy = self.heavy_operands(join).into_iter().flatten();
        if heavy.all(|operand| self.tables.contains_key(&operand)) {
            self.ready.push(join);
        }
    }

    fn heavy_operands(&self, Address { pass, table }: Address) -> [Option<Address>; 2] {
        let operands = self.program.plan.tree().operands(table);
        let if_heavy =
            |table| (self.program.schedule.is_heavy(table)).then_some(Address { pass, table });
        operands.expect("it is no leaf").map(if_heavy)
    }

    /// Counts the joins that could be run now.
    pub fn len(&self) -> usize {
        self.ready.len() + self.starts.len()
    }

    /// Gives the join that [`Self::take`] would, and says whether it is a start.
    pub fn next(&self) -> Option<(u32, bool)> {
        let ready = self.ready.last().map(|join| (join.table, false));
        ready.or_else(|| Some((self.starts.front()?.table, true)))
    }

    /// Takes the join that became ready last, so that a thread goes on with its own table.
    pub fn take(&mut self) -> Option<Task<V>> {
        let join = self.ready.pop().or_else(|| self.starts.pop_front())?;
        let operands = self.heavy_operands(join);
        let operands = operands.map(|operand| self.tables.remove(&operand?));
        Some(Task { join, operands })
    }
}
