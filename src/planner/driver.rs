//! The one loop that steps a scan. It alone reports progress, stops between steps, and saves.

use std::ops::ControlFlow;

use crate::engines::{Effort, Scan, Status};
use crate::error::Result;
use crate::files::stored::{Checkpoint, Part};
use crate::runtime::{Limits, Monitor, Share};

pub(super) struct Driver {
    pub limits: Limits,
    /// Progress and failed saves are reported here.
    monitor: Monitor,
    pub checkpoint: Option<Checkpoint>,
    /// The effort of all the scans that have ended.
    effort: Effort,
    /// A test's stop flag, which is raised after every step, so that each run takes just one.
    #[cfg(test)]
    pub raised_by_steps: std::sync::Arc<std::sync::atomic::AtomicBool>,
}

/// When a step is followed by a save.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Save {
    IfDue,
    Now,
}

impl Driver {
    pub fn new(limits: &Limits, monitor: &Monitor) -> Self {
        Self {
            limits: limits.clone(),
            monitor: monitor.clone(),
            checkpoint: None,
            effort: Effort::default(),
            #[cfg(test)]
            raised_by_steps: Default::default(),
        }
    }

    pub fn effort(&self) -> Effort {
        self.effort
    }

    /// Steps the scan until it finishes or gives up. If there is a checkpoint, the scan is saved
    /// in it as `part`.
    pub fn run(
        &mut self,
        scan: &mut dyn Scan,
        share: Share,
        part: Option<&Part>,
    ) -> Result<Status> {
        self.run_until(scan, share, part, |_| ControlFlow::Continue(()))
    }

    /// Does as [`Self::run`] does, but `after_step` sees the scan after each step, and may leave it
    /// unfinished.
    pub fn run_until<S: Scan + ?Sized>(
        &mut self,
        scan: &mut S,
        share: Share,
        part: Option<&Part>,
        after_step: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<Status> {
        let status = self.step_to_end(scan, share, part, after_step);
        self.effort = self.effort.then(scan.effort());
        status
    }

    fn step_to_end<S: Scan + ?Sized>(
        &mut self,
        scan: &mut S,
        share: Share,
        part: Option<&Part>,
        mut after_step: impl FnMut(&S) -> ControlFlow<()>,
    ) -> Result<Status> {
        let _saving = part.map(|_| self.monitor.saving());
        let mut within_step = self.limits.clone();
        // Stopping halfway would lose the very state that is to be saved.
        if part.is_some() && !scan.survives_interruption() {
            within_step.control = within_step.control.never_stopping();
        }
        // Until a step has been taken, the file has this very state, or one that is as soon
        // reached.
        let mut has_advanced = false;
        loop {
            let status = match scan.step(&within_step) {
                Ok(Status::GaveUp) => return Ok(Status::GaveUp),
                Ok(status) => status,
                Err(error) => {
                    if error.is_stop() && has_advanced && scan.survives_interruption() {
                        self.save(scan, part, Save::Now);
                    }
                    return Err(error);
                }
            };
            has_advanced = true;
            #[cfg(test)]
            self.raised_by_steps
                .store(true, std::sync::atomic::Ordering::Relaxed);
            self.monitor.set_progress(share.at(scan.progress()));
            if after_step(scan).is_break() || status == Status::Finished {
                return Ok(status);
            }
            if let Err(stop) = self.limits.control.check() {
                self.save(scan, part, Save::Now);
                return Err(stop);
            }
            self.save(scan, part, Save::IfDue);
        }
    }

    /// A save that fails is reported, and the work goes on.
    fn save(&mut self, scan: &(impl Scan + ?Sized), part: Option<&Part>, when: Save) {
        let (Some(checkpoint), Some(part)) = (&mut self.checkpoint, part) else {
            return;
        };
        let is_wanted = |bytes| when == Save::Now || checkpoint.is_due(bytes);
        let saved = match scan.snapshot() {
            Some(snapshot) if is_wanted(snapshot.bytes()) => {
                checkpoint.save(Some((part, snapshot)))
            }
            // Finished parts are small, so they need not wait until a whole table is due.
            _ if is_wanted(0) => checkpoint.save_news(),
            _ => Ok(()),
        };
        self.report(saved);
    }

    /// Saves the parts that have finished since the last save.
    pub fn save_finished_parts(&mut self) {
        if let Some(checkpoint) = &mut self.checkpoint {
            let _saving = self.monitor.saving();
            let saved = checkpoint.save_news();
            self.report(saved);
        }
    }

    fn report(&self, saved: Result<()>) {
        if let Err(error) = saved {
            self.monitor.report_failed_save(error);
        }
        if self.checkpoint.as_ref().is_some_and(Checkpoint::has_gained) {
            self.monitor.report_saved_work();
        }
    }
}
