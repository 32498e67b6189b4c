//! The rows of `compare` and `sweep`.

use crate::UBig;
use crate::commands::Comparison;
use crate::record::Record;
use crate::sweep::{Row, Sweep};

/// What one of several counts came to.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Run {
    /// `ok`, or else the limit that stopped it: `timeout`, `memory` or `size`.
    pub status: &'static str,
    /// There is none after a limit.
    pub count: Option<UBig>,
    /// The name of the engine.
    pub engine: String,
    /// The time that it took, or that passed before the limit.
    pub seconds: f64,
}

/// How one engine did in [`Call::compare`](super::Call::compare).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// With the best time of all the repeats.
    pub run: Run,
    /// How often it was timed.
    pub repeats: u32,
    /// As [`Outcome::work`](crate::Outcome::work), if it finished.
    pub work: Option<u64>,
    /// How many times as fast as the slowest engine it was, if it finished. That is a lower bound
    /// if the slowest ran out of time.
    pub speedup: Option<f64>,
}

/// One row of [`Call::sweep`](super::Call::sweep).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepRow {
    /// The number of its case, from 0, with the last parameter varying fastest.
    pub case: usize,
    /// The name and the value of each parameter.
    pub parameters: Vec<(String, String)>,
    /// With `--by`, `--fewest` or `--most`, the number of tiles in the tilings that it counts.
    pub k: Option<u64>,
    /// Its count.
    pub run: Run,
}

impl Run {
    fn of(record: &Record) -> Self {
        let parse = |digits: &str| digits.parse().expect("a record's count is in decimal");
        Self {
            status: record.status.name(),
            count: record.count.as_deref().map(parse),
            engine: record.engine.clone(),
            seconds: record.seconds,
        }
    }
}

impl Timing {
    pub(super) fn all_of(comparison: &Comparison) -> Vec<Self> {
        let mut timings = Vec::new();
        for trial in &comparison.trials {
            let run = Run {
                engine: trial.engine.to_string(),
                ..Run::of(&trial.record)
            };
            timings.push(Self {
                run,
                repeats: trial.repeats,
                work: trial.record.effort.work,
                speedup: comparison.speedup(trial),
            });
        }
        timings
    }
}

impl SweepRow {
    pub(super) fn new(sweep: &Sweep, case: usize, row: Row) -> Self {
        let names = sweep.columns.parameters.iter().cloned();
        Self {
            case,
            parameters: names.zip(row.values).collect(),
            k: row.k,
            run: Run::of(&row.record),
        }
    }
}
