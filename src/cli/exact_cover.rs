//! How `count` and `solve` print their answers for a `.dlx` file.

use std::io::Write;

use serde::Serialize;
use serde_json::{Map, Value};

use super::answer::{JsonResult, write_costs, write_counts};
use super::terminal::output::{self, STDOUT_NAME, note};
use crate::files::output::cannot_write;
use crate::files::results::Record;
use crate::files::text::json;
use crate::{ExactCover, Result};

/// The fields of `--json`, in their order.
#[derive(Serialize)]
struct JsonAnswer<'a> {
    items: usize,
    options: usize,
    #[serde(flatten)]
    result: JsonResult<'a>,
    #[serde(flatten)]
    exact: Map<String, Value>,
}

/// Gives one line, by which the user can see that the file was read as it was meant.
pub fn describe(cover: &ExactCover) -> String {
    format!("{} items, {} options", cover.items(), cover.options())
}

/// Prints a count, or an estimate.
pub fn print_record(cover: &ExactCover, record: &Record, as_json: bool) -> Result<()> {
    if !as_json {
        let write = if record.count.is_some() {
            write_counts
        } else {
            write_costs
        };
        return output::to_stdout(|out| write(record, out));
    }
    let modulus = cover.modulus.map(|modulus| modulus.to_string());
    let resources = record.resources;
    output::print_json(&JsonAnswer {
        items: cover.items(),
        options: cover.options(),
        result: JsonResult::new(record, modulus.as_deref()),
        exact: json::exact_fields([
            ("peak_states", resources.peak_states.unwrap_or(0).into()),
            ("memory_bytes", resources.memory_bytes.unwrap_or(0).into()),
        ]),
    })
}

/// Prints each solution as the lines of its options, or as a line of JSON, and gives their number.
pub fn print_solutions(
    cover: &ExactCover,
    solutions: impl Iterator<Item = Result<Vec<usize>>>,
    as_json: bool,
) -> Result<usize> {
    let mut out = output::stdout();
    let mut printed = 0;
    for solution in solutions {
        let options: Vec<_> = solution?.into_iter().map(|it| cover.option(it)).collect();
        let text = if as_json {
            serde_json::json!({ "options": options }).to_string()
        } else {
            let gap = if printed > 0 { "\n" } else { "" };
            let lines: Vec<_> = options.iter().map(|items| items.join(" ")).collect();
            format!("{gap}{}", lines.join("\n"))
        };
        // The next may be hours away.
        let written = writeln!(out, "{text}").and_then(|()| out.flush());
        written.map_err(cannot_write(STDOUT_NAME))?;
        printed += 1;
    }
    if printed == 0 {
        note("there is no solution");
    }
    Ok(printed)
}
