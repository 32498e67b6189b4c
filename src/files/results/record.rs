//! What a count came to. Every command that reports a count, in any format, writes it from a
//! [`Record`].

use serde::Serialize;
use smallvec::SmallVec;

use crate::{Error, ErrorKind};

/// The number of copies that a count is for, or one for each of several columns.
pub type K = SmallVec<[u64; 1]>;

/// Writes the numbers with blanks between them.
pub fn spell_k(k: &K) -> String {
    Vec::from_iter(k.iter().map(u64::to_string)).join(" ")
}

/// Whether a count finished, or else which limit stopped it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    Ok,
    Timeout,
    Memory,
    Size,
}

impl Completion {
    /// Gives the word for it in every output, and in stored sweeps.
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Timeout => "timeout",
            Self::Memory => "memory",
            Self::Size => "size",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        [Self::Ok, Self::Timeout, Self::Memory, Self::Size]
            .into_iter()
            .find(|status| status.name() == name)
    }

    pub fn of_limit(error: &Error) -> Option<Self> {
        match error.kind() {
            ErrorKind::Timeout => Some(Self::Timeout),
            ErrorKind::Memory => Some(Self::Memory),
            ErrorKind::Size => Some(Self::Size),
            _ => None,
        }
    }
}

/// Counts and engines are text, so that a record read from a file is written back unchanged.
#[derive(Clone, Debug)]
pub struct Record {
    pub status: Completion,
    /// The count in decimal. There is none after a limit, or in an estimate.
    pub count: Option<String>,
    /// Each number of copies and its count, if `--by`, `--fewest` or `--most` was given.
    pub by: Option<Vec<(K, String)>>,
    /// The count of each subgroup, for `--by symmetry`. A sweep's files do not store these.
    pub subgroups: Option<Vec<SubgroupRecord>>,
    /// The engine that did the work or, after a limit, the one that was asked for.
    pub engine: String,
    pub seconds: f64,
    pub resources: Resources,
}

/// A [`SubgroupCount`](crate::SubgroupCount), as JSON has it.
#[derive(Clone, Debug, Serialize)]
pub struct SubgroupRecord {
    pub order: u64,
    pub generators: Vec<String>,
    pub conjugates: u64,
    pub count: String,
}

/// What a count took besides time, as far as it is known. A sweep's files store none of it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Resources {
    pub threads: Option<usize>,
    pub peak_states: Option<u64>,
    /// Only an estimate has this.
    pub memory_bytes: Option<u64>,
    /// Only an estimate with a scratch folder has this.
    pub disk_bytes: Option<u64>,
    /// Only an estimate may be so.
    pub is_rough: bool,
}

impl Record {
    pub fn has_finished(&self) -> bool {
        self.status == Completion::Ok
    }
}
