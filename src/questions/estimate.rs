//! What a count would take.

use super::distinct;
use super::problem::Problem;
use crate::arith::Ring;
use crate::error::Result;
use crate::model::Instance;
use crate::run::{Engine, Options};
use crate::solve::{Forecast, Solver, verify};
use crate::store::Purpose;

/// What the program itself takes.
const BASE_BYTES: f64 = 4e6;

/// The forecast of a count's cost on this machine.
///
/// ```
/// use tilecount::{Board, Engine, Options, Problem, TileSet};
/// let problem = Problem::new(Board::rectangle(24, 24), TileSet::squares([1, 2])?);
/// let estimate = problem.estimate(&Options::default())?;
/// assert_eq!(estimate.engine, Engine::Split);
/// assert!(estimate.peak_states > 75_025);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Estimate {
    /// The engine that would do the main part of the work.
    pub engine: Engine,
    /// The most states held at once.
    pub peak_states: u64,
    /// The most memory in use at once.
    pub bytes: u64,
    /// The most room taken in [`Options::scratch`]. It is 0 if that is not given, or not needed.
    pub disk_bytes: u64,
    /// The time. For backtracking it can be astronomical.
    pub seconds: f64,
}

impl Problem {
    /// Plans the count without doing it, which takes a small part of a long count's time. Work that
    /// needs more than the memory budget is estimated too, as long as its plan fits.
    pub fn estimate(&self, options: &Options) -> Result<Estimate> {
        let instance = self.instance(options)?;
        let folds = if self.distinct {
            distinct::folds(&instance)
        } else {
            vec![instance]
        };
        let mut solver = Solver::new(options);
        let mut sum = forecast(&folds, self.ring(), Purpose::Count, &mut solver)?;
        // As in an outcome, the engine is the count's and not the check's.
        let engine = sum.engine;
        if options.verify {
            let ring = verify::checking_ring(self.ring());
            sum = sum.then(forecast(&folds, ring, Purpose::Check, &mut solver)?);
        }
        Ok(Estimate {
            engine,
            peak_states: sum.states as u64,
            bytes: (sum.bytes + BASE_BYTES) as u64,
            disk_bytes: sum.disk_bytes as u64,
            seconds: sum.seconds,
        })
    }
}

/// Of the counts whose mean is the answer.
fn forecast(
    folds: &[Instance],
    ring: Ring,
    purpose: Purpose,
    solver: &mut Solver,
) -> Result<Forecast> {
    let ring = distinct::ring_for_sum(ring, folds.len() as u64);
    let mut sum = Forecast::default();
    for fold in folds {
        sum = sum.then(solver.forecast(fold, ring, purpose)?);
    }
    Ok(sum)
}
