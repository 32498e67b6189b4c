//! The text of one shard of a count: a line with its version, a line of JSON, and a checksum.

use serde::{Deserialize, Serialize};

use crate::arith::Tally;
use crate::error::{Error, Result};
use crate::model::Fingerprint;

const MAGIC: &str = "tilecount count shard ";
const VERSION: &str = "1";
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
        Ok(format!("{MAGIC}{VERSION}\n{json}\n{checksum}"))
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
        if version != VERSION {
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
        if body.index >= body.shards || body.bits >= MOST_BITS {
            return Err(damaged());
        }
        Ok((body, note))
    }
}
