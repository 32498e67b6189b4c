//! The items and the options of an explicit cover.

use super::lists::Lists;
use crate::arith::Track;
use crate::error::{Error, Result};
use crate::runtime::{Budget, Reservation, bytes_of};

/// The most items, and the most entries of all options together. Either then has a 32-bit number.
pub(crate) const MOST_ENTRIES: usize = 1 << 28;

/// How many of a solution's options must take an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Item {
    pub least: u32,
    /// It is `None` if any number from the least up will do.
    pub most: Option<u32>,
}

impl Item {
    pub const ONCE: Self = Self::between(1, 1);
    pub const AT_MOST_ONCE: Self = Self::between(0, 1);
    pub const AT_LEAST_ONCE: Self = Self {
        least: 1,
        most: None,
    };

    pub const fn between(least: u32, most: u32) -> Self {
        let most = Some(most);
        Self { least, most }
    }

    /// Adds up how often two sets of options take the item, or gives `None` if that is too often.
    /// With no most, all numbers from the least up are alike, and are given as the least.
    #[inline]
    pub fn together(self, one: u32, other: u32) -> Option<u32> {
        let sum = one.checked_add(other)?;
        match self.most {
            Some(most) => (sum <= most).then_some(sum),
            None => Some(sum.min(self.least)),
        }
    }
}

/// What an option does to the count of a solution that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Worth {
    pub weight: u32,
    /// It multiplies the count, and is never 0.
    pub multiplicity: u64,
}

impl Worth {
    pub const PLAIN: Self = Self {
        weight: 0,
        multiplicity: 1,
    };
}

/// The items of a cover, in three runs.
#[derive(Clone, Debug, Default)]
pub(crate) struct Items {
    pub all: Vec<Item>,
    /// The first items are this many *cells*. Each is taken exactly once, and every option has one.
    pub cells: usize,
    /// This many of the first items, cells included, are taken only by options that lie near each
    /// other. The rest, such as supplies, may be taken from anywhere.
    pub local: usize,
    /// The coordinates of each cell. There are none if the cells lie on no board.
    pub positions: Vec<[i32; 3]>,
    /// The item that has no limit, and by whose number the solutions are tallied, if there is one.
    pub tallied: Option<u32>,
}

/// Items, and options that take them. A *solution* is a set of options that takes each item as
/// often as the item allows.
#[derive(Debug)]
pub(crate) struct ExplicitCover {
    pub items: Items,
    /// The items of each option, in rising order. An item that it takes twice is there twice.
    pub options: Lists<u32>,
    pub worths: Vec<Worth>,
    /// The options of each item, in rising order, each once.
    pub takers: Lists<u32>,
    pub track: Track,
    _reservation: Reservation,
}

/// A cover whose options are still being added.
pub(crate) struct CoverBuilder {
    options: Lists<u32>,
    worths: Vec<Worth>,
    reservation: Reservation,
}

impl CoverBuilder {
    pub fn new(budget: &Budget) -> Self {
        Self {
            options: Lists::new(),
            worths: Vec::new(),
            reservation: budget.reserve_nothing(),
        }
    }

    /// Adds an option. Its items must be sorted, and the first must be a cell.
    pub fn add(&mut self, items: &[u32], worth: Worth) -> Result<()> {
        if self.options.entries() + items.len() > MOST_ENTRIES {
            return Err(too_many_entries());
        }
        self.options.push(items.iter().copied());
        self.worths.push(worth);
        self.reservation.resize(self.bytes())
    }

    fn bytes(&self) -> u64 {
        self.options.bytes() + bytes_of(&self.worths)
    }

    pub fn finish(mut self, items: Items, track: Track) -> Result<ExplicitCover> {
        let of_takers = (self.options.entries() + 2 * items.all.len()) * size_of::<u32>();
        let of_items = bytes_of(&items.all) + bytes_of(&items.positions);
        self.reservation.grow(of_takers as u64 + of_items)?;
        let numbered = (0..).zip(self.options.iter());
        let pairs = numbered.flat_map(|(option, items)| {
            let mut last = None;
            let distinct = (items.iter()).filter(move |&item| last.replace(item) != Some(item));
            distinct.map(move |&item| (item, option))
        });
        Ok(ExplicitCover {
            takers: Lists::gathered(items.all.len(), pairs),
            items,
            options: self.options,
            worths: self.worths,
            track,
            _reservation: self.reservation,
        })
    }
}

pub(crate) fn too_many_entries() -> Error {
    Error::size("the cells of all the options or placements together are past the limit of 2^28")
}

impl ExplicitCover {
    pub fn item(&self, number: u32) -> Item {
        self.items.all[number as usize]
    }

    pub fn is_cell(&self, item: u32) -> bool {
        (item as usize) < self.items.cells
    }

    /// Lists the distinct items of an option, each with the number of times that it is taken.
    pub fn uses(&self, option: u32) -> impl Iterator<Item = (u32, u32)> {
        let runs = self.options[option].chunk_by(|one, other| one == other);
        runs.map(|run| (run[0], run.len() as u32))
    }

    /// Whether this many of an item's options are all of them, so that it can be tested and then
    /// forgotten. The tallied item is never forgotten.
    pub fn is_settled_by(&self, item: u32, takers: u32) -> bool {
        takers as usize == self.takers[item].len() && self.items.tallied != Some(item)
    }

    /// Guesses the length of the number of solutions.
    pub fn rough_bits_of_count(&self) -> f64 {
        /// Most counts have from half a bit to one for each cell.
        const BITS_PER_CELL: f64 = 0.7;

        let options = self.options.iter().zip(&self.worths);
        let weighted = options.filter(|(_, worth)| worth.multiplicity > 1);
        let per_cell =
            weighted.map(|(items, it)| (it.multiplicity as f64).log2() / items.len() as f64);
        self.items.cells as f64 * (BITS_PER_CELL + per_cell.fold(0.0, f64::max))
    }

    /// Whether some item must be taken and is in no option, so that there is no solution.
    pub fn has_unmet_item(&self) -> bool {
        let mut items = self.items.all.iter().zip(self.takers.iter());
        items.any(|(item, takers)| item.least > 0 && takers.is_empty())
    }
}
