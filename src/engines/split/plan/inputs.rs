//! The keys that a pass starts from: each active half, with each of its claims applied.

use super::frontier::{Frontier, Link};
use crate::cover::{Cover, DEAD, Graph, union};
use crate::error::Result;
use crate::runtime::{Budget, Reservation, bytes_of};

/// A number for each member of each claimed group, or [`DEAD`].
pub(super) struct PerMember {
    numbers: Vec<u32>,
    /// The numbers of claimed group `i` are `numbers[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    _reservation: Reservation,
}

impl PerMember {
    /// Returns the numbers of the link's active halves.
    pub fn of_link(&self, link: &Link) -> &[u32] {
        &self.numbers[self.starts[link.claimed()]..self.starts[link.claimed() + 1]]
    }
}

/// The keys from which the graph of a pass is unrolled.
pub(super) struct InputKeys {
    /// The keys, side by side. The same key may occur twice, from two halves under two claims.
    keys: Vec<u64>,
    /// The number of the key that each half became. A half is dead if it collides with its claim.
    key_numbers: PerMember,
    _reservation: Reservation,
}

impl InputKeys {
    pub fn of(frontier: &Frontier, cover: &Cover, budget: &Budget) -> Result<Self> {
        /// The memory that unrolling keeps for each input, until the graph is made.
        const UNROLLING_BYTES: usize = 2 * size_of::<usize>();

        let words = cover.words();
        let members: usize = frontier
            .claimed_groups()
            .map(|(group, _)| group.members)
            .sum();
        let bytes_per_key = words * size_of::<u64>() + UNROLLING_BYTES;
        let reservation = budget.reserve((members * bytes_per_key) as u64)?;
        let mut keys = Vec::with_capacity(members * words);
        let mut numbers = Vec::with_capacity(members);
        let mut starts = vec![0];
        for (group, claim) in frontier.claimed_groups() {
            for half in group.keys.chunks_exact(words) {
                if cover.collide(half, claim) {
                    numbers.push(DEAD);
                } else {
                    numbers.push((keys.len() / words) as u32);
                    let start = keys.len();
                    keys.extend(union(half, claim));
                    cover.settle_reflection(&mut keys[start..]);
                }
            }
            starts.push(numbers.len());
        }
        let key_numbers = PerMember {
            _reservation: budget.reserve(bytes_of(&numbers) + bytes_of(&starts))?,
            numbers,
            starts,
        };
        Ok(Self {
            keys,
            key_numbers,
            _reservation: reservation,
        })
    }

    pub fn keys(&self) -> &[u64] {
        &self.keys
    }

    /// Returns the node of each half, in the graph that was unrolled from these keys.
    pub fn into_nodes(self, graph: &Graph) -> PerMember {
        let mut nodes = self.key_numbers;
        for number in &mut nodes.numbers {
            if *number != DEAD {
                *number = graph.inputs()[*number as usize];
            }
        }
        nodes
    }
}
