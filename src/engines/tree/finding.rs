//! Finds a good tree, in a time that is in proportion to the count's.
//!
//! Trees are made and compared by the guesses of the size model, which take no time. The best is
//! then planned, which gives its true cost, and that says whether to look further. All work is
//! counted in rough nanoseconds and never timed, so the same tree is found on every machine.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::annealing::anneal;
use super::join_tree::{Candidate, eliminate};
use super::layout::Layout;
use super::levels::item_order;
use super::neighbours::Neighbours;
use super::orders::{self, Direction};
use super::plan::{Cutoff, Plan, Planned};
use super::scope::SizeModel;
use crate::cover::explicit::ExplicitCover;
use crate::engines::Purpose;
use crate::error::Result;
use crate::runtime::Limits;

/// The search takes this share of the time of a short count.
const SHARE_OF_COUNT: f64 = 0.25;
/// Past a count of this many nanoseconds, the search grows only as the square root of that time.
const LONG_COUNT: f64 = 1e9;
/// While no tree seems to fit the memory, the search gives up after this long.
const PATIENCE: f64 = 4e8;
/// If the best seems this many times too large, no search will help, and it gets this long.
const HOPELESS_EXCESS: f64 = 1e5;
const PATIENCE_IF_HOPELESS: f64 = 5e7;
/// On a large board it gets this much more for each cell, which is enough for a few orders.
const PATIENCE_PER_CELL: f64 = 2e4;
/// An order is dropped as soon as it seems to need tables of this many keys.
const HOPELESS_KEYS: f64 = (1_u128 << 64) as f64;
/// Neighbours that take longer than this to list would delay a refusal.
const DEAR_NEIGHBOURS: f64 = 1e8;
/// The size model may be out by this factor.
const DOUBT: f64 = 16.0;
/// It may overrate a path by this factor, beside another tree. One that seems within the second
/// factor of the best is the first to be planned.
const PATH_DOUBT: f64 = 1000.0;
const CLOSE: f64 = 3.0;
/// A step of planning takes this long, and this much more once it is turned into terms.
const NANOS_PER_STEP: f64 = 90.0;
const NANOS_PER_STEP_OF_TERMS: f64 = 130.0;
/// An order is made, or the items of a tree are ordered, in this long for each pair of neighbours.
const NANOS_PER_PAIR: f64 = 30.0;
const NANOS_PER_CELL: f64 = 200.0;
/// The first growth and the first sweep are always tried.
const LEAST_MOVES: usize = 2;
/// Shorter annealing than this gains little.
const LEAST_ANNEALING: f64 = 2e6;
/// Beside a layout, a table in the making takes about this much.
const BYTES_PER_CELL: usize = 600;
const BYTES_PER_PAIR: usize = 24;

/// What the tree is wanted for.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Brief {
    /// A check gets another tree than its count, with the items in another order.
    pub purpose: Purpose,
    /// The nanoseconds that the whole count takes for each sum of one replay.
    pub nanos_per_sum: f64,
    /// No table may have more keys than this.
    pub most_keys: f64,
    /// The time in which another engine would give the answer.
    pub rival_nanos: f64,
    /// The search ends after this long, whatever it might still gain.
    pub most_nanos: f64,
}

pub(super) struct Found {
    /// There is none if no tree was worth planning to its end.
    pub plan: Option<Box<Plan>>,
    /// The cost of the best tree by the size model, and about the least that its largest table has.
    pub guessed_cost: f64,
    pub keys: f64,
    /// Whether the search would have gone on, but for its rival or its limit of time.
    pub is_cut_short: bool,
}

/// A way to get one more tree.
#[derive(Clone, Copy)]
enum Move {
    Sweep(Direction),
    Growth(Direction),
    /// Makes a tree of least fill, and anneals it.
    LeastFill,
    /// Anneals the best tree so far.
    Anneal,
}

/// The best tree of one kind, by the size model.
#[derive(Default)]
struct Best {
    candidate: Option<Candidate>,
    is_planned: bool,
}

struct Finding<'a> {
    model: SizeModel<'a>,
    neighbours: Neighbours,
    brief: Brief,
    limits: &'a Limits,
    random: ChaCha8Rng,
    /// The nanoseconds that have been spent.
    spent: f64,
    /// The model overrates the edges of thick patches, and annealing makes the most of its errors.
    /// So the best sweep or growth is kept beside the best of all trees.
    best_path: Best,
    best: Best,
    plan: Option<Box<Plan>>,
    /// The keys of the smallest table that has made a plan fail.
    too_many_keys: Option<f64>,
}

pub(super) fn find(cover: &ExplicitCover, brief: Brief, limits: &Limits) -> Result<Found> {
    // Large tiles make the neighbours dear to list, and a sweep needs none.
    if Neighbours::nanos_to_list(cover) > DEAR_NEIGHBOURS && !may_be_swept(cover, brief, limits)? {
        return Ok(Found {
            plan: None,
            guessed_cost: f64::MAX,
            keys: brief.most_keys.min(HOPELESS_KEYS / DOUBT),
            is_cut_short: false,
        });
    }
    let neighbours = Neighbours::of(cover, limits)?;
    let bytes = cover.items.cells * BYTES_PER_CELL + neighbours.pairs() * BYTES_PER_PAIR;
    let _reservation = limits.budget.reserve(bytes as u64)?;
    let mut finding = Finding {
        model: SizeModel::of(cover),
        neighbours,
        brief,
        limits,
        random: ChaCha8Rng::seed_from_u64(brief.purpose as u64),
        spent: 0.0,
        best_path: Best::default(),
        best: Best::default(),
        plan: None,
        too_many_keys: None,
    };
    let mut moves = moves(cover, brief.purpose);
    for first in moves.by_ref().take(LEAST_MOVES) {
        finding.make(first)?;
    }
    let mut least_spent = 0.0;
    loop {
        while finding.spent <= finding.allowance().max(least_spent) {
            finding.make(moves.next().expect("the moves never end"))?;
        }
        finding.plan_the_best()?;
        if finding.spent > finding.allowance() {
            return Ok(finding.into_found());
        }
        // Plans are dear, so the next waits until the search has gone as far again.
        least_spent = (2.0 * finding.spent).min(finding.allowance());
    }
}

/// Whether the tables of some sweep seem to be within reach.
fn may_be_swept(cover: &ExplicitCover, brief: Brief, limits: &Limits) -> Result<bool> {
    let model = SizeModel::of(cover);
    for direction in orders::directions(&cover.items) {
        limits.control.check()?;
        let order = orders::sweep(&cover.items, direction);
        let tree = eliminate(model, &order, HOPELESS_KEYS, &mut 0.0);
        if tree.is_some_and(|it| f64::from(it.most_bits).exp2() <= DOUBT * brief.most_keys) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Lists the moves: the quick ones in every direction, and then annealing for ever.
fn moves(cover: &ExplicitCover, purpose: Purpose) -> impl Iterator<Item = Move> + use<> {
    let mut directions = orders::directions(&cover.items);
    if purpose == Purpose::Check {
        directions.reverse();
    }
    let growths = directions.iter().copied().map(Move::Growth);
    let mut quick: Vec<_> = growths.collect();
    quick.insert(1, Move::Sweep(directions[0]));
    quick.push(Move::LeastFill);
    quick.extend(directions[1..].iter().copied().map(Move::Sweep));
    quick
        .into_iter()
        .chain([Move::Anneal, Move::LeastFill].into_iter().cycle())
}

impl Brief {
    /// Gives the time that a count takes once it has this plan.
    pub fn nanos_of(&self, plan: &Plan) -> f64 {
        plan.cost * self.nanos_per_sum + plan.steps as f64 * NANOS_PER_STEP_OF_TERMS
    }
}

impl Best {
    fn cost(&self) -> f64 {
        self.candidate.as_ref().map_or(f64::MAX, |it| it.cost)
    }

    fn keys(&self) -> Option<f64> {
        Some(f64::from(self.candidate.as_ref()?.most_bits).exp2())
    }

    fn offer(&mut self, candidate: &Candidate) {
        if candidate.cost < self.cost() {
            *self = Self {
                candidate: Some(candidate.clone()),
                is_planned: false,
            };
        }
    }

    /// Gives the tree for planning, unless it has been given before.
    fn take_unplanned(&mut self) -> Option<Candidate> {
        let was_planned = std::mem::replace(&mut self.is_planned, true);
        self.candidate.clone().filter(|_| !was_planned)
    }
}

impl Finding<'_> {
    /// Gives the time that the search may take in all, by what it knows now.
    fn allowance(&self) -> f64 {
        let of_rival = share_of(self.brief.rival_nanos);
        self.own_allowance()
            .min(of_rival)
            .min(self.brief.most_nanos)
    }

    /// Gives the time that it would take with no rival and no limit.
    fn own_allowance(&self) -> f64 {
        if let Some(plan) = &self.plan {
            return share_of(self.brief.nanos_of(plan));
        }
        let excess = self.best.keys().unwrap_or(0.0) / self.brief.most_keys;
        let patience = if excess > HOPELESS_EXCESS {
            PATIENCE_IF_HOPELESS
        } else {
            PATIENCE
        };
        let patience = patience + PATIENCE_PER_CELL * self.neighbours.cells() as f64;
        // A guess may be far out, so it earns no more time than a search that has found nothing.
        match self.best.candidate {
            Some(_) if !self.best.is_planned && excess <= DOUBT => {
                patience.min(share_of(self.best.cost() * self.brief.nanos_per_sum))
            }
            _ => patience,
        }
    }

    fn nanos_per_order(&self) -> f64 {
        let of_cells = NANOS_PER_CELL * (1 + self.neighbours.cells()) as f64;
        of_cells + NANOS_PER_PAIR * self.neighbours.pairs() as f64
    }

    fn make(&mut self, next: Move) -> Result<()> {
        self.limits.control.check()?;
        self.spent += self.nanos_per_order() / 4.0;
        let items = &self.model.cover.items;
        let most_of_path = self.best_path.cost().min(PATH_DOUBT * self.best.cost());
        let path = match next {
            // The model knows nothing of what rules and supplies forbid, so even a sweep that seems
            // hopeless is worth a try if there is no other tree.
            Move::Sweep(direction) => {
                self.tree_of(Some(orders::sweep(items, direction)), most_of_path)
            }
            Move::Growth(direction) => {
                let first = orders::first_along(items, direction);
                let order = orders::growth(&self.neighbours, first, self.most_on_edge());
                self.tree_of(order, most_of_path.min(HOPELESS_KEYS))
            }
            Move::LeastFill => {
                let order = self.least_fill();
                // Annealing may well make up for this much.
                let most_cost = (self.best.cost() * DOUBT * DOUBT).min(HOPELESS_KEYS);
                let tree = self.tree_of(order, most_cost);
                return tree.map_or(Ok(()), |tree| self.anneal(&tree));
            }
            Move::Anneal => {
                let best = self.best.candidate.clone();
                return best.map_or(Ok(()), |tree| self.anneal(&tree));
            }
        };
        if let Some(path) = path {
            self.best_path.offer(&path);
            self.best.offer(&path);
        }
        Ok(())
    }

    fn most_on_edge(&self) -> usize {
        self.model.cells_on_edge(HOPELESS_KEYS.log2() as f32)
    }

    fn least_fill(&mut self) -> Option<Vec<u32>> {
        let (most_links, most_work) = (self.most_on_edge(), self.spent + self.allowance());
        let (random, work) = (&mut self.random, &mut self.spent);
        orders::least_fill(&self.neighbours, most_links, random, work, most_work)
    }

    fn tree_of(&mut self, order: Option<Vec<u32>>, most_cost: f64) -> Option<Candidate> {
        eliminate(self.model, &order?, most_cost, &mut self.spent)
    }

    /// Offers a tree as it is, and annealed for half as long as the search has taken.
    fn anneal(&mut self, tree: &Candidate) -> Result<()> {
        self.best.offer(tree);
        let overhead = 2.0 * self.nanos_per_order();
        if LEAST_ANNEALING + overhead > self.allowance() {
            return Ok(());
        }
        let work = (self.spent / 2.0).min(self.allowance() - self.spent);
        let work = work.max(LEAST_ANNEALING);
        self.spent += work + overhead;
        let annealed = anneal(
            self.model,
            tree,
            work,
            &mut self.random,
            &self.limits.control,
        )?;
        self.best.offer(&annealed);
        Ok(())
    }

    /// Plans the best trees that are new. A path comes first if it may win, since its joins recur
    /// and its plan is quick.
    fn plan_the_best(&mut self) -> Result<()> {
        let [path_cost, best_cost] = [self.best_path.cost(), self.best.cost()];
        let best = self.best.take_unplanned().filter(|_| best_cost < path_cost);
        if path_cost < CLOSE * best_cost
            && let Some(path) = self.best_path.take_unplanned()
        {
            self.plan(&path)?;
        }
        if let Some(best) = best
            && (self.plan.is_none() || self.spent < self.allowance())
        {
            self.plan(&best)?;
        }
        if path_cost < PATH_DOUBT * best_cost
            && self.spent < self.allowance()
            && let Some(path) = self.best_path.take_unplanned()
        {
            self.plan(&path)?;
        }
        Ok(())
    }

    /// Plans a tree unless it seems useless, and keeps the plan if it is the fastest.
    fn plan(&mut self, candidate: &Candidate) -> Result<()> {
        let brief = self.brief;
        let planned_nanos = self.plan.as_ref().map(|plan| brief.nanos_of(plan));
        let nanos_to_beat = planned_nanos.unwrap_or(f64::INFINITY);
        if planned_nanos.is_none()
            && candidate.cost * brief.nanos_per_sum > DOUBT * brief.rival_nanos
        {
            return Ok(());
        }
        // A step of a plan will take its time again as terms, so the plan gets under half of what
        // it must beat.
        let mut most_nanos =
            (nanos_to_beat.min(brief.rival_nanos) / 2.0).min(2.0 * brief.most_nanos);
        if f64::from(candidate.most_bits).exp2() > DOUBT * brief.most_keys {
            most_nanos = most_nanos.min(PATIENCE / 2.0);
        }
        let cutoff = Cutoff {
            most_steps: (most_nanos / NANOS_PER_STEP) as u64,
            most_terms: nanos_to_beat / brief.nanos_per_sum,
            most_keys: brief.most_keys,
        };
        let layout = self.layout_of(candidate)?;
        match Plan::of(self.model.cover, layout, cutoff, self.limits) {
            // The plan at hand will do.
            Err(error) if error.is_for_size() && self.plan.is_some() => self.spent += most_nanos,
            planned => self.consider(planned?, nanos_to_beat),
        }
        Ok(())
    }

    fn layout_of(&self, candidate: &Candidate) -> Result<Layout> {
        let tree = candidate.tree.clone();
        let mut item_order = item_order(self.model, &self.neighbours, &tree, &self.limits.control)?;
        if self.brief.purpose == Purpose::Check {
            let distant = item_order.len() - self.model.cover.items.local;
            item_order[distant..].reverse();
        }
        Ok(Layout { tree, item_order })
    }

    fn consider(&mut self, planned: Planned, nanos_to_beat: f64) {
        let steps = match planned {
            Planned::Whole(plan) => {
                let steps = plan.steps;
                if self.brief.nanos_of(&plan) < nanos_to_beat {
                    self.plan = Some(plan);
                }
                steps
            }
            Planned::TooSlow { steps } => steps,
            Planned::TooLarge { steps, keys } => {
                self.too_many_keys = Some(self.too_many_keys.map_or(keys, |it| it.min(keys)));
                steps
            }
        };
        self.spent += 2.0 * self.nanos_per_order() + steps as f64 * NANOS_PER_STEP;
    }

    fn into_found(self) -> Found {
        let guessed_keys = self.best.keys().unwrap_or(HOPELESS_KEYS) / DOUBT;
        let had_limit = self.brief.rival_nanos.is_finite() || self.brief.most_nanos.is_finite();
        Found {
            guessed_cost: self.best.cost(),
            keys: guessed_keys.max(self.too_many_keys.unwrap_or(0.0)),
            is_cut_short: had_limit
                && (self.plan.is_none() || 2.0 * self.spent < self.own_allowance()),
            plan: self.plan,
        }
    }
}

/// Gives the time that a search may take for a count of this time.
fn share_of(nanos: f64) -> f64 {
    SHARE_OF_COUNT * nanos.min((nanos * LONG_COUNT).sqrt())
}
