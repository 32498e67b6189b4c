//! `tilecount count`.

use std::path::PathBuf;

use bytesize::ByteSize;

use super::answer::Asked;
use super::exact_cover;
use super::options::{self, GivenSettings, TakesSettings};
use super::shard::ShardArg;
use super::terminal::output::{self, note};
use super::terminal::{self, Progress, User, watchdog};
use super::why;
use crate::files::destination::{self, PICTURE_EXTENSIONS};
use crate::files::results::Record;
use crate::{Engine, Error, Estimate, ExactCover, Loader, Options, Problem, Result, Setting};

const ROUGH: &str = "this estimate is rough: it may be out by a factor of ten, and with limited or the fewest tiles by far more";

const EXAMPLES: &str = "\
Examples:
  tilecount count 8x8 --tiles domino
  tilecount count 20x20 --squares 1..3 --json
  tilecount count 6x10 --tiles pentominoes:1 --distinct
  tilecount count 13x13 --squares 1..12 --fewest
  tilecount count 10x10 --tiles T4 --pack --most
  tilecount count 12x12 --tiles monomino,domino --rule tatami --weight monomino=2
  tilecount count 8x8 --tiles monomino --apart knight
  tilecount count 1000000000000000000x8 --squares 1,2 --mod 998244353
  tilecount count 10x10 --tiles I4 --why
  tilecount count 6x10 --tiles pentominoes:1 --emit dlx
  printf '....\\n.#..\\n....\\n' | tilecount count - --tiles 'monomino,##/#.'";

/// Print the exact number of tilings of a board
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct Output {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the engine, states, memory and time that the count would take, and stop. It takes two
    /// seconds at most, and may then be rough; --estimate=full plans the whole count
    #[arg(
        long,
        value_name = "HOW",
        num_args = 0..=1,
        require_equals = true,
        default_missing_value = "quick",
        conflicts_with_all = ["shard", "checkpoint"]
    )]
    estimate: Option<Thoroughness>,
    #[arg(long, value_name = "I/N", help = Setting::Shard.help())]
    shard: Option<ShardArg>,
    /// Print the fingerprint that the shards of this count have, and stop
    #[arg(long, conflicts_with = "estimate")]
    fingerprint: bool,
    /// Print the problem as items and options in Knuth's format, for another solver, and stop
    #[arg(long, value_name = "FORMAT", conflicts_with_all = ["json", "estimate", "shard", "fingerprint", "checkpoint", "mod", "verify"])]
    emit: Option<Emitted>,
    #[arg(long, conflicts_with_all = ["json", "estimate", "shard", "fingerprint", "emit"], help = why::HELP)]
    why: bool,
    /// Write the colouring of --why as a picture (.svg or .png)
    #[arg(short = 'o', long = "output", value_name = "FILE", requires = "why")]
    picture: Option<PathBuf>,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Emitted {
    Dlx,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Thoroughness {
    Quick,
    Full,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        options::of_count()
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        if let Some(path) = &self.output.picture {
            destination::check_extension(path, &PICTURE_EXTENSIONS)?;
        }
        let request = self.given.request()?;
        let options = terminal::enforce_limits(&request);
        if request.names_exact_cover() {
            return self
                .output
                .of_exact_cover(&request.exact_cover(&User)?, options, progress);
        }
        let mut loader = Loader::new(User);
        let problem = loader.problem(&request)?;
        if let Some(path) = &self.output.picture {
            destination::check_place(path, &loader.paths())?;
        }
        self.output.of_problem(&problem, options, progress)
    }
}

impl Output {
    fn of_problem(&self, problem: &Problem, options: Options, progress: Progress) -> Result<()> {
        if self.fingerprint {
            return output::print_line(problem.shard_fingerprint()?);
        }
        if let Some(Emitted::Dlx) = self.emit {
            return emit(&problem.exact_cover(&options)?);
        }
        let mut asked = Asked::new(problem)?;
        asked.json = self.json;
        if progress == Progress::Shown {
            note(asked.describe());
        }
        if let Some(thoroughness) = self.estimate {
            let estimate = progress.watch(&options.monitor, || match thoroughness {
                Thoroughness::Quick => problem.estimate(&options),
                Thoroughness::Full => problem.estimate_in_full(&options),
            })?;
            remark_on(&estimate, thoroughness, &options);
            return asked.print_estimate(&Record::of_estimate(&estimate, &options));
        }
        saving(options, |options| match self.shard {
            None => self.count(&asked, problem, options, progress),
            Some(shard) => count_shard(shard, &asked, problem, options, progress),
        })
    }

    fn count(
        &self,
        asked: &Asked,
        problem: &Problem,
        options: &Options,
        progress: Progress,
    ) -> Result<()> {
        let outcome = progress.watch(&options.monitor, || problem.count_with(options))?;
        let record = Record::of_outcome(&outcome);
        let is_zero = record.count.as_deref() == Some("0");
        // The count is finished, and must not be lost while its reason is looked for.
        watchdog::stop_the_clock();
        let obstacle = is_zero.then(|| problem.obstacle()).flatten();
        asked.print_answer(&record, obstacle.as_ref().map(|it| it.reason.clone()))?;
        match (self.why, is_zero) {
            (true, true) => why::draw(obstacle.as_ref(), problem, self.picture.as_deref())?,
            (true, false) => note("there is a tiling, so there is no colouring to draw"),
            (false, _) => {}
        }
        Ok(())
    }

    fn of_exact_cover(
        &self,
        cover: &ExactCover,
        options: Options,
        progress: Progress,
    ) -> Result<()> {
        if self.why {
            return Err(why::needs_board());
        }
        if self.shard.is_some() || self.fingerprint {
            return Err(Error::input("a .dlx file cannot be counted in shards"));
        }
        if let Some(Emitted::Dlx) = self.emit {
            return emit(cover);
        }
        if progress == Progress::Shown {
            note(exact_cover::describe(cover));
        }
        if self.estimate.is_some() {
            let estimate = progress.watch(&options.monitor, || cover.estimate(&options))?;
            remark_on(&estimate, Thoroughness::Full, &options);
            let record = Record::of_estimate(&estimate, &options);
            return exact_cover::print_record(cover, &record, self.json);
        }
        saving(options, |options| {
            let outcome = progress.watch(&options.monitor, || cover.count_with(options))?;
            watchdog::stop_the_clock();
            exact_cover::print_record(cover, &Record::of_outcome(&outcome), self.json)
        })
    }
}

fn emit(cover: &ExactCover) -> Result<()> {
    output::to_stdout(|out| write!(out, "{cover}"))
}

/// Runs work that may have a checkpoint to save, and reports on that.
fn saving(mut options: Options, work: impl FnOnce(&Options) -> Result<()>) -> Result<()> {
    watchdog::save_before_stopping(&mut options);
    match (work(&options), options.monitor.take_failed_save()) {
        (Ok(()), None) => Ok(()),
        // The answer is out, but a checkpoint was asked for too.
        (Ok(()), Some(failed_save)) => Err(failed_save),
        (Err(error), None) => Err(with_advice(error, &options)),
        (Err(error), Some(failed_save)) => {
            note(failed_save);
            Err(error)
        }
    }
}

fn with_advice(error: Error, options: &Options) -> Error {
    match &options.checkpoint {
        Some(path) if error.is_stop() && options.monitor.has_saved_work() => {
            watchdog::with_advice_to_resume(error, path)
        }
        _ => error,
    }
}

/// Says whether the estimate is rough, and whether the count would fit the memory.
fn remark_on(estimate: &Estimate, thoroughness: Thoroughness, options: &Options) {
    if estimate.is_rough {
        note(match thoroughness {
            Thoroughness::Quick => format!("{ROUGH}; --estimate=full takes longer, and is closer"),
            Thoroughness::Full => ROUGH.into(),
        });
    }
    let budget = options.memory_limit();
    if estimate.bytes > budget {
        let budget = ByteSize(budget);
        let advice = match (estimate.engine, &options.scratch) {
            (Engine::Split, None) => "; add --scratch DIR for the cost with its table on disk",
            _ => "",
        };
        let would = if estimate.is_rough { "might" } else { "would" };
        note(format!(
            "this {would} not fit the memory budget of {budget}{advice}"
        ));
    }
}

fn count_shard(
    ShardArg { index, shards }: ShardArg,
    asked: &Asked,
    problem: &Problem,
    options: &Options,
    progress: Progress,
) -> Result<()> {
    let work = || problem.count_shard(index, shards, options);
    let mut shard = progress.watch(&options.monitor, work)?;
    watchdog::stop_the_clock();
    shard.note = asked.to_shard_note();
    output::print_line(shard)
}
