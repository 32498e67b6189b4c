//! Orders a tape's sums so that they run in the first-level cache.
//!
//! As recorded, the sums of each site go through all the slots. But a few sites in a row touch
//! only a few columns, so their sums fall into many small clusters that share no count. The tape is
//! therefore cut into stretches, each as long as its clusters stay small, and within a stretch one
//! cluster is finished before the next. A slot is then fetched once per stretch, not once per site.

use std::ops::Range;

use super::symbols::Symbols;

/// The most counts that a cluster may start from. At 64 bytes each, they fill about half of a
/// first-level cache.
const MOST_INPUTS: u32 = 320;

/// Returns the sums' numbers in a new order, which still makes each symbol before it is used.
pub(super) fn order(symbols: Symbols) -> Vec<u32> {
    let sums = symbols.sums.len();
    let mut clusters = Clusters::new(symbols);
    let mut order = vec![0; sums];
    let mut start = 0;
    while start < sums {
        clusters.begin_stretch();
        // The first sum of a stretch joins two single inputs, so it is always admitted.
        let mut end = start;
        while end < sums && clusters.admit(end) {
            end += 1;
        }
        clusters.sort_into(start..end, &mut order[start..end]);
        start = end;
    }
    order
}

/// The stretch in which a symbol was last seen, and the cluster that it was put in then.
#[derive(Clone, Copy, Default)]
struct LastSeen {
    stretch: u32,
    cluster: u32,
}

/// A disjoint-set forest of the symbols that the current stretch has touched.
struct Clusters<'a> {
    symbols: Symbols<'a>,
    /// The number of the current stretch. It counts from 1, so that no symbol starts out as seen.
    stretch: u32,
    /// Where each symbol was last seen.
    last_seen: Vec<LastSeen>,
    /// The parent of each cluster. A root is its own parent.
    parents: Vec<u32>,
    /// For each root, the number of its cluster's symbols that were made before the stretch.
    inputs: Vec<u32>,
}

impl<'a> Clusters<'a> {
    fn new(symbols: Symbols<'a>) -> Self {
        Self {
            symbols,
            stretch: 0,
            last_seen: vec![LastSeen::default(); symbols.len()],
            parents: Vec::new(),
            inputs: Vec::new(),
        }
    }

    fn begin_stretch(&mut self) {
        self.stretch += 1;
        self.parents.clear();
        self.inputs.clear();
    }

    /// Returns the root of the symbol's cluster. A symbol that is new to the stretch starts one.
    fn cluster_of(&mut self, symbol: usize) -> usize {
        if self.last_seen[symbol].stretch != self.stretch {
            let fresh = self.parents.len();
            self.parents.push(fresh as u32);
            self.inputs.push(1);
            self.put(symbol, fresh);
        }
        let mut cluster = self.last_seen[symbol].cluster as usize;
        while self.parents[cluster] as usize != cluster {
            let grandparent = self.parents[self.parents[cluster] as usize];
            self.parents[cluster] = grandparent;
            cluster = grandparent as usize;
        }
        cluster
    }

    fn put(&mut self, symbol: usize, cluster: usize) {
        self.last_seen[symbol] = LastSeen {
            stretch: self.stretch,
            cluster: cluster as u32,
        };
    }

    /// Joins the clusters of a sum's operands. It returns false, and joins nothing, if the result
    /// would be too large.
    fn admit(&mut self, sum: usize) -> bool {
        let operands = self.symbols.sums[sum];
        let a = self.cluster_of(operands.a as usize);
        let b = self.cluster_of(operands.b as usize);
        let root = a.min(b);
        if a != b {
            let inputs = self.inputs[a] + self.inputs[b];
            if inputs > MOST_INPUTS {
                return false;
            }
            self.parents[a.max(b)] = root as u32;
            self.inputs[root] = inputs;
        }
        self.put(self.symbols.made_by(sum), root);
        true
    }

    /// Sorts the stretch's sums by cluster, with a counting sort that keeps each cluster's own
    /// order.
    fn sort_into(&mut self, stretch: Range<usize>, sorted: &mut [u32]) {
        let symbols = self.symbols;
        let cluster_of_sum = |sum| self.cluster_of(symbols.made_by(sum));
        let clusters: Vec<usize> = stretch.clone().map(cluster_of_sum).collect();
        let mut next_place = vec![0; self.parents.len() + 1];
        for &cluster in &clusters {
            next_place[cluster + 1] += 1;
        }
        for cluster in 1..next_place.len() {
            next_place[cluster] += next_place[cluster - 1];
        }
        for (sum, cluster) in stretch.zip(clusters) {
            sorted[next_place[cluster]] = sum as u32;
            next_place[cluster] += 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::super::symbols::SymbolSum;
    use super::*;

    #[test]
    fn sums_that_share_nothing_are_drawn_apart() {
        // There are two chains, one on inputs 0 and 1 and one on 2 and 3, recorded turn by turn.
        let sums = [(0, 1), (2, 3), (4, 0), (5, 2)].map(|(a, b)| SymbolSum { a, b, weight: 0 });
        let symbols = Symbols {
            loaded: 4,
            sums: &sums,
        };
        assert_eq!(order(symbols), [0, 2, 1, 3]);
    }

    #[test]
    fn every_symbol_is_made_once_and_before_its_uses() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        // This is several times what a cluster may hold, so that there are many stretches.
        let loaded = 5 * MOST_INPUTS;
        let random_sum = |made: u32| SymbolSum {
            a: random.random_range(..made),
            b: random.random_range(..made),
            weight: 0,
        };
        let sums: Vec<_> = (loaded..4 * loaded).map(random_sum).collect();
        let symbols = Symbols {
            loaded: loaded as usize,
            sums: &sums,
        };
        let mut is_made: Vec<_> = (0..symbols.len()).map(|at| at < symbols.loaded).collect();
        for sum in order(symbols) {
            let SymbolSum { a, b, .. } = sums[sum as usize];
            assert!(is_made[a as usize] && is_made[b as usize]);
            is_made[symbols.made_by(sum as usize)] = true;
        }
        assert!(is_made.iter().all(|&is_made| is_made));
    }
}
