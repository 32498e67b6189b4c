//! The rows that an earlier run of a sweep left in its file.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use hashbrown::HashMap;
use tilecount::Result;

use super::rows::{Records, Row};
use super::{Format, Sweep};
use crate::cli::{bad_input, input, output};

/// The finished cases in the file. It is left as it is if it holds anything else but a half-written last row.
pub fn read(path: &Path, sweep: &Sweep, format: Format) -> Result<BTreeMap<usize, Vec<Row>>> {
    let bytes = input::read(&path.to_string_lossy())?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let refuse = |cause: &str| {
        bad_input(format!(
            "{}: {cause}; write to another file, or replace it with --force",
            path.display()
        ))
    };
    let (records, is_cut) = (Records::parse(&text), !text.ends_with(['\n', '\r']));
    if is_cut && !text.contains('\n') {
        let opening = if format == Format::Csv {
            sweep.columns.header(format)
        } else {
            format!("{{\"{}\":", sweep.columns.names()[0])
        };
        if opening.starts_with(&*text) || text.starts_with(&opening) && records.names.is_empty() {
            return Ok(BTreeMap::new());
        }
    }
    if records.format != format || records.names != sweep.columns.names() {
        return Err(refuse(
            "this file is from another sweep, or in another format",
        ));
    }

    let numbered = |values: &[String]| {
        values
            .iter()
            .cloned()
            .zip(0..)
            .collect::<HashMap<String, usize>>()
    };
    let places: Vec<_> = sweep
        .parameters
        .0
        .iter()
        .map(|parameter| numbered(&parameter.values))
        .collect();
    let case_of = |row: &Row| {
        row.values
            .iter()
            .zip(&places)
            .try_fold(0, |case, (value, places)| {
                Some(case * places.len() + places.get(value)?)
            })
    };
    let (mut cases, mut last) = (BTreeMap::<usize, Vec<Row>>::new(), None);
    for (index, fields) in records.fields.iter().enumerate() {
        let (row, line) = (
            fields.as_ref().and_then(|fields| sweep.columns.row(fields)),
            records.line_of(index),
        );
        let is_half = |row: &Row| row.job != sweep.job && sweep.job.starts_with(&row.job);
        if is_cut && index + 1 == records.fields.len() && row.as_ref().is_none_or(is_half) {
            break;
        }
        let row = row.ok_or_else(|| refuse(&format!("line {line} is damaged")))?;
        let is_ours = row.job == sweep.job && row.tag.map(|tag| tag.shard) == sweep.shard;
        let case = case_of(&row)
            .filter(|_| is_ours)
            .ok_or_else(|| refuse(&format!("line {line} is from another sweep or shard")))?;
        let rows = cases.entry(case).or_default();
        if rows.last().is_some_and(|before| before.k >= row.k) {
            return Err(refuse(&format!("line {line} repeats a case")));
        }
        rows.push(row);
        last = Some(case);
    }
    // Nothing shows whether the last case has all its rows, unless they are tagged.
    let is_whole = |rows: &[Row]| {
        rows[0]
            .tag
            .map_or(rows[0].k.is_none(), |tag| tag.row[1] == rows.len())
    };
    if let Some(last) = last.filter(|last| {
        sweep.template.problem.by.is_some()
            && !sweep.template.problem.fewest
            && !is_whole(&cases[last])
    }) {
        cases.remove(&last);
    }
    Ok(cases)
}

/// Replaces the file in one step with these rows, and opens it for more.
pub fn rewrite<'a>(
    path: &Path,
    sweep: &Sweep,
    format: Format,
    rows: impl Iterator<Item = &'a Row>,
) -> Result<File> {
    let replaced = crate::atomic::replace(path, |out| {
        out.write_all(sweep.columns.header(format).as_bytes())?;
        for row in rows {
            out.write_all(sweep.columns.line(row, format).as_bytes())?;
        }
        Ok(())
    });
    replaced.map_err(output::unwritten(path.display()))
}
