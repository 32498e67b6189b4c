//! When dominoes, lozenges and dihexes leave the DP: for a determinant, for a draw by coupling, or
//! for a matching. Each takes polynomial time, however wide the board.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::cost::DimerCost;
use super::coupling::{Coupling, NoCoupling};
use super::finder::Matcher;
use super::matrix::EquationOrder;
use super::scan::{Determinant, DeterminantScan};
use crate::arith::{Ring, Tally};
use crate::cover::{Cover, MOST_COLS, Placing};
use crate::engines::memo::{self, FEW_STATES};
use crate::engines::route::{Drive, EngineMethod};
use crate::engines::scan::run_for;
use crate::engines::setup::{Rewrite, orientation};
use crate::engines::split::{Split, schemes};
use crate::engines::strip::StripWorth;
use crate::engines::workbench::Prepared;
use crate::engines::{
    Attempt, Bidder, Fate, FinderOffer, Forecast, Goal, Method, Price, Purpose, Query, Route,
    Sampling, Scan, Tender, Terms, Traits, Workbench,
};
use crate::error::Result;
use crate::grid::Symmetry;
use crate::message::{Message, message};
use crate::model::{Instance, Shortcut};
use crate::runtime::{Engine, Limits};
use crate::setting::Setting;

/// A scan shares less with a determinant than another determinant does, so a check waits this long.
const SECONDS_FOR_A_SCAN_TO_CHECK: f64 = 0.5;
/// If the tables of a draw by rank have more states than this in all, coupling is faster.
const MOST_STATES_TO_RANK: u64 = 1 << 22;
/// A plan that takes more bytes than this has far more states than that.
const MOST_BYTES_TO_PLAN: u64 = 256 << 20;

pub(crate) struct DimerBidder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct DeterminantMethod {
    order: EquationOrder,
}

impl Bidder for DimerBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Determinant),
            uses_threads: true,
            ..Traits::NONE
        }
    }

    /// It names what a determinant cannot count, whether or not that matters on this board.
    fn objection(&self, terms: &Terms) -> Option<Message> {
        let instance = terms.instance;
        let mut tiles = instance.tiles.iter().filter(|tile| !tile.is_idle_blank());
        let other: Message = if let Some(condition) = instance.rules.conditions().next() {
            condition.setting().into()
        } else if instance.required.is_some() {
            "optional cells".into()
        } else if tiles.clone().any(|tile| tile.is_blank) {
            Setting::Pack.into()
        } else if let Some(question) = terms.question {
            question.into()
        } else if let Some(symmetry) = terms.symmetry {
            symmetry.into()
        } else if instance.topology.is_twisted() {
            message!("this {}", Setting::Wrap)
        } else if instance.topology.is_torus() && !instance.has_signs_on_torus() {
            "a torus with a side under 3, or with an odd side and holes".into()
        } else if instance.has_supply() {
            "a limited supply (:N)".into()
        } else {
            let tile = tiles.find(|tile| !tile.images[0].is_dimer())?;
            message!("the tile {}", tile.name())
        };
        Some(message!(
            "{} determinant and {} cannot be combined; it counts the tilings of a flat \
             board, a cylinder or a torus by dominoes, lozenges or dihexes",
            Setting::Engine,
            other
        ))
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        let (query, region) = (tender.query, tender.query.region);
        let is_fastest = match query.goal {
            Goal::Find if region.grants(Shortcut::Determinant) && region.has_two_colours() => true,
            Goal::Draw if region.grants(Shortcut::Flips) => {
                if !is_too_large_to_rank(region, tender.bench)? {
                    let remedy = "a much wider board with no holes is drawn in another way, in little memory";
                    tender.bench.remedy = Some(remedy.into());
                    return Ok(None);
                }
                true
            }
            _ => match determinant_route(tender) {
                Some(route) => beats_a_scan(query, &route.scanned(region), &tender.bench.limits)?,
                None => return Ok(None),
            },
        };
        Ok(Some(Price::of_specialist(is_fastest)))
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        match tender.query.goal {
            Goal::Draw => coupling_route(tender),
            _ => Ok(determinant_route(tender)),
        }
    }

    /// The memory of a determinant grows only as the number of cells.
    fn may_have_room(&self, tender: &mut Tender) -> Result<bool> {
        Ok(tender.query.goal.is_total() && tender.failed != Some(Engine::Determinant))
    }

    fn finder(&self) -> Option<FinderOffer> {
        Some(FinderOffer {
            is_exhaustive: false,
            start: |task, limits| Ok(Box::new(Matcher::new(&task.instance, task.seed, limits)?)),
        })
    }

    fn prefers_lengths_apart(&self, tender: &mut Tender) -> Result<bool> {
        let strip = tender.query.region;
        if !strip.grants(Shortcut::Determinant) {
            return Ok(false);
        }
        let cost = DimerCost::of(strip, tender.query.ring);
        let of_all_lengths = cost.seconds_by_determinant() * strip.rows() as f64 / 2.0;
        Ok(cost.states() > FEW_STATES as f64 && of_all_lengths < cost.seconds_by_scan())
    }
}

/// Gives the route by a determinant, if the query is for a count of dimers.
fn determinant_route(tender: &Tender) -> Option<Route> {
    let query = tender.query;
    if !query.goal.is_total() {
        return None;
    }
    // Tiles that are made of blocks are dimers only once they are rewritten, also for a check.
    let rewrite = match tender.named {
        Some(_) => Rewrite::default(),
        None => Rewrite::all_that_help(query.region),
    };
    let thinned = rewrite.thinned(query.region);
    if !thinned.grants(Shortcut::Determinant) {
        return None;
    }
    let [orientation, _] = orientation::best_two(&thinned);
    let order = match query.purpose {
        Purpose::Count => EquationOrder::RowByRow,
        Purpose::Check => EquationOrder::BackAndForth,
    };
    Some(Route {
        orientation,
        rewrite,
        method: Method::Determinant(DeterminantMethod { order }),
    })
}

/// Whether a determinant would be faster than a recurrence, `memo` and `split`.
fn beats_a_scan(query: Query, instance: &Instance, limits: &Limits) -> Result<bool> {
    let cost = DimerCost::of(instance, query.ring);
    let suits_a_recurrence = match StripWorth::of(instance.board.rows(), query.ring) {
        StripWorth::Never => false,
        StripWorth::Within(states) => cost.states() <= states as f64,
        StripWorth::Always => cost.states().is_finite(),
    };
    if suits_a_recurrence && instance.grants(Shortcut::Strip) {
        return Ok(false);
    }
    if instance.board.cols() > MOST_COLS {
        return Ok(true);
    }
    let fits = |bytes: f64| limits.budget.could_hold(bytes as u64);
    let only_a_scan_fits = fits(cost.bytes_by_scan()) && !fits(cost.bytes_to_set_up());
    let patience = match query.purpose {
        Purpose::Count => 0.0,
        Purpose::Check => SECONDS_FOR_A_SCAN_TO_CHECK,
    };
    let is_scan_quicker = cost.seconds_by_scan() <= cost.seconds_by_determinant().max(patience);
    if only_a_scan_fits || is_scan_quicker {
        return Ok(false);
    }
    if instance.is_uniform() {
        return Ok(cost.states() > FEW_STATES as f64);
    }
    // Corridors and frozen parts have fewer states than their width suggests.
    match memo::has_at_most(FEW_STATES, instance, instance.rows(), limits) {
        Err(error) if error.is_for_size() => Ok(true),
        has_few_states => Ok(!has_few_states?),
    }
}

/// Whether a region that grants flips has too many states to be drawn by rank.
fn is_too_large_to_rank(region: &Instance, bench: &Workbench) -> Result<bool> {
    let [orientation, _] = orientation::best_two(region);
    let scanned = region.transformed(orientation);
    // Between two passes, a state has a bit for each crossing and a few for its claim.
    let most_per_row = (scanned.dimer_width() + 3.0).exp2();
    if scanned.rows() as f64 * most_per_row <= MOST_STATES_TO_RANK as f64 {
        return Ok(false);
    }
    let limits = bench.limits.of_trial(MOST_BYTES_TO_PLAN);
    let plan = || {
        let cover = Cover::by_spans(&scanned, Placing::default())?;
        let scheme = schemes::whole(&scanned);
        let mut split = Split::new(cover, scheme, bench.cpu.clone(), &limits.budget)?;
        split.has_more_states_than(MOST_STATES_TO_RANK, &limits)
    };
    match plan() {
        // With less room the plan proves nothing, and what a seed draws must not depend on that.
        Err(error) if error.is_for_size() && limits.budget.limit() < MOST_BYTES_TO_PLAN => {
            Err(bench.limits.budget.refusal(MOST_BYTES_TO_PLAN as f64))
        }
        Err(error) if error.is_for_size() => Ok(true),
        planned => planned,
    }
}

/// The coupling of the region that is about to be drawn, or `None` if that has no tiling.
struct KeptCoupling(Option<Coupling>);

impl Prepared for KeptCoupling {
    fn is_worth_keeping_for(&self, _: &Instance) -> bool {
        false
    }
}

/// Gives the route of a draw by coupling, unless the region turns out to have holes.
fn coupling_route(tender: &mut Tender) -> Result<Option<Route>> {
    let coupling = match Coupling::of(tender.query.region, &tender.bench.limits)? {
        Ok(coupling) => Some(coupling),
        Err(NoCoupling::NoTiling) => None,
        Err(NoCoupling::HasHoles) => {
            tender.bench.remedy = Some("with no holes, a board of this size could be drawn".into());
            return Ok(None);
        }
    };
    tender.bench.keep(KeptCoupling(coupling));
    let order = EquationOrder::RowByRow;
    Ok(Some(Route {
        orientation: Symmetry::IDENTITY,
        rewrite: Rewrite::default(),
        method: Method::Determinant(DeterminantMethod { order }),
    }))
}

struct KeptDeterminant {
    instance: Instance,
    order: EquationOrder,
    determinant: Arc<Determinant>,
}

impl Prepared for KeptDeterminant {
    /// It is small, so it is kept while other regions are counted.
    fn is_worth_keeping_for(&self, _: &Instance) -> bool {
        true
    }
}

impl DeterminantMethod {
    fn determinant(self, instance: &Instance, bench: &mut Workbench) -> Result<Arc<Determinant>> {
        bench.keep_only_for(instance);
        let is_the_one = |it: &KeptDeterminant| (&it.instance, it.order) == (instance, self.order);
        let kept = match bench.take().filter(is_the_one) {
            Some(kept) => kept,
            None => KeptDeterminant {
                determinant: Arc::new(Determinant::of(instance, self.order, &bench.limits)?),
                instance: instance.clone(),
                order: self.order,
            },
        };
        Ok(bench.keep(kept).determinant.clone())
    }
}

impl EngineMethod for DeterminantMethod {
    fn engine(&self) -> Engine {
        Engine::Determinant
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let (ring, budget) = (attempt.query.ring, &attempt.limits.budget);
        DimerCost::of(attempt.instance, ring).refuse_if_endless()?;
        let determinant = self.determinant(attempt.instance, attempt.supervisor.bench())?;
        let mut scan = DeterminantScan::new(&determinant, ring, attempt.cpu, budget);
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot, budget)?;
        }
        attempt.drive(scan, |scan| Tally::weightless(scan.into_count()))
    }

    /// The first prime is timed, if that is quick.
    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast> {
        const PATIENCE_SECONDS: f64 = 0.5;

        let cost = DimerCost::of(instance, ring);
        let threads = cost
            .eliminations()
            .clamp(1.0, bench.cpu.parallelism() as f64);
        let per_thread = cost.unknowns().powi(2) * size_of::<u32>() as f64;
        let mut forecast = Forecast {
            engine: Engine::Determinant,
            states: cost.unknowns(),
            bytes: cost.bytes_to_set_up().max(threads * per_thread),
            seconds: cost.seconds_to_set_up()
                + cost.eliminations() * cost.seconds_per_prime() / threads,
            ..Forecast::default()
        };
        let is_quick = cost.seconds_to_set_up() + cost.seconds_per_prime() < PATIENCE_SECONDS;
        if is_quick && bench.limits.budget.has_room_for(forecast.bytes as u64) {
            let started = bench.limits.control.elapsed();
            let determinant = self.determinant(instance, bench)?;
            let limits = &bench.limits;
            let mut scan = DeterminantScan::new(&determinant, ring, &bench.cpu, &limits.budget);
            let ready = limits.control.elapsed();
            // The equations of the last row take longest, so a whole prime is timed.
            run_for(
                Duration::from_secs_f64(cost.seconds_per_prime()),
                &mut scan,
                limits,
            )?;
            let so_far = (limits.control.elapsed() - ready).as_secs_f64();
            forecast.seconds = (ready - started).as_secs_f64() + so_far / scan.progress();
            forecast.states = scan.effort().peak_states as f64;
        }
        Ok(forecast)
    }

    fn take_up(&mut self, tender: &mut Tender) -> Result<bool> {
        Ok(tender.setup()?.instance.grants(Shortcut::Determinant))
    }

    fn sampling(&self, _: &Instance, bench: &mut Workbench, _: Drive) -> Result<Sampling> {
        let KeptCoupling(coupling) = bench.take().expect("the route came with a coupling");
        Ok(coupling.map_or(Sampling::NoTiling, |coupling| {
            Sampling::Direct(Box::new(move |random, control| {
                coupling.draw(random, control)
            }))
        }))
    }
}
