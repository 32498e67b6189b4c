//! The part of a route that is the search's own, and the scans that it starts.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::items::{ItemTree, Matrix, Symmetries};
use super::rows::RowTree;
use super::scan::SearchScan;
use super::size::{MOST_NANOS, Survey};
use super::skyline::{self, Rounds, SkylineTree};
use super::tree::{Pruning, Tree};
use crate::arith::Ring;
use crate::engines::route::EngineMethod;
use crate::engines::scan::run_for;
use crate::engines::{Attempt, Fate, Forecast, Scan, Status, Tender, Workbench, unfit_checkpoint};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Engine, Limits};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct SearchMethod {
    #[serde(default)]
    pub(super) branching: Branching,
    pub(super) pruning: Pruning,
    /// The tree is divided into about this many branches.
    pub(super) branches: usize,
    /// If this is a number, the scan gives up when it has taken so long, and is routed again.
    #[serde(default)]
    pub(super) most_nanos: Option<u64>,
}

/// What each node of the search branches on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Branching {
    /// It is the first open cell.
    #[default]
    Rows,
    /// It is the item with the fewest options. With a pivot, each root stands for its images.
    Items { pivot: Option<u32> },
    /// It is the corner of the narrowest valley.
    Skyline,
    /// It is that corner, in rounds that start at a number of tiles. No tiling has fewer.
    Deepening { tiles: u32 },
}

impl Branching {
    /// Makes the tree. For rounds, it is that of the first.
    pub(super) fn tree(
        self,
        instance: &Instance,
        pruning: Pruning,
        limits: &Limits,
    ) -> Result<Arc<dyn Tree>> {
        Ok(match self {
            Self::Rows => Arc::new(RowTree::new(instance, pruning, limits)?),
            Self::Items { pivot } => {
                let matrix = Arc::new(Matrix::new(instance, limits)?);
                let orbits = |pivot| {
                    Symmetries::of(&matrix)
                        .orbits(pivot)
                        .ok_or_else(unfit_checkpoint)
                };
                let orbits = pivot.map(orbits).transpose()?;
                Arc::new(ItemTree::new(matrix, orbits))
            }
            Self::Skyline => Arc::new(SkylineTree::new(instance, None, pruning, &limits.budget)?),
            Self::Deepening { tiles } => Arc::new(SkylineTree::new(
                instance,
                Some(tiles),
                pruning,
                &limits.budget,
            )?),
        })
    }
}

impl EngineMethod for SearchMethod {
    fn engine(&self) -> Engine {
        Engine::Search
    }

    fn count(&self, mut attempt: Attempt) -> Result<Fate> {
        let (instance, budget) = (attempt.instance, &attempt.limits.budget);
        let cpu = attempt.supervisor.bench().cpu.clone();
        if let Branching::Deepening { tiles } = self.branching {
            let rounds = match attempt.snapshot.take() {
                Some(saved) => Rounds::read(instance, self.pruning, saved, cpu, budget)?,
                None => Rounds::new(instance, self.pruning, tiles, self.branches, cpu, budget)?,
            };
            return attempt.drive(rounds, |rounds| rounds.tally());
        }
        let tree = self
            .branching
            .tree(instance, self.pruning, attempt.limits)?;
        let mut scan = SearchScan::new(tree, self.branches, cpu, budget)?;
        scan.give_up_past(self.most_nanos);
        if let Some(snapshot) = attempt.snapshot.take() {
            scan.restore(snapshot)?;
        }
        attempt.drive(scan, |scan| scan.tally())
    }

    fn forecast(&self, instance: &Instance, _: Ring, bench: &mut Workbench) -> Result<Forecast> {
        /// A sample of this size gives the size of a tree to within a tenth or so.
        const SAMPLE_SIZE: usize = 2048;

        self.time(instance, SAMPLE_SIZE, bench)
    }

    /// Once the search is asked for by name, it is no longer on trial.
    fn take_up(&mut self, tender: &mut Tender) -> Result<bool> {
        if tender.named.is_some() {
            self.most_nanos = None;
        }
        Ok(match self.branching {
            Branching::Rows | Branching::Items { .. } => true,
            Branching::Skyline => skyline::suits(tender.query.region),
            Branching::Deepening { .. } => skyline::wants_fewest_tiles(tender.query.region),
        })
    }
}

impl SearchMethod {
    /// Begins the search to time its nodes, and multiplies that by the size of the tree.
    pub(super) fn time(
        self,
        instance: &Instance,
        sample_size: usize,
        bench: &Workbench,
    ) -> Result<Forecast> {
        const PATIENCE: Duration = Duration::from_millis(100);

        if let Branching::Deepening { tiles } = self.branching {
            return self.time_rounds(instance, tiles, bench);
        }
        let limits = &bench.limits;
        let tree = self.branching.tree(instance, self.pruning, limits)?;
        let mut scan = SearchScan::new(
            tree.clone(),
            self.branches,
            bench.cpu.clone(),
            &limits.budget,
        )?;
        let started = limits.control.elapsed();
        let status = run_for(PATIENCE, &mut scan, limits)?;
        let mut seconds = (limits.control.elapsed() - started).as_secs_f64();
        let mut is_rough = false;
        if status == Status::Unfinished {
            let survey = Survey {
                sample_size,
                most_nanos: f64::MAX,
            };
            let mut nanos = survey.guess_nanos(&tree, &limits.control)?;
            if nanos.is_infinite() {
                (nanos, is_rough) = (MOST_NANOS, true);
            }
            seconds *= (nanos / scan.nanos().max(1) as f64).max(1.0);
        }
        Ok(Forecast {
            engine: Engine::Search,
            states: scan.effort().peak_states as f64,
            bytes: limits.budget.reserved() as f64,
            seconds: seconds.min(f64::MAX),
            is_rough,
            ..Forecast::default()
        })
    }

    /// Runs the rounds for a while. If they have not ended by then, nobody can tell how many are to
    /// come, so the time is only that up to the end of the next.
    fn time_rounds(self, instance: &Instance, tiles: u32, bench: &Workbench) -> Result<Forecast> {
        const PATIENCE: Duration = Duration::from_millis(600);

        let (limits, cpu) = (&bench.limits, bench.cpu.clone());
        let mut rounds = Rounds::new(
            instance,
            self.pruning,
            tiles,
            self.branches,
            cpu,
            &limits.budget,
        )?;
        let started = limits.control.elapsed();
        let is_rough = run_for(PATIENCE, &mut rounds, limits)? == Status::Unfinished;
        let seconds = (limits.control.elapsed() - started).as_secs_f64();
        Ok(Forecast {
            engine: Engine::Search,
            states: rounds.effort().peak_states as f64,
            bytes: limits.budget.reserved() as f64,
            seconds: if is_rough {
                seconds * Rounds::GROWTH
            } else {
                seconds
            },
            is_rough,
            ..Forecast::default()
        })
    }
}
