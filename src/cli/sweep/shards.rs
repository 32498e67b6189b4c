//! Deals a sweep's cases among shards, and joins the shards' rows again.

use std::collections::{BTreeMap, BTreeSet};

use tilecount::Result;

use super::report::{Report, check_bfile};
use super::rows::{Columns, Records, Row};
use super::{Format, parameters::MOST_CASES};
use crate::cli::{bad_input, output};

/// The shard of the case with this rank by size. Dealing back and forth gives no shard the largest of every round.
pub fn owner(rank: usize, shards: usize) -> usize {
    if (rank / shards).is_multiple_of(2) {
        rank % shards
    } else {
        shards - 1 - rank % shards
    }
}

struct Part<'a> {
    name: &'a str,
    columns: Columns,
    format: Format,
    rows: Vec<Row>,
}

impl<'a> Part<'a> {
    /// `None` for a shard with no rows.
    fn parse(name: &'a str, text: &str) -> Result<Option<Self>> {
        let refuse = |cause: String| bad_input(format!("{name}: {cause}"));
        let records = Records::parse(text);
        let has_tags = records.names.last().is_some_and(|column| column == "shard");
        if records.fields.is_empty() && (has_tags || text.is_empty()) {
            return Ok(None);
        } else if !has_tags {
            return Err(refuse(
                "this is no shard of a count or a sweep, or a damaged or edited one".into(),
            ));
        }
        let damaged = |row: usize| {
            refuse(format!(
                "line {} is damaged, edited, cut short, or from a later release",
                records.line_of(row)
            ))
        };
        let columns = records.fields[0]
            .as_ref()
            .and_then(|fields| Columns::of_shard(&records.names, fields))
            .ok_or_else(|| damaged(0))?;
        let rows = records.fields.iter().enumerate().map(|(index, fields)| {
            columns
                .row(fields.as_deref().unwrap_or_default())
                .ok_or_else(|| damaged(index))
        });
        let rows = rows.collect::<Result<_>>()?;
        Ok(Some(Self {
            name,
            columns,
            format: records.format,
            rows,
        }))
    }
}

/// A row's job, its number of shards and its number of cases.
fn division(row: &Row) -> (&str, usize, usize) {
    row.tag.map_or((&row.job, 0, 0), |tag| {
        (&row.job, tag.shard[1], tag.case[1])
    })
}

/// Prints what the unsharded sweep would have. `files` are names and texts.
pub fn merge(files: &[(&str, String)], format: Option<Format>) -> Result<()> {
    let (mut parts, mut empty) = (Vec::new(), Vec::new());
    for (name, text) in files {
        match Part::parse(name, text)? {
            Some(part) => parts.push(part),
            None => empty.push(*name),
        }
    }
    let siblings = |part: &&Part| {
        parts
            .iter()
            .filter(|other| division(&other.rows[0]) == division(&part.rows[0]))
            .count()
    };
    let usual = parts
        .iter()
        .rev()
        .max_by_key(siblings)
        .ok_or_else(|| bad_input(format!("{}: this shard has no rows", files[0].0)))?;
    let (_, shards, cases) = division(&usual.rows[0]);
    let mut shares = BTreeMap::new();
    (0..cases.min(MOST_CASES))
        .for_each(|rank| *shares.entry(owner(rank, shards)).or_insert(0) += 1);

    let (mut rows, mut seen) = (BTreeMap::new(), BTreeMap::new());
    for part in &parts {
        let refuse = |cause: String| Err(bad_input(format!("{}: {cause}", part.name)));
        if part.columns != usual.columns
            || part
                .rows
                .iter()
                .any(|row| division(row) != division(&usual.rows[0]))
        {
            return refuse(format!(
                "this shard is from another sweep than {}",
                usual.name
            ));
        }
        let (mut finished, mut indices) = (BTreeMap::new(), BTreeSet::new());
        for (row, tag) in part.rows.iter().filter_map(|row| Some((row, row.tag?))) {
            indices.insert(tag.shard[0]);
            if let Some(twin) = seen.insert((tag.case[0], tag.row[0]), part.name) {
                return refuse(format!("this repeats a row of {twin}"));
            }
            *finished.entry(tag.case[0]).or_insert(tag.row[1] as i128) -= 1;
            rows.insert((tag.case[0], tag.row[0]), row);
        }
        let expected: usize = indices
            .iter()
            .filter_map(|index| shares.remove(index))
            .sum();
        let whole = finished.values().filter(|&&lacking| lacking == 0).count();
        if whole != expected {
            return refuse(format!(
                "this shard has {whole} of its {expected} cases; finish it with --resume"
            ));
        }
    }
    if !shares.is_empty() {
        let missing: Vec<_> = shares
            .keys()
            .take(20)
            .map(|index| format!("{index}/{shards}"))
            .collect();
        let hint = if empty.is_empty() {
            String::new()
        } else {
            format!("; there are no rows in {}", empty.join(", "))
        };
        return Err(bad_input(format!(
            "the sweep of {}: missing: shard {}{hint}",
            usual.name,
            missing.join(", ")
        )));
    }

    let (columns, format) = (
        Columns {
            has_tag: false,
            ..usual.columns.clone()
        },
        format.unwrap_or(usual.format),
    );
    if format == Format::Bfile {
        check_bfile(&columns, rows.values().flat_map(|row| &row.values))?;
    }
    let mut report = Report::new(columns, format, Box::new(output::stdout()));
    let written = report
        .begin()
        .and_then(|()| rows.values().try_for_each(|row| report.add(row)))
        .and_then(|()| report.finish());
    written.map_err(output::unwritten("the output"))?;
    super::check_limits(
        rows.values().filter(|row| row.count.is_none()).count(),
        None,
    )
}
