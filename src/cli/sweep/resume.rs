//! The rows that an earlier run of a sweep left in its file.
//!
//! A run may have been killed in the middle of any line, so an unfinished end is dropped. A case
//! whose rows have been changed is dropped too, and so is counted again. Anything else that is
//! amiss is refused, and the file is left as it is: it may be someone's only copy.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::report::SweepReport;
use crate::files::atomic::OutputFile;
use crate::files::input::cannot_read;
use crate::files::results::Columns;
use crate::files::results::Encoding;
use crate::files::results::KValues;
use crate::files::results::KeptRows;
use crate::files::results::Row;
use crate::files::results::Version;
use crate::files::results::{StoredFile, StoredLine};
use crate::questions::sweep::Numbering;
use crate::{Error, Result};

/// So many characters of a column's name are enough to find it by.
const MOST_QUOTED: usize = 40;

/// A value, or what is wrong with the file.
type Checked<T> = std::result::Result<T, String>;

/// What a file holds of a sweep.
pub struct Resumed {
    pub rows: KeptRows,
    /// The cases among those whose counts were inherited, and so taken on trust.
    pub inherited: BTreeSet<usize>,
    pub version: Version,
}

impl Resumed {
    pub fn nothing(columns: &Columns) -> Self {
        Self {
            rows: KeptRows::new(columns),
            inherited: BTreeSet::new(),
            version: Version::Current,
        }
    }

    /// Has these cases counted again, and tells the user why.
    pub fn drop_all(&mut self, cases: BTreeSet<usize>, reason: &str, report: &SweepReport) {
        let Some(&first) = cases.first() else {
            return;
        };
        let mut which = report.sweep.parameters.describe(first);
        if cases.len() > 1 {
            which += &format!(" and {} more", cases.len() - 1);
        }
        let remark = format!("counting {which} again, since {reason}");
        report.sweep.note(remark);
        for case in cases {
            self.remove(case);
        }
    }

    fn remove(&mut self, case: usize) {
        self.rows.remove(case);
        self.inherited.remove(&case);
    }
}

/// Reads the finished cases in the file.
pub fn read(path: &Path, encoding: Encoding, report: &SweepReport) -> Result<Resumed> {
    let name = path.to_string_lossy();
    let checked = File::open(path).and_then(|file| finished_cases(file, encoding, report));
    checked.map_err(cannot_read(&name))?.map_err(|cause| {
        Error::input(format!(
            "{name}: {cause}; write to another file, or replace it with --force"
        ))
    })
}

/// Replaces the file in one step with these rows, and opens it for more.
pub fn rewrite(
    file: &mut OutputFile,
    encoding: Encoding,
    columns: &Columns,
    cases: &mut KeptRows,
) -> io::Result<File> {
    let replaced = file.replace(|out| {
        out.write_all(encoding.header(columns).as_bytes())?;
        cases.for_each_case(|rows| {
            let mut lines = rows.iter().map(|row| encoding.line(columns, row));
            lines.try_for_each(|line| out.write_all(line.as_bytes()))
        })
    });
    replaced?.try_clone()
}

/// How the reading of a file has ended, or has gone so far.
#[derive(Default)]
struct FileEnd {
    is_within_a_line: Cell<bool>,
    failure: Cell<Option<io::Error>>,
}

/// A reader that keeps its [`FileEnd`] up to date, and stops at a failure.
struct Watched<'a, R>(R, &'a FileEnd);

impl<R: Read> Read for Watched<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(reader, ending) = self;
        let length = reader.read(buffer).unwrap_or_else(|error| {
            ending.failure.set(Some(error));
            0
        });
        if let Some(last) = buffer[..length].last() {
            ending.is_within_a_line.set(!matches!(last, b'\n' | b'\r'));
        }
        Ok(length)
    }
}

fn finished_cases(
    file: File,
    encoding: Encoding,
    report: &SweepReport,
) -> io::Result<Checked<Resumed>> {
    // An editor may have added a byte-order mark.
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoder = decoder
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true);
    let ending = FileEnd::default();
    let mut text = BufReader::new(Watched(decoder.build(file), &ending));
    let mut first_line = String::new();
    text.read_line(&mut first_line)?;
    let file = StoredFile::parse(first_line.as_bytes().chain(text));

    let opening = encoding.opening(&report.columns);
    let version = Version::of(&report.columns, &file.names).filter(|_| file.encoding == encoding);
    let checked = match version {
        _ if is_part_of_first_line(&first_line, &file, &opening) => {
            Ok(Resumed::nothing(&report.columns))
        }
        Some(version) => LineSorter::new(report, version).read(file, &ending)?,
        None => Err(misfit(&file, encoding, &report.columns)),
    };
    ending.failure.take().map_or(Ok(checked), Err)
}

/// Says why a file is in no version of this sweep's format.
fn misfit(file: &StoredFile, encoding: Encoding, columns: &Columns) -> String {
    let cause = "this file is from another sweep, or in another format";
    if file.encoding != encoding {
        return cause.into();
    }
    let names = columns.names();
    let wanted = names.join(",");
    match file.names.iter().find(|name| !names.contains(name)) {
        Some(stray) => format!("{cause}: its column '{stray:.MOST_QUOTED$}' is none of {wanted}"),
        None => format!("{cause}: its columns are not {wanted}, in that order"),
    }
}

/// Says whether the file stops before the names of the columns are all there, and is ours so far.
fn is_part_of_first_line(line: &str, file: &StoredFile, opening: &str) -> bool {
    let stops_in_opening = opening.starts_with(line);
    let stops_after_opening = line.starts_with(opening) && file.names.is_empty();
    !line.ends_with(['\n', '\r']) && (stops_in_opening || stops_after_opening)
}

/// Sorts the lines of a file into cases.
struct LineSorter<'a> {
    report: &'a SweepReport,
    jobs: [String; 2],
    numbering: Numbering<'a>,
    found: Resumed,
    /// The cases that have a row which is not as it was written.
    changed: BTreeSet<usize>,
    last_case: Option<usize>,
}

impl<'a> LineSorter<'a> {
    fn new(report: &'a SweepReport, version: Version) -> Self {
        Self {
            report,
            jobs: report.jobs_to_resume(),
            numbering: Numbering::new(&report.sweep.parameters),
            found: Resumed {
                version,
                ..Resumed::nothing(&report.columns)
            },
            changed: BTreeSet::new(),
            last_case: None,
        }
    }

    fn read(mut self, file: StoredFile, ending: &FileEnd) -> io::Result<Checked<Resumed>> {
        let mut lines = file.lines.peekable();
        while let Some(line) = lines.next() {
            let row = self
                .found
                .version
                .parse_row(&self.report.columns, &line.fields);
            let is_cut = lines.peek().is_none() && ending.is_within_a_line.get();
            if is_cut && row.as_ref().is_none_or(|row| self.has_part_of_job(row)) {
                break;
            }
            let added = if line.fields.len() == file.names.len() {
                self.add(&line, row)?
            } else {
                Err("is damaged".into())
            };
            if let Err(cause) = added {
                return Ok(Err(format!("line {} {cause}", line.number)));
            }
        }
        self.drop_changed_cases()?;
        Ok(Ok(self.found))
    }

    /// In the first version a line of CSV ends with the job, and reads as a row if that is cut.
    fn has_part_of_job(&self, row: &Row) -> bool {
        let mut jobs = self.jobs.iter();
        jobs.any(|job| *job != row.job && job.starts_with(&row.job))
    }

    /// `row` is `None` if the line has been changed.
    fn add(&mut self, line: &StoredLine, row: Option<Row>) -> io::Result<Checked<()>> {
        let report = self.report;
        let owner = report.columns.owner_of(&line.fields);
        let owner = owner.filter(|&(_, job)| self.jobs.iter().any(|own| own == job));
        let case = owner.and_then(|(values, _)| self.numbering.case_of(values));
        let is_of_other_shard = |row: &Row| row.tag.map(|tag| tag.shard) != report.shard;
        let Some(case) = case.filter(|_| !row.as_ref().is_some_and(is_of_other_shard)) else {
            return Ok(Err("is from another sweep or shard".into()));
        };
        self.last_case = Some(case);
        let Some(row) = row.map(|row| self.adopted(row, case)) else {
            self.changed.insert(case);
            return Ok(Ok(()));
        };
        if !self.found.rows.may_add(case, &row) {
            return Ok(Err("repeats a case".into()));
        }
        if row.check.is_inherited && row.record.has_finished() {
            self.found.inherited.insert(case);
        }
        self.found.rows.add(case, &row).map(Ok)
    }

    /// Gives the row as this sweep writes it.
    fn adopted(&self, mut row: Row, case: usize) -> Row {
        let report = self.report;
        row.check.is_inherited |= report.verifies() && row.job != report.job;
        row.job.clone_from(&report.job);
        row.tag = report.tag(case);
        row
    }

    fn drop_changed_cases(&mut self) -> io::Result<()> {
        let mut unfinished = None;
        if self.found.version.numbers_rows(&self.report.columns) {
            for case in self.found.rows.cases_with_rows_missing() {
                if Some(case) == self.last_case {
                    unfinished = Some(case);
                } else {
                    self.changed.insert(case);
                }
            }
        } else if self.report.k_values() == KValues::EachK
            && let Some(last) = self.last_case.filter(|&it| self.found.rows.has_case(it))
        {
            // Nothing shows whether a larger K was to follow.
            unfinished = self.found.rows.rows_of(last)?[0].first_k().map(|_| last);
        }
        if let Some(case) = unfinished {
            self.found.remove(case);
        }
        let changed = std::mem::take(&mut self.changed);
        let reason = "the file's rows have been changed";
        self.found.drop_all(changed, reason, self.report);
        Ok(())
    }
}
