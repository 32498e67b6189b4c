//! Every length of a strip: all from one scan, or as a series.

use std::ops::ControlFlow;

use dashu_int::UBig;

use super::driver::Driver;
use super::rewrite::Rewrite;
use super::route::{Goal, Method, Request};
use super::solver::{Report, Solver};
use crate::arith::{Ring, Tally};
use crate::cover::Cover;
use crate::engines::RowByRow;
use crate::engines::split::{SplitScan, TableUse};
use crate::engines::strip::{FirstTerms, Series};
use crate::error::Result;
use crate::grid::Board;
use crate::model::Instance;
use crate::run::{Control, Share};
use crate::store::Purpose;

/// The rows that a scan looks ahead, beyond the reach of its tiles.
const ROWS_OF_LOOKAHEAD: u64 = 2;

/// Is told a length, its tilings, and what the scan has taken so far.
type Visit<'a> = &'a mut dyn FnMut(usize, Tally, Report) -> ControlFlow<()>;

impl Solver {
    /// Visits each number of rows from 1 to that of the instance, which must be a rectangle.
    pub fn count_each_length(
        &mut self,
        instance: &Instance,
        ring: Ring,
        purpose: Purpose,
        visit: Visit,
    ) -> Result<()> {
        // A rewritten board does not have the rows that are asked about, so it cannot be shared.
        if !Rewrite::all_that_help(instance).is_needed_for(instance) {
            return self.scan_each_length(instance, ring, purpose, visit);
        }
        let longest = instance.rows();
        for length in 1..=longest {
            self.limits.control.check()?;
            let board = Board::rectangle(length as u64, instance.board.cols());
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
        ring: Ring,
        purpose: Purpose,
        visit: Visit,
    ) -> Result<()> {
        let longest = instance.rows();
        // Rows to spare, so that no state is dropped for being near the end.
        let spare_rows = (instance.reach() as u64).saturating_add(ROWS_OF_LOOKAHEAD);
        let rows = instance.board.rows().saturating_add(spare_rows);
        let longer = instance.with_board(Board::rectangle(rows, instance.board.cols()));
        let route = self.router.choose(Request {
            region: &longer,
            ring,
            purpose,
            goal: Goal::EachLength(longest),
        })?;
        if purpose == Purpose::Count {
            self.record_engine(route.method.engine());
        }
        let mut lengths = Lengths {
            longest,
            visited: 0,
            report: self.report(),
            control: &self.limits.control,
            visit,
        };
        match route.method {
            _ if longest == 0 => Ok(()),
            Method::Memo(settings) => {
                let cover = Cover::by_rows(&longer, settings.order)?;
                let mut scan = self.memo_scan(&cover, ring, settings)?;
                scan.stop_after(longest);
                lengths.visit_all(&mut scan, &mut self.driver)
            }
            Method::Split { scheme, numbers } => {
                let arithmetic = numbers.arithmetic(ring, longer.track);
                let arithmetic = arithmetic.expect("lengths are routed to a single scan");
                let split = self
                    .router
                    .prepared
                    .split(&longer, scheme, TableUse::Made)?;
                let mut scan = SplitScan::new(split, arithmetic, ring, &self.limits.budget)?;
                lengths.visit_all(&mut scan, &mut self.driver)
            }
            Method::Backtrack | Method::Strip { .. } => unreachable!("lengths are routed to a DP"),
        }
    }

    /// At least `needed` counts of a strip, from 0 rows on, with no help from its automaton.
    pub(super) fn scan_first_terms(
        &mut self,
        strip: &Instance,
        ring: Ring,
        needed: usize,
    ) -> Result<Vec<UBig>> {
        // Long enough for every tile of the strip to fit.
        let rows = needed.max(strip.reach()) as u64;
        let start = strip.with_board(Board::rectangle(rows, strip.board.cols()));
        let mut terms = vec![ring.reduce(UBig::ONE)];
        self.scan_each_length(&start, ring, Purpose::Check, &mut |_, tally, _| {
            terms.push(tally.total());
            ControlFlow::Continue(())
        })?;
        Ok(terms)
    }

    /// The generating function of a strip, and the factor by which its counts grow with each row.
    pub fn series(&mut self, strip: &Instance) -> Result<(Series, f64)> {
        let route = self.router.choose(Request {
            region: strip,
            ring: Ring::Exact,
            purpose: Purpose::Count,
            goal: Goal::Series,
        })?;
        let automaton = self
            .router
            .prepared
            .automaton_of_any_size(&route.orient(strip))?;
        let mut first_terms = FirstTerms::new(&automaton, Ring::Exact, &self.limits.budget);
        self.driver.run(&mut first_terms, Share::WHOLE, None)?;
        let control = &self.limits.control;
        let series = Series::fitting(first_terms.terms(), control)?;
        Ok((series, automaton.growth(control)?))
    }
}

/// Passes on the counts of a scan's rows.
struct Lengths<'a> {
    longest: usize,
    visited: usize,
    report: Report,
    control: &'a Control,
    visit: Visit<'a>,
}

impl Lengths<'_> {
    fn visit_all(&mut self, scan: &mut impl RowByRow, driver: &mut Driver) -> Result<()> {
        let mut wanted = ControlFlow::Continue(());
        driver.run_until(scan, Share::WHOLE, None, |scan| {
            self.report.effort = scan.effort();
            if let Some(tally) = scan.tally_of_rows_done() {
                wanted = self.visit_next(tally);
            }
            wanted
        })?;
        // A scan finishes early when it has no state left, and then no longer board has a tiling.
        while wanted.is_continue() && self.visited < self.longest {
            self.control.check()?;
            wanted = self.visit_next(Tally::default());
        }
        Ok(())
    }

    fn visit_next(&mut self, tally: Tally) -> ControlFlow<()> {
        self.visited += 1;
        self.report.elapsed = self.control.elapsed();
        (self.visit)(self.visited, tally, self.report)
    }
}
