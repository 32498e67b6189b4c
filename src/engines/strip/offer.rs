//! The offer of `recurrence`. Once the automaton of a plain strip is known, a count takes time
//! logarithmic in the strip's length. So it wins on long strips with few states.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::automaton::Automaton;
use super::first_terms::FirstTerms;
use super::scan::{StripScan, TermSize, ring_of_first_terms};
use super::series::Series;
use crate::arith::{Ring, Tally};
use crate::cover::{Cover, MOST_ROWS, refuse_if_wide_and_hopeless};
use crate::engines::route::{Drive, EngineMethod};
use crate::engines::setup::{Rewrite, Setup};
use crate::engines::workbench::Prepared;
use crate::engines::{
    Attempt, Bidder, Fate, Forecast, Method, Price, Purpose, Route, Tender, Terms, Traits,
    Workbench,
};
use crate::error::{Error, Result};
use crate::grid::Symmetry;
use crate::message::{Message, message};
use crate::model::{Instance, Shortcut};
use crate::runtime::Engine;
use crate::setting::Setting;

/// On a shorter strip, a scan is quick enough whatever the automaton.
const LEAST_ROWS: u64 = 1000;
/// Modulo a prime, the recurrence beats a scan once there are this many rows for each state.
const ROWS_PER_STATE: u64 = 256;

pub(crate) struct StripBidder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct StripMethod {
    first_terms: TermSource,
}

/// Where a strip's first terms come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum TermSource {
    Automaton,
    /// A DP scans the first rows, so that a check does not rest on the automaton's entries.
    Scan,
}

/// Whether the length of a strip repays making its automaton.
pub(crate) enum StripWorth {
    Never,
    /// It does if the automaton has at most this many states.
    Within(usize),
    Always,
}

impl StripWorth {
    pub fn of(rows: u64, ring: Ring) -> Self {
        if rows < LEAST_ROWS {
            return Self::Never;
        }
        if rows > MOST_ROWS {
            return Self::Always;
        }
        // A recurrence costs about the square of the states modulo a prime, and else their cube.
        let most_states = match ring_of_first_terms(ring) {
            Ring::Modulo(_) => rows / ROWS_PER_STATE,
            Ring::Exact | Ring::Bound => rows.isqrt(),
        };
        Self::Within(most_states as usize)
    }
}

impl Bidder for StripBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Recurrence),
            // The regions of a strip need not be strips.
            needs_whole_rectangle: true,
            ..Traits::NONE
        }
    }

    /// Holes are no objection yet, since they may leave regions that are strips.
    fn objection(&self, terms: &Terms) -> Option<Message> {
        if terms.instance.required.is_some() {
            return Some(message!(
                "{} recurrence and optional cells cannot be combined; every cell must be alike",
                Setting::Engine
            ));
        }
        let board = &terms.instance.board;
        let without_holes = terms.instance.with_board(board.strip(board.rows()));
        let is_plain = terms.symmetry.is_none() && without_holes.grants(Shortcut::Strip);
        (!is_plain && board.free_cells() > 0).then(not_a_strip)
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        // No rewrite fills a hole.
        if !tender.query.goal.is_total() || !tender.query.region.is_uniform() {
            return Ok(None);
        }
        let instance = &tender.setup()?.instance;
        if !instance.grants(Shortcut::Strip) {
            return Ok(None);
        }
        let is_fastest = match StripWorth::of(instance.board.rows(), tender.query.ring) {
            StripWorth::Never => false,
            StripWorth::Within(most) => {
                automaton_within(Some(most), instance, tender.bench)?.is_some()
            }
            StripWorth::Always => true,
        };
        Ok(Some(Price::of_specialist(is_fastest)))
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let first_terms = match tender.query.purpose {
            Purpose::Count => TermSource::Automaton,
            Purpose::Check => TermSource::Scan,
        };
        let method = Method::Strip(StripMethod { first_terms });
        Ok(Some(match tender.named {
            Some(Engine::Recurrence) => setup_as_strip(tender)?.route(method),
            _ => tender.setup()?.route(method),
        }))
    }
}

/// Takes no rewrite and no turn that would keep the region from being a strip.
fn setup_as_strip(tender: &mut Tender) -> Result<Setup> {
    let query = tender.query;
    // The board of junctions that open ends give is no strip.
    let rewrite = Rewrite {
        opens_ends: false,
        ..Rewrite::choose(query)
    };
    // A strip cannot run around a cylinder.
    let setup = if query.region.topology.wraps_cols {
        Setup::new(query.region, rewrite, Symmetry::IDENTITY)
    } else {
        Setup::for_scan(query, rewrite)?
    };
    if !setup.instance.grants(Shortcut::Strip) {
        return Err(Error::input(not_a_strip()));
    }
    tender.bench.keep_only_for(&setup.instance);
    refuse_if_wide_and_hopeless(&setup.instance, &tender.bench.limits)?;
    Ok(setup)
}

fn not_a_strip() -> Message {
    message!(
        "{} recurrence counts only a plain rectangle or cylinder, with no supply, \
         {}, {}, {}, {}, {} or {}",
        Setting::Engine,
        Setting::By,
        Setting::Fewest,
        Setting::Most,
        Setting::Sum,
        Setting::Symmetric,
        Setting::Distinct
    )
}

struct KeptAutomaton {
    instance: Instance,
    automaton: Arc<Automaton>,
}

impl Prepared for KeptAutomaton {
    fn is_worth_keeping_for(&self, instance: &Instance) -> bool {
        self.instance == *instance
    }
}

/// Finds or makes the automaton. It gives `None` if a new one has more than `most_states`.
fn automaton_within(
    most_states: Option<usize>,
    instance: &Instance,
    bench: &mut Workbench,
) -> Result<Option<Arc<Automaton>>> {
    let kept = bench.take::<KeptAutomaton>();
    if let Some(kept) = kept.filter(|kept| kept.instance == *instance) {
        return Ok(Some(bench.keep(kept).automaton.clone()));
    }
    let cover = Cover::of_strip(instance)?;
    let Some(made) = Automaton::new(&cover, most_states, &bench.limits)? else {
        return Ok(None);
    };
    let kept = bench.keep(KeptAutomaton {
        instance: instance.clone(),
        automaton: Arc::new(made),
    });
    Ok(Some(kept.automaton.clone()))
}

fn automaton(instance: &Instance, bench: &mut Workbench) -> Result<Arc<Automaton>> {
    let automaton = automaton_within(None, instance, bench)?;
    Ok(automaton.expect("with no limit, there is an automaton"))
}

/// Finds the generating function of a plain strip, and the factor by which its counts grow with
/// each row.
pub(crate) fn series_of(
    strip: &Instance,
    bench: &mut Workbench,
    drive: Drive,
) -> Result<(Series, f64)> {
    refuse_if_wide_and_hopeless(strip, &bench.limits)?;
    let automaton = automaton(strip, bench)?;
    let mut first_terms = FirstTerms::new(&automaton, Ring::Exact, &bench.limits.budget);
    drive(&mut first_terms)?;
    let control = &bench.limits.control;
    let series = Series::fitting(first_terms.terms(), control)?;
    Ok((series, automaton.growth(control)?))
}

impl EngineMethod for StripMethod {
    fn engine(&self) -> Engine {
        Engine::Recurrence
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let (instance, ring) = (attempt.instance, attempt.query.ring);
        let automaton = automaton(instance, attempt.supervisor.bench())?;
        // Otherwise a count of 0 could be refused for its length. A check does not rely on this.
        if self.first_terms == TermSource::Automaton && automaton.rules_out(instance.board.rows()) {
            return Ok(attempt.counted(Tally::default()));
        }
        let mut scan = StripScan::new(&automaton, instance.board.rows(), ring, attempt.limits)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot)?;
        } else if self.first_terms == TermSource::Scan {
            let (ring, needed) = (ring_of_first_terms(ring), automaton.terms_needed());
            scan.use_first_terms(attempt.supervisor.first_terms(instance, ring, needed)?);
        }
        attempt.drive(scan, |scan| Tally::weightless(scan.into_count()))
    }

    /// The forecast is loose, since it takes the recurrence to be as long as the automaton is
    /// large.
    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast> {
        const SECONDS_PER_WORD: f64 = 1e-9;
        /// Handling a long integer at all takes about as long as adding this many words.
        const WORDS_PER_INTEGER: f64 = 20.0;
        /// This covers two vectors and twice as many terms, with the spare capacity of each word.
        const BYTES_PER_STATE_AND_WORD: f64 = 40.0;

        let automaton = automaton(instance, bench)?;
        let limits = &bench.limits;
        let states = automaton.states() as f64;
        let words_per_term = match ring_of_first_terms(ring) {
            Ring::Modulo(_) => 1.0,
            Ring::Exact | Ring::Bound => {
                let bits_per_row = automaton.bits_per_row(&limits.control)?.max(1.0);
                states * bits_per_row / 64.0 + WORDS_PER_INTEGER
            }
        };
        let first_terms = (automaton.terms_needed() * automaton.entries()) as f64 * words_per_term;
        let mut bytes = Automaton::bytes_for(automaton.entries()) as f64;
        bytes += BYTES_PER_STATE_AND_WORD * states * words_per_term;
        let far_term = match ring {
            // Each bit of the length takes a product of two polynomials.
            Ring::Modulo(_) => f64::from(u64::BITS) * states * states,
            _ if automaton.rules_out(instance.board.rows()) => 0.0,
            Ring::Exact | Ring::Bound => {
                let size = TermSize::of(&automaton, instance.board.rows(), limits)?;
                bytes += size.bytes;
                words_of_squarings(states, size.bits)
            }
        };
        let so_far = limits.control.elapsed().as_secs_f64();
        Ok(Forecast {
            engine: Engine::Recurrence,
            states,
            bytes,
            seconds: so_far + SECONDS_PER_WORD * (first_terms + far_term),
            ..Forecast::default()
        })
    }

    fn take_up(&mut self, tender: &mut Tender) -> Result<bool> {
        Ok(tender.setup()?.instance.grants(Shortcut::Strip))
    }
}

/// Gives the work of reaching an exact term of this many bits, in operations on words.
fn words_of_squarings(states: f64, bits: f64) -> f64 {
    /// Writing the term in decimal is about as much work as this many products.
    const PRODUCTS_TO_PRINT: f64 = 30.0;
    /// A fast product takes about `bits log(bits)` over this many operations.
    const PRODUCT_DIVISOR: f64 = 8.0;

    // The squarings and the last sum are measured in products of the term's full length.
    let products = states * states / 4.0 + 4.0 * states + PRODUCTS_TO_PRINT;
    products * bits * bits.max(2.0).log2() / PRODUCT_DIVISOR
}
