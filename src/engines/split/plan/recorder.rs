//! Records one passive group's tape, by running the transition on symbols in place of counts.
//!
//! The graph holds the paths of all active halves, and a group occurs with only some of them. So
//! the recorder flags the nodes of those as pending, and visits pending nodes in order. The first
//! edge into a node only hands on a symbol. Each later one is a merge, and is recorded as a sum.

use super::locality;
use super::multiples::multiply;
use super::slots::SlotAssigner;
use super::symbols::{SymbolSum, Symbols};
use super::tape::{Load, Tape};
use crate::arith::Track;
use crate::cover::{DEAD, Graph};

/// The weight that stands for a move that no member of the group has room for. Such a move is left
/// off the group's tape.
pub(super) const NEVER_FITS: u32 = u32::MAX;
/// A group this large runs its tape often enough to repay ordering it for the cache.
const MEMBERS_TO_REPAY_ORDERING: usize = 1500;

/// A tape whose stores are still in the order of the graph's exits.
pub(super) struct Recording {
    pub tape: Tape,
    /// The exit of each store, in rising order.
    pub exits: Vec<u32>,
}

/// The count at a node: a symbol, and the weight gained since that symbol was made.
#[derive(Clone, Copy, Default)]
struct SymbolicCount {
    symbol: u32,
    weight: u32,
}

/// An exit that the group reaches, with the count there.
struct ReachedExit {
    exit: u32,
    value: SymbolicCount,
}

/// Records tapes on one graph. Each thread has one, and uses its buffers for tape after tape.
pub(super) struct Recorder<'a> {
    graph: &'a Graph,
    /// The multiplicity of each move.
    multiplicity: &'a [u64],
    track: Track,
    /// The count at each node. Only those of pending nodes mean anything.
    values: Vec<SymbolicCount>,
    /// A bit for each node that has been reached and not yet visited.
    pending: Vec<u64>,
    /// A buffer with room for the sums of any tape.
    sums: Vec<SymbolSum>,
    reached_exits: Vec<ReachedExit>,
    /// For each symbol, the number of loads that it is the sum of.
    gains: Vec<f64>,
    assigner: SlotAssigner,
}

impl<'a> Recorder<'a> {
    /// Returns the most memory that a recorder takes, given that a node is at most one load.
    pub fn bytes_for(graph: &Graph, most_sums: usize) -> u64 {
        let per_symbol = size_of::<f64>() + size_of::<u32>();
        let per_node = size_of::<SymbolicCount>() + 1;
        let per_sum = size_of::<SymbolSum>() + per_symbol;
        (graph.nodes() * per_node + most_sums * per_sum) as u64
    }

    pub fn new(graph: &'a Graph, multiplicity: &'a [u64], most_sums: usize, track: Track) -> Self {
        Self {
            graph,
            multiplicity,
            track,
            values: vec![SymbolicCount::default(); graph.nodes()],
            pending: vec![0; graph.nodes().div_ceil(64)],
            sums: vec![SymbolSum::default(); most_sums + 1],
            reached_exits: Vec::new(),
            gains: Vec::new(),
            assigner: SlotAssigner::default(),
        }
    }

    /// Records the tape of a group of this many `members`. `inputs` gives, for each of its links,
    /// the node of each active half. `weights` has the weight of each move, or [`NEVER_FITS`].
    pub fn record<'n>(
        &mut self,
        members: usize,
        inputs: impl Iterator<Item = &'n [u32]> + Clone,
        weights: &[u32],
    ) -> Recording {
        let loads = self.load_inputs(inputs);
        let loaded = self.gains.len();
        let summed = self.visit_pending_nodes(loaded, weights);
        let symbols = Symbols {
            loaded,
            sums: &self.sums[..summed],
        };
        let reached_exits = &self.reached_exits;
        let stores = reached_exits
            .iter()
            .map(|reached| reached.value.symbol)
            .collect();
        let mut tape = if members >= MEMBERS_TO_REPAY_ORDERING {
            let order = locality::order(symbols);
            let order = order.iter().map(|&sum| sum as usize);
            self.assigner
                .assign(symbols, order, loads, stores, self.track)
        } else {
            self.assigner
                .assign(symbols, 0..summed, loads, stores, self.track)
        };
        tape.gain = greatest_gain(symbols, &mut self.gains, reached_exits);
        if self.track != Track::Plain {
            tape.store_weights = reached_exits
                .iter()
                .map(|reached| reached.value.weight)
                .collect();
            tape.most_weight = most_weight(symbols, reached_exits);
        }
        let exits = reached_exits.iter().map(|reached| reached.exit).collect();
        Recording { tape, exits }
    }

    /// Gives each distinct input node a symbol, and returns the loads into those symbols.
    fn load_inputs<'n>(&mut self, inputs: impl Iterator<Item = &'n [u32]> + Clone) -> Vec<Load> {
        self.gains.clear();
        let mut loads = Vec::with_capacity(inputs.clone().map(<[u32]>::len).sum());
        for nodes in inputs {
            loads.extend(nodes.iter().map(|&node| self.load_input(node)));
        }
        loads
    }

    #[inline(always)]
    fn load_input(&mut self, node: u32) -> Load {
        if node == DEAD {
            return Load::UNUSED;
        }
        let value = &mut self.values[node as usize];
        if set_pending(&mut self.pending, node as usize) {
            self.gains[value.symbol as usize] += 1.0;
            return Load::adding_to(value.symbol);
        }
        *value = SymbolicCount {
            symbol: self.gains.len() as u32,
            weight: 0,
        };
        self.gains.push(1.0);
        Load::setting(value.symbol)
    }

    /// Fills in the sums and the reached exits, and returns the number of sums. Edges lead only to
    /// higher nodes, so one sweep meets every pending node, and leaves none pending.
    fn visit_pending_nodes(&mut self, loaded: usize, weights: &[u32]) -> usize {
        let graph = self.graph;
        let values = &mut self.values[..];
        let pending = &mut self.pending[..];
        let sums = &mut self.sums[..];
        self.reached_exits.clear();
        let mut summed = 0;
        for word in 0..pending.len() {
            while pending[word] != 0 {
                let node = word * 64 + pending[word].trailing_zeros() as usize;
                pending[word] &= pending[word] - 1;
                let value = values[node];
                if let Some(exit) = node.checked_sub(graph.inner()) {
                    let exit = exit as u32;
                    self.reached_exits.push(ReachedExit { exit, value });
                    continue;
                }
                // The moves of one tile come together, so they can share one multiple of the count.
                let mut multiple = (1, value.symbol);
                for edge in graph.edges(node) {
                    let weight = weights[edge.by_move as usize];
                    if weight == NEVER_FITS {
                        continue;
                    }
                    let multiplicity = self.multiplicity[edge.by_move as usize];
                    if multiplicity == 1 {
                        multiple = (1, value.symbol);
                    } else if multiplicity != multiple.0 {
                        let unwritten = &mut sums[summed..];
                        summed += multiply(value.symbol, multiplicity, loaded + summed, unwritten);
                        multiple = (multiplicity, (loaded + summed - 1) as u32);
                    }
                    let arriving = SymbolicCount {
                        symbol: multiple.1,
                        weight: value.weight + weight,
                    };
                    // Whether this is a merge is too irregular to branch on. So the sum is always
                    // written, and is kept only if it was one.
                    let target = edge.target as usize;
                    let is_merge = set_pending(pending, target);
                    let (sum, merged) = merge(values[target], arriving, loaded + summed);
                    sums[summed] = sum;
                    summed += usize::from(is_merge);
                    values[target] = std::hint::select_unpredictable(is_merge, merged, arriving);
                }
            }
        }
        summed
    }
}

/// Flags a node as pending, and tells whether it was pending already.
#[inline(always)]
fn set_pending(pending: &mut [u64], node: usize) -> bool {
    let bit = 1 << (node % 64);
    let was_pending = pending[node / 64] & bit != 0;
    pending[node / 64] |= bit;
    was_pending
}

/// Returns the sum of two counts, and the count of the new `symbol` that it makes. The weight that
/// both have gained is not applied yet, but carried along.
#[inline(always)]
fn merge(
    known: SymbolicCount,
    arriving: SymbolicCount,
    symbol: usize,
) -> (SymbolSum, SymbolicCount) {
    let (lighter, heavier) = if known.weight <= arriving.weight {
        (known, arriving)
    } else {
        (arriving, known)
    };
    let sum = SymbolSum {
        a: lighter.symbol,
        b: heavier.symbol,
        weight: heavier.weight - lighter.weight,
    };
    let merged = SymbolicCount {
        symbol: symbol as u32,
        weight: lighter.weight,
    };
    (sum, merged)
}

/// Computes [`Tape::gain`]. `gains` must start with the gains of the loaded symbols.
fn greatest_gain(symbols: Symbols, gains: &mut Vec<f64>, reached_exits: &[ReachedExit]) -> f64 {
    for sum in symbols.sums {
        gains.push(gains[sum.a as usize] + gains[sum.b as usize]);
    }
    let gain = |reached: &ReachedExit| gains[reached.value.symbol as usize];
    reached_exits.iter().map(gain).fold(1.0, f64::max)
}

/// Computes [`Tape::most_weight`].
fn most_weight(symbols: Symbols, reached_exits: &[ReachedExit]) -> usize {
    let mut gained = vec![0; symbols.loaded];
    for sum in symbols.sums {
        let through_a: u32 = gained[sum.a as usize];
        let through_b = gained[sum.b as usize] + sum.weight;
        gained.push(through_a.max(through_b));
    }
    let total =
        |ReachedExit { value, .. }: &ReachedExit| gained[value.symbol as usize] + value.weight;
    reached_exits.iter().map(total).max().unwrap_or(0) as usize
}
