//! What a count would take.

use std::time::Duration;

use super::problem::Problem;
use crate::arith::Ring;
use crate::engines::{Forecast, Purpose};
use crate::error::{Error, ErrorKind, Result};
use crate::model::Instance;
use crate::planner::{Solver, verify};
use crate::runtime::{Control, Engine, Options, describe_bytes};

/// What the program itself takes.
const BASE_BYTES: f64 = 4e6;
/// An estimate takes about two seconds at most, of which this much is for planning the whole count.
const TIME_TO_PLAN: Duration = Duration::from_millis(1200);
/// If that is not enough, this much is for planning narrow parts of the board.
const TIME_TO_GUESS: Duration = Duration::from_millis(700);
/// A check takes from a tenth of the count's time to five times it, so it is taken to double it.
const FACTOR_OF_CHECK: f64 = 2.0;

/// The forecast of a count's cost on this machine.
///
/// ```
/// use tilecount::{Board, Engine, Options, Problem, TileSet};
/// let problem = Problem::new(Board::rectangle(24, 24), TileSet::squares([1, 2])?);
/// let estimate = problem.estimate_in_full(&Options::default())?;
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
    /// The time in seconds. For backtracking it can be astronomical.
    pub seconds: f64,
    /// Whether the numbers are guessed from a part of the work. They may then be out by a factor of
    /// ten, and with limited or the fewest tiles by far more.
    pub is_rough: bool,
}

impl Problem {
    /// What the count would take, found in about two seconds at most. If that is too short to plan
    /// it, the estimate [is rough](Estimate::is_rough).
    pub fn estimate(&self, options: &Options) -> Result<Estimate> {
        let control = Control::new(options);
        let within = |patience: Duration| Options {
            timeout: Some(patience.min(control.time_left())),
            ..options.clone()
        };
        match self.estimate_in_full(&within(TIME_TO_PLAN)) {
            Err(error) if error.kind() == ErrorKind::Timeout => control.check()?,
            estimate => return estimate,
        }
        let (instance, _) = self.instance(options)?.trimmed();
        let mut solver = Solver::new(&within(TIME_TO_GUESS));
        let mut forecast = solver.forecast_roughly(&instance, self.ring())?;
        // The count must do the planning that has just run out of time.
        forecast.seconds = forecast.seconds.max(TIME_TO_PLAN.as_secs_f64());
        if options.verify {
            forecast.seconds *= FACTOR_OF_CHECK;
        }
        Estimate::of(forecast)
    }

    /// Plans the count without doing it, which takes a small part of a long count's time. Work that
    /// needs more than the memory budget is estimated too, as long as its plan fits.
    pub fn estimate_in_full(&self, options: &Options) -> Result<Estimate> {
        let instance = self.instance_to_count(options)?;
        let mut solver = Solver::new(options);
        let mut sum = self.forecast(&instance, self.ring(), Purpose::Count, &mut solver)?;
        // As in an outcome, the engine is the count's and not the check's.
        let engine = sum.engine;
        if options.verify {
            let ring = verify::checking_ring(self.ring());
            sum = sum.then(self.forecast(&instance, ring, Purpose::Check, &mut solver)?);
        }
        Estimate::of(Forecast { engine, ..sum })
    }

    /// Forecasts all the counts that the answer is made from.
    fn forecast(
        &self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        solver: &mut Solver,
    ) -> Result<Forecast> {
        let (folds, ring) = self.folds(instance, ring, solver.control())?;
        let mut sum = Forecast::default();
        for fold in &folds {
            sum = sum.then(solver.forecast(fold, ring, purpose)?);
        }
        Ok(sum)
    }
}

impl Estimate {
    /// Fails if the need is too large for its fields, and so for any machine.
    pub(super) fn of(forecast: Forecast) -> Result<Self> {
        let bytes = forecast.bytes.max(forecast.disk_bytes);
        if bytes.max(forecast.states) >= u64::MAX as f64 {
            return Err(Error::memory(format!(
                "this needs roughly {}; no machine has that much, so try a narrower board or fewer \
                 tiles",
                describe_bytes(bytes.min(f64::MAX))
            )));
        }
        Ok(Self {
            engine: forecast.engine,
            peak_states: forecast.states as u64,
            bytes: (forecast.bytes + BASE_BYTES) as u64,
            disk_bytes: forecast.disk_bytes as u64,
            seconds: forecast.seconds.min(f64::MAX),
            is_rough: forecast.is_rough,
        })
    }
}
