//! The rows that an earlier run of a sweep left in its file.
//!
//! A run may have been killed in the middle of any line, so an unfinished end is dropped. Anything
//! else that is amiss is refused, and the file is left as it is: it may be someone's only copy.

use std::fs::File;
use std::io;
use std::path::Path;

use hashbrown::HashMap;
use tilecount::Result;

use super::columns::Columns;
use super::definition::Sweep;
use super::encoding::Encoding;
use super::parameters::Parameters;
use super::row::{Row, RowsByCase};
use super::stored::{StoredFile, StoredLine};
use crate::atomic::OutputFile;
use crate::console::errors::bad_input;
use crate::console::input;

/// A value, or what is wrong with the file.
type Checked<T> = std::result::Result<T, String>;

/// The finished cases in the file.
pub fn read(path: &Path, encoding: Encoding, sweep: &Sweep) -> Result<RowsByCase> {
    let text = input::read_text(&path.to_string_lossy())?.text;
    finished_cases(&text, encoding, sweep).map_err(|cause| {
        bad_input(format!(
            "{}: {cause}; write to another file, or replace it with --force",
            path.display()
        ))
    })
}

/// Replaces the file in one step with these rows, and opens it for more.
pub fn rewrite(
    file: &mut OutputFile,
    encoding: Encoding,
    columns: &Columns,
    cases: &RowsByCase,
) -> io::Result<File> {
    let replaced = file.replace(|out| {
        out.write_all(encoding.header(columns).as_bytes())?;
        for row in cases.values().flatten() {
            out.write_all(encoding.line(columns, row).as_bytes())?;
        }
        Ok(())
    });
    replaced?.try_clone()
}

fn finished_cases(text: &str, encoding: Encoding, sweep: &Sweep) -> Checked<RowsByCase> {
    let mut file = StoredFile::parse(text);
    let is_cut = !text.ends_with(['\n', '\r']);
    if is_cut && is_part_of_first_line(text, &file, &encoding.opening(&sweep.columns)) {
        return Ok(RowsByCase::new());
    }
    if file.encoding != encoding || file.names != sweep.columns.names() {
        return Err("this file is from another sweep, or in another format".into());
    }
    if is_cut {
        file.lines.pop_if(|line| is_part_of_a_row(line, sweep));
    }
    group_by_case(&file.lines, sweep)
}

/// Whether the text stops before the names of the columns are all there, and is ours so far.
fn is_part_of_first_line(text: &str, file: &StoredFile, opening: &str) -> bool {
    let stops_in_opening = opening.starts_with(text);
    let stops_after_opening = text.starts_with(opening) && file.names.is_empty();
    !text.contains('\n') && (stops_in_opening || stops_after_opening)
}

/// A line of CSV that is cut in its last field still reads as a row, but with only part of a job.
fn is_part_of_a_row(line: &StoredLine, sweep: &Sweep) -> bool {
    match sweep.columns.parse_row(&line.fields) {
        Some(row) => row.job != sweep.job && sweep.job.starts_with(&row.job),
        None => true,
    }
}

fn group_by_case(lines: &[StoredLine], sweep: &Sweep) -> Checked<RowsByCase> {
    let numbering = Numbering::new(&sweep.parameters);
    let mut cases = RowsByCase::new();
    let mut last_case = None;
    for StoredLine { number, fields } in lines {
        let Some(row) = sweep.columns.parse_row(fields) else {
            return Err(format!("line {number} is damaged"));
        };
        let case = match numbering.case_of(&row.values) {
            Some(case) if is_from(sweep, &row) => case,
            _ => return Err(format!("line {number} is from another sweep or shard")),
        };
        let rows = cases.entry(case).or_default();
        // The rows of a case have rising values of K, so one with no K has only one row.
        if rows.last().is_some_and(|before| before.k >= row.k) {
            return Err(format!("line {number} repeats a case"));
        }
        rows.push(row);
        last_case = Some(case);
    }
    if let Some(last) = last_case
        && may_lack_rows(&cases[&last], sweep)
    {
        cases.remove(&last);
    }
    Ok(cases)
}

fn is_from(sweep: &Sweep, row: &Row) -> bool {
    row.job == sweep.job && row.tag.map(|tag| tag.shard) == sweep.shard
}

/// Whether the run may have stopped between two rows of this case, its last.
fn may_lack_rows(rows: &[Row], sweep: &Sweep) -> bool {
    let problem = &sweep.template.problem;
    let has_one_row_per_case = problem.by.is_none() || problem.fewest;
    if has_one_row_per_case {
        return false;
    }
    match rows[0].tag {
        Some(tag) => rows.len() != tag.row.total,
        // With no tag, nothing shows whether a larger K was to follow.
        None => rows[0].k.is_some(),
    }
}

/// The inverse of [`Parameters::values`].
struct Numbering<'a> {
    /// For each parameter, the index of each of its values.
    indices: Vec<HashMap<&'a str, usize>>,
}

impl<'a> Numbering<'a> {
    fn new(parameters: &'a Parameters) -> Self {
        let mut indices = Vec::new();
        for parameter in parameters.iter() {
            let values = parameter.values.iter().map(String::as_str);
            indices.push(values.zip(0..).collect());
        }
        Self { indices }
    }

    fn case_of(&self, values: &[String]) -> Option<usize> {
        let mut case = 0;
        for (value, indices) in values.iter().zip(&self.indices) {
            case = case * indices.len() + indices.get(value.as_str())?;
        }
        Some(case)
    }
}
