//! Records one passive group's tape: it loads the group's counts, traces the graph under each
//! claim, and gives the symbols their slots.

use super::crossings::{ClaimQueue, Crossings};
use super::frontier::{Frontier, HalfGroup, Link};
use super::inputs::PerMember;
use super::multiples::check_sums;
use super::runs::{OpenRuns, RunMaker, Runs};
use super::slots::SlotAssigner;
use super::symbols::{SymbolicCount, Symbols};
use super::tape::{Load, Tape};
use super::trace::{TapeMove, Tracer};
use crate::arith::Track;
use crate::cover::Graph;
use crate::error::Result;
use crate::runtime::{Limits, Reservation, bytes_of};

/// Finishing a tape takes this much for each symbol: its gain, its slot and its place in the order.
const FINISHING_BYTES: usize = 16;
/// Ordering and joining its sums takes this much more.
const TUNING_BYTES: usize = 28;
/// The limits are looked at after this many symbols and traces, which take about a millisecond.
const WORK_BETWEEN_LOOKS: usize = 1 << 15;

/// A tape whose stores are still in the order in which they were reached.
pub(super) struct Recording {
    pub tape: Tape,
    /// The runs of the stores, by rising claim.
    pub runs: Runs,
}

impl Recording {
    pub fn bytes(&self) -> u64 {
        self.tape.bytes() + self.runs.bytes()
    }
}

/// What all the tapes of a pass are recorded from.
pub(super) struct PassGraph<'a> {
    pub before: &'a Frontier,
    pub graph: &'a Graph,
    /// The node of each active half under each of its claims.
    pub input_nodes: &'a PerMember,
    pub crossings: &'a Crossings,
    /// The most sums that one trace can make.
    pub most_sums: usize,
    /// About how often the pass will be replayed.
    pub replays: usize,
    pub run_maker: RunMaker<'a>,
}

/// Records tapes on one graph. Each thread has one, and uses its buffers for tape after tape.
pub(super) struct Recorder<'a> {
    pass: &'a PassGraph<'a>,
    limits: &'a Limits,
    tracer: Tracer<'a>,
    claims: ClaimQueue<'a>,
    /// For each symbol, the number of loads that it is the sum of.
    gains: Vec<f64>,
    assigner: SlotAssigner,
    reservation: Reservation,
}

impl<'a> Recorder<'a> {
    /// Guesses the memory of a recorder, for a tape with a sum for each edge of the graph.
    pub fn usual_bytes(pass: &PassGraph) -> u64 {
        let finishing_bytes = pass.most_sums * (FINISHING_BYTES + TUNING_BYTES);
        Tracer::least_bytes(pass.graph, pass.most_sums) + finishing_bytes as u64
    }

    pub fn new(pass: &'a PassGraph, limits: &'a Limits) -> Result<Self> {
        let bytes = Tracer::least_bytes(pass.graph, pass.most_sums);
        Ok(Self {
            reservation: limits.budget.reserve(bytes)?,
            pass,
            limits,
            tracer: Tracer::new(pass.graph, pass.most_sums),
            claims: ClaimQueue::new(pass.crossings),
            gains: Vec::new(),
            assigner: SlotAssigner::default(),
        })
    }

    /// Records the tape of a group that has these links. The group's keys are those of the next
    /// pass.
    pub fn record<'l>(
        &mut self,
        group: &HalfGroup,
        links: impl Iterator<Item = &'l Link> + Clone,
        moves: &[TapeMove],
    ) -> Result<Recording> {
        let loads = self.load(links);
        let mut open = OpenRuns::default();
        let mut traces = 0;
        let mut next_look = 0;
        self.claims.restart();
        while self
            .claims
            .advance(|arrivals| self.tracer.receive(arrivals))
        {
            self.tracer.trace(moves, &mut self.claims);
            let (claim, reached) = (self.claims.current(), &self.tracer.reached);
            self.pass.run_maker.add(group, claim, reached, &mut open);
            traces += 1;
            let work = traces + self.tracer.symbols().len() + open.counts.len();
            if work > next_look {
                next_look = work + WORK_BETWEEN_LOOKS;
                self.look_at_limits(&open)?;
            }
        }
        // Tuning may take half of the memory that is free. Otherwise the tape does without.
        let tuning_bytes = self.tracer.symbols().len() * TUNING_BYTES;
        let budget = &self.limits.budget;
        let has_room = budget.has_room_for(2 * tuning_bytes as u64);
        let room_to_tune = has_room
            .then(|| budget.reserve(tuning_bytes as u64))
            .transpose()?;
        let halves = room_to_tune
            .as_ref()
            .map_or(0, |_| group.members * self.pass.replays);
        let tape = self.finish(halves, loads, &open.counts);
        let mut runs = open.made;
        runs.runs.sort_by(|a, b| a.claim.cmp(&b.claim));
        Ok(Recording { tape, runs })
    }

    /// Gives each distinct input node a symbol, and returns the loads into those symbols.
    fn load<'l>(&mut self, links: impl Iterator<Item = &'l Link> + Clone) -> Vec<Load> {
        self.tracer.restart();
        let mut loads = Vec::with_capacity(links.clone().map(Link::active_members).sum());
        for link in links {
            let active = &self.pass.before.active()[self.pass.before.active_of(link)];
            let by_class = self
                .pass
                .input_nodes
                .of_link(link)
                .chunks(active.members_per_class());
            for (nodes, members) in by_class.zip(link.occupancy().by_active_class()) {
                loads.extend(nodes.iter().map(|&node| self.tracer.load(node, members)));
            }
        }
        loads
    }

    fn look_at_limits(&mut self, open: &OpenRuns) -> Result<()> {
        let symbols = self.tracer.symbols();
        check_sums(symbols.sums.len())?;
        let buffers = self.tracer.bytes() + self.claims.bytes();
        let stores =
            bytes_of(&open.made.runs) + bytes_of(&open.made.stored) + bytes_of(&open.counts);
        let bytes = buffers + stores + (symbols.len() * FINISHING_BYTES) as u64;
        self.reservation
            .resize(bytes.max(self.reservation.bytes()))?;
        self.limits.control.check()
    }

    /// Makes the tape that stores these counts.
    fn finish(&mut self, halves: usize, loads: Vec<Load>, stored: &[SymbolicCount]) -> Tape {
        let symbols = self.tracer.symbols();
        let track = self.pass.run_maker.cover.track();
        let gain = greatest_gain(symbols, &loads, stored, &mut self.gains);
        let stores: Vec<_> = stored.iter().map(|count| count.symbol).collect();
        let mut tape = self.assigner.assign(symbols, halves, loads, &stores, track);
        tape.gain = gain;
        if track != Track::Plain {
            tape.store_weights = stored.iter().map(|count| count.weight).collect();
            tape.most_weight = most_weight(symbols, stored);
        }
        tape
    }
}

/// Computes [`Tape::gain`]. `gains` is a buffer.
fn greatest_gain(
    symbols: Symbols,
    loads: &[Load],
    stored: &[SymbolicCount],
    gains: &mut Vec<f64>,
) -> f64 {
    gains.clear();
    gains.resize(symbols.loaded, 0.0);
    for load in loads.iter().filter(|&&load| load != Load::UNUSED) {
        gains[load.slot()] += 1.0;
    }
    for sum in symbols.sums {
        gains.push(gains[sum.a as usize] + gains[sum.b as usize]);
    }
    let gain = |count: &SymbolicCount| gains[count.symbol as usize];
    stored.iter().map(gain).fold(1.0, f64::max)
}

/// Computes [`Tape::most_weight`].
fn most_weight(symbols: Symbols, stored: &[SymbolicCount]) -> usize {
    let mut gained = vec![0; symbols.loaded];
    for sum in symbols.sums {
        let through_a: u32 = gained[sum.a as usize];
        let through_b = gained[sum.b as usize] + sum.weight;
        gained.push(through_a.max(through_b));
    }
    let total = |count: &SymbolicCount| gained[count.symbol as usize] + count.weight;
    stored.iter().map(total).max().unwrap_or(0) as usize
}
