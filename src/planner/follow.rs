//! Follows one route: makes the scan that it names, and hands that to the driver.

use dashu_int::UBig;

use super::dimer_cost::DimerCost;
use super::driver::Driver;
use super::route::{Goal, MemoSettings, Method, Numbers, Request, TermSource};
use super::router::Setback;
use super::solver::Solver;
use super::tuning;
use crate::arith::{Ring, Tally, modular};
use crate::cover::{Cover, has_many_counters};
use crate::engines::SnapshotReader;
use crate::engines::backtrack::Counting;
use crate::engines::dimers::{DeterminantScan, EquationOrder};
use crate::engines::search::{Pruning, SearchScan, Tree};
use crate::engines::split::{BothEndsScan, Counts, Scheme, SplitScan, TableUse};
use crate::engines::strip::{StripScan, ring_of_first_terms};
use crate::engines::{Scan, Status};
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::files::stored::Part;
use crate::model::Instance;
use crate::runtime::{Limits, Share};

/// If `memo` gives up, it is after about this share of the search's time.
const SHARE_OF_TRIAL_AGAINST_SEARCH: f64 = 0.1;

/// One try at a region, by one route.
pub(super) struct Attempt<'a> {
    pub request: Request<'a>,
    /// The region as the route turns it.
    pub instance: &'a Instance,
    pub share: Share,
    /// Its name, if there is a checkpoint.
    pub part: Option<&'a Part>,
    /// The state to go on from. If that does not fit the budget, the count is refused, since any
    /// other route would save over it.
    pub snapshot: Option<SnapshotReader>,
}

pub(super) enum Fate {
    Counted(Tally),
    /// Another route may do better.
    SetBack(Setback),
}

impl Attempt<'_> {
    fn counted(&self, tally: Tally) -> Fate {
        Fate::Counted(tally.settled(self.request.ring, self.instance.track))
    }

    /// Drives a scan to its end, and then reads its count.
    fn drive<S: Scan>(
        &self,
        driver: &mut Driver,
        mut scan: S,
        tally: impl FnOnce(S) -> Tally,
    ) -> Result<Fate> {
        match driver.run(&mut scan, self.share, self.part) {
            Ok(Status::GaveUp) => Ok(Fate::SetBack(Setback::TooManyStates)),
            Ok(_) => Ok(self.counted(tally(scan))),
            Err(error) => set_back_if_out_of_memory(error),
        }
    }

    fn drive_split(
        mut self,
        driver: &mut Driver,
        mut scan: SplitScan<impl Counts>,
        scheme: Scheme,
        limits: &Limits,
    ) -> Result<Fate> {
        if let Some(mut snapshot) = self.snapshot.take() {
            scan.restore(&mut snapshot, limits).map_err(|error| {
                if scheme.suits_disk() {
                    error.for_want_of(Shortage::Table)
                } else {
                    with_advice_to_start_afresh(error)
                }
            })?;
        }
        self.drive(driver, scan, SplitScan::into_tally)
    }
}

fn set_back_if_out_of_memory(error: Error) -> Result<Fate> {
    if error.kind() == ErrorKind::Memory && error.shortage() != Some(Shortage::Disk) {
        return Ok(Fate::SetBack(Setback::OutOfMemory(error)));
    }
    Err(error)
}

/// For a saved scan that has two tables at once.
fn with_advice_to_start_afresh(error: Error) -> Error {
    match error.kind() {
        ErrorKind::Memory => error.and(
            "the checkpoint's scan cannot go on from a disk, but a count with a new checkpoint may \
             need less memory",
        ),
        _ => error,
    }
}

impl Solver {
    pub(super) fn follow(&mut self, method: Method, attempt: Attempt) -> Result<Fate> {
        match method {
            Method::Backtrack => self.by_backtracking(attempt),
            Method::Search { pruning, branches } => self.by_search(pruning, branches, attempt),
            Method::Memo(settings) => self.by_memo(settings, attempt),
            Method::Strip { first_terms } => self.by_strip(first_terms, attempt),
            Method::Determinant { order } => self.by_determinant(order, attempt),
            Method::Split { scheme, numbers } => match numbers {
                Numbers::Formula => Ok(attempt.counted(bound_by_formula(attempt.instance))),
                Numbers::Primes => match self.by_primes(scheme, &attempt) {
                    Ok(tally) => Ok(attempt.counted(tally)),
                    Err(error) => set_back_if_out_of_memory(error),
                },
                _ => self.by_split(scheme, numbers, attempt),
            },
        }
    }

    fn by_backtracking(&mut self, attempt: Attempt) -> Result<Fate> {
        let scan = Counting::new(attempt.instance, &self.limits)?;
        attempt.drive(&mut self.driver, scan, |scan| scan.tally())
    }

    fn by_search(
        &mut self,
        pruning: Pruning,
        branches: usize,
        mut attempt: Attempt,
    ) -> Result<Fate> {
        let tree = Tree::new(attempt.instance, pruning, &self.limits)?;
        let mut scan = SearchScan::new(&tree, branches, &self.cpu, &self.limits.budget)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot)?;
        }
        attempt.drive(&mut self.driver, scan, |scan| scan.tally())
    }

    fn by_memo(&mut self, settings: MemoSettings, mut attempt: Attempt) -> Result<Fate> {
        if settings.most_states.is_some() && has_many_counters(attempt.instance) {
            attempt.share = attempt.share.between(0.0, SHARE_OF_TRIAL_AGAINST_SEARCH);
        }
        let cover = Cover::by_rows(attempt.instance, settings.order)?;
        let mut scan = self.memo_scan(&cover, attempt.request.ring, settings)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot, &self.limits.budget)?;
        }
        attempt.drive(&mut self.driver, scan, |scan| scan.tally())
    }

    fn by_strip(&mut self, source: TermSource, mut attempt: Attempt) -> Result<Fate> {
        let instance = attempt.instance;
        let ring = attempt.request.ring;
        let automaton = self.router.prepared.automaton_of_any_size(instance)?;
        // Otherwise a count of 0 could be refused for its length. A check does not rely on this.
        if source == TermSource::Automaton && automaton.rules_out(instance.board.rows()) {
            return Ok(attempt.counted(Tally::default()));
        }
        let mut scan = StripScan::new(&automaton, instance.board.rows(), ring, &self.limits)?;
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot)?;
        } else if source == TermSource::Scan {
            let needed = automaton.terms_needed();
            let terms = self.scan_first_terms(instance, ring_of_first_terms(ring), needed)?;
            scan.use_first_terms(terms);
        }
        let tally = |scan: StripScan| Tally::weightless(scan.into_count());
        attempt.drive(&mut self.driver, scan, tally)
    }

    fn by_determinant(&mut self, order: EquationOrder, mut attempt: Attempt) -> Result<Fate> {
        let instance = attempt.instance;
        let ring = attempt.request.ring;
        DimerCost::of(instance, ring).refuse_if_endless()?;
        let determinant = self.router.prepared.determinant(instance, order)?;
        let mut scan = DeterminantScan::new(&determinant, ring, &self.cpu, &self.limits.budget);
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot, &self.limits.budget)?;
        }
        let tally = |scan: DeterminantScan| Tally::weightless(scan.into_count());
        attempt.drive(&mut self.driver, scan, tally)
    }

    fn by_split(&mut self, scheme: Scheme, numbers: Numbers, mut attempt: Attempt) -> Result<Fate> {
        let ring = attempt.request.ring;
        let arithmetic = numbers.arithmetic(ring, attempt.instance.track);
        let arithmetic = arithmetic.expect("a route's numbers suit its ring");
        let prepared = &mut self.router.prepared;
        let split = prepared.split(attempt.instance, scheme, TableUse::Made)?;
        let budget = &self.limits.budget;
        if let Numbers::LimbsFromBothEnds { turn, .. } = numbers {
            let mut scan =
                BothEndsScan::new(SplitScan::new(split, arithmetic, ring, budget)?, turn);
            if let Some(mut snapshot) = attempt.snapshot.take() {
                let restored = scan.restore(&mut snapshot, &self.limits);
                restored.map_err(with_advice_to_start_afresh)?;
            }
            return attempt.drive(&mut self.driver, scan, BothEndsScan::into_tally);
        }
        let disk_need = tuning::disk_need(split, arithmetic, &self.limits)?;
        match disk_need.zip(self.limits.scratch.as_ref()) {
            Some((need, scratch)) if scheme.suits_disk() => {
                let disk = split.disk(need, scratch, budget)?;
                let scan =
                    SplitScan::new(split, arithmetic, ring, budget)?.on_disk(disk, budget)?;
                attempt.drive_split(&mut self.driver, scan, scheme, &self.limits)
            }
            _ => {
                let scan = SplitScan::new(split, arithmetic, ring, budget)?;
                attempt.drive_split(&mut self.driver, scan, scheme, &self.limits)
            }
        }
    }

    /// The bound and each prime are parts of their own, which the plan at hand will serve.
    fn by_primes(&mut self, scheme: Scheme, attempt: &Attempt) -> Result<Tally> {
        let prepared = &mut self.router.prepared;
        let split = prepared.split(attempt.instance, scheme, TableUse::Made)?;
        let most_scans = tuning::scans_by_primes(split.survey().total_gain_bits);
        let stage = |ring| Request {
            ring,
            goal: Goal::Stage,
            ..attempt.request
        };
        let share = attempt.share.between(0.0, 1.0 / most_scans);
        let bound = self.count_region(stage(Ring::Bound), share)?;
        let primes = modular::primes_for(&bound.total(), 0);
        let mut residues = Vec::new();
        for (index, &prime) in primes.iter().enumerate() {
            let share = attempt.share.nth(index + 1, primes.len() + 1);
            let residue = self.count_region(stage(Ring::Modulo(prime)), share)?;
            residues.push((prime, residue));
        }
        Ok(modular::combine(&residues))
    }
}

fn bound_by_formula(instance: &Instance) -> Tally {
    Tally::weightless(UBig::ONE << (instance.most_bits_of_count() as usize + 1))
}
