//! Hands out the plan of each pass, and keeps the plans that it has room for. Passes repeat wherever rows do.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::frontier::Frontier;
use super::pass::{Brief, Pass};
use super::schedule::Schedule;
use crate::Result;
use crate::count::hopeless::Lookout;
use crate::count::keys::{Key, KeySet, flip_bit, overlap};
use crate::count::layout::{Layout, Step};
use crate::count::recurrence::Sweep;
use crate::run::Job;

/// Until the size of the table is known, plans may take this fraction of the budget. Others are made again when needed.
const SHARE_OF_BUDGET: u64 = 6;

/// A step as seen from its own rows.
type Situation = (Step, Key);

pub(super) struct Planner {
    pub layout: Layout,
    pub schedule: Schedule,
    pub start: Arc<Frontier>,
    frontiers: HashSet<Arc<Frontier>>,
    /// By the address of a frontier in `frontiers`, the situation, and the rows of the next step.
    passes: HashMap<(usize, Situation, usize), Arc<Pass>>,
    sweeps: HashMap<Situation, Arc<Sweep>>,
    lookout: Lookout,
    /// What the three caches hold.
    pub bytes: u64,
    /// What the counts will take, once that is known. Plans may then have half of the rest.
    pub table_bytes: Option<u64>,
}

impl Planner {
    pub fn new(layout: Layout, schedule: Schedule) -> Self {
        let start = Arc::new(Frontier::start(layout.words));
        let (frontiers, passes, sweeps) = ([start.clone()].into(), HashMap::new(), HashMap::new());
        Self {
            layout,
            schedule,
            start,
            frontiers,
            passes,
            sweeps,
            lookout: Lookout::default(),
            bytes: 0,
            table_bytes: None,
        }
    }

    fn situation(&self, step: Step) -> Situation {
        (
            Step {
                done: step.done.map(|done| done - step.base()),
                ..step
            },
            self.layout.outlook(step.base()),
        )
    }

    fn has_room(&mut self, bytes: u64, job: &Job) -> bool {
        let total = self.bytes + bytes;
        let has_room = job.fits(total * SHARE_OF_BUDGET)
            || self
                .table_bytes
                .is_some_and(|table| job.fits(table + 2 * total));
        self.bytes += if has_room { bytes } else { 0 };
        has_room
    }

    pub fn sweep(&mut self, step: Step, job: &Job) -> Result<Arc<Sweep>> {
        let situation = self.situation(step);
        if let Some(sweep) = self.sweeps.get(&situation) {
            return Ok(sweep.clone());
        }
        let sweep = Arc::new(self.layout.sweep(step, job)?);
        if self.has_room(
            16 * (sweep.masks.len() + 6 * sweep.choices.len() + situation.1.len() + 32) as u64,
            job,
        ) {
            self.sweeps.insert(situation, sweep.clone());
        }
        Ok(sweep)
    }

    /// The pass that takes `step` from `before`, while `held` bytes are in use for counts.
    pub fn pass(
        &mut self,
        step: Step,
        before: &Arc<Frontier>,
        held: u64,
        job: &Job,
    ) -> Result<Arc<Pass>> {
        let next = self.schedule.step(step.done_after());
        let name = (
            Arc::as_ptr(before) as usize,
            self.situation(step),
            next.rows,
        );
        if let Some(pass) = self.passes.get(&name) {
            return Ok(pass.clone());
        }
        let sweep = self.sweep(step, job)?;
        let lookahead = self.sweep(
            Step {
                done: next.done,
                rows: step.rows.min(1),
                ..step
            },
            job,
        )?;
        let probes = self
            .sweep(next, job)
            .map(|coming| self.probes(&coming, step))?;
        let (layout, held) = (&self.layout, held + self.bytes + before.bytes());
        let brief = Brief {
            layout,
            step,
            before,
            sweep: &sweep,
            lookahead: &lookahead,
            probes: &probes,
            held,
            job,
        };
        let (tapes, after) = brief.plan(&mut self.lookout)?;

        let mut order: Vec<u32> = (0..tapes.len() as u32).collect();
        order.sort_by_key(|&group| {
            tapes[group as usize].stores.len() > tapes[group as usize].loads.len()
        });
        let after = self
            .frontiers
            .get(&after)
            .cloned()
            .unwrap_or_else(|| Arc::new(after));
        let pass = Arc::new(Pass {
            tapes,
            order,
            after,
        });
        let is_known = |frontier| {
            self.frontiers
                .get(frontier)
                .is_some_and(|known| Arc::ptr_eq(known, frontier))
        };
        if is_known(before) && self.has_room(pass.bytes() + 512, job) {
            self.frontiers.insert(pass.after.clone());
            self.passes.insert(name, pass.clone());
        }
        Ok(pass)
    }

    /// For each tile of the coming sweep that lands on the side of `step`, its topmost cells there.
    fn probes(&self, coming: &Sweep, step: Step) -> KeySet {
        let (ours, cols) = (
            self.layout.side_mask(step.cut, step.side),
            self.layout.instance.cols(),
        );
        let mut probes = KeySet::new(coming.words);
        for mask in coming
            .masks
            .chunks_exact(coming.words)
            .filter(|mask| overlap(mask, &ours))
        {
            let words = mask.iter().zip(&ours).enumerate();
            let mut bits = words
                .flat_map(|(at, (a, b))| crate::grid::ones(a & b).map(move |bit| at * 64 + bit))
                .peekable();
            let (top, mut probe) = (bits.peek().map(|bit| bit / cols), self.layout.empty_key());
            bits.take_while(|bit| Some(bit / cols) == top)
                .for_each(|bit| flip_bit(&mut probe, bit));
            probes.intern::<0>(&probe);
        }
        probes
    }
}

impl Pass {
    pub fn bytes(&self) -> u64 {
        self.after.bytes() + self.tapes.iter().map(|tape| tape.bytes()).sum::<u64>()
    }
}
