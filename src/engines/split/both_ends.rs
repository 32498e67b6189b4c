//! A scan that goes forwards to a turn, and backwards from the end to meet it there.
//!
//! It takes as many passes as a whole scan, but its counts grow only half as long.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use dashu_int::UBig;

use super::plan::{Frontier, Pass};
use super::replay::{Counts, Table, inner_product};
use super::scan::SplitScan;
use super::survey::WIDE;
use crate::arith::Tally;
use crate::engines::scan::{Effort, Scan, Status};
use crate::engines::{Snapshot, SnapshotReader, SnapshotWriter, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::Limits;

/// The scan from both ends. A step is one pass, in either direction, and the last is the join.
pub(crate) struct BothEndsScan<'a> {
    forward: SplitScan<'a>,
    /// The number of passes that go forwards.
    turn: usize,
    /// The backward half of the scan, which starts once the forward half has reached the turn.
    backward: Option<Backward>,
    count: Option<UBig>,
}

struct Backward {
    /// The passes after the turn that have yet to be undone, each with the frontier before it.
    passes: Vec<(Arc<Frontier>, Arc<Pass>)>,
    passes_undone: usize,
    /// The reversal of each of those passes, filed under the pass's address.
    reversals: HashMap<usize, Reversal>,
    /// The ways to finish from each state. It is `None` only after a pass has failed, having used
    /// it up.
    table: Option<Table>,
    work_done: f64,
    states_made: u64,
}

/// A pass that recurs is reversed once, and kept until its last use.
#[derive(Default)]
struct Reversal {
    uses_left: usize,
    made: Option<Arc<Pass>>,
}

impl<'a> BothEndsScan<'a> {
    /// `forward` must be a new scan in limbs, whose plan ends in one state.
    pub fn new(forward: SplitScan<'a>, turn: usize) -> Self {
        Self {
            forward,
            turn,
            backward: None,
            count: None,
        }
    }

    pub fn restore(&mut self, saved: &mut SnapshotReader, limits: &Limits) -> Result<()> {
        self.forward.restore(saved, limits)?;
        let [passes_undone] = saved.sizes()?;
        if self.forward.passes_done() > self.turn {
            return Err(unfit_checkpoint());
        }
        if passes_undone == 0 {
            return Ok(());
        }
        let mut backward = Backward::new(&mut self.forward, limits)?;
        if self.forward.passes_done() < self.turn || passes_undone > backward.passes.len() {
            return Err(unfit_checkpoint());
        }
        let popped = (0..passes_undone).filter_map(|_| backward.pop());
        let (before, _) = popped.last().expect("there are this many passes");
        let frontier = Arc::new(before.reversed(&limits.budget)?);
        backward.table = Some(backward.table().restore(frontier, saved, &limits.budget)?);
        self.backward = Some(backward);
        Ok(())
    }

    pub fn into_tally(self) -> Tally {
        Tally::weightless(self.count.expect("the scan has finished"))
    }
}

impl Backward {
    fn new(forward: &mut SplitScan, limits: &Limits) -> Result<Self> {
        let mut frontier = forward.table().frontier().clone();
        let turn = forward.passes_done();
        let planner = &mut forward.split.planner;
        let mut passes = Vec::new();
        let mut reversals: HashMap<_, Reversal> = HashMap::new();
        for span in planner.spans().skip(turn) {
            limits.control.check()?;
            let pass = planner.pass(span, &frontier, limits)?;
            reversals.entry(address(&pass)).or_default().uses_left += 1;
            let before = std::mem::replace(&mut frontier, pass.after.clone());
            passes.push((before, pass));
        }
        assert!(frontier.is_one_state(), "a full board is one state");
        let end = Arc::new(frontier.reversed(&limits.budget)?);
        Ok(Self {
            passes,
            passes_undone: 0,
            reversals,
            table: Some(forward.table().start_beside(end, &limits.budget)?),
            work_done: 0.0,
            states_made: 0,
        })
    }

    fn table(&self) -> &Table {
        self.table
            .as_ref()
            .expect("a scan that failed is not used again")
    }

    /// The last pass that is left, which from now on counts as undone, and the frontier before it.
    fn pop(&mut self) -> Option<(Arc<Frontier>, Arc<Pass>)> {
        let (before, pass) = self.passes.pop()?;
        self.passes_undone += 1;
        self.work_done += pass.work(WIDE.lanes());
        self.reversals.entry(address(&pass)).or_default().uses_left -= 1;
        Some((before, pass))
    }

    /// Takes the table back through one pass. It gives false if no pass is left.
    fn undo_pass(&mut self, forward: &mut SplitScan, limits: &Limits) -> Result<bool> {
        let Some((before, pass)) = self.pop() else {
            return Ok(false);
        };
        let reversal = self.reversals.entry(address(&pass)).or_default();
        let replayer = &mut forward.split.replayer;
        let reversed = match reversal.made.take() {
            Some(kept) => kept,
            None => {
                Arc::new(pass.reversed(&before, reversal.uses_left + 1, replayer.cpu(), limits)?)
            }
        };
        reversal.made = (reversal.uses_left > 0).then(|| reversed.clone());

        let table = self
            .table
            .take()
            .expect("a scan that failed is not used again");
        self.table = Some(table.replay(&reversed, replayer, limits)?);
        self.states_made += before.states();
        Ok(true)
    }
}

fn address(pass: &Arc<Pass>) -> usize {
    Arc::as_ptr(pass).addr()
}

impl Scan for BothEndsScan<'_> {
    fn step(&mut self, limits: &Limits) -> Result<Status> {
        if self.forward.passes_done() < self.turn {
            self.forward.step(limits)?;
            return Ok(Status::finished_if(false));
        }
        let backward = match &mut self.backward {
            Some(backward) => backward,
            none => none.insert(Backward::new(&mut self.forward, limits)?),
        };
        if !backward.undo_pass(&mut self.forward, limits)? {
            let cpu = self.forward.split.replayer.cpu();
            self.count = Some(inner_product(
                self.forward.table(),
                backward.table(),
                cpu,
                limits,
            )?);
        }
        Ok(Status::finished_if(self.count.is_some()))
    }

    /// Limbs lengthen as each direction goes on, so its time grows as the square of its work.
    fn progress(&self) -> f64 {
        let work = self.forward.split.survey().work;
        let ahead = self.forward.work_done();
        let (behind, whole_ahead) = match &self.backward {
            Some(backward) => (backward.work_done, ahead),
            None => (0.0, ahead.max(work / 2.0)),
        };
        let time = |ahead: f64, behind: f64| ahead.powi(2) + behind.powi(2);
        (time(ahead, behind) / time(whole_ahead, work - whole_ahead)).min(1.0)
    }

    fn effort(&self) -> Effort {
        let mut effort = self.forward.effort();
        effort.work += self
            .backward
            .as_ref()
            .map_or(0, |backward| backward.states_made);
        effort
    }

    fn snapshot(&self) -> Option<&dyn Snapshot> {
        Some(self)
    }
}

impl Snapshot for BothEndsScan<'_> {
    fn bytes(&self) -> u64 {
        let backward = self.backward.as_ref();
        self.forward.bytes() + backward.map_or(0, |backward| backward.table().bytes())
    }

    fn write(&self, out: &mut SnapshotWriter) -> io::Result<()> {
        self.forward.write(out)?;
        match &self.backward {
            Some(backward) if backward.passes_undone > 0 => {
                out.sizes([backward.passes_undone])?;
                backward.table().save(out)
            }
            _ => out.sizes([0]),
        }
    }
}
