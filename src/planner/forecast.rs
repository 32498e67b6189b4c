//! What a count would take, found from its route without following that to the end.

use std::time::{Duration, Instant};

use dashu_int::ops::BitTest;

use super::dimer_cost::DimerCost;
use super::first_release;
use super::route::{Goal, MemoSettings, Method, Numbers, Request, Route};
use super::solver::Solver;
use super::tuning;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Track};
use crate::cover::Cover;
use crate::engines::dimers::{DeterminantScan, EquationOrder};
use crate::engines::memo::likely_repeat_bytes;
use crate::engines::split::{Scheme, TableUse};
use crate::engines::strip::{Automaton, TermSize, ring_of_first_terms};
use crate::engines::{Scan, Status};
use crate::error::Result;
use crate::files::stored::Purpose;
use crate::model::Instance;
use crate::runtime::Engine;

/// Written and read back, by a fast solid-state disk. The disk at hand is not timed.
const DISK_BYTES_PER_SECOND: f64 = 2e9;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub engine: Engine,
    pub states: f64,
    pub bytes: f64,
    pub disk_bytes: f64,
    pub seconds: f64,
    /// The parts of the bytes and the seconds that are for a plan, and not for the states.
    pub plan_bytes: f64,
    pub plan_seconds: f64,
    /// Whether it is guessed from a part of the work, and so may be far out.
    pub is_rough: bool,
}

impl Forecast {
    /// This work and then that.
    pub fn then(self, other: Self) -> Self {
        Self {
            engine: self.engine.max(other.engine),
            states: self.states.max(other.states),
            bytes: self.bytes.max(other.bytes),
            disk_bytes: self.disk_bytes.max(other.disk_bytes),
            seconds: self.seconds + other.seconds,
            plan_bytes: self.plan_bytes.max(other.plan_bytes),
            plan_seconds: self.plan_seconds + other.plan_seconds,
            is_rough: self.is_rough || other.is_rough,
        }
    }
}

impl Solver {
    pub fn forecast(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
    ) -> Result<Forecast> {
        if let Some(lines) = self.as_lines(instance) {
            return self.forecast_lines(&lines, ring, purpose);
        }
        let mut sum = Forecast {
            engine: self.report().engine,
            ..Forecast::default()
        };
        let Some(regions) = self.regions_to_count(instance)? else {
            return Ok(sum);
        };
        for region in &regions.list {
            let forecast = self.forecast_region(Request {
                region: &region.within(instance),
                ring,
                purpose,
                goal: Goal::Forecast,
            });
            sum = sum.then(forecast.map_err(|error| regions.explain(error))?);
        }
        Ok(sum)
    }

    pub(super) fn forecast_region(&mut self, request: Request) -> Result<Forecast> {
        let route = self.router.choose(request)?;
        self.forecast_route(request, route)
    }

    pub(super) fn forecast_route(&mut self, request: Request, route: Route) -> Result<Forecast> {
        let instance = &route.scanned(request.region);
        let ring = request.ring;
        match route.method {
            Method::Backtrack => self.forecast_backtracking(instance),
            Method::Search { pruning, branches } => {
                self.forecast_search(instance, pruning, branches)
            }
            Method::Memo(settings) if settings.most_states.is_some() => {
                self.forecast_trial(request, route, settings)
            }
            Method::Memo(settings) => self.forecast_memo(instance, ring, settings),
            Method::Strip { .. } => self.forecast_strip(instance, ring),
            Method::Determinant { order } => self.forecast_determinant(instance, ring, order),
            Method::Split { scheme, numbers } => {
                self.forecast_split(instance, ring, scheme, numbers)
            }
        }
    }

    /// Its first prime is timed, if that is quick.
    fn forecast_determinant(
        &mut self,
        instance: &Instance,
        ring: Ring,
        order: EquationOrder,
    ) -> Result<Forecast> {
        const PATIENCE_SECONDS: f64 = 0.5;

        let cost = DimerCost::of(instance, ring);
        let threads = cost.primes().clamp(1.0, self.cpu.parallelism() as f64);
        let per_thread = cost.unknowns().powi(2) * size_of::<u32>() as f64;
        let mut forecast = Forecast {
            engine: Engine::Determinant,
            states: cost.unknowns(),
            bytes: cost.bytes_to_set_up().max(threads * per_thread),
            seconds: cost.seconds_to_set_up() + cost.primes() * cost.seconds_per_prime() / threads,
            ..Forecast::default()
        };
        let is_quick = cost.seconds_to_set_up() + cost.seconds_per_prime() < PATIENCE_SECONDS;
        if is_quick && self.limits.budget.has_room_for(forecast.bytes as u64) {
            let started = Instant::now();
            let determinant = self.router.prepared.determinant(instance, order)?;
            let mut scan = DeterminantScan::new(&determinant, ring, &self.cpu, &self.limits.budget);
            let set_up = started.elapsed();
            // The equations of the last row take longest, so a whole prime is timed.
            self.run_for(Duration::from_secs_f64(cost.seconds_per_prime()), &mut scan)?;
            let so_far = started.elapsed() - set_up;
            forecast.seconds = set_up.as_secs_f64() + so_far.as_secs_f64() / scan.progress();
            forecast.states = scan.effort().peak_states as f64;
        }
        Ok(forecast)
    }

    fn forecast_split(
        &mut self,
        instance: &Instance,
        ring: Ring,
        scheme: Scheme,
        numbers: Numbers,
    ) -> Result<Forecast> {
        let limits = &self.limits;
        let split = self
            .router
            .prepared
            .split(instance, scheme, TableUse::Sized)?;
        let arithmetic =
            tuning::arithmetic_of_scans(numbers, split, ring, instance.track, &limits.budget);
        let costs = split.costs(&[arithmetic], limits)?;
        let cost = match numbers {
            Numbers::LimbsFromBothEnds { bits, turn } => costs.with_turn(bits, turn),
            Numbers::Primes | Numbers::Formula => tuning::cost_of_primes(costs, arithmetic),
            _ => costs.of(arithmetic),
        };
        let mut forecast = Forecast {
            engine: Engine::Split,
            states: split.survey().most_states as f64,
            bytes: cost.bytes,
            seconds: split.survey().took.as_secs_f64() + split.seconds(cost),
            plan_bytes: split.plan_bytes() as f64,
            plan_seconds: split.survey().took.as_secs_f64(),
            ..Forecast::default()
        };
        if let Some(need) = tuning::disk_need(split, arithmetic, limits)? {
            forecast.bytes = need.memory_bytes as f64;
            forecast.disk_bytes = need.disk_bytes as f64;
            forecast.seconds += cost.bytes_moved() / DISK_BYTES_PER_SECOND;
        }
        forecast.bytes += forecast.plan_bytes;
        Ok(forecast)
    }

    /// Small work is begun and timed. The states of larger work are found by planning it.
    fn forecast_memo(
        &mut self,
        instance: &Instance,
        ring: Ring,
        settings: MemoSettings,
    ) -> Result<Forecast> {
        let cover = Cover::by_rows(instance, settings.order)?;
        let scan = match self.time_memo(&cover, ring, settings, instance)? {
            Some(timed) => timed,
            None => self.plan_memo(instance, ring)?,
        };
        Ok(Forecast {
            engine: Engine::Memo,
            states: scan.states,
            bytes: memo_bytes(&cover, scan.states, scan.value_words) + scan.repeat_bytes,
            seconds: scan.seconds,
            is_rough: scan.is_rough,
            ..Forecast::default()
        })
    }

    /// `None` if the states are too many to make.
    fn time_memo(
        &self,
        cover: &Cover,
        ring: Ring,
        mut settings: MemoSettings,
        instance: &Instance,
    ) -> Result<Option<MemoScan>> {
        const MOST_STATES: usize = 20_000;
        const PATIENCE: Duration = Duration::from_millis(500);
        /// With a supply, there is no cheaper way to learn the states than to make them.
        const PATIENCE_WITH_SUPPLY: Duration = Duration::from_secs(10);
        /// Hashing a state takes about as long as adding this many words.
        const WORDS_PER_HASH: f64 = 40.0;

        let mut patience = PATIENCE_WITH_SUPPLY;
        if !instance.has_supply() {
            settings.most_states = Some(MOST_STATES);
            patience = PATIENCE;
        }
        let started = Instant::now();
        let mut scan = self.memo_scan(cover, ring, settings)?;
        let status = self.run_for(patience, &mut scan)?;
        let scale = match status {
            Status::GaveUp => return Ok(None),
            Status::Unfinished if scan.progress() == 0.0 => return Ok(None),
            Status::Finished => 1.0,
            Status::Unfinished => 1.0 / scan.progress(),
        };
        // Exact counts lengthen in step with the rows, and so do lists of counts by weight.
        let words_so_far = scan.value_words() as f64;
        let mut value_words = words_so_far;
        if ring == Ring::Exact {
            value_words *= scale;
        }
        if instance.track == Track::Every {
            value_words *= scale;
        }
        let slowdown = (value_words + WORDS_PER_HASH) / (words_so_far + WORDS_PER_HASH);
        Ok(Some(MemoScan {
            states: scan.effort().peak_states as f64,
            value_words,
            seconds: started.elapsed().as_secs_f64() * scale * slowdown,
            repeat_bytes: 0.0,
            // The states of a scan with counters go on growing from row to row.
            is_rough: status == Status::Unfinished && instance.has_supply(),
        }))
    }

    /// Planning finds the states far faster than making them would.
    fn plan_memo(&mut self, instance: &Instance, ring: Ring) -> Result<MemoScan> {
        /// With a table that is out of the cache.
        const SECONDS_PER_STATE: f64 = 6e-8;
        /// Adding this many words takes about as long as a miss of the cache.
        const WORDS_PER_MISS: f64 = 16.0;
        /// Rows that repeat are not hashed.
        const SPEEDUP_BY_REPEAT: f64 = 4.0;

        let scheme = first_release::whole_scheme(instance);
        let split = self
            .router
            .prepared
            .split(instance, scheme, TableUse::Sized)?;
        let count_bits = split.costs(&[Arithmetic::Float], &self.limits)?.count_bits;
        let mut value_words = 1.0;
        if ring == Ring::Exact {
            value_words += (count_bits / 64.0).ceil();
        }
        if instance.track == Track::Every {
            // A rough guess at the number of weights that occur.
            value_words *= instance.board.free_cells().bit_len().pow(2) as f64;
        }
        let survey = split.survey();
        let states = survey.most_states as f64;
        let mut seconds_per_state = SECONDS_PER_STATE * (1.0 + value_words / WORDS_PER_MISS);
        let repeat_bytes = likely_repeat_bytes(instance, states, value_words, &self.limits.budget);
        if repeat_bytes.is_some() {
            seconds_per_state /= SPEEDUP_BY_REPEAT;
        }
        Ok(MemoScan {
            states,
            value_words,
            seconds: survey.states_visited * seconds_per_state,
            repeat_bytes: repeat_bytes.unwrap_or(0.0),
            is_rough: false,
        })
    }

    /// Rough, since the recurrence is taken to be as long as the automaton is large.
    fn forecast_strip(&mut self, instance: &Instance, ring: Ring) -> Result<Forecast> {
        const SECONDS_PER_WORD: f64 = 1e-9;
        /// Handling a long integer at all takes about as long as adding this many words.
        const WORDS_PER_INTEGER: f64 = 20.0;
        /// Two vectors and twice as many terms, with the spare capacity of each word.
        const BYTES_PER_STATE_AND_WORD: f64 = 40.0;

        let automaton = self.router.prepared.automaton_of_any_size(instance)?;
        let states = automaton.states() as f64;
        let words_per_term = match ring_of_first_terms(ring) {
            Ring::Modulo(_) => 1.0,
            Ring::Exact | Ring::Bound => {
                let bits_per_row = automaton.bits_per_row(&self.limits.control)?.max(1.0);
                states * bits_per_row / 64.0 + WORDS_PER_INTEGER
            }
        };
        let first_terms = (automaton.terms_needed() * automaton.entries()) as f64 * words_per_term;
        let mut bytes = Automaton::bytes_for(automaton.entries()) as f64;
        bytes += BYTES_PER_STATE_AND_WORD * states * words_per_term;
        let far_term = match ring {
            // A product of two polynomials for each bit of the length.
            Ring::Modulo(_) => f64::from(u64::BITS) * states * states,
            _ if automaton.rules_out(instance.board.rows()) => 0.0,
            Ring::Exact | Ring::Bound => {
                let size = TermSize::of(&automaton, instance.board.rows(), &self.limits)?;
                bytes += size.bytes;
                words_of_squarings(states, size.bits)
            }
        };
        let so_far = self.limits.control.elapsed().as_secs_f64();
        Ok(Forecast {
            engine: Engine::Recurrence,
            states,
            bytes,
            seconds: so_far + SECONDS_PER_WORD * (first_terms + far_term),
            ..Forecast::default()
        })
    }
}

/// What `memo` takes for this many states.
pub(super) fn memo_bytes(cover: &Cover, states: f64, value_words: f64) -> f64 {
    /// The states of one row are held with those of the next.
    const TABLES_HELD: f64 = 2.0;
    const INDEX_BYTES_PER_STATE: f64 = 6.0;

    let words = cover.words() as f64 + value_words;
    TABLES_HELD * states * (words * size_of::<u64>() as f64 + INDEX_BYTES_PER_STATE)
}

/// A whole scan by `memo`, as it is expected to turn out.
struct MemoScan {
    states: f64,
    /// Of one state's counts, at the end.
    value_words: f64,
    seconds: f64,
    /// Of the graph of a row that repeats, with its counts.
    repeat_bytes: f64,
    is_rough: bool,
}

/// The work of reaching an exact term of this many bits, in operations on words.
fn words_of_squarings(states: f64, bits: f64) -> f64 {
    /// Writing the term in decimal is about as much work as this many products.
    const PRODUCTS_TO_PRINT: f64 = 30.0;
    /// A fast product takes about `bits log(bits)` over this many operations.
    const PRODUCT_DIVISOR: f64 = 8.0;

    // In products of the term's full length: the squarings, and the last sum.
    let products = states * states / 4.0 + 4.0 * states + PRODUCTS_TO_PRINT;
    products * bits * bits.max(2.0).log2() / PRODUCT_DIVISOR
}
