//! Plans one pass: a tape for each passive group, and the frontier that results.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::exits::Exits;
use super::frontier::{Frontier, HalfGroup, Halves};
use super::inputs::{InputKeys, PerMember};
use super::linking;
use super::multiples::most_sums;
use super::recorder::{NEVER_FITS, Recorder, Recording};
use super::tape::Tape;
use crate::cover::{
    ANY_LENGTH, Cover, Graph, Growth, GrowthWatch, Key, KeySet, Layer, Span, overlap,
};
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of};

/// Fewer edges than this are not worth waking a thread for.
const EDGES_PER_THREAD: usize = 2000;

/// Plans one pass, and holds all that it is planned from.
pub(super) struct PassBuilder<'a> {
    pub cover: &'a Cover,
    pub span: Span,
    pub before: &'a Frontier,
    /// The layer of the span.
    pub layer: &'a Layer,
    /// The layer of the next row on the same side, on which dead halves are found out.
    pub lookahead: &'a Layer,
    /// The topmost cells of each claim that the next pass could make on this side.
    pub next_claims: &'a KeySet,
    pub least_subgroup: u32,
    pub cpu: &'a Cpu,
    pub limits: &'a Limits,
}

/// The recordings that one thread has made, each with the number of its group.
struct Recorded {
    recordings: Vec<(usize, Recording)>,
    reservation: Reservation,
}

impl PassBuilder<'_> {
    /// Returns the tape of each passive group, and the frontier after the pass.
    pub fn plan(&self, watch: &mut GrowthWatch) -> Result<(Vec<Tape>, Frontier)> {
        let Self { cover, limits, .. } = *self;
        let budget = &limits.budget;
        let inputs = InputKeys::of(self.before, cover, budget)?;
        let is_skippable = self.skippable_moves();
        let watch = |growth: Growth| watch.check(cover, self.span.base(), growth.nodes, limits);
        let graph = Graph::unroll_skipping(
            self.layer,
            inputs.keys(),
            &is_skippable,
            self.cpu,
            limits,
            watch,
        )?;
        let exits = Exits::sort_out(graph.exit_keys(), cover, self.span, self.lookahead, budget)?;
        let graph = graph.pruned(&exits.numbers, &is_skippable, budget)?;
        let input_nodes = inputs.into_nodes(&graph);
        let recordings = self.record_tapes(graph, input_nodes)?;
        self.link(recordings, exits)
    }

    /// Tells for each move whether it is skippable, so that a tape need not know of it. Such a move
    /// leaves the count as it is, needs no counter, and stays on its own side, so every passive
    /// half has room for it.
    fn skippable_moves(&self) -> Vec<bool> {
        let other_side = self.cover.side_bits(self.span.cut, self.span.side.other());
        let mut is_skippable = Vec::with_capacity(self.layer.moves().len());
        for (number, one) in self.layer.moves().iter().enumerate() {
            let crosses_cut = overlap(self.layer.needs_clear::<ANY_LENGTH>(number), &other_side);
            let keeps_count = one.weight == 0 && one.multiplicity == 1;
            is_skippable.push(keeps_count && !one.has_counter() && !crosses_cut);
        }
        is_skippable
    }

    /// Returns the weight of each move, or [`NEVER_FITS`] if the move needs a cell that every
    /// member of the group covers.
    ///
    /// A move that only some members have room for stays on the tape. Its claim is then applied to
    /// each of them in the next pass, which drops the states where the two collide.
    fn weights_for(&self, group: &HalfGroup) -> Vec<u32> {
        let words = self.cover.words();
        let mut covered_by_all = Key::from_elem(!0, words);
        for half in group.keys.chunks_exact(words) {
            for (common, word) in covered_by_all.iter_mut().zip(half) {
                *common &= word;
            }
        }
        let mut weights = Vec::with_capacity(self.layer.moves().len());
        for (number, one) in self.layer.moves().iter().enumerate() {
            let collides = overlap(
                self.layer.needs_clear::<ANY_LENGTH>(number),
                &covered_by_all,
            );
            weights.push(if collides { NEVER_FITS } else { one.weight });
        }
        weights
    }

    /// Returns a recording for each passive group, in order. The threads take the groups one by
    /// one.
    fn record_tapes(&self, graph: Graph, input_nodes: PerMember) -> Result<Vec<Recording>> {
        let groups = self.before.passive();
        let worth_waking = (graph.edge_count() / EDGES_PER_THREAD).min(groups.len());
        let new_worker = |_| Recorded {
            recordings: Vec::new(),
            reservation: self.limits.budget.reserve_nothing(),
        };
        let threads = self.cpu.threads_for(worth_waking);
        let mut workers: Vec<_> = (0..threads).map(new_worker).collect();
        let next_group = AtomicUsize::new(0);
        let multiplicity: Vec<_> = self
            .layer
            .moves()
            .iter()
            .map(|one| one.multiplicity)
            .collect();
        let most_sums = most_sums(&graph, &multiplicity)?;
        self.cpu.in_parallel(&mut workers, |recorded| {
            let bytes = Recorder::bytes_for(&graph, most_sums);
            let _reservation = self.limits.budget.reserve(bytes)?;
            let mut recorder = Recorder::new(&graph, &multiplicity, most_sums, self.cover.track());
            loop {
                let number = next_group.fetch_add(1, Relaxed);
                let Some(group) = groups.get(number) else {
                    return Ok(());
                };
                let links = self.before.links_of_passive(number);
                let inputs = links.map(|link| input_nodes.of_link(link));
                let recording = recorder.record(group.members, inputs, &self.weights_for(group));
                recorded.reservation.grow(recording_bytes(&recording))?;
                recorded.recordings.push((number, recording));
                self.limits.control.check()?;
            }
        })?;
        let mut all: Vec<_> = workers
            .into_iter()
            .flat_map(|worker| worker.recordings)
            .collect();
        all.sort_unstable_by_key(|&(number, _)| number);
        Ok(all.into_iter().map(|(_, recording)| recording).collect())
    }

    /// Groups the new halves, and makes the frontier in which they are passive.
    fn link(&self, recordings: Vec<Recording>, exits: Exits) -> Result<(Vec<Tape>, Frontier)> {
        let words = self.cover.words();
        let budget = &self.limits.budget;
        let _reservation = budget.reserve(recordings.iter().map(recording_bytes).sum())?;
        let classes = linking::classify(&recordings, &exits, words);
        let new_halves = exits.halves.chunks_exact(words);
        let grouping = classes.into_groups(new_halves, self.next_claims, self.least_subgroup);
        let links = linking::link(recordings, &exits, &grouping, budget)?;

        let mut active = self.before.passive().to_vec();
        if self.span.slides_window() {
            for group in &mut active {
                self.cover.slide_all(&mut group.keys, self.span.base());
            }
        }
        let halves = Halves {
            words,
            active,
            passive: grouping.groups,
            claims: exits.claims,
            claimed: links.claimed,
        };
        let after = Frontier::new(halves, &links.ends, budget)?;
        Ok((links.tapes, after))
    }
}

fn recording_bytes(recording: &Recording) -> u64 {
    recording.tape.bytes() + bytes_of(&recording.exits)
}
