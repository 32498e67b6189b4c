//! `tilecount count`.

use serde::{Deserialize, Serialize};
use tilecount::{Error, ErrorKind, Monitor, Options, Outcome, Problem, Result};

use super::output::{self, describe_seconds, note};
use super::problem::{CountArgs, Loader};
use super::{limits, progress, signals};

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8 --tiles domino
  tilecount count 20x20 --squares 1..3 --json
  tilecount count 6x10 --tiles pentominoes:1 --distinct
  tilecount count 13x13 --squares 1..12 --fewest
  tilecount count 1000000000000000000x8 --squares 1,2 --mod 998244353
  printf '....\\n.#..\\n....\\n' | tilecount count - --tiles 'monomino,##/#.'";

/// Print the exact number of tilings of a board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the engine, states, memory and time that the count would take, and stop
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"])]
    estimate: bool,
    /// Do part I (from 0) of N independent parts, and print a partial result for 'merge'
    #[arg(long, value_name = "I/N", value_parser = limits::shard)]
    shard: Option<(u32, u32)>,
    #[command(flatten)]
    count: CountArgs,
}

/// What was asked. A shard carries this, so that `merge` can print what `count` would.
#[derive(Serialize, Deserialize)]
pub struct Question {
    rows: u64,
    cols: u64,
    free_cells: u128,
    tiles: Vec<String>,
    modulus: Option<String>,
    fewest: bool,
    pub json: bool,
}

#[derive(Serialize)]
struct Report<'a> {
    rows: u64,
    cols: u64,
    free_cells: u128,
    tiles: &'a [String],
    /// Null in an estimate.
    count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Vec<(u64, String)>>,
    modulus: Option<&'a str>,
    engine: String,
    threads: usize,
    peak_states: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_bytes: Option<u64>,
    seconds: f64,
}

impl Question {
    fn new(problem: &Problem, json: bool) -> Result<Self> {
        let (board, modulus) = (
            &problem.board,
            problem.modulus.map(|modulus| modulus.to_string()),
        );
        let (rows, cols, free_cells) = (board.rows(), board.cols(), board.free_cells());
        Ok(Self {
            rows,
            cols,
            free_cells,
            tiles: problem.tiles.names(board)?,
            modulus,
            fewest: problem.fewest,
            json,
        })
    }

    fn describe(&self) -> String {
        let mut tiles = self
            .tiles
            .iter()
            .take(12)
            .map(|name| format!("{name:.24}"))
            .collect::<Vec<_>>()
            .join(" ");
        if self.tiles.len() > 12 {
            tiles += &format!(" and {} more", self.tiles.len() - 12);
        }
        format!(
            "{}x{} board, {} free cells, tiles {tiles}",
            self.rows, self.cols, self.free_cells
        )
    }

    fn report(
        &self,
        engine: tilecount::Engine,
        threads: usize,
        peak_states: u64,
        seconds: f64,
    ) -> Report<'_> {
        let Self {
            rows,
            cols,
            free_cells,
            ref tiles,
            ..
        } = *self;
        let (modulus, engine) = (self.modulus.as_deref(), engine.to_string());
        Report {
            rows,
            cols,
            free_cells,
            tiles,
            count: None,
            by: None,
            modulus,
            engine,
            threads,
            peak_states,
            memory_bytes: None,
            seconds,
        }
    }

    pub fn answer(&self, outcome: &Outcome) -> Result<()> {
        if outcome.by.as_ref().is_some_and(Vec::is_empty) {
            note(if self.fewest || self.modulus.is_none() {
                "there is no tiling"
            } else {
                "every count is 0 by this modulus"
            });
        }
        if self.json {
            let report = self.report(
                outcome.engine,
                outcome.threads,
                outcome.peak_states,
                outcome.elapsed.as_secs_f64(),
            );
            let by = outcome.by.as_ref().map(|by| {
                by.iter()
                    .map(|(copies, count)| (*copies, count.to_string()))
                    .collect()
            });
            return output::print_json(&Report {
                count: Some(outcome.count.to_string()),
                by,
                ..report
            });
        }
        output::to_stdout(|out| match &outcome.by {
            Some(by) => by
                .iter()
                .try_for_each(|(copies, count)| writeln!(out, "{copies} {count}")),
            None => writeln!(out, "{}", outcome.count),
        })
    }

    fn estimate(&self, problem: &Problem, options: &Options) -> Result<()> {
        let estimate = problem.estimate(options)?;
        let size = bytesize::ByteSize;
        if estimate.bytes > options.memory_limit() {
            note(format!(
                "this would not fit the memory budget of {}",
                size(options.memory_limit())
            ));
        }
        if self.json {
            let report = self.report(
                estimate.engine,
                options.thread_limit(),
                estimate.peak_states,
                estimate.seconds,
            );
            return output::print_json(&Report {
                memory_bytes: Some(estimate.bytes),
                ..report
            });
        }
        let (engine, states, time) = (
            estimate.engine,
            estimate.peak_states,
            describe_seconds(estimate.seconds),
        );
        output::to_stdout(|out| {
            writeln!(
                out,
                "engine  {engine}\nstates  {states}\nmemory  {}\ntime    {time}",
                size(estimate.bytes)
            )
        })
    }
}

/// Lets a run with a checkpoint save it when a signal comes.
pub fn save_on_signal(options: &mut Options) {
    if options.checkpoint.is_some() {
        options.monitor = Monitor::with_stop_flag(signals::defer());
    }
}

impl Args {
    pub fn run(self, quiet: bool) -> Result<()> {
        let (problem, mut options) = Loader::default().count(&self.count)?;
        let question = Question::new(&problem, self.json)?;
        if progress::is_wanted(quiet) {
            note(question.describe());
        }
        if self.estimate {
            return question.estimate(&problem, &options);
        }
        save_on_signal(&mut options);
        let done = || options.monitor.progress();
        let answered = match self.shard {
            None => progress::during(quiet, done, || problem.count_with(&options))
                .and_then(|outcome| question.answer(&outcome)),
            Some((index, shards)) => {
                progress::during(quiet, done, || problem.count_shard(index, shards, &options))
                    .and_then(|mut shard| {
                        shard.note = serde_json::to_string(&question).unwrap_or_default();
                        output::to_stdout(|out| writeln!(out, "{shard}"))
                    })
            }
        };
        match (
            answered,
            options.monitor.take_failed_save(),
            &self.count.checkpoint,
        ) {
            (Ok(()), Some(failed_save), _) => Err(failed_save),
            (Err(error), None, Some(path))
                if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Timeout) =>
            {
                Err(Error::new(
                    error.kind(),
                    format!("{error}; the same command goes on from {path}"),
                ))
            }
            (answered, failed_save, _) => {
                answered.inspect_err(|_| failed_save.iter().for_each(note))
            }
        }
    }
}
