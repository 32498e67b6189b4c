//! Depth-first search on an explicit cover whose items are all taken at most once. It branches on
//! the cell that has the fewest options left, as Knuth's Algorithm X does.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::cover::explicit::ExplicitCover;
use crate::engines::{Effort, Purpose, Scan, Status};
use crate::error::Result;
use crate::runtime::{Limits, Reservation};

/// The search pauses after it has looked at this many entries, which takes a few milliseconds.
const WORK_PER_STEP: u64 = 1 << 21;
/// Looking at an entry takes about this long.
const NANOS_PER_ENTRY: f64 = 2.0;
/// The random descents of a guess are at most this many, and stop after this much work.
const MOST_DESCENTS: u32 = 1000;
const WORK_TO_GUESS: u64 = 1 << 21;

pub(crate) struct CoverSearch {
    cover: Arc<ExplicitCover>,
    /// A check takes the last of the cells with the fewest options, where a count takes the first.
    purpose: Purpose,
    /// The options that clash with none that is chosen come first in each item's list, up to its
    /// size. The others follow, latest first, so that raising the size brings them back.
    takers: Vec<Vec<u32>>,
    sizes: Vec<u32>,
    is_taken: Vec<bool>,
    is_dropped: Vec<bool>,
    /// The options that have been dropped, in order.
    dropped: Vec<u32>,
    branchings: Vec<Branching>,
    /// The options of all the branchings that have yet to be tried.
    untried: Vec<u32>,
    /// Whether the options that are chosen have yet to be built on.
    is_fresh: bool,
    pub solutions: u128,
    nodes: u64,
    work: u64,
    _reservation: Reservation,
}

/// A cell whose options are being tried.
struct Branching {
    chosen: Option<u32>,
    options: usize,
    /// The lengths of the two lists before this branching.
    untried_before: usize,
    dropped_before: usize,
}

/// Why the search has come to a halt.
#[derive(PartialEq, Eq)]
enum Halt {
    Solution,
    Pause,
    End,
}

impl CoverSearch {
    pub fn new(cover: Arc<ExplicitCover>, purpose: Purpose, limits: &Limits) -> Result<Self> {
        let of_items = cover.takers.len() * (size_of::<Vec<u32>>() + size_of::<Branching>());
        let bytes = of_items as u64 + 3 * cover.takers.bytes();
        Ok(Self {
            _reservation: limits.budget.reserve(bytes)?,
            purpose,
            takers: cover.takers.iter().map(<[u32]>::to_vec).collect(),
            sizes: cover.takers.iter().map(|it| it.len() as u32).collect(),
            is_taken: vec![false; cover.takers.len()],
            is_dropped: vec![false; cover.options.len()],
            dropped: Vec::new(),
            branchings: Vec::new(),
            untried: Vec::new(),
            is_fresh: true,
            solutions: 0,
            nodes: 0,
            work: 0,
            cover,
        })
    }

    /// Gives the options of the next solution in rising order, or `None` if there are no more.
    pub fn next_solution(&mut self, limits: &Limits) -> Result<Option<Vec<u32>>> {
        loop {
            limits.control.check()?;
            match self.advance(self.work + WORK_PER_STEP) {
                Halt::Pause => {}
                Halt::End => return Ok(None),
                Halt::Solution => {
                    let mut chosen: Vec<_> =
                        self.branchings.iter().flat_map(|it| it.chosen).collect();
                    chosen.sort_unstable();
                    return Ok(Some(chosen));
                }
            }
        }
    }

    /// Guesses the time of the whole search from random descents, each of which stands for all the
    /// nodes that it could as well have come to (Knuth, 1975).
    pub fn guess_nanos(mut self, limits: &Limits) -> Result<f64> {
        let mut random = ChaCha8Rng::seed_from_u64(0);
        let (mut descents, mut work) = (0, 0.0);
        while descents < MOST_DESCENTS && self.work < WORK_TO_GUESS {
            descents += 1;
            let mut nodes = 1.0;
            let mut work_before = self.work;
            while self.branch() && nodes < f64::MAX {
                limits.control.check()?;
                let Branching { options, .. } = self.branchings[self.branchings.len() - 1];
                if options == 0 {
                    break;
                }
                nodes *= options as f64;
                let last = self.untried.len() - 1;
                self.untried
                    .swap(last, last - random.random_range(0..options));
                self.choose_next();
                // Going back takes about as long again.
                work += nodes * 2.0 * (self.work - work_before) as f64;
                work_before = self.work;
            }
            self.untried.clear();
            while !self.branchings.is_empty() {
                self.choose_next();
            }
        }
        Ok((NANOS_PER_ENTRY * work / f64::from(descents)).min(f64::MAX))
    }

    fn advance(&mut self, most_work: u64) -> Halt {
        while self.work < most_work {
            if std::mem::take(&mut self.is_fresh) && !self.branch() {
                self.solutions += 1;
                return Halt::Solution;
            }
            if self.branchings.is_empty() {
                return Halt::End;
            }
            self.is_fresh = self.choose_next();
        }
        Halt::Pause
    }

    /// Opens a branching on the cell with the fewest options, or gives false if no cell is left.
    fn branch(&mut self) -> bool {
        self.nodes += 1;
        self.work += self.cover.items.cells as u64;
        let open = (0..self.cover.items.cells).filter(|&cell| !self.is_taken[cell]);
        let fewest = match self.purpose {
            Purpose::Count => open.min_by_key(|&cell| self.sizes[cell]),
            Purpose::Check => open.rev().min_by_key(|&cell| self.sizes[cell]),
        };
        let Some(cell) = fewest else { return false };
        let options = &self.takers[cell][..self.sizes[cell] as usize];
        self.branchings.push(Branching {
            chosen: None,
            options: options.len(),
            untried_before: self.untried.len(),
            dropped_before: self.dropped.len(),
        });
        self.untried.extend(options.iter().rev());
        true
    }

    /// Takes back the last branching's option, and chooses its next. If there is none, it closes
    /// the branching and gives false.
    fn choose_next(&mut self) -> bool {
        let mut branching = self.branchings.pop().expect("a branching is open");
        if let Some(option) = branching.chosen.take() {
            self.take_back(option, branching.dropped_before);
        }
        if self.untried.len() <= branching.untried_before {
            return false;
        }
        let option = self.untried.pop().expect("an option is left");
        self.choose(option);
        branching.chosen = Some(option);
        self.branchings.push(branching);
        true
    }

    fn choose(&mut self, option: u32) {
        let cover = self.cover.clone();
        for &item in &cover.options[option] {
            self.is_taken[item as usize] = true;
        }
        for &item in &cover.options[option] {
            for place in 0..self.sizes[item as usize] as usize {
                let clashing = self.takers[item as usize][place];
                if !std::mem::replace(&mut self.is_dropped[clashing as usize], true) {
                    self.dropped.push(clashing);
                    self.drop_from_lists(clashing);
                }
            }
        }
    }

    /// The lists of the items that are taken stay as they are, since nothing reads them.
    fn drop_from_lists(&mut self, option: u32) {
        for item in self.cover.options[option].iter().map(|&it| it as usize) {
            self.work += 1;
            if !self.is_taken[item] {
                self.sizes[item] -= 1;
                let takers = &mut self.takers[item][..=self.sizes[item] as usize];
                let place = takers.iter().position(|&it| it == option);
                takers.swap(place.expect("it was live"), takers.len() - 1);
            }
        }
    }

    fn take_back(&mut self, option: u32, dropped_before: usize) {
        for dropped in self.dropped.drain(dropped_before..) {
            self.is_dropped[dropped as usize] = false;
            for &item in &self.cover.options[dropped] {
                self.sizes[item as usize] += u32::from(!self.is_taken[item as usize]);
            }
        }
        for &item in &self.cover.options[option] {
            self.is_taken[item as usize] = false;
        }
    }
}

impl Scan for CoverSearch {
    fn step(&mut self, _: &Limits) -> Result<Status> {
        let most_work = self.work + WORK_PER_STEP;
        loop {
            match self.advance(most_work) {
                Halt::Solution => {}
                halt => return Ok(Status::finished_if(halt == Halt::End)),
            }
        }
    }

    /// It takes all the options of a branching to be equally much work.
    fn progress(&self) -> f64 {
        let ends = self.branchings.iter().skip(1).map(|it| it.untried_before);
        let (mut done, mut share) = (0.0, 1.0);
        for (branching, end) in self.branchings.iter().zip(ends.chain([self.untried.len()])) {
            share /= branching.options.max(1) as f64;
            let begun = branching.options - (end - branching.untried_before);
            done += share * begun.saturating_sub(1) as f64;
        }
        if self.branchings.is_empty() {
            1.0
        } else {
            done
        }
    }

    fn effort(&self) -> Effort {
        Effort {
            peak_states: 1,
            work: self.nodes,
        }
    }
}
