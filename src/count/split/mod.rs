//! The fast engine: the recurrence planned on half-frontiers, and replayed with SIMD on all threads.
//!
//! Planning (`schedule`, `planner`, `pass`, `tape`, `grouping`, `frontier`) never sees a count. Replay (`replay`,
//! `kernel`, `table`, `pool`, `mirror`) never sees a tile. `survey` chooses the arithmetic, and `trace` draws tilings.

mod frontier;
mod grouping;
mod kernel;
mod locality;
mod mirror;
mod pass;
mod planner;
mod pool;
mod replay;
mod scan;
mod schedule;
mod survey;
mod table;
mod tape;
mod trace;

use std::sync::Arc;
use std::time::Instant;

use dashu_int::UBig;
pub(crate) use trace::Tables;

use self::pass::Pass;
use self::planner::Planner;
use self::schedule::Schedule;
use self::survey::{Cost, Magnitude};
use self::table::Format;
use super::Forecast;
use super::layout::Layout;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Tally, Track, modular};
use crate::model::Instance;
use crate::run::Job;
use crate::{ErrorKind, Result};

/// Limbs are chosen with no closer look if even a crude bound on their table is below this.
const SMALL_TABLE: f64 = 1e9;
/// Past this size, limbs must be twice as fast as residues to be worth their memory.
const LARGE_TABLE: f64 = 2e9;
/// With fewer bits than this in a limb, a carry could overflow the next.
const LEAST_LIMB_BITS: u32 = 32;

/// How a scan goes about its board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Manner {
    /// With every shortcut.
    Fastest,
    /// As fast, but to the last row.
    Whole,
    /// With both sides level after each of this many rows.
    RowByRow(usize),
    /// Row by row, and with another cut.
    Check,
}

pub(crate) struct Split {
    planner: Planner,
    /// The rows to scan.
    rows: usize,
    /// If the scan meets in the middle, the rows of the lesser half.
    middle: Option<usize>,
    survey: Survey,
    crew: replay::Crew,
    pool: Arc<pool::Pool>,
}

/// What planning every pass has shown.
#[derive(Default)]
struct Survey {
    states: u64,
    /// The states at each cell, summed.
    visited: f64,
    /// The bits that any one pass may add to a count, and that all together may.
    gain_bits: f64,
    total_gain_bits: f64,
    /// In vector operations, for progress.
    work: f64,
    /// The tiles of 8 lanes in the largest table.
    tiles: f64,
    heaviest: Option<Arc<Pass>>,
    seconds: f64,
}

impl Split {
    /// Plans the scan, and refuses it as soon as a table is too large in any arithmetic.
    pub fn new(instance: &Instance, manner: Manner, job: &Job) -> Result<Self> {
        let layout = Layout::new(instance, 2)?;
        let middle =
            (manner == Manner::Fastest && mirror::applies(instance)).then_some(instance.rows() / 2);
        let (rows, aligned) = match manner {
            Manner::Fastest | Manner::Whole => (
                instance.rows() - middle.unwrap_or(0),
                middle.unwrap_or(instance.rows()).saturating_sub(1),
            ),
            Manner::RowByRow(rows) => (rows, 0),
            Manner::Check => (instance.rows(), 0),
        };
        let cut = balanced_cut(instance).saturating_sub(usize::from(manner == Manner::Check));
        let planner = Planner::new(layout, Schedule { cut, aligned });
        let (survey, crew, pool) = Default::default();
        let mut split = Self {
            planner,
            rows,
            middle,
            survey,
            crew,
            pool,
        };
        if split.plan(job)? {
            Ok(split)
        } else {
            Self::new(instance, Manner::Whole, job)
        }
    }

    pub fn instance(&self) -> &Instance {
        &self.planner.layout.instance
    }

    /// Fills in the survey. False if the scan was to meet in the middle, but its two tables are laid out differently.
    fn plan(&mut self, job: &Job) -> Result<bool> {
        let (started, mut frontier, mut at_middle) =
            (Instant::now(), self.planner.start.clone(), None);
        let least = match self.instance().track {
            Track::Least => Format::new(Arithmetic::Wide(1), Track::Least, 1, 2),
            _ => Format::new(Arithmetic::Float, Track::Plain, 1, 1),
        };
        let mut most_work = -1.0;
        for step in self.planner.schedule.steps(self.rows) {
            job.check()?;
            let pass = self.planner.pass(step, &frontier, 0, job)?;
            frontier = pass.after.clone();
            let (survey, work, gain_bits) = (
                &mut self.survey,
                pass.work(8),
                (pass.gain() * (1.0 + 1e-6)).log2(),
            );
            survey.states = survey.states.max(frontier.states);
            survey.tiles = survey.tiles.max(frontier.tiles(8) as f64);
            (survey.gain_bits, survey.total_gain_bits) = (
                survey.gain_bits.max(gain_bits),
                survey.total_gain_bits + gain_bits,
            );
            survey.work += work;
            job.record_states(frontier.states, 0);
            let bytes = [8, 16]
                .map(|lanes| frontier.tiles(lanes) as u64 * least.bytes_per_tile() * lanes as u64);
            if !job.is_dry_run {
                job.afford(
                    self.planner.bytes + bytes[0].min(bytes[1]) / least.arithmetic.lanes() as u64,
                )?;
            }
            survey.visited += frontier.states as f64
                * (step.rows * self.planner.layout.instance.cols()) as f64
                / 2.0;
            if work > most_work {
                (most_work, survey.heaviest) = (work, Some(pass));
            }
            if Some(step.done_after()) == self.middle.map(|middle| [middle; 2]) {
                at_middle = Some(frontier.clone());
            }
            if frontier.links.is_empty() {
                self.middle = None;
                break;
            }
        }
        self.survey.seconds = started.elapsed().as_secs_f64();
        Ok(self.middle.is_none() || at_middle == Some(frontier))
    }

    fn limbs(&self) -> Option<Arithmetic> {
        // A limb and its carry stay below 2^(bits + 1), and a pass multiplies that by its gain at most.
        let bits = (63.0 - self.survey.gain_bits.ceil()).max(0.0) as u32;
        (bits >= LEAST_LIMB_BITS).then_some(Arithmetic::Limbs { bits })
    }

    fn residues(&self, modulus: u64, job: &Job) -> Arithmetic {
        // Tiles of 16 lanes are mostly padding when groups are tiny.
        let is_sparse = || {
            self.survey
                .heaviest
                .as_ref()
                .is_some_and(|pass| pass.after.tiles(16) * 2 > pass.after.tiles(8))
        };
        let is_wide = modulus > 1 << 31 || self.instance().track == Track::Least;
        if is_wide || is_sparse() && job.fits(self.survey.tiles as u64 * 532) {
            Arithmetic::Wide(modulus)
        } else {
            Arithmetic::Narrow(modulus as u32)
        }
    }

    /// The cost of one scan in each of two arithmetics, and the bits of the count.
    fn costs(&mut self, arithmetics: [Arithmetic; 2], job: &Job) -> Result<([Cost; 2], f64)> {
        let (mut frontier, mut magnitude, mut costs) = (
            self.planner.start.clone(),
            Magnitude::start(),
            [Cost::default(); 2],
        );
        let (track, mut weights) = (self.instance().track, 1);
        let weighed = self
            .instance()
            .tiles
            .iter()
            .filter(|tile| tile.weight > 0)
            .map(|tile| tile.area())
            .min();
        for step in self.planner.schedule.steps(self.rows) {
            job.check()?;
            let pass = self.planner.pass(step, &frontier, 0, job)?;
            let covered = (step.base() + 1 + self.planner.layout.reach) * self.instance().cols();
            weights = (weights + pass.weight())
                .min(covered / weighed.unwrap_or(1) as usize + pass.weight() + 1);
            let depth = [(Track::Every, weights), (Track::Least, 2)]
                .iter()
                .find(|kind| kind.0 == track)
                .map_or(1, |kind| kind.1);
            let tables = if self.middle.is_some_and(|middle| step.base() >= middle) {
                2.0
            } else {
                1.0
            };
            for (cost, arithmetic) in costs.iter_mut().zip(arithmetics) {
                // The largest count is the total less about half the bits of the number of states.
                let largest = magnitude.bits - (frontier.states as f64).log2() / 2.0;
                let planes = if let Arithmetic::Limbs { bits } = arithmetic {
                    largest / f64::from(bits)
                } else {
                    0.0
                };
                cost.add(
                    &pass,
                    &Format::new(arithmetic, track, planes as usize + 1, depth),
                    tables,
                    job.options.thread_limit(),
                );
            }
            magnitude.advance(&frontier, &pass);
            frontier = pass.after.clone();
            if frontier.links.is_empty() {
                break;
            }
        }
        Ok((
            costs,
            magnitude.bits.max(0.0) * if self.middle.is_some() { 2.0 } else { 1.0 },
        ))
    }

    /// Limbs if they are the better way to an exact count, and the whole cost of the better way.
    fn exact_way(&mut self, job: &Job) -> Result<(Option<Arithmetic>, Cost)> {
        let residues = self.residues((1 << 31) - 1, job);
        let ([limbs, one_prime], bits) =
            self.costs([self.limbs().unwrap_or(residues), residues], job)?;
        let primes = one_prime.times((bits / 31.0).ceil() + 1.0);
        let fits = job.fits(self.planner.bytes + limbs.bytes as u64) || limbs.bytes <= primes.bytes;
        let pays = limbs.bytes < LARGE_TABLE || 2.0 * limbs.work < primes.work;
        Ok(self
            .limbs()
            .filter(|_| fits && pays)
            .map_or((None, primes), |arithmetic| (Some(arithmetic), limbs)))
    }

    /// The states at each cell summed over the scan, and the bits of the count.
    pub fn extent(&mut self, job: &Job) -> Result<(f64, f64)> {
        Ok((
            self.survey.visited,
            self.costs([Arithmetic::Float; 2], job)?.1,
        ))
    }

    pub fn forecast(&mut self, ring: Ring, job: &Job) -> Result<Forecast> {
        let cost = match ring {
            Ring::Modulo(modulus) => self.costs([self.residues(modulus, job); 2], job)?.0[0],
            _ => self.exact_way(job)?.1,
        };
        let replay = self
            .survey
            .heaviest
            .as_ref()
            .map_or(0.0, |heaviest| cost.seconds(heaviest, job));
        let (states, bytes) = (
            self.survey.states as f64,
            cost.bytes + self.planner.bytes as f64,
        );
        Ok(Forecast {
            engine: crate::Engine::Split,
            states,
            bytes,
            seconds: self.survey.seconds + replay,
        })
    }

    /// Counts the tilings. Parts of the work are saved under names that start with `label`.
    pub fn count(&mut self, ring: Ring, label: &str, job: &Job) -> Result<Tally> {
        let track = self.instance().track;
        let tally = match ring {
            Ring::Modulo(modulus) => {
                self.scan(self.residues(modulus, job), track, label, job, None)?
            }
            Ring::Bound => self.bound(label, job)?,
            Ring::Exact => self.count_exactly(label, job)?,
        };
        Ok(tally.settled(ring, track))
    }

    fn count_exactly(&mut self, label: &str, job: &Job) -> Result<Tally> {
        let (track, bound_label) = (self.instance().track, format!("{label} bound"));
        let crude = self.survey.tiles
            * 532.0
            * (self.survey.total_gain_bits / f64::from(LEAST_LIMB_BITS) + 1.0);
        let is_small = track != Track::Every
            && crude < SMALL_TABLE
            && job.fits(crude as u64 + self.planner.bytes);
        let limbs = if job.has_begun(&bound_label) {
            None
        } else if is_small || job.has_begun(&format!("{label} limbs")) {
            self.limbs()
        } else {
            let (limbs, cost) = self.exact_way(job)?;
            self.planner.table_bytes = limbs.is_none().then_some(cost.bytes as u64);
            limbs
        };
        if let Some(limbs) = limbs {
            match self.scan(limbs, track, label, job, None) {
                Err(error) if error.kind() == ErrorKind::Memory => self.pool = Arc::default(),
                counted => return counted,
            }
        }
        let guess = self.survey.total_gain_bits / 31.0 + 2.0;
        let bound = job.share(0.0, 1.0 / guess, || {
            job.remember(&bound_label, || self.bound(&bound_label, job))
        })?;
        let primes = modular::primes_for(&bound.total(), 0);
        let residues = primes.iter().enumerate().map(|(index, &prime)| {
            let label = format!("{label} prime {prime}");
            let count = || self.count(Ring::Modulo(prime), &label, job);
            Ok((
                prime,
                job.part(index + 1, primes.len() + 1, || job.remember(&label, count))?,
            ))
        });
        Ok(modular::combine(&residues.collect::<Result<Vec<_>>>()?))
    }

    /// A proven upper bound on the count.
    fn bound(&mut self, label: &str, job: &Job) -> Result<Tally> {
        if self.survey.gain_bits < 100.0 {
            match self.scan(Arithmetic::Float, Track::Plain, label, job, None) {
                Err(error)
                    if error.kind() == ErrorKind::Memory
                        && self.residues(1, job) == Arithmetic::Wide(1) => {}
                bound => return bound,
            }
        }
        // Floats would overflow or not fit. No cell has more choices than there are images.
        let instance = self.instance();
        let choices: u128 = instance.images().map(|(_, image)| image.area()).sum();
        let bits = instance.board.free_cells() as f64 * (choices as f64 + 1.0).log2();
        Ok(Tally::single(0, UBig::ONE << (bits as usize + 1)))
    }

    /// Calls `visit(rows, tally)` after each row of a scan made [`Manner::RowByRow`]. False if limbs cannot serve.
    pub fn count_rows(
        &mut self,
        ring: Ring,
        job: &Job,
        visit: &mut dyn FnMut(usize, Tally) -> Result<()>,
    ) -> Result<bool> {
        let arithmetic = match ring {
            Ring::Modulo(modulus) => Some(self.residues(modulus, job)),
            _ => self.limbs(),
        };
        let (Some(arithmetic), track) = (arithmetic, self.instance().track) else {
            return Ok(false);
        };
        self.scan(
            arithmetic,
            track,
            "",
            job,
            Some(&mut |rows, tally| visit(rows, tally.settled(ring, track))),
        )?;
        Ok(true)
    }
}

/// The cut that leaves the two sides with the most even share of the cells to cover.
fn balanced_cut(instance: &Instance) -> usize {
    if instance.board.pattern().is_none() && instance.fold.is_none() {
        return instance.cols() / 2;
    }
    let column = |col: usize| {
        (0..instance.rows().min(1 << 12))
            .filter(|&row| instance.is_open((row, col)))
            .count()
    };
    let columns: Vec<usize> = (0..instance.cols()).map(column).collect();
    let total: usize = columns.iter().sum();
    let lefts = columns.iter().scan(0, |left, cells| {
        Some(std::mem::replace(left, *left + cells))
    });
    lefts
        .enumerate()
        .min_by_key(|&(_, left)| (2 * left).abs_diff(total))
        .map_or(0, |(cut, _)| cut)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Bitboard, Board, Options, TileSet};

    /// A saved table is in the order that the plan gives. Narrow boards would not show a change
    /// in it, because only large groups are ever split.
    #[test]
    fn plans_of_wide_boards_keep_their_order() {
        let holes = Bitboard::from_fn(10, 26, |row, col| (3 * row + 5 * col) % 37 != 4).unwrap();
        let boards = [
            (Board::rectangle(24, 24), "1x1,2x2"),
            (Board::rectangle(27, 27), "1x1,2x2"),
            (Board::rectangle(8, 24), "1x1,2x2,3x3"),
            (Board::rectangle(6, 24), "domino"),
            (Board::rectangle(8, 10), "tetrominoes"),
            (holes.into(), "1x1,2x2,domino:0..1"),
        ];
        let mut found = Vec::new();
        for (board, tiles) in boards {
            let instance = Instance {
                tiles: TileSet::parse(tiles).unwrap().resolve(&board).unwrap(),
                board,
                wrap_rows: false,
                wrap_cols: false,
                fold: None,
                track: Track::Plain,
            };
            for manner in [Manner::Fastest, Manner::Check] {
                let job = Job::new(&Options::default());
                let mut split = Split::new(&instance, manner, &job).unwrap();
                let mut frontier = split.planner.start.clone();
                let mut checksum = crc32fast::Hasher::new();
                for step in split.planner.schedule.steps(split.rows) {
                    let pass = split.planner.pass(step, &frontier, 0, &job).unwrap();
                    frontier = pass.after.clone();
                    checksum.update(&frontier.checksum().to_le_bytes());
                }
                let bits = split.limbs().map(|limbs| format!("{limbs:?}"));
                found.push(format!("{:08x} {}", checksum.finalize(), bits.unwrap()));
            }
        }
        let pinned = include_str!("../../../tests/data/pinned/plans.txt");
        let found: Vec<_> = found
            .iter()
            .map(|line| line.replace("Limbs { bits: ", "").replace(" }", ""))
            .collect();
        assert_eq!(found, pinned.lines().collect::<Vec<_>>());
    }
}
