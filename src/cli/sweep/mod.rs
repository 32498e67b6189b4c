//! `tilecount sweep`.

mod chart;
mod parameters;
mod report;
mod resume;
mod rows;
mod runner;
mod shards;

use std::collections::{BTreeMap, HashSet};
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use sha2::Digest;
pub use shards::merge;
use tilecount::{Error, ErrorKind, Options, Problem, Result};

use self::parameters::Parameters;
use self::report::Report;
use self::rows::{Columns, Row, Tag};
use self::runner::{Case, Finished, Runner};
use super::problem::{CountArgs, Loader};
use super::{bad_input, limits, output, progress, within};

// The parameter is not called n here, because clap turns "{n}" into a line break.
const EXAMPLES: &str = "\
{NAME} may stand in the board and in the value of any option of 'count'; so may {2w}, {w-1} and {2w+1}.

Examples:
  tilecount sweep '{w}x{w}' --squares all -p w=0..12 --format bfile
  tilecount sweep '{r}x{c}' --tiles domino -p r=1..8 -p c=2..8..2 --format table
  tilecount sweep '{w}x{w}' --squares '1,{s}' -p s=2..4 -p w=1..16 -o squares.csv --resume
  tilecount sweep '{w}x{w}' --squares all -p w=1..9 -p e=memo,backtrack --engine '{e}' --timeout 1s --plot time.svg";

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Csv,
    Jsonl,
    Table,
    Bfile,
}

/// Count for every combination of some parameters
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A parameter. VALUES are words and ranges (1..20, 2..20..2) split at ',', or whole texts split at ';'
    #[arg(short = 'p', long = "param", value_name = "NAME=VALUES")]
    parameters: Vec<String>,
    /// A table is a grid when there are two parameters; a bfile is the OEIS form [default: csv]
    #[arg(long)]
    format: Option<Format>,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Write each row to FILE as soon as it is known
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the finished rows of FILE, and count the others
    #[arg(long, requires = "output", conflicts_with = "force")]
    resume: bool,
    /// Replace existing files
    #[arg(long)]
    force: bool,
    /// Plot counts and times against the first numeric parameter
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// Do part I (from 0) of N of the cases, for 'merge'
    #[arg(long, value_name = "I/N", value_parser = limits::shard, conflicts_with = "plot")]
    shard: Option<(u32, u32)>,
    #[command(flatten)]
    count: CountArgs,
}

struct Sweep {
    template: CountArgs,
    parameters: Parameters,
    columns: Columns,
    shard: Option<[usize; 2]>,
    job: String,
    loader: Mutex<Loader>,
}

fn is_limit(error: &Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::Timeout | ErrorKind::Memory | ErrorKind::Size
    )
}

fn check_limits(failed: usize, first: Option<Error>) -> Result<()> {
    let example = first
        .map(|error| format!("; the first was {error}"))
        .unwrap_or_default();
    if failed == 0 {
        Ok(())
    } else {
        Err(Error::new(
            ErrorKind::Size,
            format!("{failed} of the cases hit a limit{example}"),
        ))
    }
}

impl Sweep {
    fn case(&self, number: usize) -> Result<(Problem, Options)> {
        let args = self.parameters.apply(&self.template, number)?;
        self.loader
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .count(&args)
    }

    /// This shard's cases. Bad input in any case is refused here, before any work.
    fn survey(&self) -> Result<Vec<Case>> {
        self.parameters.apply(&self.template, 0)?;
        let (mut cases, mut checkpoints) = (Vec::new(), HashSet::new());
        for number in 0..self.parameters.cases() {
            let size = self.case(number).and_then(|(problem, options)| {
                problem.validate(&options)?;
                if options
                    .checkpoint
                    .is_some_and(|path| !checkpoints.insert(path))
                {
                    return Err(bad_input(
                        "--checkpoint needs a file for each case; put the parameters in its name",
                    ));
                }
                Ok((
                    problem.board.rows(),
                    problem.board.cols(),
                    problem.board.free_cells(),
                ))
            });
            let (rows, cols, free) = match size {
                Err(error) if !is_limit(&error) => {
                    return Err(within(self.parameters.describe(number))(error));
                }
                size => size.unwrap_or_default(),
            };
            cases.push(Case {
                number,
                rows,
                cols,
                is_plain: free > 0 && free == u128::from(rows) * u128::from(cols),
            });
        }
        if let Some([index, shards]) = self.shard {
            cases.sort_by_key(|case| {
                std::cmp::Reverse((case.rows.min(case.cols), case.rows.max(case.cols)))
            });
            cases = (0..)
                .zip(cases)
                .filter(|&(rank, _)| shards::owner(rank, shards) == index)
                .map(|(_, case)| case)
                .collect();
            cases.sort_by_key(|case| case.number);
        }
        Ok(cases)
    }

    /// A name for all that decides the rows, the same in every release. Limits may change between runs.
    fn fingerprint(&self) -> String {
        let CountArgs {
            problem,
            engine,
            verify,
            ..
        } = &self.template;
        let (on, tiles) = (&problem.on, &problem.on.tiles);
        let values: Vec<_> = self
            .parameters
            .0
            .iter()
            .map(|parameter| (&parameter.name, &parameter.values))
            .collect();
        let board = (
            &on.board,
            &on.free,
            &on.wrap,
            &tiles.squares,
            &tiles.tiles,
            &tiles.tile_file,
            &tiles.orient,
        );
        let question = (
            &problem.modulus,
            &problem.by,
            problem.fewest,
            problem.distinct,
            engine,
            verify,
        );
        let mut hash =
            sha2::Sha256::new_with_prefix(serde_json::json!([values, board, question]).to_string());
        for bytes in self
            .loader
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .files
            .values()
        {
            hash.update(sha2::Sha256::digest(bytes));
        }
        // Letters alone, so that no spreadsheet takes it for a number.
        hash.finalize()[..10]
            .iter()
            .map(|byte| char::from(b'a' + byte % 26))
            .collect()
    }

    fn rows(
        &self,
        Finished {
            number,
            outcome,
            seconds,
        }: &Finished,
    ) -> Vec<Row> {
        let engine = self
            .parameters
            .apply(&self.template, *number)
            .ok()
            .and_then(|args| args.engine)
            .unwrap_or("auto".into());
        let (values, job) = (self.parameters.values(*number), self.job.clone());
        let blank = Row {
            values,
            k: None,
            count: None,
            status: String::new(),
            engine,
            seconds: *seconds,
            job,
            tag: None,
        };
        let mut rows = Row::of_case(outcome, blank);
        let (case, all) = ([*number, self.parameters.cases()], rows.len());
        rows.iter_mut().zip(0..).for_each(|(row, index)| {
            row.tag = self.shard.map(|shard| Tag {
                shard,
                case,
                row: [index, all],
            })
        });
        rows
    }
}

impl Args {
    fn format(&self) -> Format {
        self.format.unwrap_or(if self.json {
            Format::Jsonl
        } else {
            Format::Csv
        })
    }

    /// The sweep and its cases, once everything that can be checked without counting has been.
    fn prepare(&self) -> Result<(Sweep, Vec<Case>)> {
        let has_k = self.count.problem.by.is_some() || self.count.problem.fewest;
        let parameters = Parameters::parse(&self.parameters, has_k)?;
        let columns = Columns {
            parameters: parameters.names(),
            has_k,
            has_tag: self.shard.is_some(),
        };
        if self.format() == Format::Bfile {
            report::check_bfile(
                &columns,
                parameters.0.iter().flat_map(|parameter| &parameter.values),
            )?;
        }
        for (option, is_given) in [("--resume", self.resume), ("--shard", self.shard.is_some())] {
            if is_given && !matches!(self.format(), Format::Csv | Format::Jsonl) {
                return Err(bad_input(format!(
                    "{option} and this --format cannot be combined; use csv or jsonl"
                )));
            }
        }
        let shard = self
            .shard
            .map(|(index, shards)| [index as usize, shards as usize]);
        let mut sweep = Sweep {
            template: self.count.clone(),
            parameters,
            columns,
            shard,
            job: String::new(),
            loader: Mutex::default(),
        };
        let cases = sweep.survey()?;
        sweep.job = sweep.fingerprint();

        let inputs: Vec<_> = sweep
            .loader
            .get_mut()
            .unwrap_or_else(PoisonError::into_inner)
            .files
            .keys()
            .cloned()
            .collect();
        for (path, extensions) in [(self.file(), &[][..]), (self.plot.as_ref(), &["svg"])] {
            let Some(path) = path else { continue };
            output::check_destination(
                path,
                extensions,
                &inputs.iter().map(String::as_str).collect::<Vec<_>>(),
            )?;
            if path.is_file() && !self.force && !self.resume {
                return Err(bad_input(format!(
                    "{} exists; go on with --resume, or replace it with --force",
                    path.display()
                )));
            }
        }
        if self.plot.is_some() && self.plot.as_ref() == self.file() {
            return Err(bad_input("-o and --plot name the same file"));
        }
        self.plot
            .as_ref()
            .map(|_| chart::axis(&sweep))
            .transpose()?;
        Ok((sweep, cases))
    }

    fn file(&self) -> Option<&PathBuf> {
        self.output.as_ref().filter(|path| path.as_os_str() != "-")
    }

    pub fn run(self, quiet: bool) -> Result<()> {
        let ((sweep, mut cases), format) = (self.prepare()?, self.format());
        let unwritten = output::unwritten(
            self.file()
                .map_or("the output".into(), |path| path.display().to_string()),
        );
        let resumed = self.file().filter(|path| self.resume && path.is_file());
        let mut known = resumed
            .map(|path| resume::read(path, &sweep, format))
            .transpose()?
            .unwrap_or_default();
        cases.retain(|case| !known.contains_key(&case.number));
        let has_gaps = cases
            .first()
            .is_some_and(|first| known.range(first.number..).next().is_some());
        let out: Box<dyn Write + Send> = match (resumed, self.file()) {
            (Some(path), _) => Box::new(BufWriter::new(resume::rewrite(
                path,
                &sweep,
                format,
                known.values().flatten(),
            )?)),
            (None, Some(path)) => Box::new(BufWriter::new(File::create(path).map_err(&unwritten)?)),
            (None, None) => Box::new(output::stdout()),
        };
        let mut report = Report::new(sweep.columns.clone(), format, out);
        if resumed.is_none() {
            report
                .begin()
                .and_then(|()| report.flush())
                .map_err(&unwritten)?;
        }

        let (mut failed, mut first_failure) = (
            known
                .values()
                .filter(|rows| rows[0].count.is_none())
                .count(),
            None,
        );
        let (runner, mut due, mut waiting) = (
            Runner::new(&sweep),
            cases.iter().peekable(),
            BTreeMap::new(),
        );
        let receive = |batch: Vec<Finished>| {
            waiting.extend(
                batch
                    .into_iter()
                    .map(|finished| (finished.number, finished)),
            );
            progress::aside(|| {
                while let Some(finished) = due.peek().and_then(|case| waiting.remove(&case.number))
                {
                    if let Err(error) = &finished.outcome {
                        let error =
                            within(sweep.parameters.describe(finished.number))(error.clone());
                        failed += if is_limit(&error) {
                            1
                        } else {
                            return Err(error);
                        };
                        first_failure.get_or_insert(error);
                    }
                    let rows = sweep.rows(&finished);
                    rows.iter()
                        .try_for_each(|row| report.add(row))
                        .map_err(&unwritten)?;
                    known.extend(
                        (has_gaps || self.plot.is_some()).then_some((finished.number, rows)),
                    );
                    due.next();
                }
                report.flush().map_err(&unwritten)
            })
        };
        let ran = progress::during(
            quiet,
            || runner.progress() / cases.len() as f64,
            || runner.run(&cases, receive),
        );
        let finished = report.finish().map_err(&unwritten);
        // A fatal error may have come out of turn, and stopped the cases before it.
        let fatal = waiting
            .into_values()
            .find_map(|finished| finished.outcome.err().filter(|error| !is_limit(error)));
        ran.and(fatal.map_or(finished, Err))?;
        if let Some(path) = resumed.filter(|_| has_gaps) {
            resume::rewrite(path, &sweep, format, known.values().flatten())?;
        }
        self.plot
            .iter()
            .try_for_each(|path| chart::save(path, &sweep, known.values()))?;
        check_limits(failed, first_failure)
    }
}
