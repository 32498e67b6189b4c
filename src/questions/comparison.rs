//! One count by each of several engines, against the clock.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::{Outcome, Problem};
use crate::error::{Error, ErrorKind, Result};
use crate::runtime::{Engine, Options};

/// Without a limit, backtracking would not finish on most boards.
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// One timing of a short count is mostly noise, so the count is repeated for this long.
const LEAST_MEASURING_TIME: Duration = Duration::from_millis(100);

/// Times some engines on one problem, one after another.
///
/// ```
/// use tilecount::{Board, Comparison, Engine, Options, Problem, TileSet};
/// let problem = Problem::new(Board::rectangle(4, 4), TileSet::parse("domino")?);
/// let engines = [Engine::Memo, Engine::Determinant];
/// let timings = Comparison::new(problem, &engines, &Options::default())?.run()?;
/// timings.verdict()?;
/// assert_eq!(timings.each[1].result.as_ref().unwrap().count, 36_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Debug)]
pub struct Comparison {
    problem: Problem,
    timeout: Duration,
    turns: Vec<Turn>,
}

/// One engine's part of a comparison.
#[derive(Debug)]
struct Turn {
    options: Options,
    started: OnceLock<Instant>,
}

/// How the engines of a [`Comparison`] did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timings {
    /// The timing of each engine, in the order in which they were given.
    pub each: Vec<Timing>,
}

/// How one engine did.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The engine as it was asked for, even if that is [`Engine::Auto`].
    pub engine: Engine,
    /// Its count, or the limit of time, memory or size that stopped it.
    pub result: Result<Outcome>,
    /// The best time of all its repeats, or the time that passed before the limit.
    pub time: Duration,
    /// How often it was timed.
    pub repeats: u32,
}

impl Comparison {
    /// The engines that are compared if the user names none.
    pub const USUAL_ENGINES: [Engine; 3] = [Engine::Backtrack, Engine::Memo, Engine::Split];

    /// Each engine gets the options' timeout, or else ten seconds. If an engine does not take the
    /// problem, this fails at once.
    pub fn new(problem: Problem, engines: &[Engine], options: &Options) -> Result<Self> {
        problem.validate(options)?;
        let timeout = options.timeout.unwrap_or(DEFAULT_TIMEOUT);
        let mut turns = Vec::new();
        for &engine in engines {
            let options = Options {
                engine,
                timeout: Some(timeout),
                monitor: options.monitor.of_part(),
                ..options.clone()
            };
            match problem.validate(&options) {
                Err(error) if !error.is_limit() => return Err(error),
                _ => turns.push(Turn {
                    options,
                    started: OnceLock::new(),
                }),
            }
        }
        Ok(Self {
            problem,
            timeout,
            turns,
        })
    }

    /// Times each engine. A limit is that engine's result, and any other error ends the run.
    pub fn run(&self) -> Result<Timings> {
        let mut each = Vec::new();
        for turn in &self.turns {
            turn.started.get_or_init(Instant::now);
            each.push(measure(&self.problem, &turn.options)?);
        }
        Ok(Timings { each })
    }

    /// Tells another thread roughly how much of the run is done, from 0 to 1.
    pub fn fraction_done(&self) -> f64 {
        for (turns_done, turn) in self.turns.iter().enumerate().rev() {
            if let Some(started) = turn.started.get() {
                // A turn ends with its count or with its time, whichever runs out first.
                let time_used = started.elapsed().div_duration_f64(self.timeout);
                let part = turn.options.monitor.progress().max(time_used).min(1.0);
                return (turns_done as f64 + part) / self.turns.len() as f64;
            }
        }
        0.0
    }
}

/// Times the engine of these options.
fn measure(problem: &Problem, options: &Options) -> Result<Timing> {
    let mut started = Instant::now();
    let result = options.in_turn(|options| {
        // Any wait for other runs is no part of the engine's time.
        started = Instant::now();
        problem.count_with(options)
    });
    let mut timing = match result {
        Err(error) if !error.is_limit() => return Err(error),
        result => Timing {
            engine: options.engine,
            result,
            time: started.elapsed(),
            repeats: 1,
        },
    };
    while timing.result.is_ok() && started.elapsed() < LEAST_MEASURING_TIME {
        let Ok(repeat) = problem.count_with(options) else {
            break;
        };
        timing.time = timing.time.min(repeat.elapsed);
        timing.repeats += 1;
    }
    Ok(timing)
}

impl Timing {
    pub(crate) fn has_timed_out(&self) -> bool {
        matches!(&self.result, Err(limit) if limit.kind() == ErrorKind::Timeout)
    }
}

impl Timings {
    /// Fails if the engines disagree, or if none finished.
    pub fn verdict(&self) -> Result<()> {
        if !self.engines_agree() {
            let message = "the engines disagree; trust none of these counts";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        match self.each.last().map(|timing| &timing.result) {
            Some(Err(limit)) if self.finished().count() == 0 => {
                Err(limit.clone().within("no engine finished"))
            }
            _ => Ok(()),
        }
    }

    /// Says how many times as fast as the slowest engine this one was, if it finished. That is a
    /// lower bound if the slowest ran out of time.
    pub fn speedup(&self, timing: &Timing) -> Option<f64> {
        let ratio = self.slowest()?.time.div_duration_f64(timing.time);
        timing.result.is_ok().then_some(ratio)
    }

    pub(crate) fn speedups_are_lower_bounds(&self) -> bool {
        self.slowest().is_some_and(Timing::has_timed_out)
    }

    pub(crate) fn finished(&self) -> impl Iterator<Item = &Outcome> {
        self.each.iter().flat_map(|timing| &timing.result)
    }

    pub(crate) fn engines_agree(&self) -> bool {
        let mut neighbours = self.finished().zip(self.finished().skip(1));
        neighbours.all(|(one, next)| {
            one.count == next.count && one.by == next.by && one.by_columns == next.by_columns
        })
    }

    /// The time of an engine that ran out of room says nothing about its speed, and is left out.
    fn slowest(&self) -> Option<&Timing> {
        let is_timed = |timing: &&Timing| timing.result.is_ok() || timing.has_timed_out();
        self.each.iter().filter(is_timed).max_by_key(|it| it.time)
    }
}
