//! A pass as the moves that it makes, one by one.
//!
//! A tape has only sums, and cannot tell which move a count came by. A heat map must know that. So
//! each passive group also gets a *path list*, with a *step* for each edge of the pass's graph that
//! lies on a way from one of the group's loads to one of its stores. Each node has a slot of its own.

use std::hint::select_unpredictable;
use std::sync::Mutex;

use super::frontier::Frontier;
use super::inputs::{InputKeys, PerMember};
use crate::cover::{ANY_LENGTH, Cover, DEAD, Graph, Key, KeySet, Layer, Span, union};
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of, locked};

/// Fewer edges than this are not worth waking a thread for.
const EDGES_PER_THREAD: usize = 5000;
/// The slot that stays zero. While a list is made, it also marks a node that has not been reached.
const EMPTY: u32 = 0;
/// The slot of every state that lies on no path. On the way back, it also holds a node's sum so far.
const SPARE: u32 = 1;

/// One move from one state.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub from: u32,
    pub to: u32,
    pub by_move: u32,
    /// Whether a load or an earlier step has brought a count to the same slot.
    is_merge: bool,
    /// Whether it is the first of the steps from its state, which come together, or the last.
    is_first: bool,
    is_last: bool,
}

/// These choices are too irregular to branch on.
impl Step {
    /// Gives the slot with the ways that have come to the target so far.
    #[inline(always)]
    pub fn arrived(self) -> usize {
        select_unpredictable(self.is_merge, self.to, EMPTY) as usize
    }

    /// Gives the slot with the ways to finish by the later steps from the same state.
    #[inline(always)]
    pub fn sum_before(self) -> usize {
        select_unpredictable(self.is_last, EMPTY, SPARE) as usize
    }

    /// Gives the slot for that sum with this step. Once it is whole, it takes the state's own slot.
    #[inline(always)]
    pub fn sum_after(self) -> usize {
        select_unpredictable(self.is_first, self.from, SPARE) as usize
    }
}

/// The steps of one passive group, with the slots of its tape's loads and stores.
pub(crate) struct PathList {
    pub loads: Vec<u32>,
    pub steps: Vec<Step>,
    pub stores: Vec<u32>,
    pub slots: usize,
    _reservation: Reservation,
}

/// What all the lists of a pass are made from.
struct Lister<'a> {
    before: &'a Frontier,
    after: &'a Frontier,
    graph: Graph,
    input_nodes: PerMember,
    /// The keys of the exits as the next pass sees them, and the number of each exit's key.
    exit_keys: KeySet,
    key_of_exit: Vec<u32>,
}

impl PathList {
    pub const EMPTY_SLOT: usize = EMPTY as usize;
    pub const SPARE_SLOT: usize = SPARE as usize;

    /// Makes the list of each passive group of the first frontier. The scheme must have no bundles
    /// and a single cut.
    pub fn all_of(
        cover: &Cover,
        (span, layer): (Span, &Layer),
        [before, after]: [&Frontier; 2],
        cpu: &Cpu,
        limits: &Limits,
    ) -> Result<Vec<Self>> {
        let budget = &limits.budget;
        let inputs = InputKeys::of(before, cover, budget)?;
        let graph = Graph::unroll(layer, inputs.keys(), limits, |_| Ok(()))?;
        let groups = before.passive().len();
        let threads = cpu.threads_for(groups.min(graph.edge_count() / EDGES_PER_THREAD));
        // A thread has a slot for each node, and a list of the nodes that it reaches.
        let of_threads = (threads * graph.nodes() * 2 * size_of::<u32>()) as u64;
        let of_exits = KeySet::bytes_for(2 * graph.exits(), cover.words());
        let _reservation = budget.reserve(of_threads + of_exits)?;

        let mut exit_keys = KeySet::new(cover.words());
        let number_of_key = |key: &[u64]| {
            let mut key = Key::from_slice(key);
            if span.slides_window() {
                cover.slide::<ANY_LENGTH>(&mut key, span.base());
            }
            exit_keys.intern::<ANY_LENGTH>(&key) as u32
        };
        let keys = graph.exit_keys().chunks_exact(cover.words());
        let lister = Lister {
            before,
            after,
            key_of_exit: keys.map(number_of_key).collect(),
            exit_keys,
            input_nodes: inputs.into_nodes(&graph),
            graph,
        };
        let spare_maps = Mutex::new(Vec::new());
        cpu.map_in_parallel(threads, groups, |group| {
            limits.control.check()?;
            let spare = locked(&spare_maps).pop();
            let mut slot_of = spare.unwrap_or_else(|| vec![EMPTY; lister.graph.nodes()]);
            let list = lister.list(group, &mut slot_of, limits);
            locked(&spare_maps).push(slot_of);
            list
        })
    }
}

impl Lister<'_> {
    /// Makes a group's list. `slot_of` is empty for every node, and is left so.
    fn list(&self, group: usize, slot_of: &mut [u32], limits: &Limits) -> Result<PathList> {
        let links = self.before.links_of_passive(group);
        let inputs = links.flat_map(|link| self.input_nodes.of_link(link));
        let inputs: Vec<_> = inputs.map(|&node| self.renamed(node)).collect();
        let reached = self.reach(&inputs, slot_of);

        let mut slots = SPARE + 1;
        let mut stores = Vec::new();
        for exit in self.stored_exits(group) {
            let Some(exit) = exit.filter(|&exit| slot_of[exit] != EMPTY) else {
                stores.push(SPARE);
                continue;
            };
            slot_of[exit] = slots;
            stores.push(slots);
            slots += 1;
        }
        let mut steps = self.steps_from(&reached, slot_of, &mut slots);
        let slot_of_input = |&node: &u32| match node {
            DEAD => SPARE,
            _ => slot_of[node as usize],
        };
        let loads: Vec<_> = inputs.iter().map(slot_of_input).collect();
        note_merges(&loads, &mut steps, slots as usize);
        for node in reached {
            slot_of[node as usize] = EMPTY;
        }
        let bytes = bytes_of(&loads) + bytes_of(&steps) + bytes_of(&stores);
        Ok(PathList {
            _reservation: limits.budget.reserve(bytes)?,
            loads,
            steps,
            stores,
            slots: slots as usize,
        })
    }

    /// Gives one node to the exits that have the same key after the slide.
    fn renamed(&self, node: u32) -> u32 {
        let inner = self.graph.inner() as u32;
        if node == DEAD || node < inner {
            return node;
        }
        inner + self.key_of_exit[(node - inner) as usize]
    }

    /// Lists the nodes that these inputs lead to, in order, and gives each the spare slot.
    fn reach(&self, inputs: &[u32], slot_of: &mut [u32]) -> Vec<u32> {
        let mut reached = Vec::new();
        let mut visit = |node: u32, reached: &mut Vec<u32>| {
            if node != DEAD && std::mem::replace(&mut slot_of[node as usize], SPARE) == EMPTY {
                reached.push(node);
            }
        };
        inputs.iter().for_each(|&node| visit(node, &mut reached));
        let mut visited = 0;
        while let Some(&node) = reached.get(visited) {
            visited += 1;
            if (node as usize) < self.graph.inner() {
                for edge in self.graph.edges(node as usize) {
                    visit(self.renamed(edge.target), &mut reached);
                }
            }
        }
        reached.sort_unstable();
        reached
    }

    /// Lists the node of each of the group's stores, where the graph has one.
    fn stored_exits(&self, group: usize) -> impl Iterator<Item = Option<usize>> {
        let links = self.after.links_of_active(group).iter();
        links.flat_map(move |link| {
            (0..link.passive_members()).map(move |member| {
                let half = self.after.passive_half(link.passive(), member);
                let key: Key = union(half, self.after.claim_of(link)).collect();
                Some(self.graph.inner() + self.exit_keys.number::<ANY_LENGTH>(&key)?)
            })
        })
    }

    /// Lists the edges that lead on to a store, and gives their nodes slots. A node's fate rests on
    /// later nodes, so the list is made from its end.
    fn steps_from(&self, reached: &[u32], slot_of: &mut [u32], slots: &mut u32) -> Vec<Step> {
        let inner = reached.partition_point(|&node| (node as usize) < self.graph.inner());
        let mut steps: Vec<Step> = Vec::new();
        for &node in reached[..inner].iter().rev() {
            let start = steps.len();
            for edge in self.graph.edges(node as usize) {
                let to = slot_of[self.renamed(edge.target) as usize];
                if to != SPARE {
                    steps.push(Step {
                        from: *slots,
                        to,
                        by_move: edge.by_move,
                        is_merge: false,
                        is_first: false,
                        is_last: steps.len() == start,
                    });
                }
            }
            if let Some(first) = steps[start..].last_mut() {
                first.is_first = true;
                slot_of[node as usize] = *slots;
                *slots += 1;
            }
        }
        steps.reverse();
        steps.shrink_to_fit();
        steps
    }
}

fn note_merges(loads: &[u32], steps: &mut [Step], slots: usize) {
    let mut has_count = vec![false; slots];
    for &slot in loads {
        has_count[slot as usize] = true;
    }
    for step in steps {
        step.is_merge = std::mem::replace(&mut has_count[step.to as usize], true);
    }
}
