//! The program's commands as functions, for a front end in another language.
//!
//! A [`Call`] takes the words of a command line, less the command and the options that shape its
//! output. It gives values, and never prints. Its errors and notes name options as flags.
//!
//! ```
//! use tilecount::{Monitor, call::Call};
//! let words = ["--tiles=domino", "kitchen"].map(String::from);
//! let files = [("kitchen".into(), b"..##\n....\n".to_vec())];
//! let call = Call::new(words, files, Monitor::default());
//! assert_eq!(call.count()?.count, 2_u8.into());
//! # Ok::<(), tilecount::Error>(())
//! ```
//!
//! Calls that go on at once share the memory. One that does not fit its `--memory` beside the others
//! waits for them, and then starts again.

mod caller;
mod rows;
mod tiling;
mod words;

use std::iter;
use std::sync::Arc;
use std::time::Duration;

use caller::Caller;
pub use rows::{Run, SweepRow, Timing};
use tiling::Setting;
pub use tiling::Tiling;
use words::Limited;

use crate::args::{CountArgs, Loader};
use crate::commands::{
    ComposeArgs, MazeArgs, RaceArgs, ShowArgs, Solution, SolveArgs, StripArgs, Tilings,
};
use crate::console::output::plain_words;
use crate::console::ticker::ticking;
use crate::files::pictures::{Canvas, Lettering};
use crate::host::Host;
use crate::sweep::{self, Format, Runner, SequenceArgs, Sweep, SweepArgs};
use crate::{
    Bitboard, Cell, Error, Estimate, Monitor, Options, Outcome, Piece, Problem, Recurrence, Result,
    Wrap,
};

/// One use of a command. Clones share its notes.
#[derive(Clone, Debug)]
pub struct Call {
    words: Vec<String>,
    caller: Arc<Caller>,
}

impl Call {
    /// A word that names one of the `files` stands for its contents. The monitor watches and stops
    /// the call.
    pub fn new(
        words: impl IntoIterator<Item = String>,
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
        monitor: Monitor,
    ) -> Self {
        let files = files.into_iter().map(|(name, bytes)| (name, bytes.into()));
        Self {
            words: words.into_iter().collect(),
            caller: Arc::new(Caller::new(monitor, files.collect())),
        }
    }

    /// The remarks on the input, and on a checkpoint that could not be saved, since the last time
    /// that they were taken.
    pub fn take_notes(&self) -> Vec<String> {
        if let Some(failed_save) = self.caller.monitor.take_failed_save() {
            self.caller.note(&failed_save.to_string());
        }
        std::mem::take(&mut self.caller.notes())
    }

    /// `tilecount count`.
    pub fn count(&self) -> Result<Outcome> {
        self.answer(|args: CountArgs| {
            let (problem, options) = self.loader().count(&args)?;
            options.in_turn(|options| problem.count_with(options))
        })
    }

    /// `tilecount count --estimate`.
    pub fn estimate(&self) -> Result<Estimate> {
        self.answer(|args: CountArgs| {
            let (problem, options) = self.loader().count(&args)?;
            options.in_turn(|options| problem.estimate(options))
        })
    }

    /// `tilecount count --estimate=full`.
    pub fn estimate_in_full(&self) -> Result<Estimate> {
        self.answer(|args: CountArgs| {
            let (problem, options) = self.loader().count(&args)?;
            options.in_turn(|options| problem.estimate_in_full(options))
        })
    }

    /// `tilecount show`. This reads the input, and the search begins when a tiling is asked for.
    pub fn show(&self) -> Result<impl Iterator<Item = Result<Tiling>> + use<>> {
        self.answer_within_limits(|show: ShowArgs, options| {
            let problem = show.problem(&mut self.loader())?;
            let setting = setting_of(&problem, Lettering::InTurn)?;
            let number = show.number.get();
            let start = move |options: &Options| show.tilings(&problem, options);
            let options = options.clone();
            let tilings = iter::once_with(move || found_in_turn(number, &options, start)).flatten();
            Ok(on_their_board(tilings, setting))
        })
    }

    /// `tilecount solve`, likewise.
    pub fn solve(&self) -> Result<impl Iterator<Item = Result<Tiling>> + use<>> {
        self.answer_within_limits(|solve: SolveArgs, options| {
            let problem = solve.problem(&mut self.loader())?;
            let setting = setting_of(&problem, Lettering::ByName)?;
            let number = solve.number.get();
            let start = move |options: &Options| solve.tilings(&problem, options);
            let options = options.clone();
            let tilings = iter::once_with(move || found_in_turn(number, &options, start)).flatten();
            Ok(on_their_board(tilings, setting))
        })
    }

    /// `tilecount recurrence`.
    pub fn recurrence(&self) -> Result<Recurrence> {
        self.answer_within_limits(|strip: StripArgs, options| {
            let problem = strip.problem(&mut self.loader())?;
            options.in_turn(|options| strip.recurrence(&problem, options))
        })
    }

    /// `tilecount compare`. It fails if the engines disagree, or if none finishes.
    pub fn compare(&self) -> Result<Vec<Timing>> {
        self.answer(|args: Limited<RaceArgs>| {
            let race = args.question.prepare(&args.limits, self.caller.clone())?;
            let comparison = self.following(|| race.fraction_done(), || race.run())?;
            comparison.verdict()?;
            Ok(Timing::all_of(&comparison))
        })
    }

    /// `tilecount sweep`. `visit` gets the rows of each case as soon as they are known, which may be
    /// before those of an earlier case. A case that hits a limit has a row too, and a note at the end.
    pub fn sweep(&self, mut visit: impl FnMut(SweepRow)) -> Result<()> {
        self.answer(|args: SweepArgs| {
            let (format, sequence) = (Format::Jsonl, SequenceArgs::default());
            let sweep = Sweep::new(&args, format, sequence, None, self.caller.clone())?;
            let runner = Runner::new(&sweep, &sweep.cases);
            let visit = |case, row| visit(SweepRow::new(&sweep, case, row));
            let run = || sweep::visit_rows(&sweep, &runner, visit);
            self.following(|| runner.fraction_done(), run)
        })
    }

    /// `tilecount compose`. It gives the copies, if they can cover the large shape.
    pub fn compose(&self) -> Result<Option<Tiling>> {
        self.answer_within_limits(|args: ComposeArgs, options| {
            let composition = args.read(&*self.caller)?;
            let Some(cover) = options.in_turn(|options| composition.search(options))? else {
                return Ok(None);
            };
            let (board, pieces) = composition.as_tiling(cover)?;
            let setting = Setting {
                board,
                wrap: Wrap::Flat,
                lettering: Lettering::InTurn,
                own_names: Vec::new(),
            };
            Ok(Some(Tiling::new(Arc::new(setting), pieces)))
        })
    }

    /// The cells that `tilecount maze` reaches from its start.
    pub fn flood(&self) -> Result<Bitboard> {
        self.answer_of_maze(|solution| Ok(solution.reached()))
    }

    /// The path of `tilecount maze`, with both its ends, if there is a way. The maze must have a goal.
    pub fn shortest_path(&self) -> Result<Option<Vec<Cell>>> {
        self.answer_of_maze(|solution| {
            if !solution.has_goal() {
                return Err(Error::input(
                    "there is no goal; give --to ROW,COL, or in text mark it with one 'E'",
                ));
            }
            Ok(solution.path)
        })
    }

    fn answer_of_maze<T>(&self, take: impl FnOnce(Solution) -> Result<T>) -> Result<T> {
        self.answer(|args: MazeArgs| {
            let host: &dyn Host = &*self.caller;
            let bytes = host.read(&args.file)?;
            let maze = args.read(&bytes, host)?;
            take(args.solve(maze, host)?)
        })
    }

    fn answer_within_limits<A: clap::Args + 'static, T>(
        &self,
        work: impl FnOnce(A, &Options) -> Result<T>,
    ) -> Result<T> {
        self.answer(|args: Limited<A>| work(args.question, &args.limits.options(&*self.caller)?))
    }

    fn answer<A: clap::Args + 'static, T>(&self, work: impl FnOnce(A) -> Result<T>) -> Result<T> {
        let args = words::parse(&self.words);
        args.and_then(work).map_err(in_plain_words)
    }

    fn loader(&self) -> Loader {
        Loader::new(self.caller.clone())
    }

    /// Runs work of several parts, while the monitor shows the progress of the whole.
    fn following<T>(&self, fraction_done: impl Fn() -> f64 + Send, work: impl FnOnce() -> T) -> T {
        let report = move || self.caller.monitor.set_progress(fraction_done().min(1.0));
        ticking(Duration::ZERO, report, work)
    }
}

fn in_plain_words(error: Error) -> Error {
    Error::new(error.kind(), plain_words(&error.to_string()))
}

/// Fails, before any work, if a tiling could not be drawn.
fn setting_of(problem: &Problem, lettering: Lettering) -> Result<Arc<Setting>> {
    Canvas::of_board(&problem.board).check_size()?;
    Ok(Arc::new(Setting {
        board: problem.board.clone(),
        wrap: problem.wrap,
        lettering,
        own_names: problem.tiles.own_names().map(String::from).collect(),
    }))
}

/// Finds the first so many at once, since only that work can be started again if it is crowded out.
/// Those before an error are kept.
fn found_in_turn(
    number: usize,
    options: &Options,
    start: impl Fn(&Options) -> Result<Tilings>,
) -> Tilings {
    let mut first = Vec::new();
    let others = options.in_turn(|options| {
        first.clear();
        let mut tilings = start(options)?;
        for tiling in tilings.by_ref().take(number) {
            first.push(Ok(tiling?));
        }
        Ok(tilings)
    });
    let others = others.unwrap_or_else(|error| Box::new(iter::once(Err(error))));
    Box::new(first.into_iter().chain(others))
}

fn on_their_board(
    tilings: impl Iterator<Item = Result<Vec<Piece>>>,
    setting: Arc<Setting>,
) -> impl Iterator<Item = Result<Tiling>> {
    tilings.map(move |pieces| match pieces {
        Ok(pieces) => Ok(Tiling::new(setting.clone(), pieces)),
        Err(error) => Err(in_plain_words(error)),
    })
}
