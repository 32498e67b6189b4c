//! Takes residues through a long run of rows that are alike, in time logarithmic in its length.
//!
//! Each such row multiplies the counts by one matrix, so the run is a power of that matrix, which
//! is found by squaring. Unlike `recurrence`, this needs nothing of the rows before and after the
//! run. They may have holes, be joined to each other, or be the middle of a fold.

use num_modular::ModularCoreOps;

use super::states::States;
use crate::cover::{ANY_LENGTH, Cover, Graph, KeySet, Layer};
use crate::error::Result;
use crate::runtime::{Control, Limits};

/// A shorter run is over in milliseconds anyway.
pub(super) const LEAST_ROWS: usize = 1 << 12;
/// With this many states, all the squarings take a second or so, in which no save can be made.
const MOST_STATES: usize = 200;
/// Within a row there are a few times as many states as between two. Far more show that the row
/// leads to too many.
const MOST_NODES_PER_STATE_AND_SITE: usize = 8;
/// Taking one state through a row takes as long as this many products.
const PRODUCTS_PER_STATE_AND_ROW: usize = 10;

/// A square matrix of residues, by rows. Row `i` is what a count of 1 in state `i` becomes.
type Matrix = Vec<Vec<u64>>;

/// The first row of a run, with its layer.
pub(super) struct Leap<'a> {
    pub cover: &'a Cover,
    pub row: usize,
    pub layer: &'a Layer,
    pub modulus: u64,
}

impl Leap<'_> {
    /// Gives the states after this many rows, unless the run leads to too many.
    pub fn over(&self, rows: usize, states: &States, limits: &Limits) -> Result<Option<States>> {
        let affordable = (PRODUCTS_PER_STATE_AND_ROW * rows / rows.ilog2() as usize).isqrt();
        let Some((keys, graph)) = self.closure(states, affordable.min(MOST_STATES), limits)? else {
            return Ok(None);
        };
        let number = |key: &[u64]| keys.number::<ANY_LENGTH>(key).expect("the set is closed");
        let mut counts = vec![0; keys.len()];
        for (key, value) in states.iter() {
            counts[number(key)] = counts[number(key)].addm(value[0], &self.modulus);
        }
        let next_keys = self.next_keys(&graph);
        let targets: Vec<_> = next_keys.chunks(keys.words()).map(number).collect();
        let of_state = |&input: &u32| self.row_of_matrix(input as usize, &graph, &targets);
        let mut power: Matrix = graph.inputs().iter().map(of_state).collect();
        for bit in 0..=rows.ilog2() {
            if bit > 0 {
                power = self.squared(&power, &limits.control)?;
            }
            if rows >> bit & 1 == 1 {
                counts = self.times(&counts, &power);
            }
        }
        let mut after = States::new(keys.words(), 1, &limits.budget);
        for (key, count) in keys.iter().zip(counts).filter(|&(_, count)| count != 0) {
            after.push::<ANY_LENGTH>(key)?[0] = count;
        }
        Ok(Some(after))
    }

    /// Finds all the states that any number of the rows lead to, and the graph of a row from them.
    fn closure(
        &self,
        states: &States,
        most: usize,
        limits: &Limits,
    ) -> Result<Option<(KeySet, Graph)>> {
        let most_nodes = most * self.cover.sites_per_row() * MOST_NODES_PER_STATE_AND_SITE;
        let mut keys = KeySet::new(self.cover.words());
        for key in states.keys().take(most + 1) {
            keys.intern::<ANY_LENGTH>(key);
        }
        while keys.len() <= most {
            let known = keys.len();
            let Some(graph) = Graph::unroll_if_small(self.layer, keys.flat(), most_nodes, limits)?
            else {
                break;
            };
            for key in self.next_keys(&graph).chunks(keys.words()) {
                keys.intern::<ANY_LENGTH>(key);
            }
            if keys.len() == known {
                return Ok(Some((keys, graph)));
            }
        }
        Ok(None)
    }

    /// Gives the keys of the graph's exits, as the next row has them.
    fn next_keys(&self, graph: &Graph) -> Vec<u64> {
        let mut keys = graph.exit_keys().to_vec();
        self.cover.slide_all(&mut keys, self.row);
        keys
    }

    /// Counts the paths from one node to each state. `targets` has the state of each exit.
    fn row_of_matrix(&self, start: usize, graph: &Graph, targets: &[usize]) -> Vec<u64> {
        let modulus = &self.modulus;
        let mut paths = vec![0; graph.nodes()];
        paths[start] = 1 % modulus;
        for node in start..graph.inner() {
            for edge in graph.edges(node) {
                let ways = paths[node].mulm(
                    self.layer.moves()[edge.by_move as usize].multiplicity,
                    modulus,
                );
                paths[edge.target as usize] = paths[edge.target as usize].addm(ways, modulus);
            }
        }
        let mut row = vec![0; graph.inputs().len()];
        for (&target, &ways) in targets.iter().zip(&paths[graph.inner()..]) {
            row[target] = row[target].addm(ways, modulus);
        }
        row
    }

    fn squared(&self, matrix: &Matrix, control: &Control) -> Result<Matrix> {
        let row_of_square = |row: &Vec<u64>| control.check().map(|()| self.times(row, matrix));
        matrix.iter().map(row_of_square).collect()
    }

    fn times(&self, counts: &[u64], matrix: &Matrix) -> Vec<u64> {
        let modulus = u128::from(self.modulus);
        let mut sums = vec![0_u128; counts.len()];
        for (&count, row) in counts.iter().zip(matrix).filter(|&(&count, _)| count != 0) {
            for (sum, &entry) in sums.iter_mut().zip(row) {
                // A product is below 2^126, so a sum below 2^127 has room for it.
                if *sum >> 127 == 1 {
                    *sum %= modulus;
                }
                *sum += u128::from(count) * u128::from(entry);
            }
        }
        sums.into_iter().map(|sum| (sum % modulus) as u64).collect()
    }
}
