//! Finds the tiling of any rank by walking back through the table of every pass.

use std::sync::Arc;

use dashu_int::UBig;

use super::frontier::Link;
use super::table::Table;
use super::{Manner, Split};
use crate::Result;
use crate::arith::Track;
use crate::count::keys::{Key, overlap};
use crate::count::layout::{Layout, Step};
use crate::count::recurrence::Sweep;
use crate::count::trail::{Trail, choose};
use crate::grid::Cell;
use crate::model::Instance;
use crate::run::Job;

/// The exact counts before and after every pass.
pub(crate) struct Tables {
    layout: Layout,
    steps: Vec<(Step, Arc<Sweep>)>,
    tables: Vec<Table>,
}

impl Tables {
    /// `None` if the counts grow too fast for limbs.
    pub fn new(instance: &Instance, held: u64, job: &Job) -> Result<Option<Self>> {
        let mut split = Split::new(instance, Manner::Whole, job)?;
        let Some(limbs) = split.limbs() else {
            return Ok(None);
        };
        let (mut steps, mut tables, mut held) = (Vec::new(), Vec::new(), held);
        let mut table = split.start(limbs, Track::Plain)?;
        for step in split.planner.schedule.steps(split.rows) {
            job.check()?;
            let pass = split.planner.pass(step, &table.frontier, held, job)?;
            let after = split
                .crew
                .replay_beside(&pass, &table, held + split.planner.bytes, job)?;
            held += table.bytes() + table.frontier.bytes();
            tables.push(std::mem::replace(&mut table, after));
            steps.push((step, split.planner.sweep(step, job)?));
            job.progress(step.base() as f64 / split.rows as f64);
        }
        tables.push(table);
        Ok(Some(Self {
            layout: split.planner.layout,
            steps,
            tables,
        }))
    }

    pub fn bytes(&self) -> u64 {
        self.tables.iter().map(Table::bytes).sum()
    }

    fn endings(&self) -> impl Iterator<Item = (&Link, UBig)> {
        let last = &self.tables[self.steps.len()];
        last.finished_links(&self.layout)
            .map(|link| (link, last.count(link, [0, 0], 0)))
    }

    pub fn count(&self) -> UBig {
        self.endings().map(|(_, count)| count).sum()
    }

    /// The tile and cells of each piece of the tiling of this rank, which must be below the count.
    pub fn tiling(&self, mut rank: UBig) -> Result<Vec<(usize, Vec<Cell>)>> {
        let (layout, words) = (&self.layout, self.layout.words);
        let (mut link, mut members) = (choose(self.endings(), &mut rank), [0, 0]);
        let mut pieces = Vec::new();
        for ((step, sweep), tables) in self.steps.iter().zip(self.tables.windows(2)).rev() {
            let (before, after) = (&tables[0].frontier, &tables[1].frontier);
            let lay = |half: &[u64], claim: &[u64]| {
                half.iter()
                    .zip(claim)
                    .map(|(half, claim)| half | claim)
                    .collect::<Key>()
            };
            let goal = lay(
                &after.readers[link.reader as usize].keys[members[1] * words..],
                after.claim(link.block),
            );
            // The passive half stays as it is, so only its own column of the table matters.
            let (group, passive) = (
                after.blocks[link.block as usize].writer as usize,
                members[0],
            );
            let (mut sources, mut keys, mut counts) = (Vec::new(), Vec::new(), Vec::new());
            for source in before.links_to(group) {
                let claim = before.claim(source.block);
                let halves = before
                    .writer_of(source)
                    .keys
                    .chunks_exact(words)
                    .enumerate();
                for (member, half) in halves.filter(|(_, half)| !overlap(half, claim)) {
                    sources.push((source, [member, passive]));
                    keys.extend(lay(half, claim));
                    counts.push(tables[0].count(source, [member, passive], 0));
                }
            }
            let trail = Trail::new(sweep.clone(), &keys, counts, |_, _| Ok(()))?;
            let exits = trail.exits(layout, step.moves_down().then_some(step.base()));
            let exit = exits
                .chunks_exact(words)
                .position(|key| *key == *goal)
                .expect("the pass made this state");
            (link, members) =
                sources[trail.walk_back(exit, &mut rank, layout, step.base(), &mut pieces)];
        }
        Ok(pieces)
    }
}
