//! The additions that one group needs in one pass, recorded with symbols in place of counts.

use super::locality;
use crate::count::graph::{DEAD, Graph};

/// The slot for loads that nothing needs.
pub(super) const TRASH: u32 = 0;
/// A slot that stays zero, to pad tiles with.
pub(super) const ZERO: u32 = 1;
pub(super) const FIRST_SLOT: u32 = 2;
/// Marks a load that adds to its slot, because two states in the table are one state in the pass.
pub(super) const ADD: u32 = 1 << 31;
/// In place of the weight of a choice that no member of the group has room for.
pub(super) const BARRED: u32 = u32::MAX;

#[derive(Debug, Default)]
pub(super) struct Tape {
    pub slots: usize,
    /// The slot of each writer's member, link by link.
    pub loads: Vec<u32>,
    /// `[sum, a, b]`.
    pub sums: Vec<[u32; 3]>,
    /// The slot of each reader's member, link by link.
    pub stores: Vec<u32>,
    /// The weight to add to each `b`, and to each store. Empty if tiles weigh nothing.
    pub sum_shifts: Vec<u32>,
    pub store_shifts: Vec<u32>,
    /// The most inputs, counted with repeats, that any slot is the sum of.
    pub gain: f64,
    /// The most weight that any input gains.
    pub weight: usize,
}

impl Tape {
    pub fn bytes(&self) -> u64 {
        let lists = [
            &self.loads,
            &self.stores,
            &self.sum_shifts,
            &self.store_shifts,
        ];
        (224 + 12 * self.sums.len() + 4 * lists.iter().map(|list| list.len()).sum::<usize>()) as u64
    }
}

/// A symbol for a count, and the weight gained since it was summed.
#[derive(Clone, Copy, Default)]
struct Value {
    symbol: u32,
    shift: u32,
}

/// One thread's scratch space.
#[derive(Default)]
pub(super) struct Recorder {
    values: Vec<Value>,
    reached: Vec<u64>,
    /// `[a, b, shift]`; each makes the next symbol.
    sums: Vec<[u32; 3]>,
    gains: Vec<f64>,
    slots: Vec<u32>,
}

impl Recorder {
    pub fn bytes_for(graph: &Graph) -> u64 {
        (graph.nodes() * 9 + graph.edge_count() * 24) as u64
    }

    /// The tape for a group whose inputs are these nodes, and the exit of each store, rising. A hot tape will be run
    /// often enough to repay ordering it for the cache.
    pub fn record<'a>(
        &mut self,
        graph: &Graph,
        inputs: impl Iterator<Item = &'a [u32]> + Clone,
        weights: &[u32],
        is_weighted: bool,
        is_hot: bool,
    ) -> (Tape, Vec<u32>) {
        let Self {
            values,
            reached,
            sums,
            gains,
            ..
        } = self;
        values.resize(graph.nodes(), Value::default());
        reached.resize(graph.nodes().div_ceil(64), 0);
        sums.resize(graph.edge_count() + 1, [0; 3]);
        let (mut tape, mut exits) = (Tape::default(), Vec::new());
        let mut reach = |node: usize| {
            let was_reached = reached[node / 64] >> (node % 64) & 1 != 0;
            reached[node / 64] |= 1 << (node % 64);
            was_reached
        };
        gains.clear();
        tape.loads
            .reserve_exact(inputs.clone().map(<[u32]>::len).sum());
        let mut load = |&node: &u32| {
            if node == DEAD {
                DEAD
            } else if reach(node as usize) {
                gains[values[node as usize].symbol as usize] += 1.0;
                values[node as usize].symbol | ADD
            } else {
                values[node as usize] = Value {
                    symbol: gains.len() as u32,
                    shift: 0,
                };
                gains.push(1.0);
                gains.len() as u32 - 1
            }
        };
        inputs.for_each(|nodes| tape.loads.extend(nodes.iter().map(&mut load)));
        exits.reserve(tape.loads.len());
        tape.stores.reserve(tape.loads.len());

        let (loaded, mut summed) = (gains.len(), 0);
        for word in 0..reached.len() {
            while reached[word] != 0 {
                let node = word * 64 + reached[word].trailing_zeros() as usize;
                reached[word] &= reached[word] - 1;
                let value = values[node];
                if node >= graph.inner() {
                    exits.push((node - graph.inner()) as u32);
                    tape.stores.push(value.symbol);
                    tape.store_shifts.extend(is_weighted.then_some(value.shift));
                    continue;
                }
                for edge in graph
                    .edges(node)
                    .iter()
                    .filter(|edge| weights[edge.choice as usize] != BARRED)
                {
                    // The first way into a node only renames a count. Whether this is the first is too irregular to
                    // branch on, so the sum is always written and only sometimes kept.
                    let target = edge.target as usize;
                    let arriving = Value {
                        shift: value.shift + weights[edge.choice as usize],
                        ..value
                    };
                    let (known, is_merge) = (
                        values[target],
                        reached[target / 64] >> (target % 64) & 1 != 0,
                    );
                    let (low, high) = if known.shift <= arriving.shift {
                        (known, arriving)
                    } else {
                        (arriving, known)
                    };
                    sums[summed] = [low.symbol, high.symbol, high.shift - low.shift];
                    let merged = Value {
                        symbol: (loaded + summed) as u32,
                        shift: low.shift,
                    };
                    values[target] = std::hint::select_unpredictable(is_merge, merged, arriving);
                    reached[target / 64] |= 1 << (target % 64);
                    summed += usize::from(is_merge);
                }
            }
        }
        for &[a, b, _] in &sums[..summed] {
            gains.push(gains[a as usize] + gains[b as usize]);
        }
        tape.gain = tape
            .stores
            .iter()
            .map(|&symbol| gains[symbol as usize])
            .fold(1.0, f64::max);
        if is_weighted {
            let mut spans = vec![0; loaded];
            sums[..summed].iter().for_each(|&[a, b, shift]| {
                spans.push(u32::max(spans[a as usize], spans[b as usize] + shift))
            });
            let stores = tape.stores.iter().zip(&tape.store_shifts);
            tape.weight = stores
                .map(|(&symbol, shift)| spans[symbol as usize] + shift)
                .max()
                .unwrap_or(0) as usize;
        }
        let order = is_hot.then(|| locality::order(&self.sums[..summed], loaded));
        match order {
            Some(order) => self.assign_slots(
                &mut tape,
                loaded,
                order.iter().map(|&sum| sum as usize),
                is_weighted,
            ),
            None => self.assign_slots(&mut tape, loaded, 0..summed, is_weighted),
        }
        (tape, exits)
    }

    /// Walks the tape backwards, dropping dead sums and giving each symbol a slot while it is needed.
    fn assign_slots(
        &mut self,
        tape: &mut Tape,
        loaded: usize,
        order: impl DoubleEndedIterator<Item = usize> + ExactSizeIterator,
        is_weighted: bool,
    ) {
        let (slots, summed) = (&mut self.slots, order.len());
        slots.clear();
        slots.resize(loaded + summed, TRASH);
        let (mut vacant, mut fresh) = (Vec::new(), FIRST_SLOT);
        let mut claim = |slot: &mut u32, vacant: &mut Vec<u32>| {
            if *slot == TRASH {
                *slot = vacant.pop().unwrap_or(fresh);
                fresh += u32::from(*slot == fresh);
            }
            *slot
        };
        tape.stores
            .iter_mut()
            .for_each(|symbol| *symbol = claim(&mut slots[*symbol as usize], &mut vacant));
        tape.sums.reserve_exact(summed);
        for index in order.rev() {
            let (sum, [a, b, shift]) = (slots[loaded + index], self.sums[index]);
            if sum != TRASH {
                vacant.push(sum);
                let (a, b) = (
                    claim(&mut slots[a as usize], &mut vacant),
                    claim(&mut slots[b as usize], &mut vacant),
                );
                tape.sums.push([sum, a, b]);
                tape.sum_shifts.extend(is_weighted.then_some(shift));
            }
        }
        tape.sums.reverse();
        tape.sum_shifts.reverse();
        for load in &mut tape.loads {
            let slot = if *load == DEAD {
                TRASH
            } else {
                slots[(*load & !ADD) as usize]
            };
            *load = if slot == TRASH {
                TRASH
            } else {
                slot | *load & ADD
            };
        }
        tape.slots = fresh as usize;
    }
}
