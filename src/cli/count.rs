//! `tilecount count`.

use std::path::Path;

use bytesize::ByteSize;

use super::question::Question;
use crate::args::{CountArgs, Loader, ShardArg};
use crate::console::errors::with_advice_to_resume;
use crate::console::output::{self, note};
use crate::console::progress::Progress;
use crate::console::watchdog;
use crate::host::console;
use crate::record::Record;
use crate::{Engine, Error, Options, Problem, Result};

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8 --tiles domino
  tilecount count 20x20 --squares 1..3 --json
  tilecount count 6x10 --tiles pentominoes:1 --distinct
  tilecount count 13x13 --squares 1..12 --fewest
  tilecount count 10x10 --tiles T4 --pack --most
  tilecount count 12x12 --tiles monomino,domino --rule tatami --weight monomino=2
  tilecount count 1000000000000000000x8 --squares 1,2 --mod 998244353
  printf '....\\n.#..\\n....\\n' | tilecount count - --tiles 'monomino,##/#.'";

/// Print the exact number of tilings of a board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    count: CountArgs,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the engine, states, memory and time that the count would take, and stop
    #[arg(long, conflicts_with_all = ["shard", "checkpoint"])]
    estimate: bool,
    /// Do part I (from 0) of N independent parts, and print a partial result for 'merge'
    #[arg(long, value_name = "I/N")]
    shard: Option<ShardArg>,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        self.count.limits.enforce()?;
        let (problem, mut options) = Loader::new(console()).count(&self.count)?;
        let mut question = Question::new(&problem)?;
        question.json = self.output.json;
        if progress == Progress::Shown {
            note(question.describe());
        }
        if self.output.estimate {
            return estimate(&question, &problem, &options, progress);
        }

        watchdog::save_before_stopping(&mut options);
        let answered = match self.output.shard {
            None => count(&question, &problem, &options, progress),
            Some(shard) => count_shard(shard, &question, &problem, &options, progress),
        };
        match (answered, options.monitor.take_failed_save()) {
            (Ok(()), None) => Ok(()),
            // The answer is out, but a checkpoint was asked for too.
            (Ok(()), Some(failed_save)) => Err(failed_save),
            (Err(error), None) => Err(self.with_advice(error)),
            (Err(error), Some(failed_save)) => {
                note(failed_save);
                Err(error)
            }
        }
    }

    fn with_advice(&self, error: Error) -> Error {
        let checkpoint = self.count.checkpoint.as_ref().map(Path::new);
        with_advice_to_resume(error, checkpoint)
    }
}

fn estimate(
    question: &Question,
    problem: &Problem,
    options: &Options,
    progress: Progress,
) -> Result<()> {
    let estimate = progress.watch(&options.monitor, || problem.estimate(options))?;
    let budget = options.memory_limit();
    if estimate.bytes > budget {
        let budget = ByteSize(budget);
        let advice = match (estimate.engine, &options.scratch) {
            (Engine::Split, None) => "; add --scratch DIR for the cost with its table on disk",
            _ => "",
        };
        note(format!(
            "this would not fit the memory budget of {budget}{advice}"
        ));
    }
    question.print_estimate(&Record::of_estimate(&estimate, options))
}

fn count(
    question: &Question,
    problem: &Problem,
    options: &Options,
    progress: Progress,
) -> Result<()> {
    let outcome = progress.watch(&options.monitor, || problem.count_with(options))?;
    let record = Record::of_outcome(&outcome);
    let is_zero = record.count.as_deref() == Some("0");
    // The count is finished, and must not be lost while its reason is looked for.
    watchdog::stop_the_clock();
    let reason = is_zero.then(|| problem.why_no_tiling()).flatten();
    question.print_answer(&record, reason)
}

fn count_shard(
    ShardArg { index, shards }: ShardArg,
    question: &Question,
    problem: &Problem,
    options: &Options,
    progress: Progress,
) -> Result<()> {
    let work = || problem.count_shard(index, shards, options);
    let mut shard = progress.watch(&options.monitor, work)?;
    watchdog::stop_the_clock();
    shard.note = question.to_shard_note();
    output::print_line(shard)
}
