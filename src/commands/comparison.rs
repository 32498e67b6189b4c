//! What `compare` makes of its engines' results: speed-ups, a report and a verdict.

use std::io::{self, Write};
use std::time::Duration;

use serde_json::{Value, json};

use crate::console::table::write_table;
use crate::console::units::{describe_seconds, three_digits};
use crate::record::{Record, Status};
use crate::{Engine, Error, ErrorKind, Outcome, Result};

const HEADINGS: [&str; 6] = ["engine", "status", "time", "work", "speed-up", "count"];

/// How one engine did.
pub struct Trial {
    /// As it was asked for, even if that is `auto`.
    pub engine: Engine,
    /// With the best time of all the repeats.
    pub record: Record,
    pub repeats: u32,
    /// What stopped it, if it did not finish.
    limit: Option<Error>,
}

impl Trial {
    /// Fails if the result is a fatal error.
    pub fn new(engine: Engine, result: Result<Outcome>, waited: Duration) -> Result<Self> {
        let seconds = waited.as_secs_f64();
        let mut record = Record::new(&result, &engine.to_string(), seconds)?;
        // Those that finish and those that do not are timed by one clock.
        record.seconds = seconds;
        Ok(Self {
            engine,
            record,
            repeats: 1,
            limit: result.err(),
        })
    }

    pub fn add_repeat(&mut self, time: Duration) {
        self.record.seconds = self.record.seconds.min(time.as_secs_f64());
        self.repeats += 1;
    }

    pub fn has_finished(&self) -> bool {
        self.record.has_finished()
    }

    fn has_timed_out(&self) -> bool {
        self.record.status == Status::Timeout
    }

    fn unit_of_work(&self) -> &'static str {
        match self.engine {
            Engine::Backtrack | Engine::Search => "nodes",
            Engine::Determinant => "equations",
            _ => "states",
        }
    }
}

pub struct Comparison {
    pub trials: Vec<Trial>,
}

impl Comparison {
    pub fn new(trials: Vec<Trial>) -> Self {
        Self { trials }
    }

    /// An error if the engines disagree, or if none finished.
    pub fn verdict(&self) -> Result<()> {
        if !self.engines_agree() {
            let message = "the engines disagree; trust none of these counts";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        let last_limit = self.trials.last().and_then(|trial| trial.limit.as_ref());
        match last_limit {
            Some(limit) if self.finished().is_empty() => {
                let message = format!("no engine finished: {limit}");
                Err(Error::new(limit.kind(), message))
            }
            _ => Ok(()),
        }
    }

    pub fn to_json(&self) -> Value {
        let engines: Vec<_> = self.trials.iter().map(|trial| self.entry(trial)).collect();
        json!({
            "agree": self.engines_agree(),
            "speedup_is_lower_bound": self.speedup_is_lower_bound(),
            "engines": engines,
        })
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = vec![HEADINGS.map(String::from).to_vec()];
        table.extend(self.trials.iter().map(|trial| self.table_row(trial)));
        write_table(&table, out)?;
        let finished = self.finished().len();
        if finished > 1 && self.engines_agree() {
            writeln!(out, "The {finished} engines that finished agree.")?;
        }
        Ok(())
    }

    fn entry(&self, trial: &Trial) -> Value {
        let record = &trial.record;
        json!({
            "engine": trial.engine.to_string(),
            "status": record.status.name(),
            "count": record.count,
            "seconds": record.seconds,
            "repeats": trial.repeats,
            "work": record.effort.work,
            "speedup": self.speedup(trial),
        })
    }

    fn table_row(&self, trial: &Trial) -> Vec<String> {
        let record = &trial.record;
        let mut time = describe_seconds(record.seconds);
        if trial.has_timed_out() {
            time = more_than(&time);
        }
        let mut row = vec![trial.engine.to_string(), record.status.name().into(), time];
        if let Some(work) = record.effort.work
            && let Some(speedup) = self.speedup(trial)
            && let Some(count) = &record.count
        {
            row.push(format!("{work} {}", trial.unit_of_work()));
            row.push(self.describe_speedup(speedup));
            row.push(count.clone());
        }
        row
    }

    fn describe_speedup(&self, speedup: f64) -> String {
        let factor = format!("{}x", three_digits(speedup));
        if self.speedup_is_lower_bound() {
            more_than(&factor)
        } else {
            factor
        }
    }

    fn finished(&self) -> Vec<&Record> {
        self.trials
            .iter()
            .map(|trial| &trial.record)
            .filter(|record| record.has_finished())
            .collect()
    }

    fn engines_agree(&self) -> bool {
        self.finished()
            .windows(2)
            .all(|pair| pair[0].has_same_answer_as(pair[1]))
    }

    /// The time of an engine that ran out of room says nothing about its speed.
    fn slowest(&self) -> Option<&Trial> {
        self.trials
            .iter()
            .filter(|trial| matches!(trial.record.status, Status::Ok | Status::Timeout))
            .max_by(|a, b| a.record.seconds.total_cmp(&b.record.seconds))
    }

    /// How many times as fast as the slowest engine this one was, if it finished.
    pub fn speedup(&self, trial: &Trial) -> Option<f64> {
        let ratio = self.slowest()?.record.seconds / trial.record.seconds;
        trial.has_finished().then_some(ratio)
    }

    fn speedup_is_lower_bound(&self) -> bool {
        self.slowest().is_some_and(Trial::has_timed_out)
    }
}

fn more_than(amount: &str) -> String {
    format!("> {amount}")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, By, Options, Problem, TileSet, UBig};

    /// The 3x3 board with squares of sides 1 and 2, by the number of tiles.
    fn true_outcome() -> Outcome {
        let tiles = TileSet::squares([1, 2]).unwrap();
        let mut problem = Problem::new(Board::rectangle(3, 3), tiles);
        problem.by = Some(By::Total);
        problem.count_with(&Options::default()).unwrap()
    }

    fn compare(results: impl IntoIterator<Item = Result<Outcome>>) -> Comparison {
        let trials = [Engine::Backtrack, Engine::Memo, Engine::Split]
            .into_iter()
            .zip(results)
            .map(|(engine, result)| Trial::new(engine, result, Duration::from_secs(1)).unwrap());
        Comparison::new(trials.collect())
    }

    fn text(comparison: &Comparison) -> String {
        let mut bytes = Vec::new();
        comparison.write_text(&mut bytes).unwrap();
        String::from_utf8(bytes).unwrap()
    }

    fn timeout() -> Result<Outcome> {
        Err(Error::new(ErrorKind::Timeout, "out of time"))
    }

    #[track_caller]
    fn assert_mismatch(comparison: &Comparison) {
        assert_eq!(comparison.to_json()["agree"], false);
        assert!(!text(comparison).contains("agree"));
        let error = comparison.verdict().unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Mismatch);
    }

    #[test]
    fn different_counts_are_a_mismatch() {
        let mut wrong = true_outcome();
        wrong.count += UBig::ONE;
        assert_mismatch(&compare([Ok(true_outcome()), timeout(), Ok(wrong)]));
    }

    #[test]
    fn one_total_divided_differently_is_a_mismatch() {
        let mut wrong = true_outcome();
        wrong.by = Some(vec![(9, wrong.count.clone())]);
        assert_mismatch(&compare([Ok(true_outcome()), Ok(wrong)]));
    }

    #[test]
    fn an_engine_that_hit_a_limit_does_not_disagree() {
        let comparison = compare([timeout(), Ok(true_outcome()), Ok(true_outcome())]);
        assert_eq!(comparison.to_json()["agree"], true);
        assert!(text(&comparison).ends_with("The 2 engines that finished agree.\n"));
        assert!(comparison.verdict().is_ok());
    }
}
