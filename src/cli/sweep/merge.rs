//! Prints what the unsharded sweep would have printed, from its shards.

use std::io;

use super::format::{RowFormat, SequenceArgs, check_suits_columns};
use crate::cli::terminal::output::{self, STDOUT_NAME, note};
use crate::files::output::cannot_write;
use crate::files::results::{Columns, KValues, Merged, Row, RowWriter};
use crate::questions::sweep::{Failures, triangle};
use crate::{Error, Result};

/// The format is by default that of the shards. After the rows, it fails if any case hit a limit.
pub fn print_merged(
    merged: Merged,
    format: Option<RowFormat>,
    sequence: SequenceArgs,
) -> Result<()> {
    let Merged {
        rows,
        columns,
        encoding,
    } = merged;
    let format = format.unwrap_or(encoding.into());
    let values = rows.iter().flat_map(|row| &row.values);
    let k_values = k_values(&columns, &rows, format, sequence)?;
    let layout = sequence.layout(format, &columns, k_values, values)?;
    if rows.iter().flat_map(|row| &row.k).any(|k| k.len() > 1) {
        check_suits_columns(layout)?;
    }
    if layout.is_triangle() {
        let mut ks = rows
            .iter()
            .filter_map(|row| row.first_k().max(row.greatest_k));
        ks.try_for_each(triangle::check_k)?;
    }
    let writer = RowWriter::new(columns, layout, output::stdout());
    write_all(&rows, writer).map_err(cannot_write(STDOUT_NAME))?;
    let mut failures = Failures::default();
    failures.add_stored(&rows);
    failures.into_result()
}

/// Shards of the first version hold neither their question, nor where a row ends under a modulus.
/// So the user must vouch for those with `--value`, if the format depends on them.
fn k_values(
    columns: &Columns,
    rows: &[Row],
    format: RowFormat,
    sequence: SequenceArgs,
) -> Result<KValues> {
    let mut questions = rows.iter().map(|row| row.tag?.k_values);
    let stated = questions.clone().flatten().next();
    let are_all_stated = questions.all(|question| question.is_some());
    match stated {
        Some(question) if are_all_stated || question != KValues::EachK => return Ok(question),
        _ if !columns.has_k => return Ok(KValues::Count),
        _ if !matches!(format, RowFormat::Data | RowFormat::Bfile) => return Ok(KValues::EachK),
        _ => {}
    }
    let implied = sequence.implied_question().ok_or_else(|| {
        Error::input(
            "shards of an earlier release do not hold their question; run each again with --resume, \
             or give --value: count or k for --fewest or --most, or row for --by with no --mod",
        )
    })?;
    let has_several_rows = rows.iter().any(|row| row.check.row.total > 1);
    let shown = has_several_rows.then_some(KValues::EachK);
    Ok(stated.or(shown).unwrap_or(implied))
}

fn write_all(rows: &[Row], mut writer: RowWriter) -> io::Result<()> {
    writer.write_header()?;
    for row in rows {
        writer.write(row)?;
    }
    writer.finish()?.into_iter().for_each(note);
    Ok(())
}
