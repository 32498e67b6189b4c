//! Counts the tilings in a tree, on all threads.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use dashu_int::UBig;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::branch::Branch;
use super::descent::{Descent, DescentStop};
use super::tree::Tree;
use crate::arith::Tally;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits, Reservation};

/// A turn takes a fraction of a millisecond. At the end of a step, no thread waits longer for
/// another.
const NODES_PER_TURN: u64 = 1 << 12;
/// With this many turns for each thread, a step takes some milliseconds.
const TURNS_PER_STEP: usize = 32;
/// This covers a branch with its moves, and its share of the queue that divides them.
const BYTES_PER_BRANCH: usize = 128;

pub(crate) struct SearchScan<'a> {
    tree: &'a Tree,
    cpu: &'a Cpu,
    /// The branches are in random order, so that the share that is done is the share of the time.
    branches: Vec<Branch>,
    /// The number of branches that have been dealt. It may run past the last.
    dealt: AtomicUsize,
    /// The number of branches that were finished before the scan was restored.
    earlier_branches: usize,
    earlier_tally: Tally,
    workers: Vec<SearchWorker>,
    _reservation: Reservation,
}

#[derive(Default)]
struct SearchWorker {
    descent: Option<Descent>,
    tally: Tally,
    nodes: u64,
}

impl<'a> SearchScan<'a> {
    /// The tree is divided into about so many branches, or fewer if memory is short.
    pub fn new(tree: &'a Tree, branches: usize, cpu: &'a Cpu, budget: &Budget) -> Result<Self> {
        let room = budget.limit().saturating_sub(budget.reserved()) as usize / 2;
        let wanted = branches.min(room / BYTES_PER_BRANCH);
        let _reservation = budget.reserve((wanted * BYTES_PER_BRANCH) as u64)?;
        let mut branches = tree.divide(tree.roots(), wanted);
        branches.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
        let threads = cpu.threads_for(wanted);
        Ok(Self {
            tree,
            cpu,
            branches,
            dealt: AtomicUsize::new(0),
            earlier_branches: 0,
            earlier_tally: Tally::default(),
            workers: (0..threads).map(|_| SearchWorker::default()).collect(),
            _reservation,
        })
    }

    /// Gives the tally of the tilings that have been found so far.
    pub fn tally(&self) -> Tally {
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

    fn descents(&self) -> impl Iterator<Item = &Descent> {
        self.workers.iter().flat_map(|worker| &worker.descent)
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
        self.earlier_tally = Tally(weights.into_iter().zip(saved.naturals()?).collect());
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
    fn take_turn(&mut self, tree: &Tree, next: impl Fn() -> Option<Branch>) -> bool {
        if self.descent.is_none() {
            self.descent = next().map(|branch| Descent::new(tree, branch));
        }
        let Some(descent) = &mut self.descent else {
            return false;
        };
        let nodes_before = descent.nodes;
        let stop = loop {
            match descent.advance(tree, nodes_before + NODES_PER_TURN) {
                DescentStop::AtTiling => {
                    tree.count(&descent.moves, descent.times, &mut self.tally);
                }
                stop => break stop,
            }
        };
        self.nodes += descent.nodes - nodes_before;
        if matches!(stop, DescentStop::Exhausted) {
            self.descent = None;
        }
        true
    }
}

impl Scan for SearchScan<'_> {
    fn step(&mut self, _: &Limits) -> Result<Status> {
        let turns = self.workers.len() * TURNS_PER_STEP;
        let turns_taken = AtomicUsize::new(0);
        let next = || self.branches.get(self.dealt.fetch_add(1, Relaxed)).cloned();
        self.cpu.in_parallel(&mut self.workers, |worker| {
            while turns_taken.fetch_add(1, Relaxed) < turns && worker.take_turn(self.tree, next) {}
            Ok(())
        })?;
        Ok(Status::finished_if(self.branches_left() == 0))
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

impl Snapshot for SearchScan<'_> {
    fn bytes(&self) -> u64 {
        (self.branches_left() * BYTES_PER_BRANCH) as u64
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        let (weights, counts): (Vec<u64>, Vec<UBig>) = self.tally().0.into_iter().unzip();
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
