//! Brings the rows of a first-version file up to date, before that file is touched.

use super::report::SweepReport;
use super::resume::Resumed;
use crate::files::output::cannot_write;
use crate::questions::sweep::triangle;
use crate::{Problem, Result, Wrap};

pub fn upgrade(stored: &mut Resumed, report: &SweepReport, file_name: &str) -> Result<()> {
    let is_doubtful = |&case: &usize| {
        let loaded = report.sweep.load(case);
        loaded.is_ok_and(|(problem, _)| may_have_been_miscounted(&problem))
    };
    let doubtful = stored.inherited.iter().copied().filter(is_doubtful);
    let reason = "an earlier release's rows cannot be relied on";
    stored.drop_all(doubtful.collect(), reason, report);

    for &case in &stored.inherited {
        let greatest_k = greatest_k(report, case).map_err(report.sweep.parameters.in_case(case))?;
        if let Some(k) = greatest_k {
            let stored = stored.rows.set_greatest_k(case, k);
            stored.map_err(cannot_write(file_name))?;
        }
    }
    // The rows of a shard had checksums already.
    if !stored.inherited.is_empty() && report.shard.is_none() && !report.verifies() {
        let remark = "has no checks, so its counts are taken on trust; --verify counts them again";
        report.sweep.note(format!("{file_name} {remark}"));
    }
    Ok(())
}

/// Says whether a release that wrote the first version may have counted this problem wrongly.
fn may_have_been_miscounted(problem: &Problem) -> bool {
    // Release 0.1.0 took two equal limits on one tile for one.
    let adds_supplies = problem.joined_tiles().is_ok_and(|it| it.adds_supplies());
    // Both releases left out members of a family that go round twice, and demanded some that
    // cannot.
    let is_twisted = matches!(problem.wrap, Wrap::Mobius | Wrap::Klein);
    let has_wrong_family = is_twisted && problem.tiles.may_differ_with_twist();
    // Both gave a say in the symmetries to tiles that cannot be laid, and to limits out of reach.
    adds_supplies || has_wrong_family || problem.has_symmetries_beyond_its_list()
}

/// Finds the greatest K that the rows of the case lack, if the sweep needs it.
fn greatest_k(report: &SweepReport, case: usize) -> Result<Option<u64>> {
    if !report.sweep.triangle_needs.greatest_k {
        return Ok(None);
    }
    let (problem, options) = report.sweep.load(case)?;
    triangle::greatest_k(&problem, &options)
}
