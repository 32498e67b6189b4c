//! The terms of a join: which counts of its two tables are multiplied, and where each product goes.
//!
//! Keys that start alike lie side by side in a table. So the terms below a node of each of the
//! three tables are the same wherever those nodes occur, but for an offset into each table. They
//! are held as a diagram of such *parts*, which is far smaller than a list of all the terms.

use std::ops::Range;

use hashbrown::HashMap;
use smallvec::SmallVec;

use super::diagram::{Diagrams, Keys};
use super::joiner::{Level, active};
use super::plan::PlannedShape;
use crate::error::Result;
use crate::runtime::{Limits, Reservation, bytes_of};

/// A list of this many terms takes far longer to run than to reach.
const MOST_LISTED: f64 = 1024.0;
const LEAST_MOST_LISTED: f64 = 64.0;
/// Runs that are this long on average are quicker as they are than in a list.
const LONG_RUN: usize = 16;
/// This many parts are made in about a millisecond.
const PARTS_BETWEEN_CHECKS: usize = 1 << 12;

/// A place in the left table, in the right table and in the new one.
pub(super) type Places = [usize; 3];
/// The index of the new table in [`Places`].
pub(super) const NEW: usize = 2;

/// Some terms, counted from one place in each table.
#[derive(Clone, Copy)]
pub(super) enum Batch<'a> {
    /// So many counts in a row of the left table, each times the one count of the right, go to as
    /// many in a row of the new table.
    Run(usize),
    List(&'a [[u16; 3]]),
}

pub(super) struct Terms {
    parts: Vec<Part>,
    branches: Vec<Branch>,
    listed: Vec<[u16; 3]>,
    /// It is `None` if there is no term.
    root: Option<Branch>,
    reservation: Reservation,
}

struct Part {
    kind: PartKind,
    /// The part's terms lie within this many counts of each table.
    extents: Places,
    terms: usize,
    /// The number of runs that the terms are in.
    runs: usize,
}

#[derive(Clone)]
enum PartKind {
    Run,
    List(Range<usize>),
    /// The branches are in the order of their offsets in the new table.
    Branches(Range<usize>),
}

#[derive(Clone, Copy)]
struct Branch {
    offsets: Places,
    part: u32,
    /// No terms of this branch, or of its part's earlier ones, lie past this in the new table.
    end: usize,
}

impl Terms {
    pub fn of(diagrams: &Diagrams, planned: &PlannedShape, limits: &Limits) -> Result<Self> {
        let mut builder = Builder {
            diagrams,
            limits,
            known: HashMap::new(),
            stack: Vec::new(),
            terms: Self {
                parts: Vec::new(),
                branches: Vec::new(),
                listed: Vec::new(),
                root: None,
                reservation: limits.budget.reserve_nothing(),
            },
        };
        let [left, right] = planned.shape.operands;
        if planned.keys != Keys::NONE {
            let levels = active(&planned.shape.levels);
            builder.terms.root = builder.branch([left, right, planned.keys], levels)?;
        }
        let mut terms = builder.terms;
        if let Some(root) = terms.root {
            // Longer lists take longer to make, and shorter ones are reached more often.
            let most = (planned.terms * planned.uses as f64).sqrt();
            terms.list_small_parts(
                root.part,
                most.clamp(LEAST_MOST_LISTED, MOST_LISTED) as usize,
            )?;
        }
        terms.reservation.resize(terms.bytes())?;
        Ok(terms)
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(&self.parts) + bytes_of(&self.branches) + bytes_of(&self.listed)
    }

    /// Hands over the terms that go to these places of the new table, in batches.
    pub fn visit(&self, wanted: Range<usize>, take: &mut dyn FnMut(Places, Batch)) {
        if let Some(root) = self.root {
            self.visit_part(root.part, root.offsets, &wanted, take);
        }
    }

    fn visit_part(
        &self,
        part: u32,
        at: Places,
        wanted: &Range<usize>,
        take: &mut dyn FnMut(Places, Batch),
    ) {
        let part = &self.parts[part as usize];
        let start = wanted.start.saturating_sub(at[NEW]);
        let end = wanted.end.saturating_sub(at[NEW]).min(part.extents[NEW]);
        match part.kind.clone() {
            _ if start >= end => {}
            PartKind::Run => take(shifted(at, [start, 0, start]), Batch::Run(end - start)),
            PartKind::List(terms) if end - start == part.extents[NEW] => {
                take(at, Batch::List(&self.listed[terms]));
            }
            PartKind::List(terms) => {
                let is_wanted = |term: &[u16; 3]| (start..end).contains(&term[NEW].into());
                let stretches = self.listed[terms].split(|term| !is_wanted(term));
                for stretch in stretches.filter(|it| !it.is_empty()) {
                    take(at, Batch::List(stretch));
                }
            }
            PartKind::Branches(branches) => {
                let branches = &self.branches[branches];
                let first = branches.partition_point(|it| it.end <= start);
                for branch in branches[first..].iter() {
                    if branch.offsets[NEW] >= end {
                        break;
                    }
                    self.visit_part(branch.part, shifted(at, branch.offsets), wanted, take);
                }
            }
        }
    }

    /// Turns the largest parts that have at most so many terms into lists.
    fn list_small_parts(&mut self, root: u32, most_terms: usize) -> Result<()> {
        let mut is_reached = vec![false; self.parts.len()];
        is_reached[root as usize] = true;
        let mut small = Vec::new();
        // A part comes after those that it branches to.
        for (number, part) in self.parts.iter().enumerate().rev() {
            let PartKind::Branches(branches) = part.kind.clone() else {
                continue;
            };
            if !is_reached[number] {
                continue;
            }
            let is_near = part.extents.iter().all(|&it| it <= u16::MAX.into());
            if part.terms <= most_terms && part.terms < LONG_RUN * part.runs && is_near {
                small.push(number);
                continue;
            }
            for branch in &self.branches[branches] {
                is_reached[branch.part as usize] = true;
            }
        }
        let terms: usize = small.iter().map(|&it| self.parts[it].terms).sum();
        self.reservation
            .grow((terms * size_of::<[u16; 3]>()) as u64)?;
        self.listed.reserve_exact(terms);
        for &number in small.iter().rev() {
            let first = self.listed.len();
            self.list(number as u32, [0; 3]);
            self.parts[number].kind = PartKind::List(first..self.listed.len());
        }
        Ok(())
    }

    fn list(&mut self, part: u32, at: Places) {
        let part = &self.parts[part as usize];
        let [left, right, new] = at.map(|place| place as u16);
        match part.kind.clone() {
            PartKind::Run => {
                let steps = 0..part.terms as u16;
                (self.listed).extend(steps.map(|step| [left + step, right, new + step]));
            }
            PartKind::List(terms) => {
                let first = self.listed.len();
                self.listed.extend_from_within(terms);
                for term in &mut self.listed[first..] {
                    *term = [term[0] + left, term[1] + right, term[NEW] + new];
                }
            }
            PartKind::Branches(branches) => {
                for number in branches {
                    let branch = self.branches[number];
                    self.list(branch.part, shifted(at, branch.offsets));
                }
            }
        }
    }
}

#[inline]
pub(super) fn shifted(at: Places, by: Places) -> Places {
    [at[0] + by[0], at[1] + by[1], at[2] + by[2]]
}

struct Builder<'a> {
    diagrams: &'a Diagrams,
    limits: &'a Limits,
    known: HashMap<[Keys; 3], Option<Branch>>,
    /// The branches of the parts that are being made, from the top down.
    stack: Vec<Branch>,
    terms: Terms,
}

/// The keys of a node that start with one value, and the place of the first among all its keys.
#[derive(Clone, Copy)]
struct Slice {
    value: u32,
    rest: Keys,
    offset: usize,
}

impl Builder<'_> {
    /// Finds the terms below a node of each table, if there are any.
    fn branch(&mut self, nodes: [Keys; 3], levels: &[Level]) -> Result<Option<Branch>> {
        if let Some(&known) = self.known.get(&nodes) {
            return Ok(known);
        }
        let first = self.stack.len();
        let branch = match levels.split_first() {
            Some((&level, below)) => {
                self.push_branches(nodes, level, below)?;
                self.part_of_branches(first)
            }
            None if nodes[0] == nodes[NEW] => Some(self.run(self.diagrams.len(nodes[0]) as usize)),
            // The new table has more keys here, from other terms, so the left's lie apart in it.
            None => {
                self.push_branches(nodes, Level::PASSIVE, &[])?;
                self.part_of_branches(first)
            }
        };
        self.known.insert(nodes, branch);
        if self.known.len().is_multiple_of(PARTS_BETWEEN_CHECKS) {
            self.limits.control.check()?;
            // A list that grows is held twice for a moment.
            let bytes = 2 * (self.terms.bytes() + self.known.allocation_size() as u64);
            self.terms.reservation.resize(bytes)?;
        }
        Ok(branch)
    }

    fn push_branches(&mut self, nodes: [Keys; 3], level: Level, below: &[Level]) -> Result<()> {
        let lefts = self.slices(nodes[0], level.is_held[0]);
        let rights = self.slices(nodes[1], level.is_held[1]);
        let news = self.slices(nodes[NEW], !level.is_settled);
        for left in &lefts {
            for right in &rights {
                let value = level.joined(left.value, right.value);
                let place = value.map(|value| news.binary_search_by_key(&value, |it| it.value));
                let Some(Ok(place)) = place else { continue };
                let slices = [left, right, &news[place]];
                if let Some(mut branch) = self.branch(slices.map(|it| it.rest), below)? {
                    branch.offsets = shifted(branch.offsets, slices.map(|it| it.offset));
                    self.stack.push(branch);
                }
            }
        }
        Ok(())
    }

    /// Divides a node by its first value. A table that does not hold the item has one slice.
    #[inline]
    fn slices(&self, node: Keys, is_held: bool) -> SmallVec<[Slice; 2]> {
        let mut slices = SmallVec::new();
        let mut offset = 0;
        let mut push = |value, rest| {
            slices.push(Slice {
                value,
                rest,
                offset,
            });
            offset += self.diagrams.len(rest) as usize;
        };
        if is_held {
            let edges = self.diagrams.edges(node).iter();
            edges.for_each(|edge| push(edge.value, edge.rest));
        } else {
            push(0, node);
        }
        slices
    }

    fn run(&mut self, length: usize) -> Branch {
        self.add_part(Part {
            kind: PartKind::Run,
            extents: [length, 1, length],
            terms: length,
            runs: 1,
        })
    }

    /// Takes the branches from `first` on off the stack. A lone one needs no part of its own.
    fn part_of_branches(&mut self, first: usize) -> Option<Branch> {
        if self.stack.len() <= first + 1 {
            return self.stack.drain(first..).next();
        }
        self.stack[first..].sort_by_key(|branch| branch.offsets[NEW]);
        let start = self.terms.branches.len();
        let (mut extents, mut terms, mut runs) = ([0; 3], 0_usize, 0_usize);
        for mut branch in self.stack.drain(first..) {
            let part = &self.terms.parts[branch.part as usize];
            let ends = shifted(branch.offsets, part.extents);
            extents = std::array::from_fn(|table| extents[table].max(ends[table]));
            terms = terms.saturating_add(part.terms);
            runs = runs.saturating_add(part.runs);
            branch.end = extents[NEW];
            self.terms.branches.push(branch);
        }
        Some(self.add_part(Part {
            kind: PartKind::Branches(start..self.terms.branches.len()),
            extents,
            terms,
            runs,
        }))
    }

    fn add_part(&mut self, part: Part) -> Branch {
        self.terms.parts.push(part);
        Branch {
            offsets: [0; 3],
            part: self.terms.parts.len() as u32 - 1,
            end: 0,
        }
    }
}
