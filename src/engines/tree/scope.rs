//! The items that a table must remember, and a quick guess at its size from those alone.

use std::cmp::Ordering;

use crate::cover::explicit::ExplicitCover;

/// A counter rises by about one for this many of its options.
const OPTIONS_PER_COPY: f32 = 4.0;
/// Either of two tables may take an item, or neither. That is three cases, or this many bits more
/// than one.
const BITS_OF_THIRD_CASE: f32 = 0.585;

/// Sizes are cut to 2 to this power, so that their sums fit a float.
const MOST_BITS: f32 = 900.0;
/// A product takes about as long as this many sums.
pub(super) const COST_OF_PRODUCT: f64 = 2.0;
/// The cells of a tile of more cells than this are taken together, so each tells less than a bit.
const MOST_CELLS_OF_SMALL_TILE: f32 = 6.0;

/// How much an item of one cover adds to the size of a table. The figures are fitted to the true
/// sizes for squares and for polyominoes of up to five cells.
#[derive(Clone, Copy)]
pub(super) struct SizeModel<'a> {
    pub cover: &'a ExplicitCover,
    /// A local item is taken in about half of a table's keys once the table has this share of its
    /// options. With a smaller share, it adds about the square root of the ratio.
    share_for_half: f32,
    /// The most bits that a local item adds.
    most_bits: f32,
}

impl<'a> SizeModel<'a> {
    pub fn of(cover: &'a ExplicitCover) -> Self {
        let cells_of = |items: &[u32]| items.partition_point(|&item| cover.is_cell(item));
        let areas = cover.options.iter().map(cells_of);
        // A domino that crosses an edge takes one cell beyond it, whatever is beside that.
        let share_for_half = match areas.clone().max() {
            Some(..=2) => 0.2,
            _ if areas.clone().any(|area| area == 2) => 0.45,
            _ => 0.8,
        };
        let cells: usize = areas.clone().sum();
        let area_on_a_cell = areas.map(|area| (area * area) as f32).sum::<f32>() / cells as f32;
        Self {
            cover,
            share_for_half,
            most_bits: (MOST_CELLS_OF_SMALL_TILE / area_on_a_cell).min(1.0),
        }
    }

    /// Says about how many cells may lie on the edge of a table of 2 to this power of keys.
    pub fn cells_on_edge(self, bits: f32) -> usize {
        /// The cells on an edge add at least about this share of their most bits.
        const LEAST_SHARE: f32 = 0.3;

        (bits / (LEAST_SHARE * self.most_bits)) as usize
    }

    fn live(self, item: u32, takers: u32) -> LiveItem {
        let bits = self.bits(item, takers);
        LiveItem { item, takers, bits }
    }

    /// Guesses the bits that an item adds to a table which has this many of its options.
    pub fn bits(self, item: u32, takers: u32) -> f32 {
        let limits = self.cover.item(item);
        if (item as usize) < self.cover.items.local {
            let share = takers as f32 / self.cover.takers[item].len() as f32;
            self.most_bits * (share / self.share_for_half).min(1.0).sqrt()
        } else {
            let most = limits.most.unwrap_or(limits.least);
            let copies = (takers as f32 / OPTIONS_PER_COPY).min(most as f32);
            (copies + 1.0).log2()
        }
    }
}

/// An item that some of a table's options take, and some others too.
#[derive(Clone, Copy)]
pub(super) struct LiveItem {
    pub item: u32,
    /// The number of the table's options that take it.
    takers: u32,
    /// The item multiplies the table's keys by about 2 to this power.
    bits: f32,
}

/// The live items of a table, in rising order.
#[derive(Clone, Default)]
pub(super) struct Scope {
    pub items: Vec<LiveItem>,
    /// The table has about 2 to this power of keys.
    pub bits: f32,
    is_leaf: bool,
}

impl Scope {
    /// Finds the scope of a leaf. It keeps even the items that no other option takes, since only a
    /// join settles an item.
    pub fn of_leaf(model: SizeModel, options: &[u32], taken: &mut Vec<u32>) -> Self {
        taken.clear();
        for &option in options {
            taken.extend(model.cover.uses(option).map(|(item, _)| item));
        }
        taken.sort_unstable();
        let runs = taken.chunk_by(|one, other| one == other);
        let live = |run: &[u32]| model.live(run[0], run.len() as u32);
        Self {
            items: runs.map(live).collect(),
            bits: (options.len() as f32 + 1.0).log2(),
            is_leaf: true,
        }
    }

    /// Makes `self` the scope of the join of two tables, and guesses its cost in sums.
    pub fn join(&mut self, model: SizeModel, [left, right]: [&Self; 2]) -> f64 {
        let cover = model.cover;
        self.items.clear();
        self.items.reserve(left.items.len().max(right.items.len()));
        let mut bits_of_keys = 0.0;
        let mut bits_of_each = [0.0; 2];
        let mut bits_of_overlap = 0.0;
        for held in merged(&left.items, &right.items) {
            let live = match held {
                [Some(one), Some(other)] => model.live(one.item, one.takers + other.takers),
                [Some(only), None] | [None, Some(only)] => *only,
                [None, None] => unreachable!("one of the tables has each item"),
            };
            let is_settled = cover.is_settled_by(live.item, live.takers);
            if !is_settled {
                bits_of_keys += live.bits;
                self.items.push(live);
            }
            let [one, other] = held.map(|it| it.map_or(0.0, |it| it.bits));
            bits_of_each = [bits_of_each[0] + one, bits_of_each[1] + other];
            // Some pairs of keys do not go together, because of this item.
            if cover.item(live.item).most == Some(1) {
                let cases = if is_settled { 0.0 } else { BITS_OF_THIRD_CASE };
                bits_of_overlap += one.min(other) * (1.0 - cases);
            }
        }
        // A table that is smaller than its items suggest also has fewer keys that clash.
        let density = |table: &Self, bits: f32| (table.bits / bits).min(1.0);
        let sparser = density(left, bits_of_each[0]).min(density(right, bits_of_each[1]));
        let bits_of_terms = left.bits + right.bits - bits_of_overlap * sparser.sqrt();
        let bits_of_terms = bits_of_terms.max(left.bits).max(right.bits).min(MOST_BITS);
        self.bits = bits_of_keys.min(bits_of_terms);
        self.is_leaf = false;
        // The counts of a leaf are mostly 1.
        let only_adds = left.is_leaf || right.is_leaf;
        f64::from(bits_of_terms).exp2() * if only_adds { 1.0 } else { COST_OF_PRODUCT }
    }
}

/// Lists the items of either table in rising order, as each of the two has them.
pub(super) fn merged<'a>(
    mut left: &'a [LiveItem],
    mut right: &'a [LiveItem],
) -> impl Iterator<Item = [Option<&'a LiveItem>; 2]> {
    std::iter::from_fn(move || {
        let order = match (left.first(), right.first()) {
            (None, None) => return None,
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (Some(one), Some(other)) => one.item.cmp(&other.item),
        };
        let one = order.is_le().then(|| left.split_off_first()).flatten();
        let other = order.is_ge().then(|| right.split_off_first()).flatten();
        Some([one, other])
    })
}
