//! The tree of joins that an order of elimination gives.
//!
//! To eliminate a cell, the options on it that no table has yet become a new *leaf*, and all the
//! tables that have an option on it are joined. Parts of the board that have not met stay in tables
//! of their own, so a corridor gives a path and a comb gives a tree. The mark of a rule is
//! eliminated as soon as all its options are in tables, since no cell may ever join those.

use super::scope::{Scope, SizeModel};
use crate::cover::explicit::Lists;

/// A join takes about as long as this many sums, however small it is.
pub(super) const COST_OF_JOIN: f64 = 200.0;

/// The most items of one join. The walks through it recurse once for each, and this many fit any
/// thread's stack.
pub(super) const MOST_LEVELS: usize = 1 << 10;

/// Tables are numbered with the leaves first. The table of each join follows, with the root last.
#[derive(Clone)]
pub(super) struct JoinTree {
    /// The options of each leaf. They share a cell, so a solution has at most one of them.
    pub leaves: Lists<u32>,
    /// The two tables of each join. Both come before the join's own.
    pub joins: Vec<[u32; 2]>,
}

/// A tree, with what can be guessed of it.
#[derive(Clone)]
pub(super) struct Candidate {
    pub tree: JoinTree,
    /// The time of a replay, in sums.
    pub cost: f64,
    /// The largest table has about 2 to this power of keys.
    pub most_bits: f32,
}

impl JoinTree {
    pub fn tables(&self) -> usize {
        self.leaves.len() + self.joins.len()
    }

    pub fn root(&self) -> u32 {
        self.tables() as u32 - 1
    }

    /// Gives the two tables that are joined to make this one, unless it is a leaf.
    pub fn operands(&self, table: u32) -> Option<[u32; 2]> {
        let join = (table as usize).checked_sub(self.leaves.len())?;
        Some(self.joins[join])
    }

    /// Gives the scope of every table.
    pub fn scopes(&self, model: SizeModel) -> Vec<Scope> {
        let mut taken = Vec::new();
        let of_leaf = |options| Scope::of_leaf(model, options, &mut taken);
        let mut scopes: Vec<_> = self.leaves.iter().map(of_leaf).collect();
        for operands in &self.joins {
            let mut scope = Scope::default();
            scope.join(model, operands.map(|table| &scopes[table as usize]));
            scopes.push(scope);
        }
        scopes
    }
}

/// Eliminates the cells in this order. It adds its steps to `work`, and gives `None` as soon as the
/// cost seems to be more than `most_cost`.
pub(super) fn eliminate(
    model: SizeModel,
    order: &[u32],
    most_cost: f64,
    work: &mut f64,
) -> Option<Candidate> {
    let mut elimination = Elimination::new(model);
    let mut operands = Vec::new();
    for &cell in order {
        elimination.add_tables_on(cell, &mut operands);
        elimination.join_all(&mut operands);
        while let Some(mark) = elimination.full_marks.pop() {
            elimination.add_tables_on(mark, &mut operands);
            elimination.join_all(&mut operands);
        }
        *work += std::mem::take(&mut elimination.steps) as f64;
        if elimination.cost > most_cost || elimination.is_too_wide {
            return None;
        }
    }
    Some(elimination.finish())
}

/// An elimination that is under way. Its tables are numbered as they are made.
struct Elimination<'a> {
    model: SizeModel<'a>,
    /// The table in which each option first lay, once it has one.
    first_table: Vec<Option<u32>>,
    /// For each local mark, the number of its options that are in tables.
    takers_of_marks: Vec<u32>,
    /// The marks that have all their options in tables, and have yet to be eliminated.
    full_marks: Vec<u32>,
    tables: Vec<Made>,
    leaves: Lists<u32>,
    joins: Vec<[u32; 2]>,
    cost: f64,
    most_bits: f32,
    /// Whether some table has more live items than a plan takes.
    is_too_wide: bool,
    steps: usize,
    scratch: [Vec<u32>; 2],
}

struct Made {
    /// A later table that has this one's options, or else this table itself.
    merged_into: u32,
    scope: Scope,
    origin: Origin,
}

/// The number of a table among the leaves, or among the joins.
#[derive(Clone, Copy)]
enum Origin {
    Leaf(u32),
    Join(u32),
}

impl<'a> Elimination<'a> {
    /// Making a table at all takes about as long as merging this many items.
    const STEPS_PER_TABLE: usize = 100;
    /// An item is merged in about this many nanoseconds.
    const STEPS_PER_ITEM: usize = 10;

    fn new(model: SizeModel<'a>) -> Self {
        Self {
            model,
            first_table: vec![None; model.cover.options.len()],
            takers_of_marks: vec![0; model.cover.items.local - model.cover.items.cells],
            full_marks: Vec::new(),
            tables: Vec::new(),
            leaves: Lists::new(),
            joins: Vec::new(),
            cost: 0.0,
            most_bits: 0.0,
            is_too_wide: false,
            steps: 0,
            scratch: Default::default(),
        }
    }

    /// Adds to `tables` each that has an option on the item, with a new leaf for the other options.
    fn add_tables_on(&mut self, item: u32, tables: &mut Vec<u32>) {
        let mut unused = std::mem::take(&mut self.scratch[0]);
        unused.clear();
        for &option in &self.model.cover.takers[item] {
            match self.first_table[option as usize] {
                None => unused.push(option),
                Some(first) => {
                    let table = self.latest(first);
                    if !tables.contains(&table) {
                        tables.push(table);
                    }
                }
            }
            self.steps += Self::STEPS_PER_ITEM;
        }
        if !unused.is_empty() {
            tables.push(self.add_leaf(&unused));
        }
        self.scratch[0] = unused;
    }

    /// Finds the table that has this one's options by now.
    fn latest(&mut self, mut table: u32) -> u32 {
        loop {
            let later = self.tables[table as usize].merged_into;
            if later == table {
                return table;
            }
            // Skipping one table each time keeps the chains short.
            let beyond = self.tables[later as usize].merged_into;
            self.tables[table as usize].merged_into = beyond;
            table = beyond;
        }
    }

    fn add_leaf(&mut self, options: &[u32]) -> u32 {
        let scope = Scope::of_leaf(self.model, options, &mut self.scratch[1]);
        self.steps += Self::STEPS_PER_ITEM * self.scratch[1].len();
        let table = self.add_table(scope, Origin::Leaf(self.leaves.len() as u32));
        self.leaves.push(options.iter().copied());
        for &option in options {
            self.first_table[option as usize] = Some(table);
            self.count_marks_of(option);
        }
        table
    }

    fn count_marks_of(&mut self, option: u32) {
        let cover = self.model.cover;
        let marks = cover.items.cells..cover.items.local;
        for &item in &cover.options[option] {
            if !marks.contains(&(item as usize)) {
                continue;
            }
            let takers = &mut self.takers_of_marks[item as usize - marks.start];
            *takers += 1;
            if cover.is_settled_by(item, *takers) {
                self.full_marks.push(item);
            }
        }
    }

    fn add_table(&mut self, scope: Scope, origin: Origin) -> u32 {
        let table = self.tables.len() as u32;
        self.steps += Self::STEPS_PER_TABLE + Self::STEPS_PER_ITEM * scope.items.len();
        self.most_bits = self.most_bits.max(scope.bits);
        self.is_too_wide |= scope.items.len() > MOST_LEVELS;
        self.tables.push(Made {
            merged_into: table,
            scope,
            origin,
        });
        table
    }

    /// Joins the tables from the smallest up, and leaves the list empty.
    fn join_all(&mut self, tables: &mut Vec<u32>) {
        let bits = |table: u32| self.tables[table as usize].scope.bits;
        tables.sort_by(|&one, &other| bits(one).total_cmp(&bits(other)));
        (tables.drain(..)).reduce(|smaller, larger| self.join([larger, smaller]));
    }

    fn join(&mut self, operands: [u32; 2]) -> u32 {
        let [left, right] = operands.map(|it| std::mem::take(&mut self.tables[it as usize].scope));
        let mut scope = Scope::default();
        self.cost += COST_OF_JOIN + scope.join(self.model, [&left, &right]);
        let table = self.add_table(scope, Origin::Join(self.joins.len() as u32));
        self.joins.push(operands);
        for operand in operands {
            self.tables[operand as usize].merged_into = table;
        }
        table
    }

    /// Joins the tables that never met. Two leaves with no options make sure that there is a join.
    fn finish(mut self) -> Candidate {
        self.add_leaf(&[]);
        self.add_leaf(&[]);
        let is_apart = |&table: &u32| self.tables[table as usize].merged_into == table;
        let mut apart = (0..self.tables.len() as u32).filter(is_apart).collect();
        self.join_all(&mut apart);

        let number = |table: u32| match self.tables[table as usize].origin {
            Origin::Leaf(leaf) => leaf,
            Origin::Join(join) => self.leaves.len() as u32 + join,
        };
        let joins = self.joins.iter().map(|it| it.map(number)).collect();
        Candidate {
            tree: JoinTree {
                leaves: self.leaves,
                joins,
            },
            cost: self.cost,
            most_bits: self.most_bits,
        }
    }
}
