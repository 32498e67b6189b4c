//! Runs the transition on symbols in place of counts, and notes the sums that it takes.
//!
//! The graph holds the paths of all active halves, and a group occurs with only some of them. So a
//! trace flags the nodes of those as pending, and visits pending nodes in order. The first edge
//! into a node only hands on a symbol. Each later one is a merge, and is recorded as a sum.
//!
//! What happens at an edge is too irregular to branch on. So a trace takes many nodes of one site
//! at once, and puts all their edges through a few loops that have no such branches.

use bytemuck::Zeroable;

use super::crossings::{Arrival, ClaimQueue, NO_CROSSING};
use super::multiples::multiply;
use super::occupancy::Members;
use super::pending::PendingNodes;
use super::symbols::{SymbolSum, SymbolicCount, Symbols};
use super::tape::Load;
use crate::cover::{DEAD, Graph};
use crate::runtime::{Urgency, bytes_of, prefetch};

/// About this many nodes are taken at once, so that their edges stay in the first-level cache.
const NODES_AT_ONCE: usize = 128;
/// Most nodes have no more edges than this, which are listed whether they exist or not.
const USUAL_EDGES: usize = 4;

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
    /// The nodes that are being visited, and the numbers of their edges, each with its node.
    nodes: Vec<u32>,
    edges: Vec<(u32, u32)>,
    /// The counts that those edges bring, within this trace and over a crossing.
    staying: Vec<Arrival>,
    crossing: Vec<(u32, Arrival)>,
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
            edges: Vec::new(),
            staying: Vec::new(),
            crossing: Vec::new(),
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
            self.sums.resize(room, SymbolSum::default());
        }
        self.deliver(arrivals);
    }

    /// Visits every pending node, and leaves none pending, since edges lead only to later sites.
    pub fn trace(&mut self, moves: &[TapeMove], claims: &mut ClaimQueue) {
        let inner = self.graph.inner();
        let mut from = 0;
        while let Some(lowest) = self.pending.lowest(from).filter(|&node| node < inner) {
            from = lowest;
            self.nodes.clear();
            let end = self.graph.end_of_site(lowest);
            self.pending.take(from, end, NODES_AT_ONCE, &mut self.nodes);
            let edges = self.list_edges();
            let (mut staying, crossing) = self.follow_edges(edges, moves);
            for &(crossing, arrival) in &self.crossing[..crossing] {
                if claims.cross(crossing, arrival) {
                    self.staying[staying] = arrival;
                    staying += 1;
                }
            }
            let arrivals = std::mem::take(&mut self.staying);
            self.deliver(&arrivals[..staying]);
            self.staying = arrivals;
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

    /// Lists the edges of the nodes that are being visited, and returns their number.
    #[inline(always)]
    fn list_edges(&mut self) -> usize {
        let mut listed = 0;
        for &node in &self.nodes {
            let numbers = self.graph.edge_numbers(node as usize);
            self.graph.prefetch_edge(numbers.start);
            prefetch(
                self.counts.as_ptr().wrapping_add(node as usize),
                Urgency::Soon,
            );
            let room = listed + numbers.len() + USUAL_EDGES;
            if self.edges.len() < room {
                self.edges.resize(room, (0, 0));
            }
            let (usual, more) = self.edges[listed..room].split_at_mut(USUAL_EDGES);
            let mut edges = (numbers.start as u32..).map(|edge| (edge, node));
            for (place, edge) in usual.iter_mut().zip(&mut edges) {
                *place = edge;
            }
            if numbers.len() > USUAL_EDGES {
                for (place, edge) in more.iter_mut().zip(edges) {
                    *place = edge;
                }
            }
            listed += numbers.len();
        }
        listed
    }

    /// Takes a count along each listed edge that some member can take. It returns the numbers of
    /// those that stay and of those that cross.
    #[inline(always)]
    fn follow_edges(&mut self, listed: usize, moves: &[TapeMove]) -> (usize, usize) {
        if self.staying.len() < listed {
            self.staying.resize(listed, Arrival::zeroed());
            self.crossing
                .resize(listed, (NO_CROSSING, Arrival::zeroed()));
        }
        let (mut staying, mut crossing) = (0, 0);
        // The moves of one tile come together, so they can share one multiple of the count.
        let mut last_multiple = None;
        for &(edge, node) in &self.edges[..listed] {
            let edge = self.graph.edge(edge as usize);
            prefetch(
                self.counts.as_ptr().wrapping_add(edge.target as usize),
                Urgency::Soon,
            );
            let step = &moves[edge.by_move as usize];
            let mut count = self.counts[node as usize];
            count.members = count.members.and(step.fits);
            count.weight += step.weight;
            if step.multiplicity > 1 {
                let factors = (count.symbol, step.multiplicity);
                count.symbol = match last_multiple {
                    Some((known, multiple)) if known == factors => multiple,
                    _ => {
                        let next = self.loaded + self.summed;
                        let unwritten = &mut self.sums[self.summed..];
                        self.summed += multiply(count.symbol, step.multiplicity, next, unwritten);
                        (self.loaded + self.summed - 1) as u32
                    }
                };
                last_multiple = Some((factors, count.symbol));
            }
            let arrival = Arrival {
                node: edge.target,
                count,
            };
            let is_taken = count.members != Members::NONE;
            let crosses = step.crossing != NO_CROSSING;
            self.staying[staying] = arrival;
            staying += usize::from(is_taken & !crosses);
            self.crossing[crossing] = (step.crossing, arrival);
            crossing += usize::from(is_taken & crosses);
        }
        (staying, crossing)
    }

    /// Brings counts to their nodes. A sum is always written, and is kept only if there was a
    /// merge.
    #[inline(always)]
    fn deliver(&mut self, arrivals: &[Arrival]) {
        let (counts, sums) = (&mut self.counts[..], &mut self.sums[..]);
        let mut summed = self.summed;
        for &Arrival { node, count } in arrivals {
            let is_merge = self.pending.insert(node as usize);
            let known = &mut counts[node as usize];
            let (sum, merged) = known.plus(count, self.loaded + summed);
            sums[summed] = sum;
            summed += usize::from(is_merge);
            *known = count.or_if(is_merge, merged);
        }
        self.summed = summed;
    }
}
