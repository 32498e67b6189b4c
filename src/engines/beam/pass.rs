//! One scan of the board, which keeps no more than so many states at each site.

use std::hash::BuildHasher;

use hashbrown::hash_table::Entry;
use hashbrown::{DefaultHashBuilder, HashTable};
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::appraisal::{Appraiser, Balance};
use super::rows::CompiledRows;
use super::ways::{Way, WayPath, Ways};
use crate::cover::{Layer, with_key_length};
use crate::error::Result;
use crate::runtime::{Budget, Limits, Reservation, bytes_of};

/// The most that chance adds to the worth of a move. It is enough to make each pass differ.
const NOISE: f64 = 0.3;
/// The states that are kept are looked for among this many times as many of the best arrivals.
const ARRIVALS_PER_STATE: usize = 3;
/// This many states take about a millisecond.
const STATES_BETWEEN_CHECKS: usize = 1024;
/// It takes roughly this many nanoseconds to sort and hash an arrival, to test a word of a move,
/// and to compile a cell of one.
const WORK_PER_ARRIVAL: usize = 60;
const WORK_PER_WORD: usize = 1;
const WORK_TO_COMPILE_CELL: usize = 200;

pub(super) struct BeamPass {
    width: usize,
    row: usize,
    /// The next site of that row. It is `None` until the row has been entered.
    site: Option<usize>,
    /// The arrivals that wait at each site, and last those that are through the row.
    waiting: Vec<BeamArrivals>,
    pub ways: Ways,
    /// Whether it has kept every state, and every way into each.
    pub is_whole: bool,
    reservation: Reservation,
}

/// The successors that have come to one site, some of which may be one state.
#[derive(Default)]
struct BeamArrivals {
    /// The keys of the arrivals lie side by side here.
    keys: Vec<u64>,
    list: Vec<BeamArrival>,
}

#[derive(Clone, Copy)]
struct BeamArrival {
    worth: f64,
    balance: Balance,
    way: Way,
}

/// A state that is kept.
#[derive(Clone, Copy)]
struct Kept {
    arrival: usize,
    state: u32,
}

/// What all passes share.
pub(super) struct SharedByPasses {
    pub rows: CompiledRows,
    pub appraiser: Appraiser,
    pub random: ChaCha8Rng,
    pub work: u64,
}

impl BeamArrivals {
    fn push(&mut self, key: &[u64], arrival: BeamArrival) {
        self.keys.extend_from_slice(key);
        self.list.push(arrival);
    }

    fn key(&self, number: usize, words: usize) -> &[u64] {
        &self.keys[number * words..][..words]
    }

    fn bytes(&self) -> u64 {
        bytes_of(&self.keys) + bytes_of(&self.list)
    }

    /// Gives the numbers of the best arrivals, best first. Ties go by number, so that a seed always
    /// finds the same.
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

impl BeamPass {
    pub fn new(width: usize, shared: &SharedByPasses, budget: &Budget) -> Self {
        let mut start = BeamArrivals::default();
        let arrival = BeamArrival {
            worth: 0.0,
            balance: shared.appraiser.start,
            way: Way::START,
        };
        start.push(&shared.rows.cover.empty_key(), arrival);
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

    pub fn has_ended(&self, rows: &CompiledRows) -> bool {
        let has_died = self.site.is_none() && self.waiting.iter().all(|it| it.list.is_empty());
        has_died || self.row == rows.cover.rows()
    }

    /// Enters a row, does one of its sites, or leaves it.
    pub fn step(&mut self, shared: &mut SharedByPasses, limits: &Limits) -> Result<()> {
        let Some(site) = self.site else {
            shared.work += (WORK_TO_COMPILE_CELL * shared.rows.reach(self.row, limits)?) as u64;
            self.enter(&shared.rows.get(self.row).layer);
            return Ok(());
        };
        let cover = &shared.rows.cover;
        if site == shared.rows.get(self.row).layer.end() {
            cover.slide_all(&mut self.waiting[site].keys, self.row);
            self.row += 1;
            self.site = None;
            return Ok(());
        }
        self.site = Some(site + 1);
        let arrivals = std::mem::take(&mut self.waiting[site]);
        shared.work += (WORK_PER_ARRIVAL * (1 + arrivals.list.len())) as u64;
        let words = cover.words();
        let kept = self.keep_best(&arrivals, words);
        for some in kept.chunks(STATES_BETWEEN_CHECKS) {
            with_key_length!(words, N => self.expand::<N>(site, &arrivals, some, shared))?;
            if kept.len() >= STATES_BETWEEN_CHECKS {
                self.check(arrivals.bytes(), limits)?;
            }
        }
        Ok(())
    }

    /// Checks the clock and the memory. A pass gets only a part of the budget, since other work
    /// must have room too, and lists take twice their size as they grow.
    pub fn check(&mut self, more_bytes: u64, limits: &Limits) -> Result<()> {
        const SHARE_OF_BUDGET: u64 = 3;

        let of_waiting: u64 = self.waiting.iter().map(BeamArrivals::bytes).sum();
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
        self.waiting
            .resize_with(layer.end() + 1, BeamArrivals::default);
        for (key, &arrival) in entering.keys.chunks(layer.words()).zip(&entering.list) {
            self.waiting[layer.next_open_site(key, 0)].push(key, arrival);
        }
        self.site = Some(0);
    }

    fn keep_best(&mut self, arrivals: &BeamArrivals, words: usize) -> Vec<Kept> {
        let most_arrivals = ARRIVALS_PER_STATE * self.width;
        self.is_whole &= arrivals.list.len() <= most_arrivals;
        let identity = |number| {
            (
                arrivals.key(number, words),
                arrivals.list[number].balance.weight,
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
        arrivals: &BeamArrivals,
        states: &[Kept],
        shared: &mut SharedByPasses,
    ) -> Result<()> {
        let cover = &shared.rows.cover;
        let row = shared.rows.get(self.row);
        let layer = &row.layer;
        let words_tested = states.len() * layer.moves_at(site).len() * layer.words();
        shared.work += (WORK_PER_WORD * words_tested) as u64;
        let mut scratch = cover.empty_key();
        for kept in states {
            let key = arrivals.key(kept.arrival, layer.words());
            let parent = arrivals.list[kept.arrival];
            shared.appraiser.see_state(cover, key);
            layer.expand::<N>(site, key, &mut scratch, |number, next_site, successor| {
                let way = Way::new(kept.state, self.row, number);
                let mut arrival = BeamArrival { way, ..parent };
                if let Some(tile) = layer.moves()[number].tile() {
                    let nth = cover.copies_used(tile, key);
                    let Some((balance, worth)) =
                        shared.appraiser.appraise(parent.balance, tile, nth)
                    else {
                        return Ok(());
                    };
                    let luck = NOISE * f64::from(shared.random.random::<f32>());
                    arrival.worth += worth + f64::from(row.shortening(number, key)) + luck;
                    arrival.balance = balance;
                }
                self.waiting[next_site].push(successor, arrival);
                Ok(())
            })?;
        }
        Ok(())
    }

    /// Gives the first path to a tiling, once the pass has ended. The ways lead on to any others.
    pub fn first_path(&mut self, rows: &CompiledRows) -> Option<WayPath> {
        let last = self.waiting.pop()?;
        let is_tiling = |&number: &usize| rows.cover.accepts(last.key(number, rows.cover.words()));
        let mut endings = last.best(last.list.len()).filter(is_tiling);
        let end = self.ways.add_state(last.list[endings.next()?].way);
        for other in endings {
            self.ways.add_other(end, last.list[other].way);
        }
        let mut path = WayPath::new();
        self.ways.extend(&mut path, end);
        Some(path)
    }
}
