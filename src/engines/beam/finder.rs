//! One pass after another, each as wide as the passes before it call for.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::appraisal::Appraiser;
use super::pass::{Course, Pass};
use super::rows::Rows;
use super::ways::Path;
use crate::cover::{Cover, SiteOrder};
use crate::engines::finder::{Finder, Look};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Budget, Limits};

/// A narrower pass learns too little about the tiles ...
const FIRST_WIDTH: u128 = 16;
/// ... but on a large board, where one state is often enough, the first keeps only this many in all.
const MOST_STATES_OF_FIRST_PASS: u128 = 1 << 14;
/// In nanoseconds, roughly.
const WORK_PER_PIECE_LISTED: u64 = 200;

pub(crate) struct Beam {
    course: Course,
    pass: Pass,
    /// Of the next pass, if this one succeeds.
    width: usize,
    /// Less than that of a pass which ran out of memory.
    most_width: usize,
    has_heard_of_repeat: bool,
}

impl Beam {
    /// It finds the tilings that weigh no more than `most_weight`. The board must have a free cell.
    pub fn new(instance: &Instance, most_weight: u64, seed: u64, budget: &Budget) -> Result<Self> {
        let cover = Cover::by_rows(instance, SiteOrder::LeftToRight)?;
        let course = Course {
            appraiser: Appraiser::new(&cover, most_weight),
            rows: Rows::new(cover),
            random: ChaCha8Rng::seed_from_u64(seed),
            work: 0,
        };
        let affordable = MOST_STATES_OF_FIRST_PASS / instance.board.free_cells();
        let width = affordable.clamp(1, FIRST_WIDTH) as usize;
        Ok(Self {
            pass: Pass::new(width, &course, budget),
            course,
            width,
            most_width: usize::MAX,
            has_heard_of_repeat: false,
        })
    }

    fn step(&mut self, limits: &Limits) -> Result<()> {
        self.pass.step(&mut self.course, limits)?;
        if self.pass.is_between_rows() {
            self.pass.check(0, limits)?;
        }
        Ok(())
    }

    /// Gives the pass that it ends.
    fn start_pass(&mut self, width: usize, budget: &Budget) -> Pass {
        self.width = width.min(self.most_width);
        self.course.appraiser.learn();
        std::mem::replace(&mut self.pass, Pass::new(self.width, &self.course, budget))
    }

    fn end_pass(&mut self, budget: &Budget) -> Look {
        let path = self.pass.first_path(&self.course.rows);
        let was_too_narrow = path.is_none() || std::mem::take(&mut self.has_heard_of_repeat);
        let width = if was_too_narrow {
            2 * self.width
        } else {
            self.width
        };
        let pass = self.start_pass(width, budget);
        let rows = &self.course.rows;
        match path {
            _ if pass.is_whole => Look::ListedBy(Box::new(Paths {
                rows: rows.clone(),
                pass,
                next: path,
                work: 0,
            })),
            Some(path) => Look::Chanced(pass.ways.tiling(&path, rows)),
            None => Look::Nothing,
        }
    }
}

impl Finder for Beam {
    fn look(&mut self, limits: &Limits) -> Result<Look> {
        if self.pass.has_ended(&self.course.rows) {
            return Ok(self.end_pass(&limits.budget));
        }
        match self.step(limits) {
            Err(error) if error.kind() == ErrorKind::Memory && self.width > 1 => {
                self.most_width = self.width / 2;
                self.start_pass(self.width, &limits.budget);
            }
            stepped => stepped?,
        }
        Ok(Look::Nothing)
    }

    fn work(&self) -> u64 {
        self.course.work
    }

    fn hear_of_repeat(&mut self) {
        self.has_heard_of_repeat = true;
    }
}

/// Lists the tilings of a whole pass.
struct Paths {
    rows: Rows,
    pass: Pass,
    next: Option<Path>,
    work: u64,
}

impl Finder for Paths {
    fn look(&mut self, _: &Limits) -> Result<Look> {
        let Some(path) = self.next.take() else {
            return Ok(Look::NoMore);
        };
        let tiling = self.pass.ways.tiling(&path, &self.rows);
        self.work += WORK_PER_PIECE_LISTED * path.len() as u64;
        self.next = self.pass.ways.after(path);
        Ok(Look::Listed(tiling))
    }

    fn work(&self) -> u64 {
        self.work
    }
}
