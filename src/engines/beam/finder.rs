//! One pass after another, each as wide as the passes before it call for.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::appraisal::Appraiser;
use super::pass::{BeamPass, SharedByPasses};
use super::rows::CompiledRows;
use super::ways::WayPath;
use crate::cover::{Cover, SiteOrder};
use crate::engines::finder::{Finder, Look};
use crate::error::{ErrorKind, Result};
use crate::model::Instance;
use crate::runtime::{Budget, Limits};

/// The first pass keeps this many states at each site. A narrower one learns too little about the
/// tiles.
const FIRST_WIDTH: u128 = 16;
/// On a large board one state is often enough, so the first pass keeps only this many in all.
const MOST_STATES_OF_FIRST_PASS: u128 = 1 << 14;
/// Listing one piece takes roughly this many nanoseconds.
const WORK_PER_PIECE_LISTED: u64 = 200;

pub(crate) struct Beam {
    shared: SharedByPasses,
    pass: BeamPass,
    /// The width of the next pass, if this one succeeds.
    width: usize,
    /// No pass may be wider than this, which is half the width of one that ran out of memory.
    most_width: usize,
    has_heard_of_repeat: bool,
}

impl Beam {
    /// It finds the tilings that weigh no more than `most_weight`. The board must have a free cell.
    pub fn new(instance: &Instance, most_weight: u64, seed: u64, budget: &Budget) -> Result<Self> {
        let cover = Cover::by_rows(instance, SiteOrder::LeftToRight)?;
        let shared = SharedByPasses {
            appraiser: Appraiser::new(&cover, most_weight),
            rows: CompiledRows::new(cover),
            random: ChaCha8Rng::seed_from_u64(seed),
            work: 0,
        };
        let affordable = MOST_STATES_OF_FIRST_PASS / instance.board.free_cells();
        let width = affordable.clamp(1, FIRST_WIDTH) as usize;
        Ok(Self {
            pass: BeamPass::new(width, &shared, budget),
            shared,
            width,
            most_width: usize::MAX,
            has_heard_of_repeat: false,
        })
    }

    fn step(&mut self, limits: &Limits) -> Result<()> {
        self.pass.step(&mut self.shared, limits)?;
        if self.pass.is_between_rows() {
            self.pass.check(0, limits)?;
        }
        Ok(())
    }

    /// Starts the next pass, and gives back the one that this ends.
    fn start_pass(&mut self, width: usize, budget: &Budget) -> BeamPass {
        self.width = width.min(self.most_width);
        self.shared.appraiser.learn();
        std::mem::replace(
            &mut self.pass,
            BeamPass::new(self.width, &self.shared, budget),
        )
    }

    fn end_pass(&mut self, budget: &Budget) -> Look {
        let path = self.pass.first_path(&self.shared.rows);
        let was_too_narrow = path.is_none() || std::mem::take(&mut self.has_heard_of_repeat);
        let width = if was_too_narrow {
            2 * self.width
        } else {
            self.width
        };
        let pass = self.start_pass(width, budget);
        let rows = &self.shared.rows;
        match path {
            _ if pass.is_whole => Look::ListedBy(Box::new(WayListing {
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
        if self.pass.has_ended(&self.shared.rows) {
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
        self.shared.work
    }

    fn hear_of_repeat(&mut self) {
        self.has_heard_of_repeat = true;
    }
}

/// Lists the tilings of a whole pass.
struct WayListing {
    rows: CompiledRows,
    pass: BeamPass,
    next: Option<WayPath>,
    work: u64,
}

impl Finder for WayListing {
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
