//! Chooses what to branch on, by guessing the time of each tree that suits the region.

use std::sync::Arc;
use std::time::Duration;

use super::items::{ItemTree, Matrix, Symmetries, bits_of_matrix};
use super::method::{Branching, SearchMethod};
use super::probe::probe;
use super::scan::branches_for;
use super::size::{MOST_NANOS, Survey};
use super::skyline;
use super::tree::{Pruning, Tree};
use crate::cover::has_many_counters;
use crate::engines::setup::{Rewrite, Setup, orientation};
use crate::engines::workbench::Prepared;
use crate::engines::{LeastWeight, Method, Purpose, Route, Tender};
use crate::error::{Error, Result};
use crate::model::Instance;

// All times here are in nanoseconds.
/// Another tree is not made and sampled, which takes some milliseconds, to beat a time under this.
const LEAST_TO_BEAT: f64 = 1e8;
/// A tree that seems this many times as slow as the best is not sampled to its end.
const LOSS_PAST_DOUBT: f64 = 4.0;
/// The pivots are compared during this share of the time that the search is guessed to take.
const SHARE_FOR_PIVOTS: f64 = 0.08;
/// Half of that is for the heats, whose samples give a time to within a half or so. The rest is for
/// the final, whose largest samples give it to within a tenth.
const SAMPLE_OF_HEATS: usize = 128;
const FINALISTS: usize = 4;
const MOST_SAMPLE_OF_FINAL: usize = 2048;
/// A node of a sample takes about this long, since it is reached from the root.
const NANOS_PER_SAMPLED_NODE: f64 = 4000.0;
/// Unless the search is asked for by name, it makes no matrix of more bits than this, which take
/// some hundreds of mebibytes.
pub(super) const MOST_BITS_UNASKED: u128 = 1 << 30;

/// A route of the search, and the time that it is guessed to take on one thread.
#[derive(Clone, Copy)]
pub(super) struct Quote {
    pub route: Route,
    /// It is infinite for a search that would take days.
    pub nanos: f64,
}

/// The best quote for a region, which both the price and the route depend on.
struct KeptQuote {
    region: Instance,
    purpose: Purpose,
    quote: Quote,
}

impl Prepared for KeptQuote {
    fn is_worth_keeping_for(&self, _: &Instance) -> bool {
        true
    }
}

/// Gives the quote of the fastest tree. It fails for size if no tree can be made.
pub(super) fn best_quote(tender: &mut Tender) -> Result<Quote> {
    let (region, purpose) = (tender.query.region, tender.query.purpose);
    if let Some(kept) = tender.bench.find::<KeptQuote>()
        && (&kept.region, kept.purpose) == (region, purpose)
    {
        return Ok(kept.quote);
    }
    let mut quotes = Quotes::default();
    let [first, second] = match region.lattice().has_layers() {
        true => [Quotes::by_items, Quotes::by_rows],
        false => [Quotes::by_rows, Quotes::by_items],
    };
    for add in [Quotes::by_skyline, first, second] {
        if quotes.best_nanos() < LEAST_TO_BEAT {
            break;
        }
        match add(&mut quotes, tender) {
            Err(error) if error.is_for_size() => quotes.refusal = Some(error),
            added => added?,
        }
    }
    let Some(quote) = quotes.best else {
        return Err(quotes.refusal.expect("the items give a quote or a refusal"));
    };
    tender.bench.keep(KeptQuote {
        region: region.clone(),
        purpose,
        quote,
    });
    Ok(quote)
}

/// Looks for the fewest tiles for at most so long. It gives the verdict with a quote for the rounds
/// from there, or `None` if they are no help.
pub(super) fn quote_of_rounds(
    tender: &mut Tender,
    patience: Duration,
) -> Result<Option<(LeastWeight, Quote)>> {
    if !skyline::wants_fewest_tiles(tender.query.region) {
        return Ok(None);
    }
    let setup = setup_for_skyline(tender)?;
    let verdict = probe(
        &setup.instance,
        pruning_for(tender.query.purpose),
        patience,
        tender.bench,
    )?;
    let (LeastWeight::Known(tiles) | LeastWeight::AtLeast(tiles)) = verdict else {
        return Ok(None);
    };
    let mut quotes = Quotes::default();
    quotes.add_branching(
        Branching::Deepening {
            tiles: tiles as u32,
        },
        &setup,
        tender,
    )?;
    Ok(quotes.best.map(|quote| (verdict, quote)))
}

/// Gives the route of a quote that has won. For a long search, it first compares the pivots.
pub(super) fn final_route(quote: Quote, tender: &Tender) -> Result<Route> {
    let Quote { mut route, nanos } = quote;
    let (instance, limits) = (&route.scanned(tender.query.region), &tender.bench.limits);
    let Method::Search(SearchMethod {
        branching: Branching::Items { pivot: Some(pivot) },
        ..
    }) = &mut route.method
    else {
        return Ok(route);
    };
    // This is the sample that could be afforded if it were all for one pivot.
    let per_unit = instance.most_tiles() as f64 * NANOS_PER_SAMPLED_NODE;
    let affordable = (SHARE_FOR_PIVOTS * nanos / per_unit) as usize;
    let entrants = affordable / 2 / SAMPLE_OF_HEATS;
    if entrants < 2 || nanos.is_infinite() {
        return Ok(route);
    }
    let matrix = Arc::new(Matrix::new(instance, limits)?);
    let symmetries = Symmetries::of(&matrix);
    let fastest_first = |pivots: &[u32], most: usize, sample_size| -> Result<Vec<u32>> {
        let mut survey = Survey {
            sample_size,
            most_nanos: MOST_NANOS,
        };
        let mut timed = Vec::new();
        for &pivot in pivots.iter().take(most) {
            let tree = tree_around(Some(pivot), &matrix, &symmetries);
            let nanos = survey.guess_nanos(&tree, &limits.control)?;
            survey.most_nanos = survey.most_nanos.min(LOSS_PAST_DOUBT * nanos);
            timed.push((nanos, pivot));
        }
        timed.sort_by(|one, other| one.0.total_cmp(&other.0));
        Ok(timed.into_iter().map(|(_, pivot)| pivot).collect())
    };
    // The best of many rough guesses is often just the luckiest, so the best few meet again.
    let ranked = fastest_first(&symmetries.pivots(), entrants, SAMPLE_OF_HEATS)?;
    let sample_of_final = (affordable / 2 / FINALISTS.min(ranked.len())).min(MOST_SAMPLE_OF_FINAL);
    *pivot = fastest_first(&ranked, FINALISTS, sample_of_final)?[0];
    Ok(route)
}

fn tree_around(pivot: Option<u32>, matrix: &Arc<Matrix>, symmetries: &Symmetries) -> Arc<dyn Tree> {
    let orbits = pivot.map(|it| symmetries.orbits(it).expect("it is a pivot"));
    Arc::new(ItemTree::new(matrix.clone(), orbits))
}

/// A tree needs the region's own cells and tiles, but for rows and columns that can be taken out.
fn thinning(tender: &Tender) -> Rewrite {
    Rewrite::choose(tender.query).thinning()
}

/// A check takes the next best of two orientations.
fn one_of<T>([best, next]: [T; 2], purpose: Purpose) -> T {
    match purpose {
        Purpose::Count => best,
        Purpose::Check => next,
    }
}

pub(super) fn setup_for_skyline(tender: &Tender) -> Result<Setup> {
    let (query, rewrite) = (tender.query, thinning(tender));
    let thinned = rewrite.thinned(query.region);
    let orientations = skyline::best_orientation(&thinned, &tender.bench.limits.budget)?;
    Ok(Setup::new(
        query.region,
        rewrite,
        one_of(orientations, query.purpose),
    ))
}

/// A check takes none of the count's shortcuts.
fn pruning_for(purpose: Purpose) -> Pruning {
    one_of([Pruning::Full, Pruning::None], purpose)
}

pub(super) fn too_many_placements() -> Error {
    Error::size("the board has too many placements to search")
}

#[derive(Default)]
struct Quotes {
    best: Option<Quote>,
    refusal: Option<Error>,
}

impl Quotes {
    fn best_nanos(&self) -> f64 {
        self.best.map_or(f64::INFINITY, |it| it.nanos)
    }

    fn survey(&self) -> Survey {
        Survey {
            most_nanos: MOST_NANOS.min(LOSS_PAST_DOUBT * self.best_nanos()),
            ..Survey::QUICK
        }
    }

    fn add(&mut self, branching: Branching, nanos: f64, setup: &Setup, purpose: Purpose) {
        let route = setup.route(Method::Search(SearchMethod {
            branching,
            pruning: pruning_for(purpose),
            branches: branches_for(nanos),
            most_nanos: None,
        }));
        if self.best.is_none_or(|best| nanos < best.nanos) {
            self.best = Some(Quote { route, nanos });
        }
    }

    fn add_branching(
        &mut self,
        branching: Branching,
        setup: &Setup,
        tender: &Tender,
    ) -> Result<()> {
        let (purpose, limits) = (tender.query.purpose, &tender.bench.limits);
        let tree = branching.tree(&setup.instance, pruning_for(purpose), limits)?;
        let nanos = self.survey().guess_nanos(&tree, &limits.control)?;
        self.add(branching, nanos, setup, purpose);
        Ok(())
    }

    fn by_skyline(&mut self, tender: &mut Tender) -> Result<()> {
        if !skyline::suits(tender.query.region) {
            return Ok(());
        }
        self.add_branching(Branching::Skyline, &setup_for_skyline(tender)?, tender)
    }

    fn by_rows(&mut self, tender: &mut Tender) -> Result<()> {
        // Unless many supplies keep its nodes apart, a DP merges this very tree, and is faster.
        if tender.named.is_none() && !has_many_counters(tender.query.region) {
            return Ok(());
        }
        let setup = tender.setup()?;
        self.add_branching(Branching::Rows, &setup, tender)
    }

    fn by_items(&mut self, tender: &mut Tender) -> Result<()> {
        let (query, limits) = (tender.query, &tender.bench.limits);
        let rewrite = thinning(tender);
        let orientations = orientation::best_two(&rewrite.thinned(query.region));
        let setup = Setup::new(query.region, rewrite, one_of(orientations, query.purpose));
        if tender.named.is_none() && bits_of_matrix(&setup.instance) > MOST_BITS_UNASKED {
            return Err(too_many_placements());
        }
        let matrix = Arc::new(Matrix::new(&setup.instance, limits)?);
        let symmetries = Symmetries::of(&matrix);
        let pivot = one_of([symmetries.pivots().first().copied(), None], query.purpose);
        let tree = tree_around(pivot, &matrix, &symmetries);
        let nanos = self.survey().guess_nanos(&tree, &limits.control)?;
        self.add(Branching::Items { pivot }, nanos, &setup, query.purpose);
        Ok(())
    }
}
