//! `tilecount compare`.

use std::time::{Duration, Instant};

use super::comparison::{Comparison, Trial};
use crate::args::{Limits, Loader, ProblemArgs};
use crate::console::output;
use crate::console::progress::Progress;
use crate::{Engine, Monitor, Options, Problem, Result};

/// Without a limit, backtracking would not finish on most boards.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// One timing of a short count is mostly noise, so it is repeated for this long.
const LEAST_MEASURING_TIME: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  tilecount compare 8x8 --squares 1,2
  tilecount compare 14x14 --squares 1,2 --timeout 1
  tilecount compare 18x18 --tiles domino --engines split,determinant --json";

/// Time the engines against each other, and check that they agree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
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
    /// Print one JSON object
    #[arg(long, help_heading = "Comparison")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let mut options = self.limits.options()?;
        let problem = Loader::default().problem(&self.problem)?;
        let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        options.timeout = Some(timeout);
        problem.validate(&options)?;
        if self.engines.contains(&Engine::Determinant) {
            // Its refusal should not wait for the engines before it.
            options.engine = Engine::Determinant;
            problem.validate(&options)?;
        }

        let mut trials = Vec::new();
        for &engine in &self.engines {
            options.engine = engine;
            options.monitor = Monitor::default();
            let started = Instant::now();
            // A trial ends with its count or with its time, whichever runs out first.
            let fraction_done = || {
                let time_used = started.elapsed().div_duration_f64(timeout);
                options.monitor.progress().max(time_used)
            };
            trials.push(progress.follow(fraction_done, || measure(&problem, &options))?);
        }

        let comparison = Comparison::new(trials);
        if self.json {
            output::print_json(&comparison.to_json())?;
        } else {
            output::to_stdout(|out| comparison.write_text(out))?;
        }
        comparison.verdict()
    }
}

/// Times the engine of these options.
fn measure(problem: &Problem, options: &Options) -> Result<Trial> {
    let started = Instant::now();
    let result = problem.count_with(options);
    let mut trial = Trial::new(options.engine, result, started.elapsed())?;
    while trial.has_finished() && started.elapsed() < LEAST_MEASURING_TIME {
        match problem.count_with(options) {
            Ok(repeat) => trial.add_repeat(repeat.elapsed),
            Err(_) => break,
        }
    }
    Ok(trial)
}
