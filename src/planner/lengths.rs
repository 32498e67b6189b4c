//! Every length of a strip: all from one scan, or as a series.

use std::ops::ControlFlow;

use dashu_int::UBig;

use super::driver::Driver;
use super::router;
use super::solver::{Report, Solver};
use crate::arith::{Ring, Tally};
use crate::engines::setup::Rewrite;
use crate::engines::split::{GrowthBounds, growth_of};
use crate::engines::strip::{Series, series_of};
use crate::engines::{Goal, Purpose, Query, RowByRow, Scan};
use crate::error::Result;
use crate::model::Instance;
use crate::runtime::{Control, Monitor, Share};

/// The rows that a scan looks ahead, beyond the reach of its tiles.
const ROWS_OF_LOOKAHEAD: u64 = 2;

/// A function that is told a length, its tilings, and what the scan has taken so far.
type Visit<'a> = &'a mut dyn FnMut(usize, Tally, Report) -> ControlFlow<()>;

/// How the rows of a scan stand for the lengths that are asked about.
#[derive(Clone, Copy)]
struct Scale {
    /// The number of lengths that each row stands for. Only the last of them can have a tiling.
    course_height: usize,
    longest: usize,
}

impl Scale {
    /// Makes the scale that has one length for each row.
    fn of(instance: &Instance) -> Self {
        Self {
            course_height: 1,
            longest: instance.rows(),
        }
    }
}

impl Solver {
    /// Visits each number of rows from 1 to that of the instance, which must be a rectangle.
    pub fn count_each_length(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        visit: Visit,
    ) -> Result<()> {
        let query = Query {
            region: instance,
            ring,
            purpose,
            goal: Goal::EachLength(instance.rows()),
        };
        if router::prefers_lengths_apart(self.tender(query))? {
            return self.count_lengths_apart(instance, ring, purpose, visit);
        }
        let course_height = instance.course_height();
        let courses = instance.board.rows() / course_height;
        let whole_courses = instance.board.strip(courses * course_height);
        let whole_courses = instance.with_board(whole_courses);
        let rewrite = Rewrite::all_that_help(&whole_courses);
        let thinned = rewrite.thinned(&whole_courses);
        // A rewritten board serves the shorter ones only if it still has a row for each course.
        if thinned.board.rows() == courses && !rewrite.opens_ends {
            let scale = Scale {
                course_height: course_height as usize,
                longest: instance.rows(),
            };
            self.scan_each_length(&thinned, scale, ring, purpose, visit)
        } else if rewrite.is_needed_for(&whole_courses) {
            self.count_lengths_apart(instance, ring, purpose, visit)
        } else {
            self.scan_each_length(instance, Scale::of(instance), ring, purpose, visit)
        }
    }

    fn count_lengths_apart(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        visit: Visit,
    ) -> Result<()> {
        let longest = instance.rows();
        for length in 1..=longest {
            self.bench.limits.control.check()?;
            let board = instance.board.strip(length as u64);
            let share = Share::WHOLE.nth(length - 1, longest);
            let tally = self.count(&instance.with_board(board), ring, purpose, share)?;
            if visit(length, tally, self.report()).is_break() {
                break;
            }
        }
        Ok(())
    }

    fn scan_each_length(
        &mut self,
        instance: &Instance,
        scale: Scale,
        ring: Ring,
        purpose: Purpose,
        visit: Visit,
    ) -> Result<()> {
        let longest = instance.rows();
        // The board gets rows to spare, so that no state is dropped for being near the end.
        let spare_rows = (instance.reach() as u64).saturating_add(ROWS_OF_LOOKAHEAD);
        let rows = instance.board.rows().saturating_add(spare_rows);
        let longer = instance.with_board(instance.board.strip(rows));
        let route = router::choose(self.tender(Query {
            region: &longer,
            ring,
            purpose,
            goal: Goal::EachLength(longest),
        }))?;
        if purpose == Purpose::Count {
            self.record_engine(route.method.engine());
        }
        let mut lengths = Lengths {
            scale,
            visited: 0,
            report: self.report(),
            control: &self.control().clone(),
            visit,
        };
        if longest == 0 {
            return Ok(());
        }
        let drive = &mut |scan: &mut dyn RowByRow| lengths.visit_all(scan, &mut self.driver);
        route
            .method
            .scan_lengths(&longer, longest, ring, &mut self.bench, drive)
    }

    /// Gives at least `needed` counts of a strip, from 0 rows on, with no help from its automaton.
    pub(super) fn scan_first_terms(
        &mut self,
        strip: &Instance,
        ring: Ring,
        needed: usize,
    ) -> Result<Vec<UBig>> {
        // The board must be long enough for every tile of the strip to fit.
        let rows = needed.max(strip.reach()) as u64;
        let start = strip.with_board(strip.board.strip(rows));
        let mut terms = vec![ring.reduce(UBig::ONE)];
        let scale = Scale::of(&start);
        self.scan_each_length(&start, scale, ring, Purpose::Check, &mut |_, tally, _| {
            terms.push(tally.total());
            ControlFlow::Continue(())
        })?;
        Ok(terms)
    }

    /// Finds the generating function of a strip, and the factor by which its counts grow with each
    /// row.
    pub fn series(&mut self, strip: &Instance) -> Result<(Series, f64)> {
        let drive = &mut |scan: &mut dyn Scan| self.driver.run(scan, Share::WHOLE, None);
        series_of(strip, &mut self.bench, drive)
    }

    /// Bounds that factor alone, where each tile counts by its item of `factors`.
    pub fn growth(
        &self,
        strip: &Instance,
        factors: &[f64],
        monitor: &Monitor,
    ) -> Result<GrowthBounds> {
        growth_of(strip, factors, &self.bench, &|done| {
            monitor.set_progress(done)
        })
    }
}

/// Passes on the counts of a scan's rows.
struct Lengths<'a> {
    scale: Scale,
    visited: usize,
    report: Report,
    control: &'a Control,
    visit: Visit<'a>,
}

impl Lengths<'_> {
    fn visit_all(&mut self, scan: &mut dyn RowByRow, driver: &mut Driver) -> Result<()> {
        let mut wanted = Ok(ControlFlow::Continue(()));
        driver.run_until(scan, Share::WHOLE, None, |scan| {
            self.report.effort = scan.effort();
            if let Some(tally) = scan.tally_of_rows_done() {
                wanted = self.visit_course(tally);
            }
            match wanted {
                Ok(flow) => flow,
                Err(_) => ControlFlow::Break(()),
            }
        })?;
        if wanted?.is_break() {
            return Ok(());
        }
        // What is left is part of a course, unless the scan finished early for want of states.
        self.visit_zeros_through(self.scale.longest).map(drop)
    }

    fn visit_course(&mut self, tally: Tally) -> Result<ControlFlow<()>> {
        let end = self.visited + self.scale.course_height;
        if self.visit_zeros_through(end - 1)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        Ok(self.visit_next(tally))
    }

    fn visit_zeros_through(&mut self, last: usize) -> Result<ControlFlow<()>> {
        while self.visited < last {
            self.control.check()?;
            if self.visit_next(Tally::default()).is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn visit_next(&mut self, tally: Tally) -> ControlFlow<()> {
        self.visited += 1;
        self.report.elapsed = self.control.elapsed();
        (self.visit)(self.visited, tally, self.report)
    }
}
