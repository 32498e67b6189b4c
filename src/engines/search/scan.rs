//! Counts the tilings in a tree, on all threads.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_int::UBig;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::tree::{Branch, Descent, Halt, Tree, divide};
use crate::arith::{Tally, Weights};
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits, Reservation};

/// A turn takes a fraction of a millisecond. At the end of a step, no thread waits longer for
/// another.
const NANOS_PER_TURN: u64 = 160_000;
/// With this many turns for each thread, a step takes some milliseconds.
const TURNS_PER_STEP: usize = 32;
/// This covers a branch with its moves, and its share of the queue that divides them.
const BYTES_PER_BRANCH: usize = 128;
/// A branch that takes this long repays setting it up.
const NANOS_PER_BRANCH: f64 = 1e6;
/// This many branches give even progress on many threads, and are few enough to save in a
/// checkpoint.
const MOST_BRANCHES: usize = 1 << 16;

/// Says into how many branches to divide a tree that takes so long.
pub(super) fn branches_for(nanos: f64) -> usize {
    ((nanos / NANOS_PER_BRANCH) as usize).clamp(1, MOST_BRANCHES)
}

pub(super) struct SearchScan {
    tree: Arc<dyn Tree>,
    cpu: Arc<Cpu>,
    /// The branches are in random order, so that the share that is done is the share of the time.
    branches: Vec<Branch>,
    /// The number of branches that have been dealt. It may run past the last.
    dealt: AtomicUsize,
    /// The number of branches that were finished before the scan was restored.
    earlier_branches: usize,
    earlier_tally: Tally,
    workers: Vec<SearchWorker>,
    most_nanos: Option<u64>,
    _reservation: Reservation,
}

#[derive(Default)]
struct SearchWorker {
    descent: Option<Box<dyn Descent>>,
    tally: Tally,
    nodes: u64,
}

impl SearchScan {
    /// The tree is divided into about so many branches, or fewer if memory is short.
    pub fn new(
        tree: Arc<dyn Tree>,
        branches: usize,
        cpu: Arc<Cpu>,
        budget: &Budget,
    ) -> Result<Self> {
        let room = budget.limit().saturating_sub(budget.reserved()) as usize / 2;
        let wanted = branches.min(room / BYTES_PER_BRANCH);
        let mut reservation = budget.reserve((wanted * BYTES_PER_BRANCH) as u64)?;
        let bytes_each = tree.bytes_per_descent();
        let threads = budget.threads_with_room(cpu.threads_for(wanted), bytes_each);
        reservation.grow(threads as u64 * bytes_each)?;
        let mut branches = divide(&tree, wanted);
        branches.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        Ok(Self {
            tree,
            cpu,
            branches,
            dealt: AtomicUsize::new(0),
            earlier_branches: 0,
            earlier_tally: Tally::default(),
            workers: (0..threads).map(|_| SearchWorker::default()).collect(),
            most_nanos: None,
            _reservation: reservation,
        })
    }

    /// Makes the scan give up once its nodes have taken so long, by the model of its tree.
    pub fn give_up_past(&mut self, most_nanos: Option<u64>) {
        self.most_nanos = most_nanos;
    }

    /// Gives the time that its nodes have taken, by that model.
    pub fn nanos(&self) -> u64 {
        self.effort().work * self.tree.nanos_per_node()
    }

    pub fn has_found_tiling(&self) -> bool {
        !self.overcounted_tally().is_empty()
    }

    /// Gives the tally of all the tilings. The scan must have finished.
    pub fn tally(&self) -> Tally {
        let mut tally = self.overcounted_tally();
        for count in tally.0.values_mut() {
            *count /= self.tree.overcount();
        }
        tally
    }

    fn overcounted_tally(&self) -> Tally {
        let mut tally = self.earlier_tally.clone();
        for worker in &self.workers {
            tally.add_all(&worker.tally);
        }
        tally
    }

    fn undealt(&self) -> &[Branch] {
        let rest = self.branches.get(self.dealt.load(Relaxed)..);
        rest.unwrap_or_default()
    }

    fn descents(&self) -> impl Iterator<Item = &dyn Descent> {
        self.workers.iter().flat_map(|it| it.descent.as_deref())
    }

    fn branches_left(&self) -> usize {
        self.descents().count() + self.undealt().len()
    }

    fn branches_done(&self) -> usize {
        self.earlier_branches + self.branches.len() - self.branches_left()
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn restore(&mut self, mut saved: SnapshotReader) -> Result<()> {
        let [done, left, weights] = saved.sizes()?;
        self.earlier_branches = done.min(u32::MAX as usize);
        self.branches = (0..left)
            .map(|_| self.read_branch(&mut saved))
            .collect::<Result<_>>()?;
        saved.expect(&[weights])?;
        let mut weights = vec![0; weights];
        saved.fill(&mut weights)?;
        let weights = weights.into_iter().map(Weights::from);
        self.earlier_tally = Tally(weights.zip(saved.naturals()?).collect());
        Ok(())
    }

    fn read_branch(&self, saved: &mut SnapshotReader) -> Result<Branch> {
        let [times, length] = saved.words()?;
        let read_move = |_| {
            let [number] = saved.words()?;
            u32::try_from(number).map_err(|_| unfit_checkpoint())
        };
        let moves = (0..length).map(read_move).collect::<Result<_>>()?;
        let branch = Branch { moves, times };
        if !self.tree.has(&branch) {
            return Err(unfit_checkpoint());
        }
        Ok(branch)
    }
}

impl SearchWorker {
    /// Searches on in its branch, or in the next. It gives false if there is none.
    fn take_turn(&mut self, tree: &Arc<dyn Tree>, next: impl Fn() -> Option<Branch>) -> bool {
        if self.descent.is_none() {
            self.descent = next().map(|branch| tree.clone().descend(branch));
        }
        let Some(descent) = &mut self.descent else {
            return false;
        };
        let nodes_before = descent.nodes();
        let most_nodes = nodes_before + NANOS_PER_TURN.div_ceil(tree.nanos_per_node());
        let halt = loop {
            match descent.advance(most_nodes) {
                Halt::AtTiling => descent.count(&mut self.tally),
                halt => break halt,
            }
        };
        self.nodes += descent.nodes() - nodes_before;
        if matches!(halt, Halt::Exhausted) {
            self.descent = None;
        }
        true
    }
}

impl Scan for SearchScan {
    fn step(&mut self, _: &Limits) -> Result<Status> {
        let turns = self.workers.len() * TURNS_PER_STEP;
        let turns_taken = AtomicUsize::new(0);
        let next = || self.branches.get(self.dealt.fetch_add(1, Relaxed)).cloned();
        self.cpu.in_parallel(&mut self.workers, |worker| {
            while turns_taken.fetch_add(1, Relaxed) < turns && worker.take_turn(&self.tree, next) {}
            Ok(())
        })?;
        let is_finished = self.branches_left() == 0;
        if !is_finished && self.most_nanos.is_some_and(|most| self.nanos() > most) {
            return Ok(Status::GaveUp);
        }
        Ok(Status::finished_if(is_finished))
    }

    fn progress(&self) -> f64 {
        let all = self.earlier_branches + self.branches.len();
        self.branches_done() as f64 / all.max(1) as f64
    }

    fn effort(&self) -> Effort {
        Effort {
            peak_states: self.workers.len() as u64,
            work: self.workers.iter().map(|worker| worker.nodes).sum(),
        }
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for SearchScan {
    fn bytes(&self) -> u64 {
        (self.branches_left() * BYTES_PER_BRANCH) as u64
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        let tally = self.overcounted_tally().0;
        let weights: Vec<_> = tally.keys().map(Weights::first).collect();
        let counts: Vec<UBig> = tally.into_values().collect();
        let begun: Vec<_> = self.descents().flat_map(Descent::rest).collect();
        let left = begun.len() + self.undealt().len();
        out.sizes([self.branches_done(), left, weights.len()])?;
        for branch in begun.iter().chain(self.undealt()) {
            let mut words = vec![branch.times, branch.moves.len() as u64];
            words.extend(branch.moves.iter().copied().map(u64::from));
            out.words(&words)?;
        }
        out.words(&weights)?;
        out.naturals(&counts)
    }
}
