//! Joins the shards of a sweep, once it is sure that they hold every row exactly once.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_CASES;
use super::columns::{Columns, TAG_COLUMN};
use super::dealing::shard_of_rank;
use super::encoding::Encoding;
use super::majority::most_typical;
use super::row::Row;
use super::stored::{StoredFile, StoredLine};
use super::tag::Tag;
use super::version::Version;
use crate::files::input::TextFile;
use crate::{Error, Result};

/// So many are enough to act on, in a message that stays readable.
const MOST_MISSING_SHARDS_NAMED: usize = 20;

/// All the rows of a sweep, from its shards.
pub struct Merged {
    /// The rows are in the order in which the unsharded sweep writes them.
    pub rows: Vec<Row>,
    /// These are the columns of the unsharded sweep.
    pub columns: Columns,
    /// This is the encoding of the shards.
    pub encoding: Encoding,
}

impl Merged {
    /// Joins the shards in these files. If a `fingerprint` is given, every shard must have it.
    pub fn of(files: &[TextFile], fingerprint: Option<&str>) -> Result<Self> {
        let mut shards = Vec::new();
        // A shard has no rows if it had no cases, so these matter only if cases are missing.
        let mut empty_files = Vec::new();
        for file in files {
            match ShardFile::parse(file)? {
                Some(shard) => {
                    fingerprint.map_or(Ok(()), |job| shard.check_is_of(job))?;
                    shards.push(shard);
                }
                None => empty_files.push(file.name),
            }
        }
        let Some(typical) = most_typical(&shards, |a, b| a.sharding() == b.sharding()) else {
            return Err(refusal(files[0].name, "this shard has no rows"));
        };
        let typical = &shards[typical];

        let mut union = Union::new(typical);
        for shard in &shards {
            union.add(shard)?;
        }
        union.check_is_complete(&empty_files)?;

        let columns = Columns {
            has_tag: false,
            ..typical.columns.clone()
        };
        let encoding = typical.encoding;
        let mut rows: Vec<_> = shards.into_iter().flat_map(|shard| shard.rows).collect();
        rows.sort_by_key(TaggedRow::position);
        Ok(Self {
            rows: rows.into_iter().map(|tagged| tagged.row).collect(),
            columns,
            encoding,
        })
    }
}

pub fn of_another_question(shard_file: &str) -> Error {
    refusal(
        shard_file,
        "this shard is from another question than the one of --fingerprint",
    )
}

fn refusal(file: &str, cause: &str) -> Error {
    Error::input(format!("{file}: {cause}"))
}

/// Which sweep was divided, and how. Rows belong together if they agree on this.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Sharding<'a> {
    job: &'a str,
    shards: usize,
    cases: usize,
}

impl Sharding<'_> {
    /// Says how many cases each shard has, for those that have any.
    fn cases_per_shard(self) -> BTreeMap<usize, usize> {
        let mut cases = BTreeMap::new();
        // The number of cases comes from a file, which may claim any.
        for rank in 0..self.cases.min(MOST_CASES) {
            *cases.entry(shard_of_rank(rank, self.shards)).or_insert(0) += 1;
        }
        cases
    }
}

struct TaggedRow {
    tag: Tag,
    row: Row,
}

impl TaggedRow {
    fn parse(line: &StoredLine, columns: &Columns, version: Version) -> Option<Self> {
        let row = version.parse_row(columns, &line.fields)?;
        Some(Self { tag: row.tag?, row })
    }

    /// Gives the number of its case, and its place among the rows of that case.
    fn position(&self) -> (usize, usize) {
        (self.tag.case.index, self.row.check.row.index)
    }

    fn sharding(&self) -> Sharding<'_> {
        Sharding {
            job: &self.row.job,
            shards: self.tag.shard.total,
            cases: self.tag.case.total,
        }
    }
}

/// A file with the rows of a shard, or of several.
struct ShardFile<'a> {
    name: &'a str,
    columns: Columns,
    encoding: Encoding,
    version: Version,
    /// It has at least one row.
    rows: Vec<TaggedRow>,
}

impl<'a> ShardFile<'a> {
    /// Reads a shard. It gives `None` if that has no rows.
    fn parse(file: &TextFile<'a>) -> Result<Option<Self>> {
        if file.text.is_empty() {
            return Ok(None);
        }
        let stored = StoredFile::parse(file.text.as_bytes());
        if stored.names.last().is_none_or(|name| name != TAG_COLUMN) {
            let cause = "this is no shard of a count or a sweep, or a damaged or edited one";
            return Err(refusal(file.name, cause));
        }
        let mut lines = stored.lines.peekable();
        let Some(first) = lines.peek() else {
            return Ok(None);
        };
        let (columns, version) =
            Version::of_shard(&stored.names, &first.fields).ok_or_else(|| damaged(file, first))?;
        let mut rows = Vec::new();
        for line in lines {
            rows.push(
                TaggedRow::parse(&line, &columns, version).ok_or_else(|| damaged(file, &line))?,
            );
        }
        Ok(Some(Self {
            name: file.name,
            columns,
            encoding: stored.encoding,
            version,
            rows,
        }))
    }

    fn sharding(&self) -> Sharding<'_> {
        self.rows[0].sharding()
    }

    fn check_is_of(&self, job: &str) -> Result<()> {
        if self.sharding().job != job {
            return Err(of_another_question(self.name));
        }
        // Earlier releases took a few commands for other questions, which only a resume can tell.
        if self.version == Version::First {
            let cause = "this shard is from an earlier release; run it again with --resume";
            return Err(refusal(self.name, cause));
        }
        Ok(())
    }

    fn is_from_sweep_of(&self, other: &Self) -> bool {
        self.columns == other.columns
            && self
                .rows
                .iter()
                .all(|row| row.sharding() == other.sharding())
    }

    fn shard_indices(&self) -> BTreeSet<usize> {
        self.rows.iter().map(|row| row.tag.shard.index).collect()
    }

    /// Says how many cases have all their rows here.
    fn whole_cases(&self) -> usize {
        let mut rows_by_case: BTreeMap<usize, Vec<&Row>> = BTreeMap::new();
        for TaggedRow { tag, row } in &self.rows {
            rows_by_case.entry(tag.case.index).or_default().push(row);
        }
        rows_by_case
            .values()
            .filter(|rows| rows.len() == rows[0].check.row.total)
            .count()
    }
}

fn damaged(file: &TextFile, line: &StoredLine) -> Error {
    let cause = format!(
        "line {} is damaged, edited, cut short, or from a later release",
        line.number
    );
    refusal(file.name, &cause)
}

/// The rows of the files seen so far.
struct Union<'a> {
    /// The file that the others must agree with.
    typical: &'a ShardFile<'a>,
    /// The file that each row is in, by the position of the row.
    rows: BTreeMap<(usize, usize), &'a str>,
    /// The shards not yet seen, each with its number of cases.
    awaited: BTreeMap<usize, usize>,
}

impl<'a> Union<'a> {
    fn new(typical: &'a ShardFile<'a>) -> Self {
        Self {
            typical,
            rows: BTreeMap::new(),
            awaited: typical.sharding().cases_per_shard(),
        }
    }

    fn add(&mut self, file: &'a ShardFile<'a>) -> Result<()> {
        if !file.is_from_sweep_of(self.typical) {
            let cause = format!(
                "this shard is from another sweep than {}",
                self.typical.name
            );
            return Err(refusal(file.name, &cause));
        }
        self.add_rows(file)?;

        let mut expected = 0;
        for index in file.shard_indices() {
            expected += self.awaited.remove(&index).unwrap_or(0);
        }
        let whole = file.whole_cases();
        if whole != expected {
            let cause =
                format!("this shard has {whole} of its {expected} cases; finish it with --resume");
            return Err(refusal(file.name, &cause));
        }
        Ok(())
    }

    fn add_rows(&mut self, file: &'a ShardFile<'a>) -> Result<()> {
        for row in &file.rows {
            if let Some(twin) = self.rows.insert(row.position(), file.name) {
                let cause = format!("this repeats a row of {twin}");
                return Err(refusal(file.name, &cause));
            }
        }
        Ok(())
    }

    fn check_is_complete(&self, empty_files: &[&str]) -> Result<()> {
        if self.awaited.is_empty() {
            return Ok(());
        }
        let shards = self.typical.sharding().shards;
        let missing: Vec<_> = self
            .awaited
            .keys()
            .take(MOST_MISSING_SHARDS_NAMED)
            .map(|index| format!("{index}/{shards}"))
            .collect();
        let mut message = format!(
            "the sweep of {}: missing: shard {}",
            self.typical.name,
            missing.join(", ")
        );
        if !empty_files.is_empty() {
            message += &format!("; there are no rows in {}", empty_files.join(", "));
        }
        Err(Error::input(message))
    }
}
