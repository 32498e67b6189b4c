//! The order of the items within a key.
//!
//! A diagram of keys is small if items that depend on each other are close together, as the cells
//! along one edge of a table's patch are. The order is built from the root down. Each item enters
//! at the join that settles it, in the gap where it stretches the links between neighbours least.

use super::join_tree::JoinTree;
use super::neighbours::Neighbours;
use super::scope::{Scope, SizeModel, merged};
use crate::error::Result;
use crate::runtime::Control;

/// The items of this many small joins are put in order in about a millisecond.
const JOINS_BETWEEN_CHECKS: u32 = 256;

/// Orders all the items. Those that are not local come first, since the keys below their many
/// values are then mostly the same sets.
pub(super) fn item_order(
    model: SizeModel,
    neighbours: &Neighbours,
    tree: &JoinTree,
    control: &Control,
) -> Result<Vec<u32>> {
    let cover = model.cover;
    let local = cover.items.local as u32;
    let scopes = tree.scopes(model);
    let mut chain = Chain::new(local);
    let mut line = Line::new(neighbours, local);
    let mut orders = vec![Vec::new(); tree.tables()];
    for table in (tree.leaves.len() as u32..=tree.root()).rev() {
        if table.is_multiple_of(JOINS_BETWEEN_CHECKS) {
            control.check()?;
        }
        let operands = tree.operands(table).expect("it is no leaf");
        let [left, right] = operands.map(|it| &scopes[it as usize].items[..]);
        line.start_with(std::mem::take(&mut orders[table as usize]));
        let held = merged(left, right).filter_map(|[one, other]| Some(one.or(other)?.item));
        let mut entering: Vec<_> = held.filter(|&it| it < local && !line.has(it)).collect();
        while let Some(best) = (0..entering.len()).max_by_key(|&it| line.pull_on(entering[it])) {
            let item = entering.remove(best);
            let gap = line.best_gap(item);
            match gap.checked_sub(1) {
                Some(before) => chain.insert_after(line.items[before], item),
                None => chain.insert_first(item),
            }
            line.insert(gap, item);
        }
        for operand in operands
            .into_iter()
            .filter(|&it| tree.operands(it).is_some())
        {
            let is_live = |&item: &u32| has(&scopes[operand as usize], item);
            orders[operand as usize] = line.items.iter().copied().filter(is_live).collect();
        }
    }
    let is_unused = |&item: &u32| cover.takers[item].is_empty();
    let distant = (local..cover.items.all.len() as u32).rev();
    Ok((distant
        .chain(chain.items())
        .chain((0..local).filter(is_unused)))
    .collect())
}

fn has(scope: &Scope, item: u32) -> bool {
    let found = scope.items.binary_search_by_key(&item, |live| live.item);
    found.is_ok()
}

/// All the items that have entered so far, as a linked list.
struct Chain {
    first: Option<u32>,
    next: Vec<Option<u32>>,
}

impl Chain {
    fn new(items: u32) -> Self {
        Self {
            first: None,
            next: vec![None; items as usize],
        }
    }

    fn insert_first(&mut self, item: u32) {
        self.next[item as usize] = self.first.replace(item);
    }

    fn insert_after(&mut self, before: u32, item: u32) {
        self.next[item as usize] = self.next[before as usize].replace(item);
    }

    fn items(&self) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first, |&item| self.next[item as usize])
    }
}

/// The items of one join, in order.
struct Line<'a> {
    neighbours: &'a Neighbours,
    items: Vec<u32>,
    /// The place of each item that is on the line.
    places: Vec<Option<u32>>,
}

impl<'a> Line<'a> {
    fn new(neighbours: &'a Neighbours, items: u32) -> Self {
        Self {
            neighbours,
            items: Vec::new(),
            places: vec![None; items as usize],
        }
    }

    fn start_with(&mut self, items: Vec<u32>) {
        for item in std::mem::replace(&mut self.items, items) {
            self.places[item as usize] = None;
        }
        self.number_from(0);
    }

    fn insert(&mut self, gap: usize, item: u32) {
        self.items.insert(gap, item);
        self.number_from(gap);
    }

    fn number_from(&mut self, first: usize) {
        for (place, &item) in (first as u32..).zip(&self.items[first..]) {
            self.places[item as usize] = Some(place);
        }
    }

    fn has(&self, item: u32) -> bool {
        self.places[item as usize].is_some()
    }

    /// Lists the places of the item's neighbours on the line, each with the strength of the link.
    fn links_of(&self, item: u32) -> impl Iterator<Item = (usize, i64)> {
        self.neighbours.of_item(item).iter().filter_map(|other| {
            let place = self.places[other.item as usize]?;
            Some((place as usize, other.options.into()))
        })
    }

    fn pull_on(&self, item: u32) -> i64 {
        self.links_of(item).map(|(_, strength)| strength).sum()
    }

    /// Finds the gap where the item adds least to the total length of the links. Gap `i` is just
    /// before place `i`.
    fn best_gap(&self, item: u32) -> usize {
        // Each entry is how much dearer a gap is than the one before it.
        let mut changes = vec![0; self.items.len() + 1];
        for (place, &other) in self.items.iter().enumerate() {
            for (far, strength) in self.links_of(other) {
                changes[place + 1] += if far > place { strength } else { -strength };
            }
        }
        for (far, strength) in self.links_of(item) {
            changes[1..=far].iter_mut().for_each(|it| *it -= strength);
            changes[far + 1..]
                .iter_mut()
                .skip(1)
                .for_each(|it| *it += strength);
        }
        let costs = changes.iter().scan(0, |cost, change| {
            *cost += change;
            Some(*cost)
        });
        let cheapest = costs.enumerate().min_by_key(|&(_, cost)| cost);
        cheapest.map_or(0, |(gap, _)| gap)
    }
}
