//! A sweep's rows as the terms of a sequence, in the two forms of the OEIS: an entry's line of
//! data, and a b-file.

use std::io::{self, Write};

use super::row::Row;

/// The OEIS takes no b-file with a longer term.
const MOST_DIGITS_IN_THE_OEIS: usize = 1000;
/// This stands in a line of data for a case that hit a limit. It cannot be taken for a term.
const UNKNOWN: &str = "?";

/// What a case adds to the sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SequenceTerms {
    Count,
    /// It adds its one K, or -1 if it has no tiling.
    K,
    /// It adds a row of a triangle: the count for each K from 0 to the greatest that has a tiling.
    CountForEachK,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indices {
    /// A line of data has none.
    Unwritten,
    /// The index is the value of the one parameter, which is a whole number.
    OfParameter,
    RunningFrom(i64),
}

pub struct Sequence {
    terms: SequenceTerms,
    indices: Indices,
    /// The terms that are out, with those that are unknown.
    written: u64,
    /// The K that is due next in the case that is being written.
    next_k: u64,
    /// Whether a row of unknown length has been passed, after which no term has a known index.
    has_lost_count: bool,
    flaws: Flaws,
}

impl Sequence {
    pub fn new(terms: SequenceTerms, indices: Indices) -> Self {
        Self {
            terms,
            indices,
            written: 0,
            next_k: 0,
            has_lost_count: false,
            flaws: Flaws::default(),
        }
    }

    pub fn add(&mut self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let Some(count) = &row.record.count else {
            return self.write_unknown(row, out);
        };
        match (self.terms, row.first_k()) {
            (SequenceTerms::K, Some(k)) => self.write(&k.to_string(), row, out),
            (SequenceTerms::K, None) => self.write("-1", row, out),
            (SequenceTerms::Count, _) => self.write(count, row, out),
            (SequenceTerms::CountForEachK, k) => {
                // A case with no K has the count 0, which is its first term.
                let k = k.unwrap_or(0);
                if row.check.row.index == 0 {
                    self.next_k = 0;
                }
                self.write_zeros(k.saturating_sub(self.next_k), row, out)?;
                self.write(count, row, out)?;
                self.next_k = k + 1;
                let last_k = row.greatest_k.filter(|_| row.check.row.is_last());
                self.write_zeros(last_k.unwrap_or(0).saturating_sub(k), row, out)
            }
        }
    }

    /// Ends the last line, and gives remarks on what the OEIS would refuse.
    pub fn finish(&self, out: &mut dyn Write) -> io::Result<Vec<String>> {
        if self.indices == Indices::Unwritten {
            writeln!(out)?;
        }
        Ok(self.flaws.remarks())
    }

    fn write_zeros(&mut self, zeros: u64, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        (0..zeros).try_for_each(|_| self.write("0", row, out))
    }

    fn write(&mut self, term: &str, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let Some(index) = self.take_index(row, out)? else {
            return write!(out, "{term}");
        };
        if self.has_lost_count {
            return writeln!(out, "# {UNKNOWN} {term}");
        }
        self.flaws.look_at(&index, term);
        writeln!(out, "{index} {term}")
    }

    fn write_unknown(&mut self, row: &Row, out: &mut dyn Write) -> io::Result<()> {
        let Some(index) = self.take_index(row, out)? else {
            return write!(out, "{UNKNOWN}");
        };
        let index = if self.has_lost_count { UNKNOWN } else { &index };
        self.has_lost_count = self.terms == SequenceTerms::CountForEachK;
        writeln!(out, "# {index} {}", row.record.status.name())
    }

    /// Gives the index of the next term. In a line of data there is none, and its comma is written.
    fn take_index(&mut self, row: &Row, out: &mut dyn Write) -> io::Result<Option<String>> {
        let earlier = self.written;
        self.written += 1;
        match self.indices {
            Indices::Unwritten if earlier == 0 => Ok(None),
            Indices::Unwritten => write!(out, ", ").map(|()| None),
            Indices::OfParameter => Ok(Some(row.values[0].clone())),
            Indices::RunningFrom(first) => {
                Ok(Some((i128::from(first) + i128::from(earlier)).to_string()))
            }
        }
    }
}

/// What the OEIS would refuse in a b-file, each by the index at which it first shows.
#[derive(Default)]
struct Flaws {
    last_index: Option<i128>,
    gap_before: Option<String>,
    long_term: Option<String>,
}

impl Flaws {
    fn look_at(&mut self, index: &str, term: &str) {
        let last = std::mem::replace(&mut self.last_index, index.parse().ok());
        if last.is_some_and(|last| last.checked_add(1) != self.last_index) {
            self.gap_before.get_or_insert_with(|| index.into());
        }
        if term.len() > MOST_DIGITS_IN_THE_OEIS {
            self.long_term.get_or_insert_with(|| index.into());
        }
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(index) = &self.gap_before {
            remarks.push(format!(
                "the OEIS wants indices that rise by 1, with no gaps, which fails before index \
                 {index}; where the parameter skips, --offset N numbers the terms from N"
            ));
        }
        if let Some(index) = &self.long_term {
            remarks.push(format!(
                "the OEIS takes no term of more than {MOST_DIGITS_IN_THE_OEIS} digits, \
                 and index {index} is the first to have one"
            ));
        }
        remarks
    }
}
