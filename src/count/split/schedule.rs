//! The order in which the half-rows are scanned.

use crate::count::layout::Step;

/// Above row `aligned` the sides take turns to go first, so that one pass serves two half-rows and the table is
/// crossed once per row. From there on the left goes first, and each row ends with both sides level.
#[derive(Clone, Copy, Debug)]
pub(super) struct Schedule {
    pub cut: usize,
    pub aligned: usize,
}

impl Schedule {
    fn leader(self, row: usize) -> usize {
        self.aligned.saturating_sub(row) % 2
    }

    /// The step to take when this many rows are done on each side.
    pub fn step(self, done: [usize; 2]) -> Step {
        let row = done[0].min(done[1]);
        if done[0] == done[1] {
            return Step {
                cut: self.cut,
                done,
                side: self.leader(row),
                rows: 1,
            };
        }
        let side = usize::from(done[1] == row);
        Step {
            cut: self.cut,
            done,
            side,
            rows: 1 + usize::from(self.leader(row + 1) == side),
        }
    }

    /// The steps until `rows` rows are done on both sides, which must be past `aligned`.
    pub fn steps(self, rows: usize) -> impl Iterator<Item = Step> + Clone {
        std::iter::successors(Some(self.step([0; 2])), move |step| {
            Some(self.step(step.done_after()))
        })
        .take_while(move |step| step.base() < rows)
    }
}
