//! Pairs each state with its complement, for a scan that meets halfway.
//!
//! There are two frontiers. The *greater* has placed the tiles that are centred on the halfway
//! line, and the *lesser* has not. Think of the lesser as a matrix, with a row for each active half
//! and claim, and a column for each passive half. The greater has its sides exchanged. So its
//! states with one passive half are the complements of whole rows of that matrix.

use super::frontier::{Frontier, Link};
use crate::cover::{ANY_LENGTH, Complements, CutSide, Key, KeySet, overlap, union};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Reservation};

/// Each group's columns start at a multiple of this, so that a vector of any width fits them.
const MOST_LANES: usize = 16;
/// Fewer complements than this are not worth waking a thread for.
const HALVES_PER_THREAD: usize = 500;

/// A row of the lesser frontier: one member of an active group, under one claim.
#[derive(Clone, Copy)]
pub(crate) struct MatrixRow<'a> {
    /// The links of that claimed group.
    pub links: &'a [Link],
    pub member: usize,
}

/// The rows of the lesser frontier that complete one half of the greater.
pub(crate) struct Partners<'a> {
    pub rows: &'a [MatrixRow<'a>],
    /// Whether their products stand for those of the complement too.
    pub counts_twice: bool,
}

/// Finds the rows and columns of the lesser frontier that complete the halves of the greater.
pub(crate) struct ComplementIndex<'a> {
    complements: Complements<'a>,
    /// The active halves of the lesser frontier, with their claims applied.
    row_keys: KeySet,
    /// The rows that have each of those keys.
    rows: Vec<Vec<MatrixRow<'a>>>,
    /// The first column of each passive group of the lesser frontier, followed by the number of
    /// columns.
    first_columns: Vec<usize>,
    /// For each member of each active group of the greater frontier, the column of its complement.
    columns: Vec<Vec<Option<u32>>>,
    _reservation: Reservation,
}

impl<'a> ComplementIndex<'a> {
    /// Indexes the two frontiers. The left side must be active in `lesser`. It must be passive in
    /// `greater`, which must have no claims.
    pub fn new(
        lesser: &'a Frontier,
        greater: &Frontier,
        complements: Complements<'a>,
        cpu: &Cpu,
        budget: &Budget,
    ) -> Result<Self> {
        let words = complements.cover.words();
        let most_rows = lesser
            .claimed_groups()
            .map(|(group, _)| group.members)
            .sum();
        let row_bytes = most_rows * (size_of::<MatrixRow>() + size_of::<Vec<MatrixRow>>());
        let key_bytes = KeySet::bytes_for(KeySet::capacity_for(most_rows), words);
        let reservation = budget.reserve(row_bytes as u64 + key_bytes)?;

        let mut first_columns = vec![0];
        let mut column_keys = KeySet::new(words);
        let mut column_of_key = Vec::new();
        for group in lesser.passive() {
            let first = first_columns[first_columns.len() - 1];
            first_columns.push(first + group.members.next_multiple_of(MOST_LANES));
            for (column, half) in (first as u32..).zip(group.keys.chunks_exact(words)) {
                column_keys.intern::<ANY_LENGTH>(half);
                column_of_key.push(column);
            }
        }
        assert_eq!(
            column_keys.len(),
            column_of_key.len(),
            "a half is in one group"
        );

        let column = |half| {
            let complement = complements.of(half, CutSide::Right)?;
            Some(column_of_key[column_keys.number::<ANY_LENGTH>(&complement)?])
        };
        let groups = greater.active();
        let halves: usize = groups.iter().map(|group| group.members).sum();
        let threads = cpu.threads_for(halves / HALVES_PER_THREAD);
        let columns = cpu.map_in_parallel(threads, groups.len(), |group| {
            Ok(groups[group].keys.chunks_exact(words).map(column).collect())
        })?;
        let (row_keys, rows) = rows_by_key(lesser, words);
        Ok(Self {
            complements,
            row_keys,
            rows,
            first_columns,
            columns,
            _reservation: reservation,
        })
    }

    pub fn column_count(&self) -> usize {
        self.first_columns[self.first_columns.len() - 1]
    }

    pub fn first_column(&self, passive_group: usize) -> usize {
        self.first_columns[passive_group]
    }

    /// Returns the columns that complete the members of an active group of the greater frontier.
    pub fn columns_for(&self, active_group: usize) -> &[Option<u32>] {
        &self.columns[active_group]
    }

    /// Returns the rows that complete a passive half of the greater frontier, if it has any that
    /// need be multiplied.
    pub fn partners_of(&self, half: &[u64]) -> Option<Partners<'_>> {
        let complement = self.complements.of(half, CutSide::Left)?;
        // If no tile is centred on the line, the two tables have the same counts. A half and its
        // complement then make the same products, and only the lesser of them is taken.
        let has_one_table = self.complements.from_base == self.complements.to_base;
        if has_one_table && *complement < *half {
            return None;
        }
        Some(Partners {
            rows: &self.rows[self.row_keys.number::<ANY_LENGTH>(&complement)?],
            counts_twice: has_one_table && *complement != *half,
        })
    }
}

/// Returns the distinct active halves with their claims applied, and the rows of each.
fn rows_by_key(frontier: &Frontier, words: usize) -> (KeySet, Vec<Vec<MatrixRow<'_>>>) {
    let mut keys = KeySet::new(words);
    let mut rows: Vec<Vec<MatrixRow>> = Vec::new();
    let have_one_claim = |a: &Link, b: &Link| a.claimed() == b.claimed();
    for group in 0..frontier.active().len() {
        for links in frontier.links_of_active(group).chunk_by(have_one_claim) {
            let claim = frontier.claim_of(&links[0]);
            let halves = frontier.active_halves(&links[0]).enumerate();
            for (member, half) in halves.filter(|(_, half)| !overlap(half, claim)) {
                let key: Key = union(half, claim).collect();
                let number = keys.intern::<ANY_LENGTH>(&key);
                rows.resize(keys.len(), Vec::new());
                rows[number].push(MatrixRow { links, member });
            }
        }
    }
    (keys, rows)
}
