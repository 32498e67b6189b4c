//! The rows that an earlier run of a sweep left in its file.
//!
//! A run may have been killed in the middle of any line, so an unfinished end is dropped. Anything
//! else that is amiss is refused, and the file is left as it is: it may be someone's only copy.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::columns::Columns;
use super::definition::Sweep;
use super::encoding::Encoding;
use super::kept::KeptRows;
use super::parameters::Numbering;
use super::row::Row;
use super::stored::{StoredFile, StoredLine};
use crate::Result;
use crate::console::errors::bad_input;
use crate::console::input::cannot_read;
use crate::store::atomic::OutputFile;

/// A value, or what is wrong with the file.
type Checked<T> = std::result::Result<T, String>;

/// The finished cases in the file.
pub fn read(path: &Path, encoding: Encoding, sweep: &Sweep) -> Result<KeptRows> {
    let name = path.to_string_lossy();
    let checked = File::open(path).and_then(|file| finished_cases(file, encoding, sweep));
    checked.map_err(cannot_read(&name))?.map_err(|cause| {
        bad_input(format!(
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
struct Ending {
    is_within_a_line: Cell<bool>,
    failure: Cell<Option<io::Error>>,
}

/// A reader that keeps its [`Ending`] up to date, and stops at a failure.
struct Watched<'a, R>(R, &'a Ending);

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

fn finished_cases(file: File, encoding: Encoding, sweep: &Sweep) -> io::Result<Checked<KeptRows>> {
    // An editor may have added a byte-order mark.
    let mut decoder = DecodeReaderBytesBuilder::new();
    let decoder = decoder
        .encoding(Some(encoding_rs::UTF_8))
        .bom_override(true);
    let ending = Ending::default();
    let mut text = BufReader::new(Watched(decoder.build(file), &ending));
    let mut first_line = String::new();
    text.read_line(&mut first_line)?;
    let file = StoredFile::parse(first_line.as_bytes().chain(text));

    let opening = encoding.opening(&sweep.columns);
    let checked = if is_part_of_first_line(&first_line, &file, &opening) {
        Ok(KeptRows::new(&sweep.columns))
    } else if file.encoding != encoding || file.names != sweep.columns.names() {
        Err("this file is from another sweep, or in another format".into())
    } else {
        group_by_case(file, &ending, sweep)?
    };
    ending.failure.take().map_or(Ok(checked), Err)
}

/// Whether the file stops before the names of the columns are all there, and is ours so far.
fn is_part_of_first_line(line: &str, file: &StoredFile, opening: &str) -> bool {
    let stops_in_opening = opening.starts_with(line);
    let stops_after_opening = line.starts_with(opening) && file.names.is_empty();
    !line.ends_with(['\n', '\r']) && (stops_in_opening || stops_after_opening)
}

/// A line of CSV that is cut in its last field still reads as a row, but with only part of a job.
fn is_part_of_a_row(line: &StoredLine, sweep: &Sweep) -> bool {
    match sweep.columns.parse_row(&line.fields) {
        Some(row) => row.job != sweep.job && sweep.job.starts_with(&row.job),
        None => true,
    }
}

fn group_by_case(
    file: StoredFile,
    ending: &Ending,
    sweep: &Sweep,
) -> io::Result<Checked<KeptRows>> {
    let numbering = Numbering::new(&sweep.parameters);
    let mut cases = KeptRows::new(&sweep.columns);
    let mut last_case = None;
    let mut lines = file.lines.peekable();
    while let Some(line) = lines.next() {
        let is_cut = lines.peek().is_none() && ending.is_within_a_line.get();
        if is_cut && is_part_of_a_row(&line, sweep) {
            break;
        }
        let fault = |cause| Ok(Err(format!("line {} {cause}", line.number)));
        let Some(row) = sweep.columns.parse_row(&line.fields) else {
            return fault("is damaged");
        };
        let case = match numbering.case_of(&row.values) {
            Some(case) if is_from(sweep, &row) => case,
            _ => return fault("is from another sweep or shard"),
        };
        if !cases.may_add(case, &row) {
            return fault("repeats a case");
        }
        cases.add(case, &row)?;
        last_case = Some(case);
    }
    if let Some(last) = last_case
        && may_lack_rows(&cases.rows_of(last)?, sweep)
    {
        cases.remove(last);
    }
    Ok(Ok(cases))
}

fn is_from(sweep: &Sweep, row: &Row) -> bool {
    row.job == sweep.job && row.tag.map(|tag| tag.shard) == sweep.shard
}

/// Whether the run may have stopped between two rows of this case, its last.
fn may_lack_rows(rows: &[Row], sweep: &Sweep) -> bool {
    let problem = &sweep.template.problem;
    let has_one_row_per_case = problem.by.is_none() || problem.has_one_k();
    if has_one_row_per_case {
        return false;
    }
    match rows[0].tag {
        Some(tag) => rows.len() != tag.row.total,
        // With no tag, nothing shows whether a larger K was to follow.
        None => rows[0].k.is_some(),
    }
}
