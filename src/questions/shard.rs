//! One exact count divided by primes among machines that need no contact. The format is in `docs/clusters.md`.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use dashu_int::UBig;
use dashu_int::ops::BitTest;
use serde::{Deserialize, Serialize};

use super::{Outcome, Problem};
use crate::arith::{Ring, Tally, Track, modular};
use crate::count::Solver;
use crate::run::{Job, Options, fingerprint};
use crate::{Error, ErrorKind, Result};

const MAGIC: &str = "tilecount count shard ";
const VERSION: &str = "1";
/// No scan can reach a count this long, so a file that claims one is damaged.
const MOST_BITS: usize = 1 << 28;

/// A part of an exact count. It displays as, and parses from, a versioned and checksummed text.
///
/// ```
/// use tilecount::{Board, Options, Problem, Shard, TileSet};
/// let problem = Problem::new(Board::rectangle(12, 12), TileSet::parse("domino")?);
/// let mut shards = Vec::new();
/// for index in 0..2 {
///     let text = problem.count_shard(index, 2, &Options::default())?.to_string();
///     shards.push(text.parse::<Shard>()?);
/// }
/// assert_eq!(Shard::merge(&shards)?.count, problem.count()?);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Shard {
    /// Any text that should travel with the shard.
    pub note: String,
    body: Body,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Body {
    job: String,
    index: u32,
    shards: u32,
    /// The count is below 2 to this power.
    bits: usize,
    has_weights: bool,
    residues: Vec<(u64, Tally)>,
    engine: String,
    threads: usize,
    peak_states: u64,
    work: u64,
    seconds: f64,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(flatten)]
    body: Body,
    note: String,
}

/// Enough primes to fix a count of this many bits, and a spare.
fn primes(bits: usize) -> Vec<u64> {
    modular::primes_for(&(UBig::ONE << bits), 1)
}

impl Problem {
    /// Part `index` (from 0) of `shards`: a bound on the count, and its residues modulo every `shards`th prime. Each
    /// part holds the whole table of states, at 4 bytes each. It does not combine with a modulus or with verifying.
    pub fn count_shard(&self, index: u32, shards: u32, options: &Options) -> Result<Shard> {
        if index >= shards {
            return Err(Error::input(format!(
                "there is no shard {index}/{shards}; shards are numbered from 0"
            )));
        } else if self.modulus.is_some() {
            return Err(Error::input(
                "--shard and --mod cannot be combined: shards divide a count by moduli",
            ));
        } else if options.verify {
            return Err(Error::input(
                "--shard and --verify cannot be combined; merge checks shards with a spare prime",
            ));
        }
        let instance = self.instance(options)?;
        let name = self.fingerprint(&instance);
        let identity = || fingerprint(format!("{name} shard {index}/{shards}").as_bytes());
        Job::resumable(options, identity, |job| {
            let (job, mut solver) = (&*job, Solver::new(job));
            let bits = job
                .share(0.0, 0.1, || self.tally(&instance, Ring::Bound, &mut solver))?
                .total()
                .bit_len();
            let ours: Vec<_> = primes(bits)
                .into_iter()
                .skip(index as usize)
                .step_by(shards as usize)
                .collect();
            let mut residues = Vec::new();
            for (done, &prime) in ours.iter().enumerate() {
                let count = || {
                    job.part(done, ours.len(), || {
                        self.tally(&instance, Ring::Modulo(prime), &mut solver)
                    })
                };
                residues.push((prime, job.share(0.1, 1.0, count)?));
            }
            let Outcome {
                engine,
                threads,
                peak_states,
                work,
                elapsed,
                ..
            } = Outcome::new(Tally::default(), Ring::Exact, Track::Plain, job);
            let (job, has_weights) = (name.clone(), instance.track != Track::Plain);
            let (engine, seconds) = (engine.to_string(), elapsed.as_secs_f64());
            let body = Body {
                job,
                index,
                shards,
                bits,
                has_weights,
                residues,
                engine,
                threads,
                peak_states,
                work,
                seconds,
            };
            Ok(Shard {
                note: String::new(),
                body,
            })
        })
    }
}

impl Shard {
    /// Which part this is, and of how many.
    pub fn part(&self) -> (u32, u32) {
        (self.body.index, self.body.shards)
    }

    /// Whether the two are parts of one count, divided in one way.
    pub fn is_sibling_of(&self, other: &Self) -> bool {
        (&self.body.job, self.body.shards) == (&other.body.job, other.body.shards)
    }

    /// The count, from each of its shards once, in any order. The spare prime shows up any one wrong residue, as an
    /// [`ErrorKind::Mismatch`]. The time reported is that of all shards together.
    pub fn merge(shards: &[Self]) -> Result<Outcome> {
        let first = shards
            .iter()
            .min_by_key(|shard| shard.part())
            .ok_or_else(|| Error::input("no shard was given"))?;
        if let Some(foreign) = shards.iter().find(|shard| !shard.is_sibling_of(first)) {
            return Err(Error::input(format!(
                "shard {}/{} is from another job",
                foreign.body.index, foreign.body.shards
            )));
        }
        check_complete(
            shards.iter().map(|shard| shard.body.index).collect(),
            first.body.shards,
        )?;
        // Machines may differ in their bounds. Each is proven, so the least will do.
        let bodies = || shards.iter().map(|shard| &shard.body);
        let bits = bodies().map(|body| body.bits).min().unwrap_or(0);
        let mut residues: Vec<_> = bodies().flat_map(|body| body.residues.clone()).collect();
        residues.sort_by_key(|(prime, _)| std::cmp::Reverse(*prime));
        let primes = primes(bits);
        residues.truncate(primes.len());
        if !residues.iter().map(|(prime, _)| prime).eq(&primes) {
            return Err(Error::input(
                "the shards do not hold the residues that they should; count them again",
            ));
        }
        let tally = modular::combine(&residues);
        if tally.0.values().any(|count| count.bit_len() > bits) {
            let message =
                "the spare prime shows that a shard holds a wrong residue; count them again";
            return Err(Error::new(ErrorKind::Mismatch, message));
        }
        Ok(Outcome {
            count: tally.total(),
            by: first
                .body
                .has_weights
                .then(|| tally.0.into_iter().collect()),
            engine: first.body.engine.parse()?,
            threads: first.body.threads,
            peak_states: first.body.peak_states,
            work: bodies().fold(0, |work, body| work.saturating_add(body.work)),
            elapsed: Duration::try_from_secs_f64(bodies().map(|body| body.seconds).sum())
                .unwrap_or_default(),
        })
    }
}

fn check_complete(mut indices: Vec<u32>, shards: u32) -> Result<()> {
    indices.sort_unstable();
    if let Some(pair) = indices.windows(2).find(|pair| pair[0] == pair[1]) {
        return Err(Error::input(format!(
            "shard {}/{shards} is given twice",
            pair[0]
        )));
    }
    let missing = (0..shards).filter(|index| indices.binary_search(index).is_err());
    match missing
        .take(20)
        .map(|index| format!("{index}/{shards}"))
        .collect::<Vec<_>>()
    {
        none if none.is_empty() => Ok(()),
        missing => Err(Error::input(format!(
            "missing: shard {}",
            missing.join(", ")
        ))),
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let stored = Stored {
            body: self.body.clone(),
            note: self.note.clone(),
        };
        let json = serde_json::to_string(&stored).map_err(|_| fmt::Error)?;
        write!(
            out,
            "{MAGIC}{VERSION}\n{json}\ncrc32 {:08x}",
            crc32fast::hash(json.as_bytes())
        )
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let damaged = || Error::input("this shard is damaged or cut short; count it again");
        let lines: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        match lines.first().and_then(|line| line.strip_prefix(MAGIC)) {
            None => {
                return Err(Error::input(
                    "this is no shard of a count, or a damaged one",
                ));
            }
            Some(VERSION) => {}
            Some(_) => {
                return Err(Error::input(
                    "this shard is damaged, or from a later release of tilecount",
                ));
            }
        }
        let [_, json, checksum] = lines[..] else {
            return Err(damaged());
        };
        let is_whole = checksum == format!("crc32 {:08x}", crc32fast::hash(json.as_bytes()));
        let stored = serde_json::from_str(json).ok().filter(|_| is_whole);
        let is_sane =
            |Stored { body, .. }: &Stored| body.index < body.shards && body.bits < MOST_BITS;
        stored
            .filter(is_sane)
            .map(|Stored { body, note }| Self { note, body })
            .ok_or_else(damaged)
    }
}
