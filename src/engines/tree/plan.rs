//! The plan of a tree: the keys of every table, and so the exact cost of a count, with no count.

use hashbrown::HashMap;

use super::diagram::{Diagrams, Keys};
use super::join_tree::{COST_OF_JOIN, JoinTree, MOST_LEVELS};
use super::joiner::{Joiner, Level};
use super::layout::Layout;
use super::scope::COST_OF_PRODUCT;
use crate::arith::Track;
use crate::cover::explicit::{ExplicitCover, Lists, Worth};
use crate::error::{Error, Result};
use crate::runtime::{Limits, Reservation, bytes_of};

/// A plan holds about this much for each table, beside its diagrams.
const BYTES_PER_TABLE: usize = 160;
/// Each item of a table takes about as long to handle as this share of a step of the joiner.
const ITEMS_PER_STEP: usize = 2;

/// A join, apart from which items it is on. Along a corridor the same few recur.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct JoinShape {
    pub operands: [Keys; 2],
    pub levels: Vec<Level>,
}

pub(super) struct PlannedShape {
    pub shape: JoinShape,
    pub keys: Keys,
    pub terms: f64,
    /// The number of joins that have this shape.
    pub uses: usize,
}

/// The option of a leaf's entry, or none, and the place of its key in the leaf's table.
#[derive(Clone, Copy)]
pub(super) struct LeafEntry {
    pub option: Option<u32>,
    pub worth: Worth,
    pub place: u32,
}

pub(super) struct Plan {
    pub layout: Layout,
    pub diagrams: Diagrams,
    /// The keys of each table.
    pub keys: Vec<Keys>,
    /// The entries of each leaf, by rising place.
    pub entries: Lists<LeafEntry>,
    pub shapes: Vec<PlannedShape>,
    /// The number of each join's shape.
    shape_of_join: Vec<u32>,
    /// Whether the keys of the root have the value of the tallied item.
    is_root_tallied: bool,
    /// Whether an item that must be taken is in no table at all.
    has_unmet_item: bool,
    pub track: Track,
    /// A guess at the length of the count.
    pub rough_bits: f64,
    pub terms: f64,
    /// The time of a replay, in sums.
    pub cost: f64,
    /// The steps that planning took.
    pub steps: u64,
    _reservation: Reservation,
}

/// When planning is given up.
#[derive(Clone, Copy)]
pub(super) struct Cutoff {
    pub most_steps: u64,
    pub most_terms: f64,
    pub most_keys: f64,
}

impl Cutoff {
    pub const NONE: Self = Self {
        most_steps: u64::MAX,
        most_terms: f64::INFINITY,
        most_keys: f64::INFINITY,
    };
}

/// A plan, or why it was given up.
pub(super) enum Planned {
    Whole(Box<Plan>),
    /// It passed the most steps or the most terms.
    TooSlow {
        steps: u64,
    },
    /// A table has this many keys.
    TooLarge {
        steps: u64,
        keys: f64,
    },
}

/// The live items of a table by their places in a key, each with the number of its takers there.
type Held = Vec<(u32, u32)>;

struct Planner<'a> {
    cover: &'a ExplicitCover,
    item_order: &'a [u32],
    /// The place of each item in that order.
    places: Vec<u32>,
    joiner: Joiner<'a>,
    entries: Lists<LeafEntry>,
}

impl Plan {
    pub fn of(
        cover: &ExplicitCover,
        layout: Layout,
        cutoff: Cutoff,
        limits: &Limits,
    ) -> Result<Planned> {
        let tree = &layout.tree;
        let of_entries = (cover.options.len() + tree.leaves.len()) * size_of::<LeafEntry>();
        let bytes = tree.tables() * BYTES_PER_TABLE + of_entries;
        let mut reservation = limits.budget.reserve(bytes as u64)?;
        let mut planner = Planner::new(cover, &layout.item_order, cutoff.most_steps, limits);
        let (mut keys, mut held) = (Vec::new(), Vec::new());
        let mut shapes = Vec::<PlannedShape>::new();
        let mut numbers = HashMap::new();
        let mut shape_of_join = Vec::new();
        let mut terms = 0.0;
        for table in 0..=tree.root() {
            let mut plan_table = || -> Result<(Keys, Held)> {
                let Some(operands) = tree.operands(table) else {
                    return planner.leaf(&tree.leaves[table]);
                };
                let of_operands = operands.map(|it| std::mem::take(&mut held[it as usize]));
                let (levels, items) = planner.levels(of_operands)?;
                let operands = operands.map(|it| keys[it as usize]);
                let shape = JoinShape { operands, levels };
                let number = match numbers.get(&shape) {
                    Some(&known) => known,
                    None => {
                        reservation.grow(2 * bytes_of(&shape.levels))?;
                        shapes.push(planner.join(shape.clone())?);
                        *numbers.entry(shape).or_insert(shapes.len() as u32 - 1)
                    }
                };
                shape_of_join.push(number);
                let planned = &mut shapes[number as usize];
                planned.uses += 1;
                terms += planned.terms;
                Ok((planned.keys, items))
            };
            let planned = plan_table();
            let steps = planner.joiner.steps;
            if steps >= cutoff.most_steps || terms > cutoff.most_terms {
                return Ok(Planned::TooSlow { steps });
            }
            let (of_table, items) = planned?;
            let len = planner.joiner.diagrams.len(of_table);
            if len > cutoff.most_keys {
                return Ok(Planned::TooLarge { steps, keys: len });
            }
            keys.push(of_table);
            held.push(items);
        }
        let Planner {
            joiner, entries, ..
        } = planner;
        let (mut diagrams, steps) = (joiner.diagrams, joiner.steps);
        diagrams.freeze();
        drop(joiner.reservation);
        reservation.grow(diagrams.bytes())?;
        let mut plan = Self {
            is_root_tallied: held.last().is_some_and(|items| !items.is_empty()),
            has_unmet_item: cover.has_unmet_item(),
            track: cover.track,
            rough_bits: cover.rough_bits_of_count(),
            layout,
            diagrams,
            keys,
            entries,
            shapes,
            shape_of_join,
            terms,
            cost: 0.0,
            steps,
            _reservation: reservation,
        };
        plan.cost = plan.joins().map(|join| plan.cost_of(join)).sum();
        Ok(Planned::Whole(Box::new(plan)))
    }

    pub fn tree(&self) -> &JoinTree {
        &self.layout.tree
    }

    /// Lists the tables that are made by joins.
    pub fn joins(&self) -> std::ops::RangeInclusive<u32> {
        self.tree().leaves.len() as u32..=self.tree().root()
    }

    /// Gives the number of counts in a table.
    pub fn len(&self, table: u32) -> f64 {
        self.diagrams.len(self.keys[table as usize])
    }

    pub fn most_keys(&self) -> f64 {
        self.joins().map(|it| self.len(it)).fold(1.0, f64::max)
    }

    pub fn shape_number(&self, join: u32) -> usize {
        self.shape_of_join[join as usize - self.tree().leaves.len()] as usize
    }

    pub fn shape(&self, join: u32) -> &PlannedShape {
        &self.shapes[self.shape_number(join)]
    }

    /// Gives the time of a join, in sums.
    pub fn cost_of(&self, join: u32) -> f64 {
        let per_term = if self.only_adds(join) {
            1.0
        } else {
            COST_OF_PRODUCT
        };
        COST_OF_JOIN + per_term * self.shape(join).terms
    }

    /// Whether the join's right table is a leaf whose counts are all 1 and weigh nothing.
    pub fn only_adds(&self, join: u32) -> bool {
        let [_, right] = self.tree().operands(join).expect("it is no leaf");
        if self.tree().operands(right).is_some() {
            return false;
        }
        let mut entries = (0..).zip(&self.entries[right]);
        entries.all(|(place, entry)| entry.place == place && entry.worth == Worth::PLAIN)
    }

    /// Lists the value of the tallied item for each count of the root. It is 0 if there is none.
    pub fn tallied_values(&self) -> Vec<u32> {
        let root = self.keys[self.tree().root() as usize];
        if !self.is_root_tallied {
            return vec![0; self.diagrams.len(root) as usize];
        }
        let edges = self.diagrams.edges(root).iter();
        edges.map(|edge| edge.value).collect()
    }

    pub fn has_no_solution(&self) -> bool {
        self.has_unmet_item || self.len(self.tree().root()) == 0.0
    }
}

impl<'a> Planner<'a> {
    fn new(
        cover: &'a ExplicitCover,
        item_order: &'a [u32],
        most_steps: u64,
        limits: &'a Limits,
    ) -> Self {
        let mut places = vec![0; item_order.len()];
        for (place, &item) in (0..).zip(item_order) {
            places[item as usize] = place;
        }
        Self {
            cover,
            item_order,
            places,
            joiner: Joiner::new(most_steps, limits),
            entries: Lists::new(),
        }
    }

    /// Plans a leaf, which has a key for each of its options and one for none of them.
    fn leaf(&mut self, options: &[u32]) -> Result<(Keys, Held)> {
        let cover = self.cover;
        let uses = options.iter().flat_map(|&option| cover.uses(option));
        let mut places: Vec<_> = uses.map(|(item, _)| self.places[item as usize]).collect();
        places.sort_unstable();
        let runs = places.chunk_by(|one, other| one == other);
        let held: Held = runs.map(|run| (run[0], run.len() as u32)).collect();
        check_levels(held.len())?;
        let values = (options.len() + 1) * held.len();
        self.joiner.take_steps(1 + values / ITEMS_PER_STEP)?;

        let key_of = |option: u32| {
            let mut key = vec![0; held.len()];
            for (item, times) in cover.uses(option) {
                let level = held.partition_point(|it| it.0 < self.places[item as usize]);
                key[level] = cover.item(item).together(0, times)?;
            }
            Some((key, Some(option)))
        };
        let mut keyed: Vec<_> = options.iter().copied().filter_map(key_of).collect();
        keyed.push((vec![0; held.len()], None));
        keyed.sort_unstable();
        let alike = keyed.chunk_by(|(one, _), (other, _)| one == other);
        let distinct: Vec<_> = alike.clone().map(|run| &run[0].0[..]).collect();
        self.entries.push((0..).zip(alike).flat_map(|(place, run)| {
            run.iter().map(move |&(_, option)| LeafEntry {
                option,
                worth: option.map_or(Worth::PLAIN, |it| cover.worths[it as usize]),
                place,
            })
        }));
        Ok((self.joiner.diagrams.of_sorted(&distinct), held))
    }

    /// Gives the levels of a join, and the items that stay live after it.
    fn levels(&mut self, [left, right]: [Held; 2]) -> Result<(Vec<Level>, Held)> {
        let on_side = |side: usize| move |(place, takers): (u32, u32)| (place, side, takers);
        let mut all: Vec<_> = left.into_iter().map(on_side(0)).collect();
        all.extend(right.into_iter().map(on_side(1)));
        all.sort();
        let (mut levels, mut held) = (Vec::with_capacity(all.len()), Vec::new());
        for run in all.chunk_by(|one, other| one.0 == other.0) {
            let (place, ..) = run[0];
            let item = self.item_order[place as usize];
            let takers: u32 = run.iter().map(|&(.., takers)| takers).sum();
            let is_settled = self.cover.is_settled_by(item, takers);
            levels.push(Level {
                item: self.cover.item(item),
                is_held: [0, 1].map(|side| run.iter().any(|it| it.1 == side)),
                is_settled,
            });
            if !is_settled {
                held.push((place, takers));
            }
        }
        check_levels(levels.len())?;
        self.joiner.take_steps(1 + levels.len() / ITEMS_PER_STEP)?;
        Ok((levels, held))
    }

    fn join(&mut self, shape: JoinShape) -> Result<PlannedShape> {
        let (keys, terms) = if shape.operands.contains(&Keys::NONE) {
            (Keys::NONE, 0.0)
        } else {
            let joined = self.joiner.join(shape.operands, &shape.levels)?;
            (joined.keys, joined.terms)
        };
        Ok(PlannedShape {
            shape,
            keys,
            terms,
            uses: 0,
        })
    }
}

fn check_levels(levels: usize) -> Result<()> {
    if levels > MOST_LEVELS {
        return Err(Error::size(format!(
            "a table of this tree has more cells on its edge than the limit of {MOST_LEVELS}"
        )));
    }
    Ok(())
}
