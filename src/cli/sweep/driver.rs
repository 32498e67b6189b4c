//! A sweep from start to end: open the output, count what is missing, put the file in order, plot.

use std::io::{self, BufWriter};
use std::path::Path;

use super::collector::Collector;
use super::plot::SweepPlot;
use super::recheck::Recheck;
use super::report::SweepReport;
use super::resume::{self, Resumed};
use super::upgrade::upgrade;
use crate::cli::terminal::output::{self, STDOUT_NAME};
use crate::cli::terminal::progress::{self, Progress};
use crate::files::atomic::OutputFile;
use crate::files::output::cannot_write;
use crate::files::results::Encoding;
use crate::files::results::KeptRows;
use crate::files::results::RowWriter;
use crate::files::results::Version;
use crate::questions::sweep::Case;
use crate::questions::sweep::Failures;
use crate::{Result, Sweep, files};

/// Where the rows go.
#[derive(Clone, Copy)]
pub enum Destination<'a> {
    Stdout,
    NewFile(&'a Path),
    /// A file that an earlier run of this sweep left.
    Resumed(&'a Path, Encoding),
}

/// Counts the cases that the destination lacks. After all of them, it fails if any hit a limit.
pub fn run(
    report: &SweepReport,
    destination: Destination,
    plot: Option<SweepPlot>,
    progress: Progress,
) -> Result<()> {
    let file_name = destination.name();
    let mut file = destination.path().map(files::output::claim).transpose()?;
    let mut stored = destination.stored_rows(report)?;
    if stored.version == Version::First {
        upgrade(&mut stored, report, &file_name)?;
    }
    let mut failures = Failures::default();
    if report.verifies()
        && let (Some(file), Destination::Resumed(_, encoding)) = (&mut file, destination)
    {
        let recheck = Recheck {
            report,
            file,
            file_name: &file_name,
            encoding,
            failures: &mut failures,
        };
        recheck.run(&mut stored, progress)?;
    }
    let mut known = stored.rows;
    let tallied = known.for_each_case(|rows| {
        failures.add_stored(rows);
        Ok(())
    });
    tallied.map_err(cannot_write(&file_name))?;
    let mut missing = report.sweep.cases.clone();
    missing.retain(|case| !known.has_case(case.number));
    let needs_sorting = would_be_out_of_order(&known, &missing);

    let writer = destination.open(file.as_mut(), report, &mut known);
    let writer = writer.map_err(cannot_write(&file_name))?;
    let mut collector = Collector::new(report, &missing, writer, &file_name, &mut failures);
    if needs_sorting || plot.is_some() {
        collector.keep_rows_in(&mut known);
    }
    count(&report.sweep, &missing, collector, progress)?;

    if needs_sorting
        && let (Some(file), Destination::Resumed(_, encoding)) = (&mut file, destination)
    {
        resume::rewrite(file, encoding, &report.columns, &mut known)
            .map_err(cannot_write(&file_name))?;
    }
    if let Some(plot) = plot {
        plot.save(&mut known)?;
    }
    failures.into_result()
}

/// Says whether writing the missing cases after the known ones would put any out of order.
fn would_be_out_of_order(known: &KeptRows, missing: &[Case]) -> bool {
    match (missing.first(), known.last_case()) {
        (Some(first_missing), Some(last_known)) => first_missing.number < last_known,
        _ => false,
    }
}

fn count(
    sweep: &Sweep,
    cases: &[Case],
    mut collector: Collector,
    progress: Progress,
) -> Result<()> {
    let receive = |batch| progress::aside(|| collector.receive(batch));
    let ran = progress.follow(|| sweep.fraction_done(), || sweep.count(cases, receive));
    let finished = collector.finish();
    // Of two errors, the first is the cause.
    ran?;
    finished
}

impl<'a> Destination<'a> {
    fn path(self) -> Option<&'a Path> {
        match self {
            Self::Stdout => None,
            Self::NewFile(path) | Self::Resumed(path, _) => Some(path),
        }
    }

    fn name(self) -> String {
        self.path()
            .map_or(STDOUT_NAME.into(), |path| path.display().to_string())
    }

    fn stored_rows(self, report: &SweepReport) -> Result<Resumed> {
        match self {
            Self::Stdout | Self::NewFile(_) => Ok(Resumed::nothing(&report.columns)),
            Self::Resumed(path, encoding) => resume::read(path, encoding, report),
        }
    }

    /// Opens a writer for new rows, after the header and the stored ones.
    fn open(
        self,
        file: Option<&mut OutputFile>,
        report: &SweepReport,
        stored: &mut KeptRows,
    ) -> io::Result<RowWriter> {
        let columns = report.columns.clone();
        let mut writer = match (file, self) {
            (None, _) => RowWriter::new(columns, report.layout, output::stdout()),
            // Rewriting drops whatever the earlier run left half done.
            (Some(file), Self::Resumed(_, encoding)) => {
                let file = resume::rewrite(file, encoding, &columns, stored)?;
                return Ok(RowWriter::new(columns, report.layout, BufWriter::new(file)));
            }
            (Some(file), _) => {
                let empty = file.start_afresh()?.try_clone()?;
                RowWriter::new(columns, report.layout, BufWriter::new(empty))
            }
        };
        writer.write_header()?;
        Ok(writer)
    }
}
