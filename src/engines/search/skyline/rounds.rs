//! Counts the tilings that have the fewest tiles, by iterative deepening.
//!
//! Each round searches the tree that is cut off at one tile more than the last. The first round
//! that has a tiling is the last. A round takes several times as long as the one before, so little
//! is lost by starting afresh.

use std::io;
use std::sync::Arc;

use super::tree::SkylineTree;
use crate::arith::Tally;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::search::scan::{SearchScan, branches_for};
use crate::engines::search::size::Survey;
use crate::engines::search::tree::{Pruning, Tree};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::{Error, Result};
use crate::model::Instance;
use crate::runtime::{Budget, Cpu, Limits};

/// A round has at least this many branches, since the first may be long too.
const LEAST_BRANCHES: usize = 16;
/// The size of a round is guessed once it has run for this many nanoseconds.
const NANOS_BEFORE_GUESS: u64 = 100_000_000;

pub(in crate::engines::search) struct Rounds {
    tree: Arc<SkylineTree>,
    pruning: Pruning,
    cpu: Arc<Cpu>,
    scan: SearchScan,
    is_guessed: bool,
    /// The effort of the earlier rounds.
    effort: Effort,
}

impl Rounds {
    /// A round is expected to take this many times as long as the one before.
    pub const GROWTH: f64 = 8.0;

    /// Starts at a number of tiles, with about so many branches. No tiling may have fewer tiles.
    pub fn new(
        instance: &Instance,
        pruning: Pruning,
        tiles: u32,
        branches: usize,
        cpu: Arc<Cpu>,
        budget: &Budget,
    ) -> Result<Self> {
        let tree = Arc::new(SkylineTree::new(instance, Some(tiles), pruning, budget)?);
        let branches = branches.max(LEAST_BRANCHES);
        Ok(Self {
            scan: SearchScan::new(tree.clone(), branches, cpu.clone(), budget)?,
            tree,
            pruning,
            cpu,
            is_guessed: false,
            effort: Effort::default(),
        })
    }

    /// Goes on from what [`Snapshot::write`] wrote.
    pub fn read(
        instance: &Instance,
        pruning: Pruning,
        mut saved: SnapshotReader,
        cpu: Arc<Cpu>,
        budget: &Budget,
    ) -> Result<Self> {
        let [tiles] = saved.words()?;
        let tiles = u32::try_from(tiles).map_err(|_| unfit_checkpoint())?;
        let mut rounds = Self::new(instance, pruning, tiles, cpu.threads(), cpu, budget)?;
        rounds.scan.restore(saved)?;
        // The branches that are done may have been cut off.
        rounds.tree.note_cut_off();
        Ok(rounds)
    }

    /// The number of tiles in this round. No tiling has fewer.
    pub fn tiles(&self) -> u32 {
        self.tree.most_tiles.expect("each round has a limit")
    }

    fn tree(&self) -> Arc<dyn Tree> {
        self.tree.clone()
    }

    pub fn has_found_tiling(&self) -> bool {
        self.scan.has_found_tiling()
    }

    /// Gives the tally of the tilings with the fewest tiles. The scan must have finished.
    pub fn tally(&self) -> Tally {
        self.scan.tally()
    }

    fn start_next(&mut self, budget: &Budget) -> Result<()> {
        let branches = branches_for(Self::GROWTH * self.scan.nanos() as f64);
        *self = Self {
            effort: self.effort(),
            ..Self::new(
                &self.tree.instance,
                self.pruning,
                self.tiles() + 1,
                branches,
                self.cpu.clone(),
                budget,
            )?
        };
        Ok(())
    }

    fn refuse_if_hopeless(&mut self, limits: &Limits) -> Result<()> {
        if self.is_guessed || self.scan.nanos() < NANOS_BEFORE_GUESS {
            return Ok(());
        }
        if Survey::QUICK
            .guess_nanos(&self.tree(), &limits.control)?
            .is_infinite()
        {
            return Err(Error::size(format!(
                "a tiling needs at least {} tiles, and to search for one with so many would take days",
                self.tiles()
            )));
        }
        self.is_guessed = true;
        Ok(())
    }
}

impl Scan for Rounds {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        self.refuse_if_hopeless(limits)?;
        let status = self.scan.step(limits)?;
        if status == Status::Finished && !self.has_found_tiling() && self.tree.has_cut_off() {
            self.start_next(&limits.budget)?;
            return Ok(Status::Unfinished);
        }
        Ok(status)
    }

    /// Only a round that has a tiling is known to be the last.
    fn progress(&self) -> f64 {
        match self.has_found_tiling() {
            true => self.scan.progress(),
            false => 0.0,
        }
    }

    fn effort(&self) -> Effort {
        self.effort.then(self.scan.effort())
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for Rounds {
    fn bytes(&self) -> u64 {
        self.scan.bytes()
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        out.words(&[self.tiles().into()])?;
        self.scan.write(out)
    }
}
