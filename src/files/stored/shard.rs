//! The text of one shard of a count: a line with its version, a line of JSON, and a checksum.

use serde::{Deserialize, Serialize};

use crate::arith::Tally;
use crate::error::{Error, Result};
use crate::model::Fingerprint;

const MAGIC: &str = "tilecount count shard ";
const VERSION_1: &str = "1";
/// Version 2 is version 1, but that it has `columns`. No other shard needs it.
const VERSION_2: &str = "2";
/// No tile set has this many tiles, so a file that claims more columns is damaged.
const MOST_COLUMNS: usize = 1 << 24;
/// No scan can reach a count this long, so a file that claims one is damaged.
const MOST_BITS: usize = 1 << 28;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShardBody {
    pub job: Fingerprint,
    pub index: u32,
    pub shards: u32,
    /// The count is below 2 to this power.
    pub bits: usize,
    pub has_weights: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<usize>,
    /// Each of this shard's primes, with the count modulo that prime.
    pub residues: Vec<(u64, Tally)>,
    pub engine: String,
    pub threads: usize,
    pub peak_states: u64,
    pub work: u64,
    pub seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Json {
    #[serde(flatten)]
    body: ShardBody,
    note: String,
}

fn checksum_line(json: &str) -> String {
    format!("crc32 {:08x}", crc32fast::hash(json.as_bytes()))
}

impl ShardBody {
    pub fn to_text(&self, note: &str) -> serde_json::Result<String> {
        let json = serde_json::to_string(&Json {
            body: self.clone(),
            note: note.into(),
        })?;
        let checksum = checksum_line(&json);
        Ok(format!("{MAGIC}{}\n{json}\n{checksum}", self.version()))
    }

    fn version(&self) -> &'static str {
        self.columns.map_or(VERSION_1, |_| VERSION_2)
    }

    /// The body, and the note that travels with it.
    pub fn from_text(text: &str) -> Result<(Self, String)> {
        let damaged = || Error::input("this shard is damaged or cut short; count it again");
        let trimmed = text.lines().map(str::trim);
        let lines: Vec<_> = trimmed.filter(|line| !line.is_empty()).collect();
        let Some(version) = lines.first().and_then(|line| line.strip_prefix(MAGIC)) else {
            return Err(Error::input(
                "this is no shard of a count, or a damaged one",
            ));
        };
        if ![VERSION_1, VERSION_2].contains(&version) {
            let cause = "this shard is damaged, or from a later release of tilecount";
            return Err(Error::input(cause));
        }
        let [_, json, checksum] = lines[..] else {
            return Err(damaged());
        };
        if checksum != checksum_line(json) {
            return Err(damaged());
        }
        let Json { body, note } = serde_json::from_str(json).map_err(|_| damaged())?;
        let is_too_large = body.bits >= MOST_BITS || body.columns > Some(MOST_COLUMNS);
        if body.index >= body.shards || is_too_large || version != body.version() {
            return Err(damaged());
        }
        Ok((body, note))
    }
}
