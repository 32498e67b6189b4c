//! The offer of `search`, which wins where partial tilings are few, or seldom merge.
//!
//! The size of a search is easily guessed, and that of a table of states is not. So the other
//! engines go first, for a small part of the time that the search would take.
//!
//! - On a box of pieces, `memo` counts for that long, and the search follows if it gives up.
//! - Otherwise `split` plans for that long. If the search is taken, it is on trial in its turn.
//! - The rounds that find the fewest tiles take turns with that planning, until either knows its
//!   time.

use std::sync::Arc;
use std::time::Duration;

use super::items::bits_of_matrix;
use super::listing::SearchListing;
use super::method::Branching;
use super::quote::{
    MOST_BITS_UNASKED, Quote, best_quote, final_route, quote_of_rounds, too_many_placements,
};
use super::skyline;
use super::tree::{Pruning, Tree};
use crate::cover::has_many_counters;
use crate::engines::workbench::Prepared;
use crate::engines::{
    Bidder, FinderOffer, FinderTask, Forecast, Goal, LeastWeight, Method, Price, Query, Route,
    Tender, Traits, Workbench, split,
};
use crate::error::Result;
use crate::grid::Symmetry;
use crate::model::Instance;
use crate::runtime::{Engine, Limits};

/// With more tiles than this that are not single cells, only a box of pieces has few enough
/// tilings.
const MOST_LARGER_TILES: u128 = 64;
/// The least and the most head start of the scan, which otherwise is this long for each placement,
/// and for each bit of the matrix.
const HEAD_STARTS: [Duration; 2] = [Duration::from_millis(10), Duration::from_secs(5)];
const TIME_TO_QUOTE_PLACEMENT: Duration = Duration::from_micros(5);
const TIME_TO_QUOTE_BIT: Duration = Duration::from_nanos(10);
/// With no limited tile, a list seldom finds a tiling before the beam does. So it makes no matrix
/// of more bits than this, which take a few milliseconds.
const MOST_BITS_WITH_NO_SUPPLY: u128 = 1 << 23;
/// The scan plans for this share of the time that the search would take.
const SHARE_FOR_PLANNING: f64 = 0.1;
/// A search that is on trial gives up after this many times its guess, and a fifth of a second
/// more.
const OVERRUN: f64 = 10.0;
const LEAST_TRIAL_NANOS: f64 = 2e8;
/// The rounds first look for the fewest tiles for this long, and each turn is twice the last.
const FIRST_TURN: Duration = Duration::from_millis(5);
/// They save nothing while they look, so after a turn of this length a count goes on with them.
const LONGEST_TURN: Duration = Duration::from_secs(2);
/// Once the scan knows its time, the rounds go on for this share of that.
const SHARE_FOR_ROUNDS: f64 = 0.25;

pub(crate) struct SearchBidder;

/// The quote that has won the search a region, by its price or for want of another engine.
struct WinningQuote(Quote);

impl Prepared for WinningQuote {
    fn is_worth_keeping_for(&self, _: &Instance) -> bool {
        false
    }
}

impl Bidder for SearchBidder {
    fn traits(&self) -> Traits {
        Traits {
            name: Some(Engine::Search),
            uses_threads: true,
            ..Traits::NONE
        }
    }

    fn price(&self, tender: &mut Tender) -> Result<Option<Price>> {
        let region = tender.query.region;
        Ok(match tender.query.goal {
            Goal::Count | Goal::Forecast => {
                let quote = quote_if_fastest(tender)?;
                Some(Price::of_specialist(keep(quote, tender)))
            }
            Goal::List if skyline::wants_fewest_tiles(region) => Some(Price::Least),
            Goal::Find if skyline::wants_fewest_tiles(region) => Some(Price::of_specialist(
                region.least_weight_by_area() <= skyline::FEW_TILES,
            )),
            Goal::List if has_many_counters(region) => Some(Price::Least),
            Goal::Find => Some(Price::High),
            Goal::List | Goal::Stage(_) | Goal::EachLength(_) | Goal::Draw => None,
        })
    }

    fn route(&self, tender: &mut Tender) -> Result<Option<Route>> {
        let quote = match tender.bench.take() {
            Some(WinningQuote(quote)) => quote,
            None => match quote_of_rounds(tender, FIRST_TURN)? {
                Some((_, quote)) => quote,
                None => best_quote(tender)?,
            },
        };
        final_route(quote, tender).map(Some)
    }

    fn may_have_room(&self, tender: &mut Tender) -> Result<bool> {
        if !is_open_to(tender) || tender.was_refused(Engine::Search) {
            return Ok(false);
        }
        let quote = match quote_of_rounds(tender, FIRST_TURN)? {
            Some((_, quote)) => Some(quote).filter(|it| it.nanos.is_finite()),
            None => quote_if_feasible(tender)?,
        };
        Ok(keep(quote, tender))
    }

    fn least_weight(&self, tender: &mut Tender, patience: Duration) -> Result<LeastWeight> {
        let told = quote_of_rounds(tender, patience)?;
        Ok(told.map_or(LeastWeight::OutOfReach, |(verdict, _)| verdict))
    }

    fn orientation_to_find(&self, region: &Instance, limits: &Limits) -> Result<Option<Symmetry>> {
        if !skyline::wants_fewest_tiles(region) {
            return Ok(None);
        }
        let [best, _] = skyline::best_orientation(region, &limits.budget)?;
        Ok(Some(best))
    }

    fn finder(&self) -> Option<FinderOffer> {
        Some(FinderOffer {
            is_exhaustive: true,
            start: |task, limits| {
                let tree = tree_to_list(task, limits)?;
                Ok(Box::new(SearchListing::new(
                    tree,
                    task.seed,
                    &limits.budget,
                )?))
            },
        })
    }

    fn guess(&self, whole: &Instance, bench: &mut Workbench) -> Result<Option<Forecast>> {
        if !has_few_tiles(whole) {
            return Ok(None);
        }
        let tender = &mut Tender::new(Query::exact(whole, Goal::Forecast), Engine::Auto, bench);
        if has_many_counters(whole) {
            return forecast_in_a_moment(tender);
        }
        // The other half of the time is for the guess at a scan.
        let patience = tender.bench.limits.control.time_left() / 2;
        Ok(tender.within(patience, forecast_in_a_moment)?.flatten())
    }
}

fn forecast_in_a_moment(tender: &mut Tender) -> Result<Option<Forecast>> {
    /// A sample of this size gives the size of a tree to within a factor of two.
    const SAMPLE_SIZE: usize = 64;

    let region = tender.query.region;
    let is_of_use = |it: &Quote| it.nanos.is_finite() || has_many_counters(region);
    let Some(Quote { route, .. }) = unless_too_large(best_quote(tender))?.filter(is_of_use) else {
        return Ok(None);
    };
    let Method::Search(method) = route.method else {
        unreachable!("the search quotes its own routes");
    };
    unless_too_large(method.time(&route.scanned(region), SAMPLE_SIZE, tender.bench))
}

/// Keeps a quote, if there is one, for the route that is asked for next. It says whether there is.
fn keep(quote: Option<Quote>, tender: &mut Tender) -> bool {
    quote
        .map(|it| tender.bench.keep(WinningQuote(it)))
        .is_some()
}

fn unless_too_large<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.is_for_size() => Ok(None),
        result => result.map(Some),
    }
}

/// Guesses the time of the search on one thread, if it is open to the query and could finish.
pub(crate) fn nanos_if_feasible(tender: &mut Tender) -> Result<Option<f64>> {
    if !is_open_to(tender) || tender.named.is_some() {
        return Ok(None);
    }
    let quote = match quote_of_rounds(tender, FIRST_TURN)? {
        Some((LeastWeight::Known(_), quote)) => Some(quote),
        _ => quote_if_feasible(tender)?,
    };
    Ok(quote.map(|it| it.nanos).filter(|it| it.is_finite()))
}

fn quote_if_feasible(tender: &mut Tender) -> Result<Option<Quote>> {
    if !has_few_tiles(tender.query.region) {
        return Ok(None);
    }
    Ok(unless_too_large(best_quote(tender))?.filter(|it| it.nanos.is_finite()))
}

fn quote_if_fastest(tender: &mut Tender) -> Result<Option<Quote>> {
    let region = tender.query.region;
    let is_box = has_many_counters(region);
    let may_win = has_few_tiles(region) || skyline::wants_fewest_tiles(region);
    if !is_box && (!may_win || !is_open_to(tender) || is_scan_quick(tender)?) {
        return Ok(None);
    }
    if let Some(quote) = rounds_if_fastest(tender)? {
        return Ok(Some(quote));
    }
    if is_box {
        return match tender.failed {
            Some(Engine::Memo) => quote_if_feasible(tender),
            _ => Ok(None),
        };
    }
    let Some(mut quote) = quote_if_feasible(tender)? else {
        return Ok(None);
    };
    if !beats_scan(quote, tender)? {
        return Ok(None);
    }
    if let Method::Search(method) = &mut quote.route.method {
        method.most_nanos = Some((OVERRUN * quote.nanos + LEAST_TRIAL_NANOS) as u64);
    }
    Ok(Some(quote))
}

/// That a search wins on a small part of a board says nothing of the whole, unless the tiles are a
/// box of pieces.
fn is_open_to(tender: &Tender) -> bool {
    let query = tender.query;
    query.goal.is_total() && (!tender.bench.is_on_parts || has_many_counters(query.region))
}

/// Whether a tiling has few enough tiles to choose that a search may be worth a look.
fn has_few_tiles(instance: &Instance) -> bool {
    has_many_counters(instance) || instance.most_tiles_but_single_cells() <= MOST_LARGER_TILES
}

/// Whether the scan is planned, and would be done, in about the time that a quote takes.
fn is_scan_quick(tender: &mut Tender) -> Result<bool> {
    let region = tender.query.region;
    let bits = bits_of_matrix(region).min(MOST_BITS_UNASKED) as u32;
    let placements = (u128::from(bits) / region.board.free_cells().max(1)) as u32;
    let to_quote = TIME_TO_QUOTE_PLACEMENT * placements + TIME_TO_QUOTE_BIT * bits;
    let head_start = to_quote.clamp(HEAD_STARTS[0], HEAD_STARTS[1]);
    Ok(time_of_scan(head_start, tender)?.is_some_and(|scan| scan < head_start))
}

/// Gives the quote of the rounds that find the fewest tiles, if they seem faster than a scan.
fn rounds_if_fastest(tender: &mut Tender) -> Result<Option<Quote>> {
    let mut turn = FIRST_TURN;
    while let Some((verdict, quote)) = quote_of_rounds(tender, turn)? {
        if let LeastWeight::Known(_) = verdict {
            return Ok((quote.nanos.is_finite() && beats_scan(quote, tender)?).then_some(quote));
        }
        match time_of_scan(turn, tender)? {
            Some(Duration::MAX) if turn > LONGEST_TURN => return Ok(Some(quote)),
            Some(scan) if turn > scan.mul_f64(SHARE_FOR_ROUNDS / 2.0) => break,
            _ => turn *= 2,
        }
    }
    Ok(None)
}

fn beats_scan(quote: Quote, tender: &mut Tender) -> Result<bool> {
    let threads = tender.bench.cpu.parallelism() as f64;
    let search = Duration::from_secs_f64(quote.nanos / threads / 1e9);
    let scan = time_of_scan(search.mul_f64(SHARE_FOR_PLANNING), tender)?;
    Ok(scan.is_none_or(|scan| search < scan))
}

/// Gives the time that `split` needs once it has planned, if it can plan within the patience. It is
/// the longest duration if the scan is refused.
fn time_of_scan(patience: Duration, tender: &mut Tender) -> Result<Option<Duration>> {
    let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
    match tender.within(patience, split::seconds_once_planned) {
        Err(error) if error.is_for_size() => Ok(Some(Duration::MAX)),
        seconds => Ok(seconds?.map(duration)),
    }
}

/// Makes the tree that suits the kind of the instance. Its size says little of how soon it has a
/// tiling, and would take longer to guess than many a puzzle takes to solve.
fn tree_to_list(task: &FinderTask, limits: &Limits) -> Result<Arc<dyn Tree>> {
    let instance = &task.instance;
    let tree = |branching: Branching| branching.tree(instance, Pruning::DeadEnds, limits);
    if skyline::wants_fewest_tiles(instance) {
        let tiles = task.most_weight.try_into().unwrap_or(u32::MAX);
        return tree(Branching::Deepening { tiles });
    }
    if skyline::suits(instance) && has_many_counters(instance) {
        return tree(Branching::Skyline);
    }
    let most_bits = if instance.has_supply() && has_few_tiles(instance) {
        MOST_BITS_UNASKED
    } else {
        MOST_BITS_WITH_NO_SUPPLY
    };
    let by_items = || match bits_of_matrix(instance) <= most_bits {
        true => tree(Branching::Items { pivot: None }),
        false => Err(too_many_placements()),
    };
    if instance.lattice().has_layers() {
        return by_items();
    }
    unless_too_large(tree(Branching::Rows))?.map_or_else(by_items, Ok)
}
