//! Runs the transition on symbols in place of counts, and notes the sums that it takes.
//!
//! The graph holds the paths of all active halves, and a group occurs with only some of them. So a
//! trace flags the nodes of those as pending, and visits pending nodes in order. The first edge
//! into a node only hands on a symbol. Each later one is a merge, and is recorded as a sum.

use super::crossings::{Arrival, ClaimQueue, NO_CROSSING};
use super::multiples::multiply;
use super::occupancy::Members;
use super::pending::PendingNodes;
use super::symbols::{SymbolSum, SymbolicCount, Symbols};
use super::tape::Load;
use crate::cover::{DEAD, Graph};
use crate::runtime::{Urgency, bytes_of, prefetch};

/// About this many nodes of one site are taken at once. They lie far apart, so their edges are all
/// prefetched before any is followed.
const NODES_AT_ONCE: usize = 64;

/// What one move does on the tape of one group.
#[derive(Clone, Copy)]
pub(super) struct TapeMove {
    pub multiplicity: u64,
    pub weight: u32,
    pub crossing: u32,
    /// The members that have room for the move. If none has, it is left off the tape.
    pub fits: Members,
}

/// An exit that a trace has reached, with the count there.
#[derive(Clone, Copy)]
pub(super) struct ReachedExit {
    pub exit: u32,
    pub count: SymbolicCount,
}

/// Traces one graph, for tape after tape.
pub(super) struct Tracer<'a> {
    graph: &'a Graph,
    /// The most sums that the edges can make in one trace.
    most_sums: usize,
    /// The count at each node. Only those of pending nodes mean anything.
    counts: Vec<SymbolicCount>,
    pending: PendingNodes,
    /// The number of symbols that the current tape loads.
    loaded: usize,
    /// The first `summed` are the sums of the current tape, and the rest is room for more.
    sums: Vec<SymbolSum>,
    summed: usize,
    /// The exits that the last trace reached, in rising order.
    pub reached: Vec<ReachedExit>,
    /// The nodes that are being visited.
    nodes: Vec<u32>,
}

impl<'a> Tracer<'a> {
    /// Returns the memory that a tracer takes for its first trace.
    pub fn least_bytes(graph: &Graph, most_sums: usize) -> u64 {
        let per_node = size_of::<SymbolicCount>() + 1;
        (graph.nodes() * per_node + most_sums * size_of::<SymbolSum>()) as u64
    }

    pub fn new(graph: &'a Graph, most_sums: usize) -> Self {
        Self {
            graph,
            most_sums,
            counts: bytemuck::zeroed_vec(graph.nodes()),
            pending: PendingNodes::new(graph.nodes()),
            loaded: 0,
            sums: bytemuck::zeroed_vec(most_sums + 1),
            summed: 0,
            reached: Vec::new(),
            nodes: Vec::new(),
        }
    }

    pub fn bytes(&self) -> u64 {
        Self::least_bytes(self.graph, self.sums.capacity()) + bytes_of(&self.reached)
    }

    /// Begins a tape.
    pub fn restart(&mut self) {
        self.loaded = 0;
        self.summed = 0;
    }

    pub fn symbols(&self) -> Symbols<'_> {
        Symbols {
            loaded: self.loaded,
            sums: &self.sums[..self.summed],
        }
    }

    /// Loads the count that these members have at a node. All loads come before the first trace.
    #[inline(always)]
    pub fn load(&mut self, node: u32, members: Members) -> Load {
        if node == DEAD || members == Members::NONE {
            return Load::UNUSED;
        }
        let count = &mut self.counts[node as usize];
        if self.pending.insert(node as usize) {
            count.members = count.members.or(members);
            return Load::adding_to(count.symbol);
        }
        *count = SymbolicCount {
            symbol: self.loaded as u32,
            weight: 0,
            members,
        };
        self.loaded += 1;
        Load::setting(count.symbol)
    }

    /// Takes in the counts that earlier traces left for the next one.
    pub fn receive(&mut self, arrivals: &[Arrival]) {
        // One more is written than is kept.
        let room = self.summed + arrivals.len() + self.most_sums + 1;
        if self.sums.len() < room {
            // Doubling the list would mostly be waste, since a trace makes far fewer than its most.
            let room = room + room / 8;
            self.sums.reserve_exact(room - self.sums.len());
            self.sums.resize(room, SymbolSum::default());
        }
        let mut merger = self.merger();
        for &arrival in arrivals {
            merger.deliver(arrival);
        }
        self.summed = merger.summed;
    }

    /// Visits every pending node, and leaves none pending, since edges lead only to later sites.
    pub fn trace(&mut self, moves: &[TapeMove], claims: &mut ClaimQueue) {
        let inner = self.graph.inner();
        let mut from = 0;
        while let Some(lowest) = self.pending.lowest(from).filter(|&node| node < inner) {
            from = lowest;
            let mut nodes = std::mem::take(&mut self.nodes);
            nodes.clear();
            let end = self.graph.end_of_site(lowest);
            self.pending.take(from, end, NODES_AT_ONCE, &mut nodes);
            self.visit(&nodes, moves, claims);
            self.nodes = nodes;
        }

        self.nodes.clear();
        self.pending
            .take(inner, self.graph.nodes(), usize::MAX, &mut self.nodes);
        self.reached.clear();
        self.reached
            .extend(self.nodes.iter().map(|&node| ReachedExit {
                exit: node - inner as u32,
                count: self.counts[node as usize],
            }));
    }

    /// Takes the counts at these nodes along each edge that some member can take.
    #[inline(always)]
    fn visit(&mut self, nodes: &[u32], moves: &[TapeMove], claims: &mut ClaimQueue) {
        let graph = self.graph;
        let mut merger = self.merger();
        for &node in nodes {
            prefetch(graph.edges(node as usize).as_ptr(), Urgency::Soon);
            prefetch(&merger.counts[node as usize], Urgency::Soon);
        }
        for &node in nodes {
            let count = merger.counts[node as usize];
            // The moves of one tile come together, so they can share one multiple of the count.
            let (mut factor, mut multiple) = (1, count.symbol);
            for edge in graph.edges(node as usize) {
                let step = &moves[edge.by_move as usize];
                let members = count.members.and(step.fits);
                if members == Members::NONE {
                    continue;
                }
                if step.multiplicity != factor {
                    factor = step.multiplicity;
                    multiple = merger.multiple(count.symbol, factor);
                }
                let arrival = Arrival {
                    node: edge.target,
                    count: SymbolicCount {
                        symbol: multiple,
                        weight: count.weight + step.weight,
                        members,
                    },
                };
                if step.crossing == NO_CROSSING || claims.cross(step.crossing, arrival) {
                    merger.deliver(arrival);
                }
            }
        }
        self.summed = merger.summed;
    }

    #[inline(always)]
    fn merger(&mut self) -> Merger<'_> {
        Merger {
            counts: &mut self.counts,
            pending: &mut self.pending,
            sums: &mut self.sums,
            loaded: self.loaded,
            summed: self.summed,
        }
    }
}

/// The part of a tracer that makes sums, in a form that can stay in registers.
struct Merger<'a> {
    counts: &'a mut [SymbolicCount],
    pending: &'a mut PendingNodes,
    sums: &'a mut [SymbolSum],
    loaded: usize,
    summed: usize,
}

impl Merger<'_> {
    /// Brings a count to a node. Whether that is a merge is too irregular to branch on. So the sum
    /// is always written, and is kept only if it was one.
    #[inline(always)]
    fn deliver(&mut self, Arrival { node, count }: Arrival) {
        let is_merge = self.pending.insert(node as usize);
        let known = &mut self.counts[node as usize];
        let (sum, merged) = known.plus(count, self.loaded + self.summed);
        self.sums[self.summed] = sum;
        self.summed += usize::from(is_merge);
        *known = count.or_if(is_merge, merged);
    }

    /// Returns the symbol of a multiple of another.
    #[inline(always)]
    fn multiple(&mut self, symbol: u32, factor: u64) -> u32 {
        if factor == 1 {
            return symbol;
        }
        let next = self.loaded + self.summed;
        self.summed += multiply(symbol, factor, next, &mut self.sums[self.summed..]);
        (self.loaded + self.summed - 1) as u32
    }
}
