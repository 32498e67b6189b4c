//! `tilecount sweep`.
//!
//! | Files | Job |
//! |---|---|
//! | `report`, `format` | The sweep with the form of its rows, and the options that choose that form |
//! | `driver`, `collector` | Opens the output, counts what is missing, and writes the rows in order |
//! | `resume`, `upgrade`, `recheck` | Takes over the rows of an earlier run |
//! | `plot`, `title` | Draws `--plot` |
//! | `merge` | Prints the rows of merged shards |

mod collector;
mod driver;
mod format;
mod merge;
mod plot;
mod recheck;
mod report;
mod resume;
mod title;
mod upgrade;

use std::path::{Path, PathBuf};

use driver::Destination;
pub use format::{RowFormat, SequenceArgs};
pub use merge::print_merged;
use plot::SweepPlot;
use report::SweepReport;

use super::options::{self, GivenSettings, TakesSettings};
use super::shard::ShardArg;
use super::terminal::{Progress, User, output};
use crate::files::destination;
use crate::questions::sweep::Parameters;
use crate::{Error, Result, Setting, Sweep};

// The parameter is not called n here, because clap turns "{n}" into a line break.
const EXAMPLES: &str = "\
{NAME} may stand in the board and in the value of any option of 'count'.
So may a formula of whole numbers with + - * / % ^ ( ), such as {2w+1} or {(d-w)/2}; / rounds down.

Examples:
  tilecount sweep '{w}x{w}' --squares all -p w=0..12 --format bfile
  tilecount sweep '{r}x{c}' --tiles domino -p r=1..8 -p c=2..8..2 --format table
  tilecount sweep '{r}x{d-r}' --tiles domino -p d=2..9 -p 'r=1..{d-1}' --format data
  tilecount sweep 6x6 --remove '{r}..{r+1},{c}..{c+1}' --tiles domino -p r=0..4 -p c=0..4 --format table
  tilecount sweep '{w}x{w}' --squares '1,{s}' -p s=2..4 -p w=1..16 -o squares.csv --resume
  tilecount sweep '{w}x{w}' --squares all -p w=1..9 -p e=memo,backtrack --engine '{e}' --timeout 1s --plot time.svg";

/// Count for every combination of some parameters
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    #[arg(
        short = 'p',
        long = "param",
        value_name = "NAME=VALUES",
        help = Setting::Parameter.help(),
        help_heading = "Sweep"
    )]
    parameters: Vec<String>,
    /// A table is a grid when there are two parameters; data and bfile are the OEIS's forms
    /// [default: csv]
    #[arg(long, help_heading = "Sweep")]
    format: Option<RowFormat>,
    /// The same as --format jsonl
    #[arg(long, conflicts_with = "format", help_heading = "Sweep")]
    json: bool,
    /// Write each row to FILE as soon as it is known
    #[arg(short, long, value_name = "FILE", help_heading = "Sweep")]
    output: Option<PathBuf>,
    /// Keep the finished rows of FILE, and count the others and any that have been changed
    #[arg(
        long,
        requires = "output",
        conflicts_with = "force",
        help_heading = "Sweep"
    )]
    resume: bool,
    /// Replace existing files
    #[arg(long, help_heading = "Sweep")]
    force: bool,
    /// Plot counts and times against the first numeric parameter
    #[arg(long, value_name = "FILE.svg", help_heading = "Sweep")]
    plot: Option<PathBuf>,
    /// Do part I (from 0) of N of the cases, for 'merge'
    #[arg(
        long,
        value_name = "I/N",
        conflicts_with = "plot",
        help_heading = "Sweep"
    )]
    shard: Option<ShardArg>,
    /// Print the fingerprint that the rows of this sweep have as their job, and stop
    #[arg(long, help_heading = "Sweep")]
    fingerprint: bool,
    #[command(flatten)]
    sequence: SequenceArgs,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        options::of_count()
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let template = self.given.template.clone();
        let parameters = Parameters::parse(&self.parameters)?;
        if self.fingerprint {
            let sweep = Sweep::unchecked(template, parameters, User);
            sweep.read_files()?;
            return output::print_line(sweep.job_with(&sweep.template));
        }
        // All that can be checked without counting is checked before any file is touched.
        let report = SweepReport::new(
            template,
            parameters,
            self.format(),
            self.sequence,
            self.shard,
        )?;
        self.check_format(&report)?;
        self.check_files(&report.sweep)?;
        let plot = self.plot.as_deref().map(|path| self.plot(&report, path));
        driver::run(
            &report,
            self.destination(&report),
            plot.transpose()?,
            progress,
        )
    }

    fn plot<'a>(&self, report: &'a SweepReport, path: &'a Path) -> Result<SweepPlot<'a>> {
        let plot = SweepPlot::new(report, path)?;
        if self.resume && path.is_file() && !plot.is_in_file() {
            return Err(Error::input(format!(
                "{} is no plot of this sweep; delete it, or plot to another file",
                path.display()
            )));
        }
        Ok(plot)
    }

    fn format(&self) -> RowFormat {
        match self.format {
            Some(format) => format,
            None if self.json => RowFormat::Jsonl,
            None => RowFormat::Csv,
        }
    }

    /// Gives the file of `-o`, unless that is `-`.
    fn file(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.as_os_str() != "-")
    }

    fn destination(&self, report: &SweepReport) -> Destination<'_> {
        let Some(path) = self.file() else {
            return Destination::Stdout;
        };
        match report.layout.encoding() {
            Some(encoding) if self.resume && path.is_file() => Destination::Resumed(path, encoding),
            _ => Destination::NewFile(path),
        }
    }

    fn check_format(&self, report: &SweepReport) -> Result<()> {
        if let Some(flag) = self.flag_that_reads_rows_back()
            && report.layout.encoding().is_none()
        {
            return Err(Error::input(format!(
                "{flag} and this --format cannot be combined; use csv or jsonl"
            )));
        }
        Ok(())
    }

    fn flag_that_reads_rows_back(&self) -> Option<&'static str> {
        if self.resume {
            Some("--resume")
        } else if self.shard.is_some() {
            Some("--shard")
        } else {
            None
        }
    }

    fn check_files(&self, sweep: &Sweep) -> Result<()> {
        for output in self.file().into_iter().chain(self.plot.as_deref()) {
            let mut checkpoints = sweep.checkpoints.iter();
            if checkpoints.any(|checkpoint| destination::is_same_file(checkpoint, output)) {
                let name = output.display();
                return Err(Error::input(format!(
                    "{name} is a checkpoint too; write to another file"
                )));
            }
        }
        let inputs = &sweep.input_paths();
        if let Some(file) = self.file() {
            self.check_may_write(file, inputs)?;
        }
        if let Some(plot) = &self.plot {
            destination::check_extension(plot, &["svg"])?;
            self.check_may_write(plot, inputs)?;
            if self
                .file()
                .is_some_and(|file| destination::is_same_file(file, plot))
            {
                return Err(Error::input("-o and --plot name the same file"));
            }
        }
        Ok(())
    }

    fn check_may_write(&self, path: &Path, inputs: &[String]) -> Result<()> {
        destination::check_place(path, inputs)?;
        if path.is_file() && !self.force && !self.resume {
            return Err(Error::input(format!(
                "{} exists; go on with --resume, or replace it with --force",
                path.display()
            )));
        }
        Ok(())
    }
}
