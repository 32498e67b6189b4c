//! Plans one pass: a tape for each group, and the frontier that results. No count is touched here.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::frontier::{Block, Frontier, Group};
use super::grouping::Classes;
use super::tape::{BARRED, Recorder, Tape};
use crate::Result;
use crate::arith::Track;
use crate::count::graph::{DEAD, Graph};
use crate::count::hopeless::Lookout;
use crate::count::keys::{Key, KeySet, by_length, length, overlap};
use crate::count::layout::{Layout, Step};
use crate::count::recurrence::Sweep;
use crate::run::Job;

/// Fewer edges than this are not worth waking a thread for.
const EDGES_PER_THREAD: usize = 2000;
/// A group this large runs its tape often enough to repay ordering it for the cache.
const HOT_MEMBERS: usize = 1500;

pub(super) struct Pass {
    /// By reader group of the frontier before, which is the writer group of the frontier after.
    pub tapes: Vec<Tape>,
    /// Groups whose counts shrink come first, so that the table never outgrows its size before or after.
    pub order: Vec<u32>,
    pub after: Arc<Frontier>,
}

/// What a pass is planned from.
pub(super) struct Brief<'a> {
    pub layout: &'a Layout,
    pub step: Step,
    pub before: &'a Frontier,
    pub sweep: &'a Sweep,
    /// The next half-row on the same side, which tells dead halves.
    pub lookahead: &'a Sweep,
    /// Where tiles of the next pass would land on this side.
    pub probes: &'a KeySet,
    /// Bytes in use elsewhere.
    pub held: u64,
    pub job: &'a Job,
}

/// The live exits of a graph, each parted into a half and a claim on the other side. All three are sorted.
struct Exits {
    parts: Vec<Part>,
    halves: Vec<u64>,
    claims: Vec<u64>,
}

#[derive(Clone, Copy)]
struct Part {
    half: u32,
    claim: u32,
}

impl Brief<'_> {
    pub fn plan(&self, lookout: &mut Lookout) -> Result<(Vec<Tape>, Frontier)> {
        let ((inputs, starts), is_silent) = (self.inputs()?, self.silent_choices());
        let graph = Graph::build_skipping(self.sweep, &inputs.keys, &is_silent, |nodes, bytes| {
            self.job.check_within_step()?;
            lookout.watch(self.layout, self.step.base(), nodes, self.job)?;
            self.job
                .afford(self.held + bytes + inputs.keys.len() as u64 * 8)
        })?;
        let (graph, exits) =
            by_length!(self.layout.words, N => self.part_exits::<N>(graph, &is_silent));
        let node = |input: u32| graph.entries.get(input as usize).copied().unwrap_or(DEAD);
        let nodes: Vec<u32> = inputs.numbers.into_iter().map(node).collect();
        drop(inputs.keys);
        let drafts = self.record_tapes(&graph, &nodes, &starts)?;
        drop(graph);
        self.link(drafts, exits)
    }

    /// The choices that a tape need not know of: they weigh nothing, and every passive half has room for them.
    fn silent_choices(&self) -> Vec<bool> {
        let theirs = self.layout.side_mask(self.step.cut, 1 - self.step.side);
        let choices = self
            .sweep
            .choices
            .iter()
            .zip(self.sweep.masks.chunks_exact(self.layout.words));
        choices
            .map(|(choice, mask)| {
                choice.weight == 0 && choice.counter.is_none() && !overlap(mask, &theirs)
            })
            .collect()
    }

    /// Each block's members with their claim laid on, and where each block starts among them.
    fn inputs(&self) -> Result<(Inputs, Vec<usize>)> {
        let (before, words) = (self.before, self.layout.words);
        let total: usize = before
            .blocks
            .iter()
            .map(|block| before.writers[block.writer as usize].members)
            .sum();
        self.job
            .afford(self.held + (total * (16 * words + 32)) as u64)?;
        let (mut inputs, mut starts) = (
            Inputs {
                keys: Vec::new(),
                numbers: Vec::with_capacity(total),
            },
            vec![0],
        );
        for (index, block) in before.blocks.iter().enumerate() {
            let claim = before.claim(index as u32);
            for half in before.writers[block.writer as usize]
                .keys
                .chunks_exact(words)
            {
                if overlap(half, claim) {
                    inputs.numbers.push(DEAD);
                } else {
                    inputs.numbers.push((inputs.keys.len() / words) as u32);
                    inputs
                        .keys
                        .extend(half.iter().zip(claim).map(|(half, claim)| half | claim));
                }
            }
            starts.push(inputs.numbers.len());
        }
        Ok((inputs, starts))
    }

    fn part_exits<const N: usize>(&self, graph: Graph, is_silent: &[bool]) -> (Graph, Exits) {
        let (layout, words) = (self.layout, self.layout.words);
        let ours = layout.side_mask(self.step.cut, self.step.side);
        let (mut halves, mut claims) = (KeySet::new(words), KeySet::new(words));
        halves.reserve(graph.exits.len());
        let (mut half, mut claim) = (layout.empty_key(), layout.empty_key());
        let (half, claim, moves_down) = (&mut half[..], &mut claim[..], self.step.moves_down());
        let part = |key: &[u64]| {
            let (half, claim) = (
                &mut half[..length::<N>(words)],
                &mut claim[..length::<N>(words)],
            );
            half.copy_from_slice(&key[..length::<N>(words)]);
            if moves_down {
                layout.advance::<N>(half, self.step.base());
            }
            for ((half, claim), ours) in half.iter_mut().zip(claim.iter_mut()).zip(&ours[..]) {
                (*half, *claim) = (*half & ours, *half & !ours);
            }
            Part {
                half: halves.intern::<N>(half) as u32,
                claim: claims.intern::<N>(claim) as u32,
            }
        };
        let parts: Vec<Part> = graph.exits.iter().map(part).collect();

        let mut rank = |keys: &KeySet, lookahead: &Sweep| {
            let (mut ranks, mut sorted) = (vec![DEAD; keys.len()], Vec::new());
            let can_stick = lookahead.can_stick();
            for id in keys.sorted::<N>(|key| !can_stick || !lookahead.is_stuck::<N>(key, half)) {
                ranks[id as usize] = (sorted.len() / words) as u32;
                sorted.extend_from_slice(keys.get::<N>(id as usize));
            }
            (ranks, sorted)
        };
        let ((half_ranks, halves), (claim_ranks, claims)) = (
            rank(&halves, self.lookahead),
            rank(&claims, &Sweep::default()),
        );
        let ranked = |(exit, part): (usize, &Part)| {
            let (half, claim) = (
                half_ranks[part.half as usize],
                claim_ranks[part.claim as usize],
            );
            (half != DEAD).then_some((u64::from(claim) << 32 | u64::from(half), exit as u32))
        };
        let mut live: Vec<_> = parts.iter().enumerate().filter_map(ranked).collect();
        live.sort_unstable_by_key(|&(ranks, _)| ranks);
        let mut numbers = vec![DEAD; parts.len()];
        live.iter()
            .zip(0..)
            .for_each(|(&(_, exit), number)| numbers[exit as usize] = number);
        let parts = live
            .iter()
            .map(|&(ranks, _)| Part {
                half: ranks as u32,
                claim: (ranks >> 32) as u32,
            })
            .collect();
        (
            graph.pruned(&numbers, is_silent),
            Exits {
                parts,
                halves,
                claims,
            },
        )
    }

    fn record_tapes(
        &self,
        graph: &Graph,
        nodes: &[u32],
        starts: &[usize],
    ) -> Result<Vec<(Tape, Vec<u32>)>> {
        let (before, sweep, job) = (self.before, self.sweep, self.job);
        let threads = (graph.edge_count() / EDGES_PER_THREAD).min(before.readers.len());
        let threads = if threads > 1 {
            threads.min(job.options.thread_limit())
        } else {
            1
        };
        let mut workers: Vec<_> = (0..threads)
            .map(|_| (Recorder::default(), Vec::new()))
            .collect();
        let held = self.held
            + graph.bytes()
            + threads as u64 * Recorder::bytes_for(graph)
            + nodes.len() as u64 * 4;
        let (next, held) = (AtomicUsize::new(0), AtomicU64::new(held));
        job.in_parallel(&mut workers, |(recorder, drafts)| {
            loop {
                let reader = next.fetch_add(1, Relaxed);
                let Some(group) = before.readers.get(reader) else {
                    return Ok(());
                };
                let mut common = Key::from_elem(u64::MAX, sweep.words);
                for key in group.keys.chunks_exact(sweep.words) {
                    common
                        .iter_mut()
                        .zip(key)
                        .for_each(|(common, word)| *common &= word);
                }
                let choices = sweep
                    .choices
                    .iter()
                    .zip(sweep.masks.chunks_exact(sweep.words));
                let weights: Vec<_> = choices
                    .map(|(choice, mask)| {
                        if overlap(mask, &common) {
                            BARRED
                        } else {
                            choice.weight
                        }
                    })
                    .collect();
                let blocks = before.links_to(reader).map(|link| link.block as usize);
                let inputs = blocks.map(|block| &nodes[starts[block]..starts[block + 1]]);
                let draft = recorder.record(
                    graph,
                    inputs,
                    &weights,
                    self.layout.instance.track != Track::Plain,
                    group.members >= HOT_MEMBERS,
                );
                let bytes = draft.0.bytes() + 8 * draft.1.len() as u64;
                job.afford(held.fetch_add(bytes, Relaxed) + bytes)
                    .and(job.check_within_step())?;
                drafts.push((reader, draft));
            }
        })?;
        let mut drafts: Vec<_> = workers.into_iter().flat_map(|(_, drafts)| drafts).collect();
        drafts.sort_unstable_by_key(|(reader, _)| *reader);
        Ok(drafts.into_iter().map(|(_, draft)| draft).collect())
    }

    /// Groups the new halves, and puts each tape's stores in the order of its links.
    fn link(&self, drafts: Vec<(Tape, Vec<u32>)>, exits: Exits) -> Result<(Vec<Tape>, Frontier)> {
        let words = self.layout.words;
        let part = |exit: &u32| exits.parts[*exit as usize];
        let same_claim = |a: &u32, b: &u32| part(a).claim == part(b).claim;
        let mut classes = Classes::new(exits.halves.len() / words);
        for block in drafts
            .iter()
            .flat_map(|(_, stored)| stored.chunk_by(same_claim))
        {
            classes.add_block(block.iter().map(|exit| part(exit).half));
        }
        let grouping = classes.group(exits.halves.chunks_exact(words), self.probes);

        let (mut tapes, mut blocks, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
        let mut link_starts = vec![0; grouping.groups.len()];
        let mut held = self.held
            + drafts
                .iter()
                .map(|(tape, stored)| tape.bytes() + 4 * stored.len() as u64)
                .sum::<u64>();
        for (writer, (mut tape, stored)) in (0..).zip(drafts) {
            let (mut stores, mut shifts) =
                (vec![0; stored.len()], vec![0; tape.store_shifts.len()]);
            let (mut from, mut end, links_before) = (0, 0, pairs.len());
            for block in stored.chunk_by(same_claim) {
                for exit in block {
                    // A block holds all of a group or none of it, and its first member comes first.
                    let (reader, place) = grouping.places[part(exit).half as usize];
                    if place == 0 {
                        pairs.push((blocks.len() as u32, reader));
                        link_starts[reader as usize] = end;
                        end += grouping.groups[reader as usize].members;
                    }
                    let to = link_starts[reader as usize] + place as usize;
                    stores[to] = tape.stores[from];
                    if let Some(&shift) = tape.store_shifts.get(from) {
                        shifts[to] = shift;
                    }
                    from += 1;
                }
                blocks.push(Block {
                    writer,
                    claim: part(&block[0]).claim,
                });
            }
            (tape.stores, tape.store_shifts) = (stores, shifts);
            tapes.push(tape);
            held += 64 * (pairs.len() - links_before) as u64;
            self.job.afford(held)?;
        }

        let mut writers: Vec<Group> = self.before.readers.clone();
        if self.step.moves_down() {
            let keys = writers
                .iter_mut()
                .flat_map(|group| group.keys.chunks_exact_mut(words));
            by_length!(words, N => keys.for_each(|key| self.layout.advance::<N>(key, self.step.base())));
        }
        Ok((
            tapes,
            Frontier::new(
                words,
                writers,
                grouping.groups,
                exits.claims,
                blocks,
                &pairs,
            ),
        ))
    }
}

struct Inputs {
    keys: Vec<u64>,
    /// For each member of each block, the number of its key, or [`DEAD`] if it collides with the claim.
    numbers: Vec<u32>,
}
