//! A sweep from start to end: open the output, count what is missing, put the file in order, plot.

use std::io::{self, BufWriter};
use std::path::Path;

use super::case::Case;
use super::chart::Chart;
use super::collector::Collector;
use super::definition::Sweep;
use super::encoding::Encoding;
use super::failures::Failures;
use super::kept::KeptRows;
use super::recheck::Recheck;
use super::resume::{self, Resumed};
use super::runner::Runner;
use super::upgrade::upgrade;
use super::version::Version;
use super::writer::RowWriter;
use crate::Result;
use crate::console::output::{self, STDOUT_NAME, cannot_write};
use crate::console::progress::{self, Progress};
use crate::files::atomic::OutputFile;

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
    sweep: &Sweep,
    destination: Destination,
    chart: Option<Chart>,
    progress: Progress,
) -> Result<()> {
    let file_name = destination.name();
    let mut file = destination.path().map(output::claim).transpose()?;
    let mut stored = destination.stored_rows(sweep)?;
    if stored.version == Version::First {
        upgrade(&mut stored, sweep, &file_name)?;
    }
    let mut failures = Failures::default();
    if sweep.template.verify
        && let (Some(file), Destination::Resumed(_, encoding)) = (&mut file, destination)
    {
        let recheck = Recheck {
            sweep,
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
    let mut missing = sweep.cases.clone();
    missing.retain(|case| !known.has_case(case.number));
    let needs_sorting = would_be_out_of_order(&known, &missing);

    let writer = destination.open(file.as_mut(), sweep, &mut known);
    let writer = writer.map_err(cannot_write(&file_name))?;
    let mut collector = Collector::new(sweep, &missing, writer, &file_name, &mut failures);
    if needs_sorting || chart.is_some() {
        collector.keep_rows_in(&mut known);
    }
    count(Runner::new(sweep, &missing), collector, progress)?;

    if needs_sorting
        && let (Some(file), Destination::Resumed(_, encoding)) = (&mut file, destination)
    {
        resume::rewrite(file, encoding, &sweep.columns, &mut known)
            .map_err(cannot_write(&file_name))?;
    }
    if let Some(chart) = chart {
        chart.save(&mut known)?;
    }
    failures.into_result()
}

/// Whether writing the missing cases after the known ones would put any out of order.
fn would_be_out_of_order(known: &KeptRows, missing: &[Case]) -> bool {
    match (missing.first(), known.last_case()) {
        (Some(first_missing), Some(last_known)) => first_missing.number < last_known,
        _ => false,
    }
}

fn count(runner: Runner, mut collector: Collector, progress: Progress) -> Result<()> {
    let receive = |batch| progress::aside(|| collector.receive(batch));
    let ran = progress.follow(|| runner.fraction_done(), || runner.run(receive));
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

    fn stored_rows(self, sweep: &Sweep) -> Result<Resumed> {
        match self {
            Self::Stdout | Self::NewFile(_) => Ok(Resumed::nothing(&sweep.columns)),
            Self::Resumed(path, encoding) => resume::read(path, encoding, sweep),
        }
    }

    /// A writer for new rows, after the header and the stored ones.
    fn open(
        self,
        file: Option<&mut OutputFile>,
        sweep: &Sweep,
        stored: &mut KeptRows,
    ) -> io::Result<RowWriter> {
        let columns = sweep.columns.clone();
        let mut writer = match (file, self) {
            (None, _) => RowWriter::new(columns, sweep.layout, output::stdout()),
            // Rewriting drops whatever the earlier run left half done.
            (Some(file), Self::Resumed(_, encoding)) => {
                let file = resume::rewrite(file, encoding, &columns, stored)?;
                return Ok(RowWriter::new(columns, sweep.layout, BufWriter::new(file)));
            }
            (Some(file), _) => {
                let empty = file.start_afresh()?.try_clone()?;
                RowWriter::new(columns, sweep.layout, BufWriter::new(empty))
            }
        };
        writer.write_header()?;
        Ok(writer)
    }
}
