//! One scan of the board, which keeps no more than so many states at each site.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::appraisal::{Appraiser, Ledger};
use super::rows::Rows;
use super::ways::{Path, Way, Ways};
use crate::cover::{Layer, with_key_length};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation, bytes_of};

/// The most that chance adds to the worth of a move. It is enough to make each pass differ.
const NOISE: f64 = 0.3;
/// The states that are kept are looked for among this many times as many of the best arrivals.
const ARRIVALS_PER_STATE: usize = 3;
/// About a millisecond of work.
const STATES_BETWEEN_CHECKS: usize = 1024;
/// In nanoseconds, roughly: to sort and hash an arrival, to test a word of a move, and to compile a
/// cell of one.
const WORK_PER_ARRIVAL: usize = 60;
const WORK_PER_WORD: usize = 1;
const WORK_TO_COMPILE_CELL: usize = 200;

pub(super) struct Pass {
    width: usize,
    row: usize,
    /// The next of that row. Before it is entered, there is none.
    site: Option<usize>,
    /// By site, and last those that are through the row.
    waiting: Vec<Arrivals>,
    pub ways: Ways,
    /// Whether it has kept every state, and every way into each.
    pub is_whole: bool,
    reservation: Reservation,
}

/// Successors, some of which may be one state.
#[derive(Default)]
struct Arrivals {
    /// Side by side.
    keys: Vec<u64>,
    list: Vec<Arrival>,
}

#[derive(Clone, Copy)]
struct Arrival {
    worth: f64,
    ledger: Ledger,
    way: Way,
}

/// A state that is kept.
#[derive(Clone, Copy)]
struct Kept {
    arrival: usize,
    state: u32,
}

/// What all passes share.
pub(super) struct Course {
    pub rows: Rows,
    pub appraiser: Appraiser,
    pub random: ChaCha8Rng,
    pub work: u64,
}

impl Arrivals {
    fn push(&mut self, key: &[u64], arrival: Arrival) {
        self.keys.extend_from_slice(key);
        self.list.push(arrival);
    }

    fn key(&self, number: usize, words: usize) -> &[u64] {
        &self.keys[number * words..][..words]
    }

    fn bytes(&self) -> u64 {
        bytes_of(&self.keys) + bytes_of(&self.list)
    }

    /// The numbers of the best, best first. Ties go by number, so that a seed always finds the same.
    fn best(&self, most: usize) -> impl Iterator<Item = usize> + use<> {
        let mut ranked: Vec<(f64, usize)> = self.list.iter().map(|it| it.worth).zip(0..).collect();
        let order = |a: &(f64, usize), b: &(f64, usize)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > most {
            ranked.select_nth_unstable_by(most, order);
            ranked.truncate(most);
        }
        ranked.sort_unstable_by(order);
        ranked.into_iter().map(|(_, number)| number)
    }
}

impl Pass {
    pub fn new(width: usize, course: &Course, budget: &Budget) -> Self {
        let mut start = Arrivals::default();
        let arrival = Arrival {
            worth: 0.0,
            ledger: course.appraiser.start,
            way: Way::START,
        };
        start.push(&course.rows.cover.empty_key(), arrival);
        Self {
            width,
            row: 0,
            site: None,
            waiting: vec![start],
            ways: Ways::default(),
            is_whole: true,
            reservation: budget.reserve_nothing(),
        }
    }

    pub fn has_ended(&self, rows: &Rows) -> bool {
        let has_died = self.site.is_none() && self.waiting.iter().all(|it| it.list.is_empty());
        has_died || self.row == rows.cover.rows()
    }

    /// Enters a row, does one of its sites, or leaves it.
    pub fn step(&mut self, course: &mut Course, limits: &Limits) -> Result<()> {
        let Some(site) = self.site else {
            course.work += (WORK_TO_COMPILE_CELL * course.rows.reach(self.row, limits)?) as u64;
            self.enter(&course.rows.get(self.row).layer);
            return Ok(());
        };
        let cover = &course.rows.cover;
        if site == course.rows.get(self.row).layer.end() {
            cover.slide_all(&mut self.waiting[site].keys, self.row);
            self.row += 1;
            self.site = None;
            return Ok(());
        }
        self.site = Some(site + 1);
        let arrivals = std::mem::take(&mut self.waiting[site]);
        course.work += (WORK_PER_ARRIVAL * (1 + arrivals.list.len())) as u64;
        let words = cover.words();
        let kept = self.keep_best(&arrivals, words);
        for some in kept.chunks(STATES_BETWEEN_CHECKS) {
            with_key_length!(words, N => self.expand::<N>(site, &arrivals, some, course))?;
            if kept.len() >= STATES_BETWEEN_CHECKS {
                self.check(arrivals.bytes(), limits)?;
            }
        }
        Ok(())
    }

    /// Other work must have room too, and lists take twice their size as they grow.
    pub fn check(&mut self, more_bytes: u64, limits: &Limits) -> Result<()> {
        const SHARE_OF_BUDGET: u64 = 3;

        let of_waiting: u64 = self.waiting.iter().map(Arrivals::bytes).sum();
        let bytes = self.ways.bytes() + of_waiting + more_bytes;
        if bytes > Ways::MOST_BYTES.min(limits.budget.limit() / SHARE_OF_BUDGET) {
            return Err(limits
                .budget
                .refusal_of("more for its partial tilings", bytes as f64));
        }
        self.reservation.resize(bytes)?;
        limits.control.check()
    }

    pub fn is_between_rows(&self) -> bool {
        self.site.is_none()
    }

    fn enter(&mut self, layer: &Layer) {
        let entering = self.waiting.pop().unwrap_or_default();
        self.waiting.resize_with(layer.end() + 1, Arrivals::default);
        for (key, &arrival) in entering.keys.chunks(layer.words()).zip(&entering.list) {
            self.waiting[layer.next_open_site(key, 0)].push(key, arrival);
        }
        self.site = Some(0);
    }

    fn keep_best(&mut self, arrivals: &Arrivals, words: usize) -> Vec<Kept> {
        let most_arrivals = ARRIVALS_PER_STATE * self.width;
        self.is_whole &= arrivals.list.len() <= most_arrivals;
        let identity = |number| {
            (
                arrivals.key(number, words),
                arrivals.list[number].ledger.weight,
            )
        };
        let hasher = DefaultHashBuilder::default();
        let hash = |kept: &Kept| hasher.hash_one(identity(kept.arrival));
        let mut index = HashTable::with_capacity(self.width.min(arrivals.list.len()));
        let mut kept = Vec::new();
        for arrival in arrivals.best(most_arrivals) {
            let way = arrivals.list[arrival].way;
            let is_same = |other: &Kept| identity(other.arrival) == identity(arrival);
            match index.entry(hasher.hash_one(identity(arrival)), is_same, hash) {
                Entry::Occupied(same) if self.is_whole => {
                    self.ways.add_other(same.get().state, way)
                }
                Entry::Occupied(_) => {}
                Entry::Vacant(_) if kept.len() == self.width => {
                    self.is_whole = false;
                    break;
                }
                Entry::Vacant(place) => {
                    let state = self.ways.add_state(way);
                    kept.push(*place.insert(Kept { arrival, state }).get());
                }
            }
        }
        kept
    }

    fn expand<const N: usize>(
        &mut self,
        site: usize,
        arrivals: &Arrivals,
        states: &[Kept],
        course: &mut Course,
    ) -> Result<()> {
        let cover = &course.rows.cover;
        let row = course.rows.get(self.row);
        let layer = &row.layer;
        let words_tested = states.len() * layer.moves_at(site).len() * layer.words();
        course.work += (WORK_PER_WORD * words_tested) as u64;
        let mut scratch = cover.empty_key();
        for kept in states {
            let key = arrivals.key(kept.arrival, layer.words());
            let parent = arrivals.list[kept.arrival];
            course.appraiser.see_state(cover, key);
            layer.expand::<N>(site, key, &mut scratch, |number, next_site, successor| {
                let way = Way::new(kept.state, self.row, number);
                let mut arrival = Arrival { way, ..parent };
                if let Some(tile) = layer.moves()[number].tile() {
                    let nth = cover.copies_used(tile, key);
                    let Some((ledger, worth)) = course.appraiser.appraise(parent.ledger, tile, nth)
                    else {
                        return Ok(());
                    };
                    let luck = NOISE * f64::from(course.random.random::<f32>());
                    arrival.worth += worth + f64::from(row.shortening(number, key)) + luck;
                    arrival.ledger = ledger;
                }
                self.waiting[next_site].push(successor, arrival);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Once it has ended, the first path to a tiling. The ways lead on to any others.
    pub fn first_path(&mut self, rows: &Rows) -> Option<Path> {
        let last = self.waiting.pop()?;
        let is_tiling = |&number: &usize| rows.cover.accepts(last.key(number, rows.cover.words()));
        let mut endings = last.best(last.list.len()).filter(is_tiling);
        let end = self.ways.add_state(last.list[endings.next()?].way);
        for other in endings {
            self.ways.add_other(end, last.list[other].way);
        }
        let mut path = Path::new();
        self.ways.extend(&mut path, end);
        Some(path)
    }
}
