//! The explicit cover, with what the search asks of each item and each option.
//!
//! A cell that can be covered on its own at will, as in a packing, is not *wanted*: the search need
//! not cover it, and its *filler* is added at the end.

use super::pages::{OPTIONS_PER_PAGE, Page, fill_pages};
use crate::cover::explicit::{ExplicitCover, Item, Lists, PlacedCover, Worth};
use crate::error::{Error, Result};
use crate::grid::{WORD_BITS, column_bit};
use crate::message::message;
use crate::model::{Instance, Shape};
use crate::runtime::{Limits, Reservation};
use crate::setting::Setting;

/// A matrix of this many bits takes some gibibytes, and a node then takes a tenth of a second.
const MOST_BITS: u128 = 1 << 33;
/// If the tiles that must be used leave at most one cell in this many, the rest are rationed, so
/// that a cell which nothing else can cover uses up the ration. With more room, that prunes little.
const CELLS_PER_SPARE_CELL: u128 = 4;

pub(in crate::engines::search) struct Matrix {
    pub(super) instance: Instance,
    pub(super) placed: PlacedCover,
    /// For each option, this has its items that can be taken only once.
    pub(super) singles: Lists<u32>,
    /// For each option, this has its other items that have a limit.
    pub(super) counted: Lists<CountedUse>,
    /// The number of those other items.
    pub(super) counters: usize,
    /// The [footprints](Self::footprint) of the options lie side by side here.
    footprints: Vec<FootprintWord>,
    /// The filler of each cell that has one.
    pub(super) fillers: Vec<Option<u32>>,
    /// Whether a filler has a weight or a multiplicity.
    pub(super) fillers_score: bool,
    /// All the options that can be chosen. Fillers are not among them.
    pub(super) pages: Vec<Page>,
    /// The place of each option on those pages, if it has one.
    places: Vec<Option<u32>>,
    _reservation: Reservation,
}

/// A part of an option's footprint, for 64 items.
#[derive(Clone, Copy, Default)]
pub(super) struct FootprintWord {
    /// These are its items that can be taken only once.
    pub singles: u64,
    /// These are the cells that touch it.
    pub around: u64,
}

/// An option's use of an item whose takers must be counted.
#[derive(Clone, Copy)]
pub(super) struct CountedUse {
    pub item: u32,
    /// The place of the item's counter in a node.
    pub counter: u32,
    pub times: u32,
}

/// Bounds the cells times the placements of an instance, without listing them.
pub(in crate::engines::search) fn bits_of_matrix(instance: &Instance) -> u128 {
    let cells = instance.board.free_cells();
    let places = |image: &Shape| {
        let sides = instance.board.sides().into_iter().zip(image.0.sides());
        let slack = sides.map(|(board, image)| u128::from(board.saturating_sub(image)) + 1);
        match instance.is_flat() {
            true => slack.fold(1, u128::saturating_mul).min(cells),
            false => cells,
        }
    };
    let options = instance.images().map(|(_, image)| places(image));
    options.fold(0, u128::saturating_add).saturating_mul(cells)
}

impl Matrix {
    pub fn new(instance: &Instance, limits: &Limits) -> Result<Self> {
        if bits_of_matrix(instance) > MOST_BITS {
            return Err(Error::size(message!(
                "for {} search, the cells times the placements are past the limit of 2^33; try \
                 another engine",
                Setting::Engine
            )));
        }
        let is_tight = instance.spare_area() * CELLS_PER_SPARE_CELL <= instance.board.free_cells();
        let instance = match is_tight {
            true => instance.with_tight_supplies(),
            false => instance.clone(),
        };
        let placed = PlacedCover::of(&instance, limits)?;
        let cover = &placed.cover;
        let items = cover.items.all.len();
        let of_pages = cover.options.len().div_ceil(OPTIONS_PER_PAGE) as u64 * Page::bytes(items);
        let of_lists = cover.options.bytes() * (size_of::<CountedUse>() / size_of::<u32>()) as u64;
        // The footprints take twice the room of the pages.
        let _reservation = limits.budget.reserve(3 * of_pages + of_lists)?;

        let fillers = fillers(cover);
        let is_chosen_freely = |&option: &u32| {
            let is_filler = fillers[cover.options[option][0] as usize] == Some(option);
            let is_allowed = |(item, times)| cover.item(item).together(0, times).is_some();
            !is_filler && cover.uses(option).all(is_allowed)
        };
        let all_options = 0..cover.options.len() as u32;
        let options: Vec<_> = all_options.clone().filter(is_chosen_freely).collect();
        let mut pages = Vec::new();
        fill_pages(&mut pages, &options, items, |option| &cover.options[option]);
        let mut places = vec![None; cover.options.len()];
        for (place, &option) in (0..).zip(&options) {
            places[option as usize] = Some(place);
        }
        limits.control.check()?;

        let is_single = |item: u32| cover.item(item).most == Some(1);
        let is_counted = |&item: &u32| !is_single(item) && cover.items.tallied != Some(item);
        let counted_items: Vec<_> = (0..items as u32).filter(is_counted).collect();
        let counted_use = |(item, times)| {
            let counter = counted_items.binary_search(&item).ok()? as u32;
            Some(CountedUse {
                item,
                counter,
                times,
            })
        };
        let (mut singles, mut counted) = (Lists::new(), Lists::new());
        for option in all_options {
            singles.push((cover.options[option].iter().copied()).filter(|&item| is_single(item)));
            counted.push(cover.uses(option).filter_map(counted_use));
        }
        let scores = |&option: &u32| worth(cover, option) != Worth::PLAIN;
        Ok(Self {
            fillers_score: fillers.iter().flatten().any(scores),
            counters: counted_items.len(),
            footprints: footprints(&instance, &placed, &singles),
            instance,
            placed,
            singles,
            counted,
            fillers,
            pages,
            places,
            _reservation,
        })
    }

    #[inline(always)]
    pub(super) fn cover(&self) -> &ExplicitCover {
        &self.placed.cover
    }

    #[inline(always)]
    pub(super) fn items(&self) -> usize {
        self.cover().items.all.len()
    }

    /// Gives the items of an option and the cells around it, as a bit for each item.
    #[inline(always)]
    pub(super) fn footprint(&self, option: u32) -> &[FootprintWord] {
        let words = self.items().div_ceil(WORD_BITS);
        &self.footprints[option as usize * words..][..words]
    }

    /// Finds an option on the pages.
    pub(super) fn place_of(&self, option: u32) -> Option<usize> {
        Some((*self.places.get(option as usize)?)? as usize)
    }

    /// Whether the search must choose an option that takes the item.
    pub(super) fn wants(&self, item: u32) -> bool {
        let has_filler = self.fillers.get(item as usize).is_some_and(Option::is_some);
        self.cover().item(item).least > 0 && !has_filler
    }

    /// Whether the search must choose just one option that takes the item.
    pub(super) fn wants_once(&self, item: u32) -> bool {
        self.cover().item(item) == Item::ONCE && self.wants(item)
    }

    /// Gives the fillers of the cells that these options leave.
    pub(super) fn fillers_beside(&self, options: &[u32]) -> impl Iterator<Item = u32> + use<> {
        let mut fillers = self.fillers.clone();
        for &item in options.iter().flat_map(|&option| &self.singles[option]) {
            if let Some(filler) = fillers.get_mut(item as usize) {
                *filler = None;
            }
        }
        fillers.into_iter().flatten()
    }
}

/// Gives an option's worth, with its weight even if that is held as an item.
pub(super) fn worth(cover: &ExplicitCover, option: u32) -> Worth {
    let mut worth = cover.worths[option as usize];
    let is_tallied = |&&item: &&u32| cover.items.tallied == Some(item);
    worth.weight += cover.options[option].iter().filter(is_tallied).count() as u32;
    worth
}

fn footprints(
    instance: &Instance,
    placed: &PlacedCover,
    singles: &Lists<u32>,
) -> Vec<FootprintWord> {
    let (board, cover) = (&instance.board, &placed.cover);
    let mut neighbours = Lists::new();
    for &cell in &placed.cells {
        let all = board.lattice().neighbours(board.stacks().coordinates(cell));
        let free = all
            .filter(|&it| board.has(it))
            .map(|it| board.stacks().cell(it));
        neighbours.push(free.filter_map(|it| placed.cells.binary_search(&it).ok()));
    }
    let words = cover.items.all.len().div_ceil(WORD_BITS);
    let mut footprints = vec![FootprintWord::default(); singles.len() * words];
    for (option, items) in singles.iter().enumerate() {
        let footprint = &mut footprints[option * words..];
        for item in items.iter().map(|&item| item as usize) {
            footprint[item / WORD_BITS].singles |= column_bit(item);
        }
        let cells = items.iter().filter(|&&item| cover.is_cell(item));
        for &next in cells.flat_map(|&cell| &neighbours[cell]) {
            footprint[next / WORD_BITS].around |= column_bit(next);
        }
    }
    footprints
}

/// Finds for each cell an option that takes nothing else that has a limit.
fn fillers(cover: &ExplicitCover) -> Vec<Option<u32>> {
    let mut fillers = vec![None; cover.items.cells];
    for (option, items) in (0..).zip(cover.options.iter()) {
        let (&cell, others) = items.split_first().expect("every option has a cell");
        if others.iter().all(|&item| cover.items.tallied == Some(item)) {
            fillers[cell as usize] = Some(option);
        }
    }
    fillers
}
