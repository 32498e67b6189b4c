//! `tilecount compare`.

use std::time::{Duration, Instant};

use serde_json::json;
use tilecount::{Engine, Error, ErrorKind, Options, Outcome, Problem, Result};

use super::limits::Limits;
use super::output::{self, describe_seconds, three_digits};
use super::problem::{Loader, ProblemArgs};
use super::progress;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// A short run is repeated for this long, and its best time is kept.
const LEAST_MEASURE: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  tilecount compare 8x8 --squares 1,2
  tilecount compare 14x14 --squares 1,2 --timeout 1
  tilecount compare 18x18 --tiles domino --engines memo,split --json";

/// Time the engines against each other, and check that they agree
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The engines to run, each under --timeout (10s by default)
    #[arg(
        long,
        value_name = "LIST",
        value_delimiter = ',',
        default_value = "backtrack,memo,split"
    )]
    engines: Vec<Engine>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    problem: ProblemArgs,
    #[command(flatten)]
    limits: Limits,
}

struct Run {
    engine: Engine,
    /// An error only if a limit was hit.
    outcome: Result<Outcome>,
    seconds: f64,
    repeats: u32,
}

impl Run {
    fn measure(problem: &Problem, options: &Options) -> Result<Self> {
        let started = Instant::now();
        let outcome = problem.count_with(options);
        let mut run = Self {
            engine: options.engine,
            outcome,
            seconds: started.elapsed().as_secs_f64(),
            repeats: 1,
        };
        while run.outcome.is_ok() && started.elapsed() < LEAST_MEASURE {
            let Ok(again) = problem.count_with(options) else {
                break;
            };
            (run.seconds, run.repeats) = (
                run.seconds.min(again.elapsed.as_secs_f64()),
                run.repeats + 1,
            );
        }
        match run.outcome {
            Err(error)
                if !matches!(
                    error.kind(),
                    ErrorKind::Timeout | ErrorKind::Memory | ErrorKind::Size
                ) =>
            {
                Err(error)
            }
            _ => Ok(run),
        }
    }

    fn status(&self) -> &'static str {
        match &self.outcome {
            Ok(_) => "ok",
            Err(error) if error.kind() == ErrorKind::Timeout => "timeout",
            Err(_) => "memory",
        }
    }
}

impl Args {
    pub fn run(self, quiet: bool) -> Result<()> {
        let (problem, mut options) = (
            Loader::default().problem(&self.problem)?,
            self.limits.options()?,
        );
        options.timeout.get_or_insert(DEFAULT_TIMEOUT);
        problem.validate(&options)?;
        let mut runs = Vec::new();
        for &engine in &self.engines {
            (options.engine, options.monitor) = (engine, Default::default());
            let (started, limit) = (
                Instant::now(),
                options.timeout.unwrap_or_default().as_secs_f64(),
            );
            let done = || {
                options
                    .monitor
                    .progress()
                    .max(started.elapsed().as_secs_f64() / limit)
            };
            runs.push(progress::during(quiet, done, || {
                Run::measure(&problem, &options)
            })?);
        }
        let answers: Vec<_> = runs
            .iter()
            .flat_map(|run| &run.outcome)
            .map(|outcome| (&outcome.count, &outcome.by))
            .collect();
        let agree = answers.windows(2).all(|pair| pair[0] == pair[1]);
        self.print(&runs, agree)?;
        match runs.iter().rev().find_map(|run| run.outcome.as_ref().err()) {
            _ if !agree => Err(Error::new(
                ErrorKind::Mismatch,
                "the engines disagree; trust none of these counts",
            )),
            Some(error) if answers.is_empty() => Err(Error::new(
                error.kind(),
                format!("no engine finished: {error}"),
            )),
            _ => Ok(()),
        }
    }

    fn print(&self, runs: &[Run], agree: bool) -> Result<()> {
        let timed = runs.iter().filter(|run| run.status() != "memory");
        let slowest = timed.max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let is_bound = slowest.is_some_and(|run| run.outcome.is_err());
        let speedup =
            |run: &Run| Some(slowest?.seconds / run.seconds).filter(|_| run.outcome.is_ok());
        if self.json {
            let engine = |run: &Run| {
                let outcome = run.outcome.as_ref().ok();
                json!({
                    "engine": run.engine.to_string(), "status": run.status(),
                    "count": outcome.map(|done| done.count.to_string()), "seconds": run.seconds,
                    "repeats": run.repeats, "work": outcome.map(|done| done.work), "speedup": speedup(run),
                })
            };
            let engines: Vec<_> = runs.iter().map(engine).collect();
            return output::print_json(
                &json!({"agree": agree, "speedup_is_lower_bound": is_bound, "engines": engines}),
            );
        }
        let mut table = vec![
            ["engine", "status", "time", "work", "speed-up", "count"]
                .map(String::from)
                .to_vec(),
        ];
        for run in runs {
            let above = |is_above: bool| if is_above { "> " } else { "" };
            let time = format!(
                "{}{}",
                above(run.status() == "timeout"),
                describe_seconds(run.seconds)
            );
            let mut row = vec![run.engine.to_string(), run.status().into(), time];
            if let (Ok(outcome), Some(speedup)) = (&run.outcome, speedup(run)) {
                let work = format!(
                    "{} {}",
                    outcome.work,
                    if run.engine == Engine::Backtrack {
                        "nodes"
                    } else {
                        "states"
                    }
                );
                row.extend([
                    work,
                    format!("{}{}x", above(is_bound), three_digits(speedup)),
                    outcome.count.to_string(),
                ]);
            }
            table.push(row);
        }
        output::to_stdout(|out| {
            output::write_table(&table, out)?;
            let finished = runs.iter().filter(|run| run.outcome.is_ok()).count();
            if agree && finished > 1 {
                writeln!(out, "The {finished} engines that finished agree.")
            } else {
                Ok(())
            }
        })
    }
}
