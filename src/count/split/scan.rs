//! One scan of a planned board in one arithmetic: the loop that does progress, cancelling and checkpoints.

use std::sync::Arc;

use super::table::Table;
use super::{Split, mirror};
use crate::Result;
use crate::arith::vector::Arithmetic;
use crate::arith::{Tally, Track};
use crate::count::layout::Step;
use crate::run::Job;

type Visitor<'a> = &'a mut dyn FnMut(usize, Tally) -> Result<()>;

impl Split {
    /// The first table. The pages of the last scan are used again, since fresh ones are slow to get.
    pub(super) fn start(&mut self, arithmetic: Arithmetic, track: Track) -> Result<Table> {
        let mut pool = Arc::try_unwrap(std::mem::take(&mut self.pool)).unwrap_or_default();
        pool.reset(arithmetic.lanes());
        self.pool = Arc::new(pool);
        Table::start(
            self.planner.start.clone(),
            arithmetic,
            track,
            self.pool.clone(),
        )
    }

    pub(super) fn scan(
        &mut self,
        arithmetic: Arithmetic,
        track: Track,
        label: &str,
        job: &Job,
        mut after_row: Option<Visitor>,
    ) -> Result<Tally> {
        let label = job.label(|| match arithmetic {
            Arithmetic::Limbs { bits } => format!("{label} limbs {bits}"),
            _ => format!("{label} lanes {}", arithmetic.lanes()),
        });
        let mut table = self.start(arithmetic, track)?;
        let mut steps = self.planner.schedule.steps(self.rows).enumerate();
        let (mut done, mut upper) = (0.0, None);
        if let Some(mut saved) = job.saved_scan(&label) {
            let ([taken], mut frontier) = (saved.numbers()?, table.frontier.clone());
            for (_, step) in steps.by_ref().take(taken as usize) {
                let pass = self.planner.pass(step, &frontier, 0, job)?;
                (frontier, done) = (pass.after.clone(), done + pass.work(8));
            }
            table = table.restore(frontier, &mut saved, job)?;
        }
        for (index, step) in steps {
            let held = upper.as_ref().map_or(0, Table::bytes);
            let pass = self
                .planner
                .pass(step, &table.frontier, held + table.bytes(), job)?;
            let held = held + self.planner.bytes;
            table = if Some(step.done) == self.middle.map(|middle| [middle; 2]) {
                self.crew
                    .replay_beside(&pass, upper.insert(table), held, job)?
            } else {
                self.crew.replay(&pass, table, held, job)?
            };
            if table.frontier.links.is_empty() && after_row.is_none() {
                return Ok(Tally::default());
            }
            done += pass.work(8);
            // Limbs lengthen as the scan goes on, so their time grows as the square of its progress.
            job.progress(
                (done / self.survey.work)
                    .min(1.0)
                    .powi(if table.format.planes > 1 { 2 } else { 1 }),
            );
            if let (Some(visit), [left, right]) = (&mut after_row, step.done_after())
                && left == right
            {
                visit(left, table.finished(&self.planner.layout))?;
            }
            if upper.is_none() {
                job.end_step(&label, table.bytes(), |out| {
                    out.write(&[index as u64 + 1])
                        .and_then(|()| table.save(out))
                })?;
            }
        }
        if self.middle.is_none() {
            return Ok(table.finished(&self.planner.layout));
        }
        let stand = Step {
            rows: 0,
            ..self.planner.schedule.step([self.rows; 2])
        };
        let loads = self
            .planner
            .pass(stand, &table.frontier, table.bytes(), job)?;
        Ok(Tally::single(
            0,
            mirror::join(&loads, [upper.as_ref().unwrap_or(&table), &table], job)?,
        ))
    }
}
