//! Ranks the tilings of a wide board, by keeping the exact table before and after every pass.
//!
//! A pass leaves the passive half as it is. So to walk back through one, only the counts of the
//! states with that same passive half are needed, and those fit a small graph.

use std::sync::Arc;

use dashu_int::UBig;

use super::engine::Split;
use super::replay::{Counts, ShelfSize, State, Table};
use crate::arith::Track;
use crate::arith::vector::Arithmetic;
use crate::cover::{Cover, Graph, Key, Layer, RowsDone, Span, union};
use crate::engines::ranking::{CountedGraph, Ranking, pick};
use crate::engines::scan::{Effort, Scan, Status};
use crate::error::Result;
use crate::model::Placed;
use crate::runtime::{Budget, Limits};

/// The one entry of a table that tracks no weights.
const ONLY_ENTRY: usize = 0;

/// The scan that makes the tables. A step is one pass.
pub(crate) struct AllTables {
    split: Split,
    passes: Vec<KeptPass>,
    last: Table,
    done: RowsDone,
}

struct KeptPass {
    span: Span,
    layer: Arc<Layer>,
    before: Table,
}

/// What is left of the scan once it has finished, and its plans have been dropped.
struct RankedTables {
    cover: Cover,
    passes: Vec<KeptPass>,
    last: Table,
}

impl AllTables {
    /// The scheme must scan every row, and the arithmetic must be exact.
    pub fn new(mut split: Split, arithmetic: Arithmetic, budget: &Budget) -> Result<Self> {
        let start = split.planner.start();
        // The empty ends of shelves would add up over all the tables.
        let shelves = ShelfSize::single(arithmetic.lanes());
        Ok(Self {
            last: split
                .replayer
                .start(start, arithmetic, Track::Plain, shelves, budget)?,
            split,
            passes: Vec::new(),
            done: RowsDone::level(0),
        })
    }

    pub fn into_ranking(self) -> impl Ranking {
        RankedTables {
            cover: self.split.planner.into_cover(),
            passes: self.passes,
            last: self.last,
        }
    }
}

impl Scan for AllTables {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        let Split {
            planner, replayer, ..
        } = &mut self.split;
        let span = planner.scheme().span_after(self.done);
        let pass = planner.pass(span, self.last.frontier(), limits)?;
        let after = self.last.replay_beside(&pass, replayer, limits)?;
        self.passes.push(KeptPass {
            span,
            layer: planner.layer(span, limits)?,
            before: std::mem::replace(&mut self.last, after),
        });
        self.done = span.done_after();
        Ok(Status::finished_if(
            self.done.base() >= planner.cover().rows(),
        ))
    }

    fn progress(&self) -> f64 {
        self.done.base() as f64 / self.split.planner.cover().rows() as f64
    }

    fn effort(&self) -> Effort {
        Effort::default()
    }
}

impl Ranking for RankedTables {
    fn count(&self) -> UBig {
        self.endings().map(|(_, count)| count).sum()
    }

    fn tiling(&self, mut rank: UBig, limits: &Limits) -> Result<Vec<Placed>> {
        let mut tiling = Vec::new();
        let mut state = pick(self.endings(), &mut rank);
        let mut after = &self.last;
        for pass in self.passes.iter().rev() {
            let sources = pass.states_that_may_lead_to(state, after, &self.cover);
            let graph = pass.counted_graph(&sources, limits)?;
            let exit = self.exit_that_became(state, after, &graph, pass.span);
            let path = graph.walk_back(&pass.layer, exit, &mut rank);
            for number in path.moves {
                tiling.extend(self.cover.placed(&pass.layer, number, pass.span.base()));
            }
            state = sources.states[path.input];
            after = &pass.before;
        }
        Ok(tiling)
    }
}

impl RankedTables {
    fn endings(&self) -> impl Iterator<Item = (State<'_>, UBig)> {
        let finished = self.last.finished_states(&self.cover).into_iter();
        finished.map(|state| (state, self.last.count(state, ONLY_ENTRY)))
    }

    /// The exit of a pass's graph that was parted into this state's passive half and claim.
    fn exit_that_became(
        &self,
        state: State,
        after: &Table,
        graph: &CountedGraph,
        span: Span,
    ) -> usize {
        let frontier = after.frontier();
        let half = frontier.passive_half(state.link.passive(), state.passive);
        let wanted: Key = union(half, frontier.claim_of(state.link)).collect();
        let mut exits = graph.exit_keys();
        if span.slides_window() {
            self.cover.slide_all(&mut exits, span.base());
        }
        let mut exits = exits.chunks_exact(self.cover.words());
        let exit = exits.position(|key| *key == *wanted);
        exit.expect("the pass made this state")
    }
}

/// Some states before a pass, and their active halves with the claims laid on, side by side.
struct Predecessors<'a> {
    states: Vec<State<'a>>,
    keys: Vec<u64>,
}

impl KeptPass {
    /// The states before the pass whose passive half is the active half of `state` after it.
    fn states_that_may_lead_to(
        &self,
        state: State,
        after: &Table,
        cover: &Cover,
    ) -> Predecessors<'_> {
        let frontier = self.before.frontier();
        let group = after.frontier().active_of(state.link);
        let mut sources = Predecessors {
            states: Vec::new(),
            keys: Vec::new(),
        };
        for link in frontier.links_of_passive(group) {
            let claim = frontier.claim_of(link);
            for (active, half) in frontier.active_halves(link).enumerate() {
                if cover.collide(half, claim) {
                    continue;
                }
                sources.keys.extend(union(half, claim));
                sources.states.push(State {
                    link,
                    active,
                    passive: state.active,
                });
            }
        }
        sources
    }

    fn counted_graph(&self, sources: &Predecessors, limits: &Limits) -> Result<CountedGraph> {
        let graph = Graph::unroll(&self.layer, &sources.keys, limits, |_| Ok(()))?;
        let count = |&state: &State| self.before.count(state, ONLY_ENTRY);
        let counts = sources.states.iter().map(count).collect();
        CountedGraph::new(graph, &self.layer, counts, None, &limits.budget)
    }
}
