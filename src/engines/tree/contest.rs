//! Decides between a tree and a scan of rows.
//!
//! Either knows its cost once it has a plan, but a plan may take long, and a guess may be far out.
//! So they take turns. After a short head start for the scan, the search for a tree gets a small
//! part of the time that the scan is guessed to take. Then the scan plans, and if that overruns the
//! guess several times, the guess is raised and the tree has another turn. Once a tree is known,
//! the scan has half of its time to beat it.

use std::time::Duration;

use super::chosen::{ChosenTree, Wish};
use super::kept::{KeptTree, tree_of_hopeless_part};
use super::rival;
use crate::cover::explicit::{ExplicitCover, PlacedCover};
use crate::cover::has_many_counters;
use crate::engines::{Goal, Purpose, Tender, memo, search, split};
use crate::error::Result;
use crate::model::Instance;

// All times here are in nanoseconds.
/// A scan that is guessed to take less than this may yet be planned within the head start, which is
/// too short for a user to notice.
const MOST_DOUBTFUL_GUESS: f64 = 1e11;
const HEAD_START: f64 = 2e7;
/// In the first turn, the scan is taken to last at least and at most this long.
const FIRST_BOUNDS: [f64; 2] = [1e7, 4e8];
/// The most is this much more for each cell, so that a large board has time for a few orders.
const FIRST_BOUND_PER_CELL: f64 = 4e4;
/// The scan gives way after planning for this many times its guess.
const OVERRUN: f64 = 2.0;
/// The search for a tree gets this share of the scan's time.
const SHARE_OF_SEARCH: f64 = 0.25;
/// If a depth-first search could count the board, no later turn is longer than this share of that.
const SHARE_AGAINST_SEARCH: f64 = 0.1;
/// A scan that is quicker than this would gain nothing from a tree.
const LEAST_TO_BEAT: f64 = 2e7;
/// A scan shares less with a tree than another tree does, so a check waits this long for one.
const PATIENCE_OF_CHECK: f64 = 2e8;
/// If the model says that a tree is this many times as fast, the scan is not even planned.
const GAIN_PAST_DOUBT: f64 = 30.0;
/// A draw by a scan keeps its tables in limbs, so it takes this many times as long as a count.
const COST_OF_DRAW_BY_SCAN: f64 = 5.0;

/// Whether a tree of the instance is faster than a scan. That tree is then on the bench.
pub(super) fn tree_wins(tender: &mut Tender, instance: &Instance) -> Result<bool> {
    let (query, limits) = (tender.query, &tender.bench.limits.clone());
    // A shard comes back for each of its primes.
    if let Some(known) = KeptTree::take_final(instance, query.purpose, tender.bench) {
        let known = tender.bench.keep(known);
        return Ok(known.tree.fits(query.ring, &limits.budget));
    }
    if !rival::is_worth_a_look(instance) || is_small_box_of_pieces(tender)? {
        return Ok(false);
    }
    let kept = |tree| KeptTree::new(instance, query.purpose, tree);
    let wish = Wish::unrivalled(query.ring, query.purpose, query.goal);
    if let Some(hopeless) = tree_of_hopeless_part(instance, wish, limits)? {
        tender.bench.keep(kept(hopeless));
        return Ok(false);
    }
    let cover = &PlacedCover::of(instance, limits)?.cover;
    let guess = rival::nanos_of_scan(query, instance, cover);
    let contest = Contest {
        instance,
        cover,
        wish,
        guess,
    };
    let winner = match (query.goal, query.purpose) {
        (_, Purpose::Check) if guess < PATIENCE_OF_CHECK => None,
        (Goal::Draw, _) => tree_to_draw(cover, wish, guess, tender)?,
        _ => contest.winning_tree(tender)?,
    };
    let Some(tree) = winner else {
        return Ok(false);
    };
    tender.bench.keep(kept(tree));
    Ok(true)
}

/// Whether the tiles are a box of pieces that a search would be through in about a second.
fn is_small_box_of_pieces(tender: &mut Tender) -> Result<bool> {
    const MOST_NANOS: f64 = 1e9;

    Ok(has_many_counters(tender.query.region)
        && search::nanos_if_feasible(tender)?.is_some_and(|nanos| nanos < MOST_NANOS))
}

/// Whether a depth-first search would be through too soon to be worth a turn with this bound.
fn is_search_sooner(bound: f64, tender: &mut Tender) -> Result<bool> {
    let nanos = search::nanos_if_feasible(tender)?;
    Ok(nanos.is_some_and(|nanos| SHARE_AGAINST_SEARCH * nanos < bound))
}

/// What a seed draws must not depend on the clock, so a draw goes by the model alone.
fn tree_to_draw(
    cover: &ExplicitCover,
    wish: Wish,
    guess: f64,
    tender: &Tender,
) -> Result<Option<ChosenTree>> {
    let rival_nanos = guess * COST_OF_DRAW_BY_SCAN;
    let wish = Wish {
        rival_nanos,
        ..wish
    };
    let tree = ChosenTree::find(cover, wish, &tender.bench.limits)?;
    let is_faster = tree.is_ready() && tree.nanos().max(tree.guessed_nanos()) < rival_nanos;
    Ok(is_faster.then_some(tree))
}

struct Contest<'a> {
    instance: &'a Instance,
    cover: &'a ExplicitCover,
    wish: Wish,
    /// The time of the scan, by the model.
    guess: f64,
}

impl Contest<'_> {
    /// Gives the tree, if it is the faster.
    fn winning_tree(&self, tender: &mut Tender) -> Result<Option<ChosenTree>> {
        let mut bound = self.first_bound();
        if self.guess < MOST_DOUBTFUL_GUESS
            && let Some(scan) = nanos_of_scan(HEAD_START, tender)?
        {
            if scan < LEAST_TO_BEAT {
                return Ok(None);
            }
            bound = bound.min(scan);
        }
        loop {
            let tree = self.look(self.guess.max(bound), bound, tender)?;
            let is_usable = self.is_usable(&tree, tender);
            if is_usable && self.is_past_doubt(&tree) {
                return Ok(Some(tree));
            }
            let tree_nanos = if is_usable {
                tree.nanos()
            } else {
                f64::INFINITY
            };
            if tree_nanos / 2.0 <= OVERRUN * bound {
                let scan = nanos_of_scan(tree_nanos / 2.0, tender)?;
                return Ok(scan.is_none_or(|scan| tree_nanos < scan).then_some(tree));
            }
            // The scan may need the tree's memory.
            let (seeming_nanos, is_past_doubt) = (tree.nanos(), self.is_past_doubt(&tree));
            drop(tree);
            let Some(scan) = nanos_of_scan(OVERRUN * bound, tender)? else {
                bound *= 2.0 * OVERRUN;
                if is_search_sooner(bound, tender)? {
                    return Ok(None);
                }
                continue;
            };
            let last_bound = self.last_bound(scan, seeming_nanos);
            if scan < tree_nanos && last_bound < LEAST_TO_BEAT.max(2.0 * bound) {
                return Ok(None);
            }
            // With the scan's time known, only a search that is faster than both is a reason to
            // stop.
            if is_search_sooner(SHARE_AGAINST_SEARCH * scan.min(seeming_nanos), tender)? {
                return Ok(None);
            }
            let tree = self.look(scan, last_bound, tender)?;
            if self.is_usable(&tree, tender) {
                return Ok((tree.nanos() < scan).then_some(tree));
            }
            let mut kept = KeptTree::new(self.instance, self.wish.purpose, tree);
            kept.is_far_smaller = is_past_doubt;
            tender.bench.keep(kept);
            return Ok(None);
        }
    }

    /// The model is fitted to the plane, and knows nothing of what rules and supplies forbid.
    fn is_model_sound(&self) -> bool {
        let instance = self.instance;
        instance.rules.is_empty() && !instance.has_supply() && !instance.lattice().has_layers()
    }

    fn is_past_doubt(&self, tree: &ChosenTree) -> bool {
        self.is_model_sound() && tree.guessed_nanos() * GAIN_PAST_DOUBT < self.guess
    }

    /// Gives the time that the scan is taken to last in the first turn.
    fn first_bound(&self) -> f64 {
        let [least, most] = FIRST_BOUNDS;
        if !self.is_model_sound() {
            return least;
        }
        let most = most + FIRST_BOUND_PER_CELL * self.cover.items.cells as f64;
        self.guess.clamp(least, most)
    }

    /// Gives the bound of the last turn, when the scan's time is known, or infinite if it has been
    /// refused. The further behind the best tree seems, the less a longer search may hope for.
    fn last_bound(&self, scan: f64, seeming_nanos: f64) -> f64 {
        if self.is_model_sound() && scan < seeming_nanos {
            scan * (scan / seeming_nanos)
        } else {
            scan
        }
    }

    fn look(&self, rival_nanos: f64, bound: f64, tender: &Tender) -> Result<ChosenTree> {
        let wish = Wish {
            rival_nanos,
            most_nanos: SHARE_OF_SEARCH * bound,
            ..self.wish
        };
        ChosenTree::find(self.cover, wish, &tender.bench.limits)
    }

    /// A forecast is wanted even of a count that would not fit.
    fn is_usable(&self, tree: &ChosenTree, tender: &Tender) -> bool {
        match self.wish.goal {
            Goal::Forecast => tree.is_ready(),
            _ => tree.fits(self.wish.ring, &tender.bench.limits.budget),
        }
    }
}

/// Gives the time that the best scan still needs, if it can be found within the patience. It is
/// infinite if the scan is refused.
fn nanos_of_scan(patience: f64, tender: &mut Tender) -> Result<Option<f64>> {
    let patience = Duration::try_from_secs_f64(patience / 1e9).unwrap_or(Duration::MAX);
    let seconds = tender.within(patience, |tender| {
        match has_many_counters(tender.query.region) {
            true => memo::seconds_by_trial(tender),
            false => split::seconds_once_planned(tender),
        }
    });
    match seconds {
        Err(error) if error.is_for_size() => Ok(Some(f64::INFINITY)),
        seconds => Ok(seconds?.map(|seconds| seconds * 1e9)),
    }
}
