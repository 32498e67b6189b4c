//! Finds the keys of a join from the keys of its two tables, without listing any of them.
//!
//! The two diagrams are walked together, an item at a time. Each pair of nodes is walked once, so
//! the work goes with the size of the diagrams, and not with the number of keys.

use hashbrown::HashMap;

use super::diagram::{Diagrams, Edge, Keys};
use crate::cover::explicit::Item;
use crate::error::{Error, Result};
use crate::runtime::{Limits, Reservation};

/// This many steps take about a millisecond.
const STEPS_BETWEEN_CHECKS: u64 = 1 << 14;

/// What one item does in a join.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Level {
    pub item: Item,
    /// Whether the keys of the left table have a value for it, and whether those of the right do.
    pub is_held: [bool; 2],
    /// Whether the item is tested here, and left out of the new keys.
    pub is_settled: bool,
}

impl Level {
    /// A level at which the left table's value goes into the new key as it is.
    pub const PASSIVE: Self = Self {
        item: Item::between(0, u32::MAX),
        is_held: [true, false],
        is_settled: false,
    };

    /// Gives the item's value in the new key, or `None` if these two values do not go together.
    #[inline]
    pub fn joined(self, left: u32, right: u32) -> Option<u32> {
        let value = self.item.together(left, right)?;
        if self.is_settled {
            return (value >= self.item.least).then_some(0);
        }
        Some(value)
    }

    /// Whether the join leaves the item as the left table has it.
    pub fn is_passive(self) -> bool {
        !self.is_held[1] && !self.is_settled
    }
}

/// Drops the passive levels at the end. Below the others, the new keys are those of the left table.
pub(super) fn active(levels: &[Level]) -> &[Level] {
    let last = levels.iter().rposition(|level| !level.is_passive());
    &levels[..last.map_or(0, |last| last + 1)]
}

/// The outcome of a join, or of the part of it below two nodes.
#[derive(Clone, Copy)]
pub(super) struct Joined {
    pub keys: Keys,
    /// The number of pairs of keys that go together. Each adds one product to one new count.
    pub terms: f64,
}

pub(super) struct Joiner<'a> {
    pub diagrams: Diagrams,
    /// The steps that it has taken. It fails once they are more than `most_steps`.
    pub steps: u64,
    most_steps: u64,
    next_check: u64,
    limits: &'a Limits,
    pub reservation: Reservation,
    joins: HashMap<[Keys; 2], Joined>,
    unions: HashMap<[Keys; 2], Keys>,
    /// The edges of the nodes that are being made, from the top down.
    stack: Vec<Edge>,
}

impl<'a> Joiner<'a> {
    pub fn new(most_steps: u64, limits: &'a Limits) -> Self {
        Self {
            diagrams: Diagrams::new(),
            steps: 0,
            most_steps,
            next_check: 0,
            limits,
            reservation: limits.budget.reserve_nothing(),
            joins: HashMap::new(),
            unions: HashMap::new(),
            stack: Vec::new(),
        }
    }

    pub fn join(&mut self, operands: [Keys; 2], levels: &[Level]) -> Result<Joined> {
        // Small maps stay in the cache, which gains more than old entries would.
        empty(&mut self.joins);
        empty(&mut self.unions);
        self.join_below(operands, active(levels))
    }

    /// Counts some steps, and now and then fails if the time, the memory or the steps have run out.
    #[inline]
    pub fn take_steps(&mut self, steps: usize) -> Result<()> {
        self.steps += steps as u64;
        if self.steps < self.next_check {
            return Ok(());
        }
        self.check()
    }

    fn check(&mut self) -> Result<()> {
        self.next_check = (self.steps + STEPS_BETWEEN_CHECKS).min(self.most_steps);
        self.limits.control.check()?;
        if self.steps >= self.most_steps || self.diagrams.edge_count() > Diagrams::MOST_EDGES {
            return Err(Error::size("the plan of this tree is too large"));
        }
        let of_maps = self.joins.allocation_size() + self.unions.allocation_size();
        // A list that grows is held twice for a moment.
        (self.reservation).resize(2 * (self.diagrams.bytes() + of_maps as u64))
    }

    fn join_below(&mut self, operands: [Keys; 2], levels: &[Level]) -> Result<Joined> {
        let Some((&level, below)) = levels.split_first() else {
            let [keys, _] = operands;
            let terms = self.diagrams.len(keys);
            return Ok(Joined { keys, terms });
        };
        // The depths of two nodes tell their level, so that need not be in the map.
        if let Some(&known) = self.joins.get(&operands) {
            return Ok(known);
        }
        let first = self.stack.len();
        let mut terms = 0.0;
        let [lefts, rights] = [0, 1].map(|side| Choices::of(&self.diagrams, operands, level, side));
        for one in lefts.numbers() {
            self.take_steps(rights.numbers().len())?;
            let left = lefts.edge(&self.diagrams, one);
            for other in rights.numbers() {
                let right = rights.edge(&self.diagrams, other);
                let Some(value) = level.joined(left.value, right.value) else {
                    continue;
                };
                let rest = self.join_below([left.rest, right.rest], below)?;
                terms += rest.terms;
                let rest = rest.keys;
                self.add_edge(first, Edge { value, rest })?;
            }
        }
        let keys = match self.stack.get(first) {
            Some(only) if level.is_settled => only.rest,
            _ => self.diagrams.node(&self.stack[first..]),
        };
        self.stack.truncate(first);
        self.joins.insert(operands, Joined { keys, terms });
        Ok(Joined { keys, terms })
    }

    /// Adds keys to the node whose edges lie on the stack from `first` on.
    #[inline]
    fn add_edge(&mut self, first: usize, edge: Edge) -> Result<()> {
        if edge.rest == Keys::NONE {
            return Ok(());
        }
        match self.stack[first..].binary_search_by_key(&edge.value, |it| it.value) {
            Ok(place) => {
                let united = self.union(self.stack[first + place].rest, edge.rest)?;
                self.stack[first + place].rest = united;
            }
            Err(place) => self.stack.insert(first + place, edge),
        }
        Ok(())
    }

    fn union(&mut self, one: Keys, other: Keys) -> Result<Keys> {
        if one == other {
            return Ok(one);
        }
        let pair = [one.min(other), one.max(other)];
        if let Some(&known) = self.unions.get(&pair) {
            return Ok(known);
        }
        let first = self.stack.len();
        self.stack.extend_from_slice(self.diagrams.edges(one));
        let numbers = self.diagrams.edge_numbers(other);
        self.take_steps(numbers.len())?;
        for number in numbers {
            self.add_edge(first, self.diagrams.edge(number))?;
        }
        let keys = self.diagrams.node(&self.stack[first..]);
        self.stack.truncate(first);
        self.unions.insert(pair, keys);
        Ok(keys)
    }
}

/// Empties a map. One that has grown far past its last use is replaced, since that is quicker.
fn empty<V>(map: &mut HashMap<[Keys; 2], V>) {
    const MOST_SLACK: usize = 16;

    if map.capacity() > MOST_SLACK * (map.len() + MOST_SLACK) {
        *map = HashMap::new();
    }
    map.clear();
}

/// The values that one table may have at a level.
enum Choices {
    /// The numbers of the edges of its node.
    Edges(std::ops::Range<u32>),
    /// The table does not hold the item, so it takes it 0 times and stays at this node.
    Absent(Keys),
}

impl Choices {
    #[inline]
    fn of(diagrams: &Diagrams, operands: [Keys; 2], level: Level, side: usize) -> Self {
        if level.is_held[side] {
            Self::Edges(diagrams.edge_numbers(operands[side]))
        } else {
            Self::Absent(operands[side])
        }
    }

    #[inline]
    fn numbers(&self) -> std::ops::Range<u32> {
        match self {
            Self::Edges(numbers) => numbers.clone(),
            Self::Absent(_) => 0..1,
        }
    }

    #[inline]
    fn edge(&self, diagrams: &Diagrams, number: u32) -> Edge {
        match *self {
            Self::Edges(_) => diagrams.edge(number),
            Self::Absent(rest) => Edge { value: 0, rest },
        }
    }
}
