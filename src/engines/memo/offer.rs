//! The offer of `memo`. It wins where states are few, and where many limited tiles would shatter
//! the groups of `split`.
//!
//! The number of states cannot be told without making them. So a count by `memo` is on trial: it
//! gives up at the size past which the next engine would be faster.

use serde::{Deserialize, Serialize};

use super::columns::ColumnScan;
use super::row_graphs::RowGraphs;
use super::scan::Memo;
use crate::arith::{Ring, Track};
use crate::cover::{
    Cover, MANY_COUNTER_VALUES, SiteOrder, has_many_counters, refuse_if_wide_and_hopeless,
};
use crate::engines::route::{Drive, DriveRows, EngineMethod};
use crate::engines::scan::run_to_end;
use crate::engines::{
    Attempt, Bidder, Fate, Forecast, Goal, Method, Price, Purpose, Query, Route, Sampling, Status,
    Tender, Traits, Workbench, search, split,
};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Engine, Limits};

/// Up to this many states, `memo` is done before `split` has planned.
pub(crate) const FEW_STATES: usize = 150;
/// Up to this many states, one scan by `memo` beats a scan by `split` for each length or each
/// prime.
const MOST_STATES_BEFORE_MANY_SCANS: usize = 20_000;
/// Up to this many states, `memo` beats a `split` that must plan about as many.
const MOST_STATES_WITHOUT_CUT: usize = 2_000_000;
/// On fewer columns than this, a row from both edges is just a row from the left.
const LEAST_COLS_FOR_BOTH_EDGES: usize = 3;
/// In its first rows, `memo` gains a state in a tenth of this many nanoseconds.
const NANOS_PER_STATE_ON_TRIAL: f64 = 3200.0;
/// So if `memo` gives way to a search, it does so after about this share of the search's time.
const SHARE_OF_TRIAL_AGAINST_SEARCH: f64 = 0.1;
/// Against a smaller search, `memo` would take longer to find its dead ends than it is tried for.
const LEAST_NANOS_TO_AVOID_DEAD_ENDS: f64 = 8e9;
/// Beside its key, a state takes at least one word of count and one word of index.
const LEAST_WORDS_BESIDE_KEY: u64 = 2;

pub(crate) struct MemoBidder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct MemoMethod {
    pub order: SiteOrder,
    /// If this is a number, the scan gives up when it holds more states, and is routed again.
    pub most_states: Option<usize>,
    /// Whether the profiles that lead nowhere are found first.
    pub avoids_dead_ends: bool,
}

impl Bidder for MemoBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Memo),
            scans_rows: true,
            keeps_columns: true,
            ..Traits::NONE
        }
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        let query = tender.query;
        if query.goal.needs_finder() {
            return Ok(None);
        }
        if query.region.columns.is_some() {
            return Ok(Some(Price::Least));
        }
        let instance = &tender.setup()?.instance;
        let few_states = most_states_to_win(instance, query.ring);
        let has_few_states = |rows, limits| has_at_most(few_states, instance, rows, limits);
        let is_fastest = match query.goal {
            _ if suits_pieces(query, instance) || !split::takes(query.goal, instance) => true,
            // A check takes `split`, which shares least with `memo` and can be cut in a new place.
            Goal::Count | Goal::Forecast if query.purpose == Purpose::Check => false,
            Goal::Count | Goal::Forecast if split::is_planned(instance, tender.bench) => false,
            // A count finds out by trying, and the other goals by a trial of the first rows.
            Goal::Count => true,
            Goal::Forecast => {
                has_few_states(rows_to_foretell_count(instance), &tender.bench.limits)?
            }
            _ => has_few_states(trial_rows(instance), &tender.bench.limits)?,
        };
        Ok(Some(Price::of_specialist(is_fastest)))
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let (query, setup) = (tender.query, tender.setup()?);
        let instance = &setup.instance;
        let mut method = MemoMethod::plain(instance);
        if query.purpose == Purpose::Check {
            method.order = SiteOrder::FromBothEdges;
        }
        // What is a dead end for the longest board may be a tiling of a shorter one.
        if matches!(query.goal, Goal::EachLength(_)) {
            method.avoids_dead_ends = false;
        }
        let is_on_trial = tender.named != Some(Engine::Memo)
            && tender.states_without_room.is_none()
            && instance.columns.is_none();
        if is_on_trial && suits_pieces(query, instance) {
            if let Some(nanos) = search::nanos_if_feasible(tender)? {
                method.most_states = Some(states_against_search(nanos));
                method.avoids_dead_ends = nanos >= LEAST_NANOS_TO_AVOID_DEAD_ENDS;
            }
        } else if is_on_trial && query.goal == Goal::Count {
            let mut most_states = most_states_to_win(instance, query.ring);
            if most_states == MOST_STATES_WITHOUT_CUT
                && let Some(nanos) = search::nanos_if_feasible(tender)?
            {
                most_states = states_against_search(nanos).clamp(FEW_STATES, most_states);
            }
            method.most_states = Some(most_states);
        }
        Ok(Some(setup.route(Method::Memo(method))))
    }

    /// Where groups are tiny, the tapes and padding of `split` take more room than a hash table.
    fn may_have_room(&self, tender: &mut Tender) -> Result<bool> {
        // What a seed draws must not depend on the budget, so only a count falls back on this.
        let (Some(states), Goal::Count) = (tender.states_without_room, tender.query.goal) else {
            return Ok(false);
        };
        let cover = Cover::by_rows(&tender.setup()?.instance, SiteOrder::LeftToRight)?;
        let words_per_state = cover.words() as u64 + LEAST_WORDS_BESIDE_KEY;
        let bytes = states.saturating_mul(words_per_state * size_of::<u64>() as u64);
        Ok(tender.bench.limits.budget.has_room_for(bytes))
    }

    /// Under a rule only `memo` can share a scan, and with many states that is too slow.
    fn prefers_lengths_apart(&self, tender: &mut Tender) -> Result<bool> {
        let (strip, limits) = (tender.query.region, &tender.bench.limits);
        if strip.rules.is_empty() || tender.named.is_some() {
            return Ok(false);
        }
        refuse_if_wide_and_hopeless(strip, limits)?;
        Ok(!has_at_most(
            MOST_STATES_BEFORE_MANY_SCANS,
            strip,
            trial_rows(strip),
            limits,
        )?)
    }
}

/// Whether the tiles are a box of pieces that `memo` may take. A check may follow a count by `memo`
/// of the very same instance, so it needs room for another order of the sites.
fn suits_pieces(query: Query, instance: &Instance) -> bool {
    let is_new_work =
        query.purpose == Purpose::Count || instance.cols() >= LEAST_COLS_FOR_BOTH_EDGES;
    is_new_work && has_many_counters(instance)
}

/// Gives the states at which `memo` gives way to a search that takes so long.
fn states_against_search(nanos: f64) -> usize {
    (nanos / NANOS_PER_STATE_ON_TRIAL) as usize
}

/// Gives the most states with which `memo` is faster than `split`.
fn most_states_to_win(instance: &Instance, ring: Ring) -> usize {
    if ring == Ring::Exact && split::outgrows_limbs(instance) {
        MOST_STATES_BEFORE_MANY_SCANS
    } else if split::gains_nothing_by_cut(instance) {
        MOST_STATES_WITHOUT_CUT
    } else {
        FEW_STATES
    }
}

/// Gives the rows of a trial that tells whether a scan has few states.
fn trial_rows(instance: &Instance) -> usize {
    /// Where rows are alike, the states have all appeared after a few tiles' heights.
    const TILES_DEEP: usize = 4;
    /// Where they are not, this many more rows take a few milliseconds, and cover most boards
    /// whole.
    const FURTHER_ROWS: usize = 256;

    TILES_DEEP * instance.reach() + FURTHER_ROWS
}

/// Gives the rows of a trial that gives up exactly if a count would.
fn rows_to_foretell_count(instance: &Instance) -> usize {
    if !instance.is_uniform() {
        return instance.rows();
    }
    // All rows are alike, so new states come only from counters, which may take a tile each.
    trial_rows(instance) + MANY_COUNTER_VALUES * instance.reach()
}

/// Whether the first rows have at most so many states. It scans them with counts that cost nothing.
pub(crate) fn has_at_most(
    states: usize,
    instance: &Instance,
    rows: usize,
    limits: &Limits,
) -> Result<bool> {
    let weightless = Instance {
        track: Track::Plain,
        ..instance.clone()
    };
    let cover = Cover::by_rows(&weightless, SiteOrder::LeftToRight)?;
    let mut trial = Memo::new(&cover, Ring::Modulo(1), &limits.budget)?;
    trial.stop_after(rows);
    trial.give_up_past(Some(states));
    Ok(run_to_end(&mut trial, limits)? == Status::Finished)
}

/// Gives the seconds that a count takes, by making it with counts that cost nothing.
pub(crate) fn seconds_by_trial(tender: &mut Tender) -> Result<f64> {
    let limits = &tender.bench.limits.clone();
    let started = limits.control.elapsed();
    let instance = &tender.setup()?.instance;
    has_at_most(usize::MAX, instance, instance.rows(), limits)?;
    Ok((limits.control.elapsed() - started).as_secs_f64())
}

impl MemoMethod {
    /// Gives the method that scans from the left and never gives up.
    pub fn plain(instance: &Instance) -> Self {
        Self {
            order: SiteOrder::LeftToRight,
            most_states: None,
            avoids_dead_ends: has_many_counters(instance),
        }
    }

    pub(super) fn scan<'a>(
        self,
        cover: &'a Cover,
        ring: Ring,
        limits: &Limits,
    ) -> Result<Memo<'a>> {
        let mut scan = Memo::new(cover, ring, &limits.budget)?;
        scan.give_up_past(self.most_states);
        if self.avoids_dead_ends {
            scan.avoid_dead_ends(limits)?;
        }
        Ok(scan)
    }
}

impl EngineMethod for MemoMethod {
    fn engine(&self) -> Engine {
        Engine::Memo
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        if self.most_states.is_some() && has_many_counters(attempt.instance) {
            attempt.share = attempt.share.between(0.0, SHARE_OF_TRIAL_AGAINST_SEARCH);
        }
        let cover = Cover::by_rows(attempt.instance, self.order)?;
        if attempt.instance.columns.is_some() {
            let mut scan = ColumnScan::new(&cover, attempt.query.ring, &attempt.limits.budget);
            if let Some(snapshot) = attempt.snapshot.take() {
                scan.restore(snapshot)?;
            }
            return attempt.drive(scan, |scan| scan.tally());
        }
        let mut scan = self.scan(&cover, attempt.query.ring, attempt.limits)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot, &attempt.limits.budget)?;
        }
        attempt.drive(scan, |scan| scan.tally())
    }

    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast> {
        let cover = Cover::by_rows(instance, self.order)?;
        match self.most_states {
            _ if instance.columns.is_some() => self.forecast_columns(&cover, ring, bench),
            Some(_) => self.forecast_trial(&cover, ring, &bench.limits),
            None => self.forecast_whole_scan(&cover, instance, ring, bench),
        }
    }

    /// Once `memo` is asked for by name, it is no longer on trial.
    fn take_up(&mut self, tender: &mut Tender) -> Result<bool> {
        if tender.named.is_some() {
            self.most_states = None;
        }
        Ok(true)
    }

    fn scan_lengths(
        &self,
        instance: &Instance,
        rows: usize,
        ring: Ring,
        bench: &mut Workbench,
        drive: DriveRows,
    ) -> Result<()> {
        let cover = Cover::by_rows(instance, self.order)?;
        let mut scan = self.scan(&cover, ring, &bench.limits)?;
        scan.stop_after(rows);
        drive(&mut scan)
    }

    fn sampling(&self, instance: &Instance, _: &mut Workbench, drive: Drive) -> Result<Sampling> {
        let mut scan = RowGraphs::new(Cover::by_rows(instance, self.order)?);
        drive(&mut scan)?;
        Ok(Sampling::ByRank(Box::new(scan)))
    }
}
