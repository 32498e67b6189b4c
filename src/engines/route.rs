//! A route is all that is decided about how one region is counted. Every route gives the same
//! count.
//!
//! Checkpoints store routes as JSON, so the names of their fields are part of a file format, both
//! here and in each engine's method.

use dashu_int::UBig;
use rand::rngs::ChaCha20Rng;
use serde::{Deserialize, Serialize};

use super::Method;
use super::forecast::Forecast;
use super::offer::Tender;
use super::query::Query;
use super::ranking::Ranking;
use super::scan::{RowByRow, Scan, Status};
use super::setup::Rewrite;
use super::snapshot::SnapshotReader;
use super::workbench::Workbench;
use crate::arith::{Ring, Tally};
use crate::error::{Error, ErrorKind, Result, Shortage};
use crate::grid::Symmetry;
use crate::model::{Instance, Placed};
use crate::runtime::{Control, Cpu, Engine, Limits, Share};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Route {
    /// The turn or flip after which the region is scanned from its top row down.
    pub orientation: Symmetry,
    #[serde(default)]
    pub rewrite: Rewrite,
    pub method: Method,
}

impl Route {
    /// Gives the region as the engine sees it, which is turned and rewritten.
    pub fn scanned(self, region: &Instance) -> Instance {
        self.rewrite.apply(region, self.orientation)
    }
}

/// An engine's own part of a route, which knows how to start that engine. Wherever a method is
/// given an `instance`, that is the region as the route [scans](Route::scanned) it.
pub(crate) trait EngineMethod {
    fn engine(&self) -> Engine;

    /// Counts the region, by a scan that the supervisor drives.
    fn count(&self, attempt: Attempt) -> Result<Fate>;

    /// Finds what the count would take, without following it to its end.
    fn forecast(&self, instance: &Instance, ring: Ring, bench: &mut Workbench) -> Result<Forecast>;

    /// Readies a method that a checkpoint held. It gives false if no run could have chosen it.
    fn take_up(&mut self, _tender: &mut Tender) -> Result<bool> {
        Ok(true)
    }

    /// Changes a method that ran out of memory to one that needs less, or passes on the refusal.
    fn make_leaner(&mut self, _tender: &mut Tender, refusal: Error) -> Result<()> {
        Err(refusal)
    }

    /// Gives the method that a far wider board would take for want of memory, if that is another.
    fn leanest(&self, _ring: Ring) -> Option<Method> {
        None
    }

    /// Hands `drive` a scan that passes through the count of each length up to `rows`.
    fn scan_lengths(
        &self,
        _: &Instance,
        _rows: usize,
        _: Ring,
        _: &mut Workbench,
        _drive: DriveRows,
    ) -> Result<()> {
        unreachable!("{} makes no offer for each length", self.engine())
    }

    /// Makes ready to draw tilings, with `drive` to step any scan that this takes.
    fn sampling(&self, _: &Instance, _: &mut Workbench, _drive: Drive) -> Result<Sampling> {
        unreachable!("{} makes no offer for draws", self.engine())
    }
}

/// Makes the enum of all engines' methods, which stands for whichever it holds.
macro_rules! methods {
    ($($variant:ident($method:ty),)+) => {
        /// The method of any engine. A checkpoint stores the variant's name as `engine`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = "engine", rename_all = "snake_case")]
        pub(crate) enum Method {
            $($variant($method),)+
        }

        impl std::ops::Deref for Method {
            type Target = dyn route::EngineMethod;

            fn deref(&self) -> &Self::Target {
                match self {
                    $(Self::$variant(method) => method,)+
                }
            }
        }

        impl std::ops::DerefMut for Method {
            fn deref_mut(&mut self) -> &mut Self::Target {
                match self {
                    $(Self::$variant(method) => method,)+
                }
            }
        }
    };
}
pub(super) use methods;

/// Steps a scan to its end.
pub(crate) type Drive<'a> = &'a mut dyn FnMut(&mut dyn Scan) -> Result<Status>;
/// Steps a scan, and reads its count after each row.
pub(crate) type DriveRows<'a> = &'a mut dyn FnMut(&mut dyn RowByRow) -> Result<()>;

/// What the planner does for an engine that is counting a region.
pub(crate) trait Supervisor {
    fn bench(&mut self) -> &mut Workbench;

    /// Steps the scan until it finishes or gives up, and saves it in the checkpoint if there is
    /// one.
    fn drive(&mut self, scan: &mut dyn Scan, share: Share) -> Result<Status>;

    /// Counts the region exactly, from a bound and then from its residues modulo enough primes.
    /// Each of those is a [stage](super::Goal::Stage), of which there are at most `most_stages`.
    fn count_by_primes(&mut self, most_stages: f64, share: Share) -> Result<Tally>;

    /// Gives at least `needed` counts of a strip, from 0 rows on, by a scan of those rows.
    fn first_terms(&mut self, strip: &Instance, ring: Ring, needed: usize) -> Result<Vec<UBig>>;
}

/// One try at counting a region, by one route.
pub(crate) struct Attempt<'a> {
    pub query: Query<'a>,
    /// The region as the route scans it.
    pub instance: &'a Instance,
    pub share: Share,
    /// The state to go on from. If that does not fit the budget, the count is refused, since any
    /// other route would save over it.
    pub snapshot: Option<SnapshotReader>,
    pub limits: &'a Limits,
    pub cpu: &'a Cpu,
    pub supervisor: &'a mut dyn Supervisor,
}

/// How an attempt ended.
pub(crate) enum Fate {
    Counted(Tally),
    /// Another route may do better.
    SetBack(Setback),
}

/// Why a route did not get to its end.
pub(crate) enum Setback {
    /// The scan passed the size at which another engine would be faster.
    GaveUp,
    OutOfMemory(Error),
}

impl Attempt<'_> {
    pub fn counted(&self, tally: Tally) -> Fate {
        Fate::Counted(tally.settled(self.query.ring, self.instance.track))
    }

    /// Drives a scan to its end, and then reads its count.
    pub fn drive<S: Scan>(&mut self, mut scan: S, tally: impl FnOnce(S) -> Tally) -> Result<Fate> {
        match self.supervisor.drive(&mut scan, self.share) {
            Ok(Status::GaveUp) => Ok(Fate::SetBack(Setback::GaveUp)),
            Ok(_) => Ok(self.counted(tally(scan))),
            Err(error) => set_back_if_out_of_memory(error),
        }
    }

    /// Has the planner count by primes. See [`Supervisor::count_by_primes`].
    pub fn by_primes(&mut self, most_stages: f64) -> Result<Fate> {
        match self.supervisor.count_by_primes(most_stages, self.share) {
            Ok(tally) => Ok(self.counted(tally)),
            Err(error) => set_back_if_out_of_memory(error),
        }
    }
}

/// Lets another route be tried after an error, if that is for want of memory.
pub(super) fn set_back_if_out_of_memory(error: Error) -> Result<Fate> {
    if error.kind() == ErrorKind::Memory && error.shortage() != Some(Shortage::Disk) {
        return Ok(Fate::SetBack(Setback::OutOfMemory(error)));
    }
    Err(error)
}

/// How the tilings of one region are drawn.
pub(crate) enum Sampling {
    NoTiling,
    /// The tilings are numbered, so a draw is a random number.
    ByRank(Box<dyn Ranking>),
    /// The function draws a tiling with no count.
    Direct(Box<DrawTiling>),
}

pub(crate) type DrawTiling =
    dyn Fn(&mut ChaCha20Rng, &Control) -> Result<Vec<Placed>> + Send + Sync;
