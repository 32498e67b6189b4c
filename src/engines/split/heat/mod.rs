//! Counts the tilings that have each placement, by one scan forwards and one back.
//!
//! The tilings that make a move from a state are the ways to reach that state, times the ways to
//! finish from its successor. A *measured* pass sums those products for each of its moves. Any other
//! pass only runs its tapes, forwards or transposed. Symmetries spare most passes the measuring, and
//! the scan back stops after the first that is measured.
//!
//! | File | Job |
//! |---|---|
//! | `course` | The planned passes, and the choice of those to measure |
//! | `scan` | The two scans, in floats or modulo a prime |
//! | `table` | The ways to reach each state of a frontier, or to finish from it |
//! | `kernel` | The hot loops |

mod course;
mod kernel;
mod scan;
mod table;

use dashu_int::UBig;

use crate::arith::Lifting;
use crate::arith::modular::primes_for;
use crate::arith::vector::{Floats, Residues};
use crate::engines::heat::{HeatTask, counts_disagree};
use crate::error::Result;
use crate::model::ByPlacement;
use crate::runtime::Share;
use course::Course;

/// Gives the share of the tilings that have each placement that is in any. It gives `None` if floats
/// lack the range for this board.
pub(crate) fn shares(task: &HeatTask) -> Result<Option<ByPlacement<f64>>> {
    let course = Course::plan(task)?;
    let Some(measures) = scan::measure(&course, Floats, task, Share::WHOLE)? else {
        return Ok(None);
    };
    let mut shares = Vec::new();
    for measure in measures {
        if !measure.by_move.iter().sum::<f64>().is_finite() || !measure.tilings.is_finite() {
            return Ok(None);
        }
        // Each pass has a scale of its own. With no tiling, each move has 0.
        let tilings = measure.tilings.max(f64::MIN_POSITIVE);
        shares.extend(measure.by_move.iter().map(|ways| ways / tilings));
    }
    course.by_placement(shares, task).map(Some)
}

/// Counts the tilings that have each placement that is in any. There are this many `tilings` in all.
pub(crate) fn counts(task: &HeatTask, tilings: &UBig) -> Result<ByPlacement<UBig>> {
    let course = Course::plan(task)?;
    let primes = primes_for(tilings, 0);
    let mut lifting = Lifting::new(course.measured_moves());
    for (number, &prime) in primes.iter().enumerate() {
        let share = Share::WHOLE.nth(number, primes.len());
        let measures = scan::measure(&course, Residues::new(prime), task, share)?;
        let measures = measures.expect("residues are always in range");
        let expected = (tilings % prime) as u32;
        if measures.is_empty() || measures.iter().any(|it| it.tilings != expected) {
            return Err(counts_disagree());
        }
        let residues: Vec<_> = measures.into_iter().flat_map(|it| it.by_move).collect();
        lifting.take(prime, &residues, &task.limits.control)?;
    }
    course.by_placement(lifting.into_counts(), task)
}
