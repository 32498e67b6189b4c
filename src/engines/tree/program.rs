//! A plan that is ready to be replayed in any numbers: its schedule, and the terms of its joins.

use std::sync::{Arc, OnceLock};

use super::kernel::Kernel;
use super::numbers::Numbers;
use super::plan::Plan;
use super::schedule::Schedule;
use super::terms::Terms;
use crate::error::Result;
use crate::runtime::{Cpu, Limits};

/// A block has at most about this many terms, so that the clock is checked every few milliseconds.
const MOST_TERMS_PER_BLOCK: f64 = 4e6;
/// In a shorter block, most of the time would go to picking its terms out of their lists.
const LEAST_BLOCK: usize = 256;
/// Fewer terms than this are not worth waking a thread for.
const TERMS_PER_THREAD: f64 = 40_000.0;

pub(super) struct Program {
    pub plan: Plan,
    pub schedule: Schedule,
    /// The terms of each shape of join, if they have been made and kept.
    terms: Vec<OnceLock<Arc<Terms>>>,
}

/// What one thread, or all, run joins with.
#[derive(Clone, Copy)]
pub(super) struct Means<'a> {
    pub cpu: &'a Cpu,
    pub limits: &'a Limits,
    /// The most threads that may share one join.
    pub threads: usize,
    /// Whether the plan will be replayed again, so that even the terms of a lone join are needed.
    pub will_repeat: bool,
    /// Terms are kept only while this much memory is left for tables.
    pub headroom: u64,
}

impl Program {
    pub fn new(plan: Plan) -> Self {
        Self {
            schedule: Schedule::of(&plan),
            terms: plan.shapes.iter().map(|_| OnceLock::new()).collect(),
            plan,
        }
    }

    /// Frees the terms that have been kept.
    pub fn forget_terms(&mut self) {
        self.terms.fill_with(OnceLock::new);
    }

    pub fn terms_of(&self, join: u32, means: Means) -> Result<Arc<Terms>> {
        let kept = &self.terms[self.plan.shape_number(join)];
        if let Some(terms) = kept.get() {
            return Ok(terms.clone());
        }
        let shape = self.plan.shape(join);
        let terms = Arc::new(Terms::of(&self.plan.diagrams, shape, means.limits)?);
        let is_needed_again = means.will_repeat || shape.uses > 1;
        if is_needed_again && means.limits.budget.has_room_for(means.headroom) {
            return Ok(kept.get_or_init(|| terms).clone());
        }
        Ok(terms)
    }

    pub fn leaf<N: Numbers>(&self, leaf: u32, numbers: &N) -> Vec<N::Value> {
        let mut counts = vec![numbers.zero(); self.plan.len(leaf) as usize];
        for entry in &self.plan.entries[leaf] {
            numbers.add(&mut counts[entry.place as usize], &numbers.of(entry.worth));
        }
        counts
    }

    /// Computes a table from its leaves. It recurses, so the table must be light.
    pub fn light_table<N: Numbers>(
        &self,
        table: u32,
        numbers: &N,
        means: Means,
    ) -> Result<Vec<N::Value>> {
        let Some([left, right]) = self.plan.tree().operands(table) else {
            return Ok(self.leaf(table, numbers));
        };
        let left = self.light_table(left, numbers, means)?;
        let right = self.light_table(right, numbers, means)?;
        let mut counts = vec![numbers.zero(); self.plan.len(table) as usize];
        self.join(table, [&left, &right], &mut counts, numbers, means)?;
        Ok(counts)
    }

    /// Computes a join's table from its two tables, over whatever `counts` holds.
    pub fn join<N: Numbers>(
        &self,
        join: u32,
        [left, right]: [&[N::Value]; 2],
        counts: &mut [N::Value],
        numbers: &N,
        means: Means,
    ) -> Result<()> {
        let kernel = Kernel {
            numbers,
            terms: &*self.terms_of(join, means)?,
            left,
            right: (!self.plan.only_adds(join)).then_some(right),
            simd: means.cpu.simd(),
        };
        let terms = self.plan.shape(join).terms;
        let threads = means
            .threads
            .min((terms / TERMS_PER_THREAD) as usize)
            .max(1);
        let blocks = (terms / MOST_TERMS_PER_BLOCK).max(threads as f64);
        let block = (counts.len() as f64 / blocks).ceil() as usize;
        let block = block.min(Kernel::<N>::COUNTS_PER_BLOCK).max(LEAST_BLOCK);
        if counts.len() <= block {
            kernel.fill(counts, 0);
            return Ok(());
        }
        let mut blocks: Vec<_> = counts.chunks_mut(block).enumerate().collect();
        let fill = |(number, counts): &mut (usize, &mut [N::Value])| {
            kernel.fill(counts, *number * block);
            means.limits.control.check()
        };
        if threads == 1 {
            return blocks.iter_mut().try_for_each(fill);
        }
        (means.cpu.map_items_in_parallel(threads, &mut blocks, fill)).map(drop)
    }
}
