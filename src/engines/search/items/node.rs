//! A partial tiling, as the options that are live and the items that are still wanted.

use fearless_simd::Simd;

use super::matrix::Matrix;
use super::pages::{OPTIONS_PER_PAGE, OptionSet, Page};
use crate::grid::{WORD_BITS, ones};

/// A cell beside the last tile is taken at once if it has at most this many options. Dead ends and
/// forced moves are nearly all there, and a look at the other items costs more than it saves.
const FEW_OPTIONS: u64 = 2;

/// Each method takes the pages that the node's options are numbered by.
#[derive(Clone, Default)]
pub(super) struct Node {
    /// There is a set for each page.
    pub live: Vec<OptionSet>,
    /// There is a bit for each item.
    wanted: Vec<u64>,
    /// This says how often each counted item has been taken.
    counters: Vec<u32>,
    /// The option that was chosen last.
    last: Option<u32>,
}

/// What there is to do at a node.
pub(super) enum Outlook {
    DeadEnd,
    Tiling,
    /// One of the live options must take this item.
    MustTake(u32),
    /// No item is wanted. One of the live options may take this cell, or it may be left.
    MayTake(u32),
}

impl Node {
    /// Makes the node at which nothing is chosen.
    pub fn root(matrix: &Matrix) -> Self {
        let mut wanted = vec![0; matrix.items().div_ceil(WORD_BITS)];
        for item in (0..matrix.items()).filter(|&item| matrix.wants(item as u32)) {
            wanted[item / WORD_BITS] |= 1 << (item % WORD_BITS);
        }
        let mut root = Self {
            live: Vec::new(),
            wanted,
            counters: vec![0; matrix.counters],
            last: None,
        };
        root.make_all_live(&matrix.pages);
        root
    }

    /// Gives the memory of a node that has so many pages.
    pub fn bytes(matrix: &Matrix, pages: usize) -> u64 {
        let of_items = matrix.items().div_ceil(8) + matrix.counters * size_of::<u32>();
        (size_of::<Self>() + pages * size_of::<OptionSet>() + of_items) as u64
    }

    #[inline(always)]
    pub fn make_all_live(&mut self, pages: &[Page]) {
        self.live.clear();
        (self.live).extend(pages.iter().map(|it| OptionSet::first(it.options.len())));
    }

    /// Makes this node the same as another, in the memory that it has.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        copy_short(&mut self.live, &other.live);
        copy_short(&mut self.wanted, &other.wanted);
        copy_short(&mut self.counters, &other.counters);
        self.last = other.last;
    }

    /// Takes the option at this place of the pages out of the live ones.
    #[inline(always)]
    pub fn bar(&mut self, place: usize) {
        self.live[place / OPTIONS_PER_PAGE].remove(place % OPTIONS_PER_PAGE);
    }

    pub fn is_live(&self, place: usize) -> bool {
        self.live[place / OPTIONS_PER_PAGE].contains(place % OPTIONS_PER_PAGE)
    }

    /// Chooses a live option. It gives false if that takes an item too often.
    #[inline(always)]
    pub fn choose(&mut self, option: u32, pages: &[Page], matrix: &Matrix) -> bool {
        self.last = Some(option);
        let footprint = matrix.footprint(option);
        for (live, page) in self.live.iter_mut().zip(pages) {
            // A copy stays in the registers.
            let mut left = *live;
            for &item in &matrix.singles[option] {
                left.remove_all(&page.takers[item as usize]);
            }
            *live = left;
        }
        for (wanted, part) in self.wanted.iter_mut().zip(footprint) {
            *wanted &= !part.singles;
        }
        if self.counters.is_empty() {
            return true;
        }
        for counted in &matrix.counted[option] {
            let limits = matrix.cover().item(counted.item);
            let counter = &mut self.counters[counted.counter as usize];
            let Some(taken) = limits.together(*counter, counted.times) else {
                return false;
            };
            *counter = taken;
            if taken >= limits.least {
                self.stop_wanting(counted.item);
            }
            if limits.most == Some(taken) {
                for (live, page) in self.live.iter_mut().zip(pages) {
                    live.remove_all(&page.takers[counted.item as usize]);
                }
            }
        }
        true
    }

    #[inline(always)]
    fn stop_wanting(&mut self, item: u32) {
        self.wanted[item as usize / WORD_BITS] &= !(1 << (item as usize % WORD_BITS));
    }

    #[inline(always)]
    pub fn outlook(&self, pages: &[Page], matrix: &Matrix, simd: impl Simd) -> Outlook {
        let scarcest = match (&self.live[..], pages) {
            // Nearly all nodes have one page, whose bits then stay in the registers.
            (&[live], [page]) => {
                let takers = &page.takers[..];
                self.scarcest_item(
                    matrix,
                    #[inline(always)]
                    move |item| live.roughly_shared(&takers[item], simd),
                )
            }
            (live, _) => self.scarcest_item(
                matrix,
                #[inline(always)]
                |item| {
                    let mut options = 0;
                    for (live, page) in live.iter().zip(pages) {
                        options += live.roughly_shared(&page.takers[item], simd);
                    }
                    options
                },
            ),
        };
        if let Some(outlook) = scarcest {
            return outlook;
        }
        match self.first_live_option(pages) {
            Some(option) => Outlook::MayTake(matrix.cover().options[option][0]),
            None => Outlook::Tiling,
        }
    }

    /// Finds a wanted item that has few options, or else the fewest, if any item is wanted.
    #[inline(always)]
    fn scarcest_item(&self, matrix: &Matrix, options_of: impl Fn(usize) -> u32) -> Option<Outlook> {
        let footprint = self.last.map_or(&[][..], |it| matrix.footprint(it));
        // The options are in the high half and the item in the low, so one comparison does.
        let mut least = u64::MAX;
        // The items that are near come first, and then the others.
        for flip in [0, u64::MAX] {
            for (word, &wanted) in self.wanted.iter().enumerate() {
                let near = footprint.get(word).map_or(0, |part| part.around);
                for bit in ones(wanted & (near ^ flip)) {
                    let item = word * WORD_BITS + bit;
                    let options = options_of(item);
                    if options == 0 {
                        return Some(Outlook::DeadEnd);
                    }
                    least = least.min(u64::from(options) << u32::BITS | item as u64);
                }
            }
            if least >> u32::BITS <= FEW_OPTIONS {
                break;
            }
        }
        (least != u64::MAX).then_some(Outlook::MustTake(least as u32))
    }

    fn first_live_option(&self, pages: &[Page]) -> Option<u32> {
        let mut sets = self.live.iter().zip(pages);
        sets.find_map(|(live, page)| Some(page.options[live.least()?]))
    }

    /// Visits the places of the live options that take an item, in rising order.
    #[inline(always)]
    pub fn for_each_taker(&self, item: u32, pages: &[Page], mut visit: impl FnMut(usize)) {
        for (number, (live, page)) in self.live.iter().zip(pages).enumerate() {
            let takers = live.shared_with(&page.takers[item as usize]);
            takers.for_each(|place| visit(number * OPTIONS_PER_PAGE + place));
        }
    }
}

/// Copies a list that most often has an entry or two, and is as long as before.
#[inline(always)]
fn copy_short<T: Copy>(to: &mut Vec<T>, from: &[T]) {
    match (&mut to[..], from) {
        ([], []) => {}
        ([to], [from]) => *to = *from,
        ([to, to_second], [from, second]) => (*to, *to_second) = (*from, *second),
        _ => from.clone_into(to),
    }
}
