//! Plans one pass: a tape for each passive group, and the frontier that results.

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::classes::{Digest, HalfDigests};
use super::crossings::{Crossings, NO_CROSSING};
use super::exits::Exits;
use super::frontier::{Frontier, HalfGroup, Halves, LinkEnds};
use super::grouping::{Grouper, Grouping};
use super::inputs::InputKeys;
use super::linking::Linker;
use super::multiples::most_sums;
use super::occupancy::Members;
use super::planner::PassLayers;
use super::recorder::{PassGraph, Recorder, Recording};
use super::runs::RunMaker;
use super::scheme::Scheme;
use super::tape::Tape;
use super::trace::TapeMove;
use crate::cover::{
    ANY_LENGTH, Cover, Expander, Graph, GrowthWatch, Key, KeySet, Lookahead, Span, overlap,
};
use crate::error::Result;
use crate::runtime::{Cpu, Limits, Reservation, bytes_of, locked};

/// Fewer edges than this are not worth waking a thread for.
const EDGES_PER_THREAD: usize = 2000;
/// Nor are fewer stores than this, when they are linked.
const STORES_PER_THREAD: usize = 10_000;

/// Plans one pass, and holds all that it is planned from.
pub(super) struct PassBuilder<'a> {
    pub cover: &'a Cover,
    pub scheme: Scheme,
    pub span: Span,
    pub before: &'a Frontier,
    pub layers: &'a PassLayers,
    /// The topmost cells of each claim that the next pass could make on this side.
    pub next_claims: &'a KeySet,
    pub cpu: &'a Cpu,
    pub limits: &'a Limits,
}

/// What recording the tapes has given, on one thread or on all.
struct Recorded {
    /// The recordings, each with the number of its group.
    recordings: Vec<(usize, Recording)>,
    digests: HalfDigests,
    reservations: Vec<Reservation>,
}

impl PassBuilder<'_> {
    /// Returns the tape of each passive group, and the frontier after the pass.
    pub fn plan(&self, watch: &mut GrowthWatch) -> Result<(Vec<Tape>, Frontier)> {
        let Self { cover, limits, .. } = *self;
        let budget = &limits.budget;
        let unseen = self.bits_unseen_by_graph();
        let crossings = Crossings::new(&self.layers.own, &unseen);
        let is_skippable = self.skippable_moves(&crossings);
        let inputs = InputKeys::of(self.before, cover, budget)?;
        let expander = Expander::new(&self.layers.own, &unseen, &is_skippable, budget)?;
        let watch = |nodes| watch.check(cover, self.span.base(), nodes, limits);
        let graph =
            Graph::unroll_on_all_threads(&expander, inputs.keys(), self.cpu, limits, watch)?;
        drop(expander);
        let next_row = Lookahead::new(&self.layers.next_row);
        let exits = Exits::sort_out(
            graph.exit_keys(),
            cover,
            self.span,
            next_row,
            self.cpu,
            budget,
        )?;
        let graph = graph.pruned(&exits.numbers, &is_skippable, budget)?;

        // A span of no rows makes no claims, and may be the last.
        let tests_claims = self.scheme.drops_dead_claims && self.span.rows > 0;
        let pass = PassGraph {
            before: self.before,
            graph: &graph,
            input_nodes: &inputs.into_nodes(&graph),
            crossings: &crossings,
            most_sums: most_sums(&graph, &self.layers.own)?,
            replays: self.likely_replays(),
            run_maker: RunMaker {
                cover,
                span: self.span,
                exits: &exits,
                next_pass: tests_claims.then(|| Lookahead::by_search_alone(&self.layers.next_pass)),
            },
        };
        let active = self.passive_groups_after_slide();
        let recorded = self.record_tapes(&pass, &active)?;
        let grouper = Grouper {
            keys: &exits.halves,
            is_paired: &exits.is_paired,
            next_claims: self.next_claims,
            least_subgroup: self.scheme.least_subgroup,
            least_class: self.scheme.least_class,
        };
        let grouping = grouper.group(&recorded.digests, self.cpu)?;
        self.link(recorded, active, grouping)
    }

    /// Guesses how often the pass will be replayed. On a rectangle, each side's pass recurs once
    /// the states have settled.
    fn likely_replays(&self) -> usize {
        /// Without single cells to fill the gaps, states settle only after this many tiles'
        /// heights.
        const HEIGHTS_TO_SETTLE: usize = 4;

        let Self { cover, span, .. } = *self;
        if !cover.instance().is_uniform() || span.base() + 1 < cover.reach() {
            return 1;
        }
        let heights = if cover.can_fill_any_gap() {
            1
        } else {
            HEIGHTS_TO_SETTLE
        };
        let first_row = span.base() + heights * cover.reach();
        let rows = self
            .scheme
            .rows_to_scan(cover.rows())
            .saturating_sub(first_row);
        (rows / 2).max(1)
    }

    /// Returns the bits that tapes keep apart from the graph, which are those across the cut. But
    /// where claims are not tested afterwards, a search for dead ends must see them on the way.
    fn bits_unseen_by_graph(&self) -> Key {
        if self.layers.own.dead_end_search().is_some() && !self.scheme.drops_dead_claims {
            return self.cover.empty_key();
        }
        self.cover.side_bits(self.span.cut, self.span.side.other())
    }

    /// Tells for each move whether it is skippable, so that a tape need not know of it. Such a move
    /// leaves the count as it is, needs no counter, and stays on its own side, so every passive
    /// half has room for it.
    fn skippable_moves(&self, crossings: &Crossings) -> Vec<bool> {
        let other_side = self.cover.side_bits(self.span.cut, self.span.side.other());
        let mut is_skippable = Vec::with_capacity(self.layers.own.moves().len());
        for (number, one) in self.layers.own.moves().iter().enumerate() {
            let crosses_cut = crossings.of_move[number] != NO_CROSSING
                || overlap(
                    self.layers.own.needs_clear::<ANY_LENGTH>(number),
                    &other_side,
                );
            let keeps_count = one.weight == 0 && one.multiplicity == 1;
            is_skippable.push(keeps_count && !one.has_counter() && !crosses_cut);
        }
        is_skippable
    }

    fn passive_groups_after_slide(&self) -> Vec<HalfGroup> {
        let mut groups = self.before.passive().to_vec();
        if self.span.slides_window() {
            for group in &mut groups {
                self.cover.slide_all(&mut group.keys, self.span.base());
            }
        }
        groups
    }

    /// Returns each move as the tape of this group sees it.
    ///
    /// A move that only some members of a class have room for stays on the tape. Its claim is then
    /// applied to each of them in the next pass, which drops the states where the two collide.
    fn moves_for(&self, group: &HalfGroup, crossings: &Crossings) -> Vec<TapeMove> {
        let words = self.cover.words();
        let covered_by_all = |keys: &[u64]| {
            let mut covered = Key::from_elem(!0, words);
            for half in keys.chunks_exact(words) {
                for (common, word) in covered.iter_mut().zip(half) {
                    *common &= word;
                }
            }
            covered
        };
        let covered_by_class: Vec<_> = group.keys_by_class().map(covered_by_all).collect();
        let members_with_room = |needs_clear: &[u64]| {
            Members::of_classes(covered_by_class.iter(), |covered| {
                !overlap(needs_clear, covered)
            })
        };
        let mut moves = Vec::with_capacity(self.layers.own.moves().len());
        for (number, one) in self.layers.own.moves().iter().enumerate() {
            moves.push(TapeMove {
                multiplicity: one.multiplicity,
                weight: one.weight,
                crossing: crossings.of_move[number],
                fits: members_with_room(self.layers.own.needs_clear::<ANY_LENGTH>(number)),
            });
        }
        moves
    }

    /// Records a tape for each passive group. The threads take the groups one by one. `slid` are
    /// the same groups as the next pass will see them.
    fn record_tapes(&self, pass: &PassGraph, slid: &[HalfGroup]) -> Result<Recorded> {
        let groups = self.before.passive();
        let halves = pass.run_maker.exits.is_paired.len();
        let worth_waking = (pass.graph.edge_count() / EDGES_PER_THREAD).min(groups.len());
        let wanted = self.cpu.threads_for(worth_waking);
        let threads = self
            .limits
            .budget
            .threads_with_room(wanted, Recorder::usual_bytes(pass));
        let mut by_thread: Vec<_> = (0..threads).map(|_| None).collect();
        // The longest tapes come first, so that the threads end together.
        let mut order: Vec<_> = (0..groups.len()).collect();
        order.sort_by_cached_key(|&group| Reverse(self.before.loads_of(group)));
        let taken = AtomicUsize::new(0);
        self.cpu.in_parallel(&mut by_thread, |recorded| {
            let mut reservation = self
                .limits
                .budget
                .reserve((halves * size_of::<Digest>()) as u64)?;
            let mut digests = HalfDigests::new(halves);
            let mut recordings = Vec::new();
            let mut recorder = Recorder::new(pass, self.limits)?;
            while let Some(&number) = order.get(taken.fetch_add(1, Relaxed)) {
                let links = self.before.links_of_passive(number);
                let moves = self.moves_for(&groups[number], pass.crossings);
                let recording = recorder.record(&slid[number], links, &moves)?;
                reservation.grow(recording.bytes())?;
                digests.add(&slid[number], &recording.runs);
                recordings.push((number, recording));
            }
            *recorded = Some(Recorded {
                recordings,
                digests,
                reservations: vec![reservation],
            });
            Ok(())
        })?;
        let all = by_thread.into_iter().flatten().reduce(Recorded::with);
        let mut all = all.expect("the first thread always runs");
        all.recordings.sort_unstable_by_key(|&(number, _)| number);
        Ok(all)
    }

    /// Finishes the tapes, and makes the frontier in which the new groups are passive.
    fn link(
        &self,
        mut recorded: Recorded,
        active: Vec<HalfGroup>,
        grouping: Grouping,
    ) -> Result<(Vec<Tape>, Frontier)> {
        let budget = &self.limits.budget;
        let recordings = &mut recorded.recordings;
        let stores: usize = recordings.iter().map(|(_, it)| it.tape.stores.len()).sum();
        let threads = self.cpu.threads_for(stores / STORES_PER_THREAD);
        let linkers = Mutex::new(Vec::new());
        let links = self
            .cpu
            .map_items_in_parallel(threads, recordings, |(_, recording)| {
                let spare = locked(&linkers).pop();
                let mut linker = spare.unwrap_or_else(|| Linker::new(&grouping));
                let links = linker.link(recording);
                locked(&linkers).push(linker);
                Ok((budget.reserve(bytes_of(&links))?, links))
            })?;
        drop(linkers);

        let mut halves = Halves {
            words: self.cover.words(),
            active,
            passive: grouping.groups,
            claims: Vec::new(),
            claimed: Vec::new(),
        };
        let mut first_claimed = Vec::with_capacity(recordings.len());
        for (number, recording) in &*recordings {
            first_claimed.push(halves.claimed.len() as u32);
            for run in &recording.runs.runs {
                halves.claimed.push(*number as u32);
                halves.claims.extend_from_slice(&run.claim);
            }
        }
        let link_count = links.iter().map(|(_, links)| links.len()).sum();
        let ends = links
            .iter()
            .zip(first_claimed)
            .flat_map(|((_, links), first)| {
                links.iter().map(move |&link| LinkEnds {
                    claimed: first + link.claimed,
                    ..link
                })
            });
        let after = Frontier::new(halves, link_count, ends, budget)?;
        let tapes = recorded.recordings.into_iter().map(|(_, it)| it.tape);
        Ok((tapes.collect(), after))
    }
}

impl Recorded {
    fn with(mut self, mut other: Self) -> Self {
        self.recordings.append(&mut other.recordings);
        self.reservations.append(&mut other.reservations);
        Self {
            digests: self.digests.with(other.digests),
            ..self
        }
    }
}
