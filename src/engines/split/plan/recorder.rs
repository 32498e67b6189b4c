//! Records one passive group's tape, by running the transition on symbols in place of counts.
//!
//! The graph holds the paths of all active halves, and a group occurs with only some of them. So
//! the recorder marks the nodes of those, and visits marked nodes in order. The first edge into a
//! node only hands on a symbol. Each later one is a merge, and is recorded as a sum.

use super::locality;
use super::multiples::multiply;
use super::slots::SlotAssigner;
use super::symbols::{SymbolSum, Symbols};
use super::tape::{Load, Tape};
use crate::arith::Track;
use crate::cover::{DEAD, Graph};

/// In place of the weight of a move that no member of the group has room for.
pub(super) const BARRED: u32 = u32::MAX;
/// A group this large runs its tape often enough to repay ordering it for the cache.
const MEMBERS_TO_REPAY_ORDERING: usize = 1500;

/// A tape whose stores are still in the order of the graph's exits.
pub(super) struct Recording {
    pub tape: Tape,
    /// The exit of each store, rising.
    pub exits: Vec<u32>,
}

/// The count at a node: a symbol, and the weight gained since that symbol was made.
#[derive(Clone, Copy, Default)]
struct Value {
    symbol: u32,
    weight: u32,
}

/// The value at an exit that the group reaches.
struct Arrival {
    exit: u32,
    value: Value,
}

/// One thread's means to record tapes on one graph.
pub(super) struct Recorder<'a> {
    graph: &'a Graph,
    /// By move.
    multiplicity: &'a [u64],
    track: Track,
    /// By node. Only those of marked nodes mean anything.
    values: Vec<Value>,
    /// A bit for each node that has been reached and not yet visited.
    marks: Vec<u64>,
    /// Room for the sums of any tape.
    sums: Vec<SymbolSum>,
    arrivals: Vec<Arrival>,
    /// By symbol, the number of loads that it is the sum of.
    gains: Vec<f64>,
    assigner: SlotAssigner,
}

impl<'a> Recorder<'a> {
    /// The most that a recorder takes, since a node is at most one load.
    pub fn bytes_for(graph: &Graph, most_sums: usize) -> u64 {
        let per_symbol = size_of::<f64>() + size_of::<u32>();
        let per_node = size_of::<Value>() + 1;
        let per_sum = size_of::<SymbolSum>() + per_symbol;
        (graph.nodes() * per_node + most_sums * per_sum) as u64
    }

    pub fn new(graph: &'a Graph, multiplicity: &'a [u64], most_sums: usize, track: Track) -> Self {
        Self {
            graph,
            multiplicity,
            track,
            values: vec![Value::default(); graph.nodes()],
            marks: vec![0; graph.nodes().div_ceil(64)],
            sums: vec![SymbolSum::default(); most_sums + 1],
            arrivals: Vec::new(),
            gains: Vec::new(),
            assigner: SlotAssigner::default(),
        }
    }

    /// The tape of a group of this many `members`. `inputs` has, for each of its links, the node of
    /// each active half. `weights` is by move.
    pub fn record<'n>(
        &mut self,
        members: usize,
        inputs: impl Iterator<Item = &'n [u32]> + Clone,
        weights: &[u32],
    ) -> Recording {
        let loads = self.mark_inputs(inputs);
        let loaded = self.gains.len();
        let summed = self.visit_marked_nodes(loaded, weights);
        let symbols = Symbols {
            loaded,
            sums: &self.sums[..summed],
        };
        let arrivals = &self.arrivals;
        let stores = arrivals
            .iter()
            .map(|arrival| arrival.value.symbol)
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
        tape.gain = greatest_gain(symbols, &mut self.gains, arrivals);
        if self.track != Track::Plain {
            tape.store_weights = arrivals
                .iter()
                .map(|arrival| arrival.value.weight)
                .collect();
            tape.most_weight = most_weight(symbols, arrivals);
        }
        let exits = arrivals.iter().map(|arrival| arrival.exit).collect();
        Recording { tape, exits }
    }

    /// Gives each distinct input node a symbol, and returns the loads into those symbols.
    fn mark_inputs<'n>(&mut self, inputs: impl Iterator<Item = &'n [u32]> + Clone) -> Vec<Load> {
        self.gains.clear();
        let mut loads = Vec::with_capacity(inputs.clone().map(<[u32]>::len).sum());
        for nodes in inputs {
            loads.extend(nodes.iter().map(|&node| self.mark_input(node)));
        }
        loads
    }

    #[inline(always)]
    fn mark_input(&mut self, node: u32) -> Load {
        if node == DEAD {
            return Load::UNUSED;
        }
        let value = &mut self.values[node as usize];
        if mark(&mut self.marks, node as usize) {
            self.gains[value.symbol as usize] += 1.0;
            return Load::adding_to(value.symbol);
        }
        *value = Value {
            symbol: self.gains.len() as u32,
            weight: 0,
        };
        self.gains.push(1.0);
        Load::setting(value.symbol)
    }

    /// Fills in the sums and the arrivals, and returns the number of sums. Edges lead only to
    /// higher nodes, so one sweep of the marks meets every node, and leaves none marked.
    fn visit_marked_nodes(&mut self, loaded: usize, weights: &[u32]) -> usize {
        let graph = self.graph;
        let values = &mut self.values[..];
        let marks = &mut self.marks[..];
        let sums = &mut self.sums[..];
        self.arrivals.clear();
        let mut summed = 0;
        for word in 0..marks.len() {
            while marks[word] != 0 {
                let node = word * 64 + marks[word].trailing_zeros() as usize;
                marks[word] &= marks[word] - 1;
                let value = values[node];
                if let Some(exit) = node.checked_sub(graph.inner()) {
                    let exit = exit as u32;
                    self.arrivals.push(Arrival { exit, value });
                    continue;
                }
                // Moves of one tile come together, and share a multiple.
                let mut multiple = (1, value.symbol);
                for edge in graph.edges(node) {
                    let weight = weights[edge.by_move as usize];
                    if weight == BARRED {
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
                    let arriving = Value {
                        symbol: multiple.1,
                        weight: value.weight + weight,
                    };
                    // Whether this is a merge is too irregular to branch on. So the sum is always
                    // written, and is kept only if it was one.
                    let target = edge.target as usize;
                    let is_merge = mark(marks, target);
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

/// Marks a node, and says whether it was marked already.
#[inline(always)]
fn mark(marks: &mut [u64], node: usize) -> bool {
    let bit = 1 << (node % 64);
    let was_marked = marks[node / 64] & bit != 0;
    marks[node / 64] |= bit;
    was_marked
}

/// The sum of two values, and the value of the new `symbol` that it makes. The weight that both
/// have gained is not applied yet, but carried along.
#[inline(always)]
fn merge(known: Value, arriving: Value, symbol: usize) -> (SymbolSum, Value) {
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
    let merged = Value {
        symbol: symbol as u32,
        weight: lighter.weight,
    };
    (sum, merged)
}

/// For [`Tape::gain`]. `gains` starts with those of the loaded symbols.
fn greatest_gain(symbols: Symbols, gains: &mut Vec<f64>, arrivals: &[Arrival]) -> f64 {
    for sum in symbols.sums {
        gains.push(gains[sum.a as usize] + gains[sum.b as usize]);
    }
    let gain = |arrival: &Arrival| gains[arrival.value.symbol as usize];
    arrivals.iter().map(gain).fold(1.0, f64::max)
}

/// For [`Tape::most_weight`].
fn most_weight(symbols: Symbols, arrivals: &[Arrival]) -> usize {
    let mut gained = vec![0; symbols.loaded];
    for sum in symbols.sums {
        let through_a: u32 = gained[sum.a as usize];
        let through_b = gained[sum.b as usize] + sum.weight;
        gained.push(through_a.max(through_b));
    }
    let total = |Arrival { value, .. }: &Arrival| gained[value.symbol as usize] + value.weight;
    arrivals.iter().map(total).max().unwrap_or(0) as usize
}
