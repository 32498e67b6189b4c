//! Pairs each state of one half of a scan with its counterpart in the other.
//!
//! The two frontiers have their sides exchanged. So the states with one passive half in the greater
//! are the counterparts of whole rows of the lesser: those with one active half, claims included.

use super::frontier::{Frontier, Link};
use crate::cover::{ANY_LENGTH, Counterparts, CutSide, Key, KeySet, overlap, union};
use crate::error::Result;
use crate::runtime::{Budget, Reservation};

/// Each group's columns start at a multiple of this, so that a vector of any width fits them.
const MOST_LANES: usize = 16;

/// One member of an active group of the lesser frontier, under one claim.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub links: &'a [Link],
    pub member: usize,
}

pub(crate) struct Matching<'a> {
    counterparts: Counterparts<'a>,
    /// The active halves of the lesser frontier with their claims laid on, and the rows of each.
    row_keys: KeySet,
    rows: Vec<Vec<Row<'a>>>,
    /// A column is a passive half of the lesser frontier. This has the first of each group, and
    /// then their number.
    first_columns: Vec<usize>,
    /// For each member of each active group of the greater frontier, its counterpart's column.
    columns: Vec<Vec<Option<u32>>>,
    _reservation: Reservation,
}

impl<'a> Matching<'a> {
    /// The left side is active in `lesser`. It is passive in `greater`, which has no claims.
    pub fn new(
        lesser: &'a Frontier,
        greater: &Frontier,
        counterparts: Counterparts<'a>,
        budget: &Budget,
    ) -> Result<Self> {
        let words = counterparts.cover.words();
        let most_rows = lesser
            .claimed_groups()
            .map(|(group, _)| group.members)
            .sum();
        let row_bytes = most_rows * (size_of::<Row>() + size_of::<Vec<Row>>());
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
            let counterpart = counterparts.of(half, CutSide::Right)?;
            Some(column_of_key[column_keys.number::<ANY_LENGTH>(&counterpart)?])
        };
        let groups = greater.active().iter();
        let columns = groups
            .map(|group| group.keys.chunks_exact(words).map(column).collect())
            .collect();
        let (row_keys, rows) = rows_by_key(lesser, words);
        Ok(Self {
            counterparts,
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

    /// The columns that complete the members of an active group of the greater frontier.
    pub fn columns_for(&self, active_group: usize) -> &[Option<u32>] {
        &self.columns[active_group]
    }

    /// The rows that complete a passive half of the greater frontier.
    pub fn rows_for(&self, half: &[u64]) -> &[Row<'a>] {
        let counterpart = self.counterparts.of(half, CutSide::Left);
        let number = counterpart.and_then(|key| self.row_keys.number::<ANY_LENGTH>(&key));
        number.map_or(&[], |number| &self.rows[number])
    }
}

fn rows_by_key(frontier: &Frontier, words: usize) -> (KeySet, Vec<Vec<Row<'_>>>) {
    let mut keys = KeySet::new(words);
    let mut rows: Vec<Vec<Row>> = Vec::new();
    let have_one_claim = |a: &Link, b: &Link| a.claimed() == b.claimed();
    for group in 0..frontier.active().len() {
        for links in frontier.links_of_active(group).chunk_by(have_one_claim) {
            let claim = frontier.claim_of(&links[0]);
            let halves = frontier.active_halves(&links[0]).enumerate();
            for (member, half) in halves.filter(|(_, half)| !overlap(half, claim)) {
                let key: Key = union(half, claim).collect();
                let number = keys.intern::<ANY_LENGTH>(&key);
                rows.resize(keys.len(), Vec::new());
                rows[number].push(Row { links, member });
            }
        }
    }
    (keys, rows)
}
