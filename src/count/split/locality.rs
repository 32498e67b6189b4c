//! Orders a tape's sums so that they run in the first-level cache.
//!
//! As recorded, each station's sums sweep all the slots. But a run of stations touches only a few columns, so its sums
//! fall into many small clusters that share no count. Finishing one cluster before the next loads each slot once per
//! run, not once per station.

/// The counts that a cluster may start from: about half of a first-level cache.
const MOST_INPUTS: u32 = 320;

/// A disjoint-set forest of the symbols in the current run.
struct Clusters {
    /// The run in which each symbol was last seen, and its cluster then.
    seen: Vec<(u32, u32)>,
    parents: Vec<u32>,
    inputs: Vec<u32>,
    run: u32,
}

impl Clusters {
    fn root(&mut self, mut cluster: u32) -> u32 {
        while self.parents[cluster as usize] != cluster {
            self.parents[cluster as usize] = self.parents[self.parents[cluster as usize] as usize];
            cluster = self.parents[cluster as usize];
        }
        cluster
    }

    fn of(&mut self, symbol: u32) -> u32 {
        if self.seen[symbol as usize].0 != self.run {
            self.seen[symbol as usize] = (self.run, self.parents.len() as u32);
            self.parents.push(self.parents.len() as u32);
            self.inputs.push(1);
        }
        self.root(self.seen[symbol as usize].1)
    }

    /// Takes in the sum that makes `symbol`, unless a cluster would grow too large.
    fn admit(&mut self, [a, b, _]: [u32; 3], symbol: usize) -> bool {
        let (a, b) = (self.of(a) as usize, self.of(b) as usize);
        if a != b {
            if self.inputs[a] + self.inputs[b] > MOST_INPUTS {
                return false;
            }
            self.parents[a.max(b)] = a.min(b) as u32;
            self.inputs[a.min(b)] = self.inputs[a] + self.inputs[b];
        }
        self.seen[symbol] = (self.run, a.min(b) as u32);
        true
    }
}

/// The sums' indices in a new order that still makes each symbol before it is used. Sum `i` makes `loaded + i`.
pub(super) fn order(sums: &[[u32; 3]], loaded: usize) -> Vec<u32> {
    let mut clusters = Clusters {
        seen: vec![(0, 0); loaded + sums.len()],
        parents: Vec::new(),
        inputs: Vec::new(),
        run: 0,
    };
    let (mut order, mut start) = (vec![0; sums.len()], 0);
    while start < sums.len() {
        clusters.run += 1;
        clusters.parents.clear();
        clusters.inputs.clear();
        let end = (start..sums.len())
            .find(|&sum| !clusters.admit(sums[sum], loaded + sum))
            .unwrap_or(sums.len());
        // A counting sort by cluster, which keeps each cluster's own order.
        let roots: Vec<u32> = (start..end)
            .map(|sum| clusters.of((loaded + sum) as u32))
            .collect();
        let mut places = vec![0; clusters.parents.len()];
        roots.iter().for_each(|&root| places[root as usize] += 1);
        places
            .iter_mut()
            .fold(start, |place, size| place + std::mem::replace(size, place));
        for (sum, root) in (start..end).zip(roots) {
            order[places[root as usize]] = sum as u32;
            places[root as usize] += 1;
        }
        start = end;
    }
    order
}
