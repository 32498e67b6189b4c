//! What `compare` asks: one count by each of several engines, against the clock.

use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use super::comparison::{Comparison, Trial};
use crate::args::{Limits, Loader, ProblemArgs};
use crate::host::Host;
use crate::{Engine, Options, Problem, Result};

/// Without a limit, backtracking would not finish on most boards.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// One timing of a short count is mostly noise, so it is repeated for this long.
const LEAST_MEASURING_TIME: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
pub struct RaceArgs {
    #[command(flatten)]
    problem: ProblemArgs,
    /// The engines to run, each under --timeout (10s by default)
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "backtrack,memo,split",
        help_heading = "Comparison"
    )]
    engines: Vec<Engine>,
}

pub struct Race {
    problem: Problem,
    timeout: Duration,
    heats: Vec<Heat>,
}

/// One engine's turn.
struct Heat {
    options: Options,
    started: OnceLock<Instant>,
}

impl RaceArgs {
    pub fn prepare(&self, limits: &Limits, host: Arc<dyn Host>) -> Result<Race> {
        let options = limits.options(&*host)?;
        let problem = Loader::new(host).problem(&self.problem)?;
        let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let with_engine = |engine| Options {
            engine,
            timeout: Some(timeout),
            monitor: options.monitor.of_part(),
            ..options.clone()
        };
        problem.validate(&options)?;
        if self.engines.contains(&Engine::Determinant) {
            // Its refusal should not wait for the engines before it.
            problem.validate(&with_engine(Engine::Determinant))?;
        }
        let heat = |&engine| Heat {
            options: with_engine(engine),
            started: OnceLock::new(),
        };
        Ok(Race {
            problem,
            timeout,
            heats: self.engines.iter().map(heat).collect(),
        })
    }
}

impl Race {
    pub fn run(&self) -> Result<Comparison> {
        let mut trials = Vec::new();
        for heat in &self.heats {
            heat.started.get_or_init(Instant::now);
            trials.push(measure(&self.problem, &heat.options)?);
        }
        Ok(Comparison::new(trials))
    }

    /// A heat ends with its count or with its time, whichever runs out first.
    pub fn fraction_done(&self) -> f64 {
        for (heats_done, heat) in self.heats.iter().enumerate().rev() {
            if let Some(started) = heat.started.get() {
                let time_used = started.elapsed().div_duration_f64(self.timeout);
                let part = heat.options.monitor.progress().max(time_used).min(1.0);
                return (heats_done as f64 + part) / self.heats.len() as f64;
            }
        }
        0.0
    }
}

/// Times the engine of these options.
fn measure(problem: &Problem, options: &Options) -> Result<Trial> {
    let mut started = Instant::now();
    let result = options.in_turn(|options| {
        // Any wait for other calls is no part of the engine's time.
        started = Instant::now();
        problem.count_with(options)
    });
    let mut trial = Trial::new(options.engine, result, started.elapsed())?;
    while trial.has_finished() && started.elapsed() < LEAST_MEASURING_TIME {
        match problem.count_with(options) {
            Ok(repeat) => trial.add_repeat(repeat.elapsed),
            Err(_) => break,
        }
    }
    Ok(trial)
}
