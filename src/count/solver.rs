//! From an instance to its count: areas, regions, orientation, and the choice of engine.

use dashu_int::UBig;

use super::backtrack::Search;
use super::hopeless::refuse_hopeless;
use super::layout::Layout;
use super::memo::Memo;
use super::regions::regions;
use super::split::{Manner, Split};
use super::strip;
use super::view::views;
use crate::arith::{Ring, Tally, Track};
use crate::grid::{Board, Symmetry};
use crate::model::Instance;
use crate::run::{Engine, Job};
use crate::{ErrorKind, Result};

/// Up to this many states, `memo` is done before `split` has planned.
const FEW_STATES: usize = 150;
/// Keys longer than this are costly even to set up, so a forecast comes first.
const LONG_KEY_BITS: u128 = 1024;

pub(super) enum Choice {
    Memo,
    Split,
}

pub(super) fn memo_layout(instance: &Instance, job: &Job) -> Result<Layout> {
    if instance.reach() as u128 * u128::from(instance.board.cols()) > LONG_KEY_BITS {
        refuse_hopeless(instance, 0, job)?;
    }
    Layout::new(instance, 1)
}

/// The better DP for an instance whose count is not wanted yet.
pub(super) fn choose_engine(instance: &Instance, job: &Job) -> Result<Choice> {
    let layout = memo_layout(
        &Instance {
            track: Track::Plain,
            ..instance.clone()
        },
        job,
    )?;
    if layout.has_many_counters() {
        return Ok(Choice::Memo);
    }
    let mut probe = Memo::new(&layout, Ring::Modulo(1));
    while probe.row < instance.rows().min(256 + 4 * layout.reach) {
        if !probe.advance(FEW_STATES, job)? {
            return Ok(Choice::Split);
        }
    }
    Ok(Choice::Memo)
}

/// The distinct regions as they are best scanned, each with its number of copies. `None` if one has no tiling.
pub(super) fn parts(
    instance: &Instance,
    is_check: bool,
    job: &Job,
) -> Result<Option<Vec<(Instance, usize)>>> {
    if instance.area_forbids() {
        return Ok(None);
    } else if instance.board.free_cells() == 0 {
        return Ok(Some(Vec::new()));
    }
    let part = |(board, corners): (Board, Vec<_>)| {
        let region = instance.with_board(board);
        // A strip cannot run around a cylinder.
        let is_strip = job.options.engine == Engine::Recurrence && region.wrap_cols && !is_check;
        let view = || {
            if is_strip {
                Symmetry::IDENTITY
            } else {
                views(&region)[usize::from(is_check)]
            }
        };
        (!region.area_forbids()).then(|| (region.transformed(view()), corners.len()))
    };
    Ok(regions(instance, job)?.into_iter().map(part).collect())
}

pub(crate) struct Solver<'a> {
    pub job: &'a Job,
    /// Takes the route that shares least with the usual one.
    is_check: bool,
    /// The last plan made, since shards count one instance again and again.
    plan: Option<Split>,
}

impl<'a> Solver<'a> {
    pub fn new(job: &'a Job) -> Self {
        Self {
            job,
            is_check: false,
            plan: None,
        }
    }

    /// A solver that scans in another direction, with another cut and no shortcuts.
    pub fn for_checking(job: &'a Job) -> Self {
        Self {
            job,
            is_check: true,
            plan: None,
        }
    }

    pub fn count(&mut self, instance: &Instance, ring: Ring) -> Result<Tally> {
        let job = self.job;
        let Some(parts) = parts(instance, self.is_check, job)? else {
            return Ok(Tally::default());
        };
        let times = |a: &Tally, b: &Tally| {
            job.check()
                .map(|()| a.times(b).settled(ring, instance.track))
        };
        let effort = |region: &Instance| (region.board.free_cells() as f64).powi(3);
        let (total, mut spent): (f64, f64) =
            (parts.iter().map(|(region, _)| effort(region)).sum(), 0.0);
        let mut product = Tally::single(0, UBig::ONE).settled(ring, instance.track);
        for (region, copies) in &parts {
            let label = job.label(|| {
                format!(
                    "{} {} {ring}",
                    if self.is_check { "check" } else { "count" },
                    region.fingerprint()
                )
            });
            let share = (spent / total, (spent + effort(region)) / total);
            spent += effort(region);
            let tally = job.share(share.0, share.1, || {
                job.remember(&label, || self.count_region(region, ring, &label))
            })?;
            let mut power = tally.clone();
            for bit in (0..copies.ilog2()).rev() {
                power = times(&power, &power)?;
                if copies >> bit & 1 == 1 {
                    power = times(&power, &tally)?;
                }
            }
            product = if parts.len() == 1 {
                power
            } else {
                times(&product, &power)?
            };
            if product.0.is_empty() {
                break;
            }
        }
        Ok(product)
    }

    fn count_region(&mut self, instance: &Instance, ring: Ring, label: &str) -> Result<Tally> {
        let job = self.job;
        let engine = if self.is_check {
            Engine::Auto
        } else {
            job.options.engine
        };
        let record = |used: Engine| {
            if !self.is_check {
                job.record_engine(used)
            }
        };
        if engine == Engine::Backtrack {
            return Ok(Search::new(instance, job)?
                .count(job)?
                .settled(ring, instance.track));
        }
        if let Some(strip) = strip::for_count(instance, ring, engine, job)? {
            record(Engine::Recurrence);
            let count = strip.term(instance.board.rows(), ring, self.is_check, job)?;
            return Ok(Tally::single(0, count).settled(ring, instance.track));
        }
        let layout = memo_layout(instance, job)?;
        let (memo_label, split_label) = (
            job.label(|| format!("{label} memo")),
            job.label(|| format!("{label} split")),
        );
        let memo = |most: usize| Memo::new(&layout, ring).count(&memo_label, most, job);
        let has_plan = self
            .plan
            .as_ref()
            .is_some_and(|plan| plan.instance() == instance);
        let most = match engine {
            Engine::Memo => usize::MAX,
            Engine::Auto if layout.has_many_counters() || job.has_begun(&memo_label) => usize::MAX,
            Engine::Auto if !(self.is_check || has_plan || job.has_begun(&split_label)) => {
                FEW_STATES
            }
            _ => 0,
        };
        if most > 0
            && let Some(tally) = memo(most)?
        {
            record(Engine::Memo);
            return Ok(tally);
        }
        let manner = if self.is_check {
            Manner::Check
        } else {
            Manner::Fastest
        };
        let plan = self
            .plan
            .take()
            .filter(|_| has_plan)
            .map_or_else(|| Split::new(instance, manner, job), Ok);
        match plan.and_then(|mut plan| Ok((plan.count(ring, &split_label, job)?, plan))) {
            Ok((tally, plan)) => {
                record(Engine::Split);
                self.plan = Some(plan);
                Ok(tally)
            }
            // Where groups are tiny, tapes and padding can take more room than a hash table would.
            Err(error) if error.kind() == ErrorKind::Memory && engine == Engine::Auto => {
                let states = job.peak_states.load(std::sync::atomic::Ordering::Relaxed);
                if !job.fits(states.saturating_mul(8 * layout.words as u64 + 16)) {
                    return Err(error);
                }
                record(Engine::Memo);
                memo(usize::MAX).and_then(|tally| tally.ok_or(error))
            }
            Err(error) => Err(error),
        }
    }
}

/// Calls `visit(rows, tally)` for each height from 1 to that of the instance, a plain rectangle, in one scan.
pub(crate) fn count_each_length(
    instance: &Instance,
    ring: Ring,
    job: &Job,
    visit: &mut dyn FnMut(usize, Tally) -> Result<()>,
) -> Result<()> {
    // Rows to spare, so that no state is dropped for being near the end.
    let longest = instance.board.rows();
    let endless = instance.with_board(Board::rectangle(
        longest.saturating_add(instance.reach() as u64 + 2),
        instance.board.cols(),
    ));
    let layout = memo_layout(&endless, job)?;
    let engine = job.options.engine;
    if engine == Engine::Split
        || engine == Engine::Auto && matches!(choose_engine(&endless, job)?, Choice::Split)
    {
        let mut split = Split::new(&endless, Manner::RowByRow(longest as usize), job)?;
        let mut visit = |rows, tally| {
            job.record_engine(Engine::Split);
            visit(rows, tally)
        };
        if split.count_rows(ring, job, &mut visit)? {
            return Ok(());
        }
    }
    let mut memo = Memo::new(&layout, ring);
    while (memo.row as u64) < longest {
        job.check()?;
        memo.advance(usize::MAX, job)?;
        job.progress(memo.row as f64 / longest as f64);
        visit(memo.row, memo.finished())?;
    }
    Ok(())
}
