//! What `count` was asked, and how it and `merge` print the answer.

use std::io::{self, Write};

use bytesize::ByteSize;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::cli::terminal::output::{self, note};
use crate::files::results::{Record, SubgroupRecord, spell_k};
use crate::files::text::json;
use crate::files::text::units::describe_seconds;
use crate::model::Tile;
use crate::{Lattice, Problem, Result};

/// So many names are enough for all the pentominoes.
const MOST_TILES_DESCRIBED: usize = 12;
/// The name of a drawn tile is its whole drawing.
const LONGEST_NAME_DESCRIBED: usize = 24;

/// A shard carries this, so that `merge` can print what `count` would. Its fields are therefore
/// part of the stored format.
#[derive(Serialize, Deserialize)]
pub struct Asked {
    rows: u64,
    cols: u64,
    free_cells: u128,
    tiles: Vec<String>,
    modulus: Option<String>,
    /// Whether only the fewest or only the most tiles were asked for.
    fewest: bool,
    /// Whether `--json` was given.
    pub json: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lattice: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layers: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    columns: Option<Vec<String>>,
}

/// The fields of `--json`, in their order.
#[derive(Serialize)]
struct JsonAnswer<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    lattice: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layers: Option<u64>,
    rows: u64,
    cols: u64,
    free_cells: u128,
    tiles: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    columns: Option<&'a [String]>,
    #[serde(flatten)]
    result: JsonResult<'a>,
    #[serde(flatten)]
    exact: Map<String, Value>,
}

/// The fields of `--json` that say what a count came to.
#[derive(Serialize)]
pub(super) struct JsonResult<'a> {
    count: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    subgroups: Option<&'a [SubgroupRecord]>,
    modulus: Option<&'a str>,
    engine: &'a str,
    threads: Option<usize>,
    peak_states: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    memory_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    disk_bytes: Option<u64>,
    seconds: f64,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    rough: bool,
}

impl<'a> JsonResult<'a> {
    pub fn new(record: &'a Record, modulus: Option<&'a str>) -> Self {
        Self {
            count: record.count.as_deref(),
            by: lines_in_json(record, Value::from),
            subgroups: record.subgroups.as_deref(),
            modulus,
            engine: &record.engine,
            threads: record.resources.threads,
            peak_states: record.resources.peak_states,
            memory_bytes: record.resources.memory_bytes,
            disk_bytes: record.resources.disk_bytes,
            seconds: record.seconds,
            rough: record.resources.is_rough,
        }
    }
}

impl Asked {
    pub fn new(problem: &Problem) -> Result<Self> {
        let board = &problem.board;
        let size = board.size();
        let lattice = board.lattice();
        Ok(Self {
            lattice: (lattice != Lattice::default()).then(|| lattice.to_string()),
            layers: size.layers,
            rows: size.rows,
            cols: size.cols,
            free_cells: board.free_cells(),
            tiles: Vec::from_iter(problem.joined_tiles()?.into_tiles()?.iter().map(Tile::name)),
            modulus: problem.modulus.map(|modulus| modulus.to_string()),
            fewest: problem.fewest || problem.most,
            json: false,
            columns: problem.columns()?,
        })
    }

    pub fn to_shard_note(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Reads what a shard carries. It gives `None` if another user of the library made the shard.
    pub fn from_shard_note(note: &str) -> Option<Self> {
        serde_json::from_str(note).ok()
    }

    /// Gives one line, by which the user can see that the input was read as it was meant.
    pub fn describe(&self) -> String {
        let names: Vec<_> = self
            .tiles
            .iter()
            .take(MOST_TILES_DESCRIBED)
            .map(|name| format!("{name:.LONGEST_NAME_DESCRIBED$}"))
            .collect();
        let mut tiles = names.join(" ");
        let left_out = self.tiles.len() - names.len();
        if left_out > 0 {
            tiles += &format!(" and {left_out} more");
        }
        let layers = self
            .layers
            .map(|layers| format!("{layers}x"))
            .unwrap_or_default();
        let lattice = self
            .lattice
            .as_ref()
            .map(|name| format!(" {name}"))
            .unwrap_or_default();
        format!(
            "{layers}{}x{}{lattice} board, {} free cells, tiles {tiles}",
            self.rows, self.cols, self.free_cells
        )
    }

    /// `reason` is why there is no tiling, if that is plain.
    pub fn print_answer(&self, record: &Record, reason: Option<String>) -> Result<()> {
        if let Some(reason) = reason {
            note(format!("there is no tiling: {reason}"));
        } else if record.by.as_ref().is_some_and(Vec::is_empty) {
            note(self.why_no_lines());
        }
        if self.json {
            self.print_json(record)
        } else {
            output::to_stdout(|out| write_counts(record, out))
        }
    }

    pub fn print_estimate(&self, record: &Record) -> Result<()> {
        if self.json {
            self.print_json(record)
        } else {
            output::to_stdout(|out| write_costs(record, out))
        }
    }

    /// `--by` leaves out counts of 0, which a modulus can make. `--fewest` and `--most` keep them.
    fn why_no_lines(&self) -> &'static str {
        if self.modulus.is_some() && !self.fewest {
            "every count is 0 by this modulus"
        } else {
            "there is no tiling"
        }
    }

    fn print_json(&self, record: &Record) -> Result<()> {
        output::print_json(&JsonAnswer {
            lattice: self.lattice.as_deref(),
            layers: self.layers,
            rows: self.rows,
            cols: self.cols,
            free_cells: self.free_cells,
            tiles: &self.tiles,
            columns: self.columns.as_deref(),
            result: JsonResult::new(record, self.modulus.as_deref()),
            exact: self.exact_fields(record),
        })
    }

    fn exact_fields(&self, record: &Record) -> Map<String, Value> {
        let or_zero = |number: Option<u64>| number.unwrap_or(0).into();
        let mut fields = json::exact_fields([
            ("layers", or_zero(self.layers)),
            ("rows", self.rows.into()),
            ("cols", self.cols.into()),
            ("free_cells", self.free_cells),
            ("peak_states", or_zero(record.resources.peak_states)),
            ("memory_bytes", or_zero(record.resources.memory_bytes)),
            ("disk_bytes", or_zero(record.resources.disk_bytes)),
        ]);
        let mut numbers = record.by.iter().flatten().flat_map(|(k, _)| k);
        if numbers.any(|&copies| json::would_be_rounded(copies.into())) {
            let lines = lines_in_json(record, |copies| copies.to_string().into());
            fields.insert(json::exact_name("by"), lines.into());
        }
        fields
    }
}

/// Gives a list for each line of `--by`, with its numbers of copies and then its count.
fn lines_in_json(record: &Record, number: fn(u64) -> Value) -> Option<Value> {
    let lines = record.by.as_ref()?.iter().map(|(k, count)| {
        let numbers = k.iter().copied().map(number);
        Value::from_iter(numbers.chain([count.as_str().into()]))
    });
    Some(lines.collect())
}

pub(super) fn write_counts(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    if let Some(by) = &record.by {
        for (k, count) in by {
            writeln!(out, "{}", format!("{} {count}", spell_k(k)).trim_start())?;
        }
    } else if let Some(count) = &record.count {
        writeln!(out, "{count}")?;
    }
    Ok(())
}

pub(super) fn write_costs(record: &Record, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "engine  {}", record.engine)?;
    if let Some(states) = record.resources.peak_states {
        writeln!(out, "states  {states}")?;
    }
    if let Some(bytes) = record.resources.memory_bytes {
        writeln!(out, "memory  {}", ByteSize(bytes))?;
    }
    if let Some(bytes) = record.resources.disk_bytes {
        writeln!(out, "disk    {}", ByteSize(bytes))?;
    }
    writeln!(out, "time    {}", describe_seconds(record.seconds))?;
    if record.resources.is_rough {
        writeln!(out, "rough   yes")?;
    }
    Ok(())
}
