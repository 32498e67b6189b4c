//! What to count, and the answer.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use dashu_int::UBig;

use super::distinct;
use crate::arith::{Ring, Tally, Track, modular};
use crate::count::Solver;
use crate::grid::Board;
use crate::model::{Instance, Shape, TileSet};
use crate::run::{Engine, Job, Options, fingerprint};
use crate::{Error, ErrorKind, Result};

/// Which edges of the board are joined. A tile may not overlap itself, and placements at different positions differ
/// even when they cover the same cells.
///
/// ```
/// use tilecount::{Board, Problem, TileSet, Wrap};
/// let mut problem = Problem::new(Board::rectangle(2, 2), TileSet::parse("domino")?);
/// problem.wrap = Wrap::Torus;
/// assert_eq!(problem.count()?, 8_u8.into());
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// None.
    #[default]
    Flat,
    /// The left and the right.
    Cylinder,
    /// The left and the right, and the top and the bottom. This squares the number of states.
    Torus,
}

/// What to sort the tilings by.
///
/// ```
/// use tilecount::{Board, By, Options, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(3, 3), TileSet::squares([1, 2])?);
/// problem.by = Some(By::Tile("2x2".parse()?));
/// assert_eq!(problem.count_with(&Options::default())?.by, Some(vec![(0, 1_u8.into()), (1, 4_u8.into())]));
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum By {
    /// The number of tiles.
    Total,
    /// The number of copies of this tile. If it fits the board, it must be one of the problem's.
    Tile(Shape),
}

/// A board, its tiles, and the question asked of them.
///
/// ```
/// use tilecount::{Board, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(8, 8), TileSet::parse("domino")?);
/// assert_eq!(problem.count()?.to_string(), "12988816");
/// problem.distinct = true;
/// problem.modulus = Some(1000);
/// assert_eq!(problem.count()?.to_string(), "189");
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Problem {
    /// The cells to cover.
    pub board: Board,
    /// What to cover them with.
    pub tiles: TileSet,
    /// Which edges are joined.
    pub wrap: Wrap,
    /// Count up to the turns and flips that keep the free cells, the tile set, and the tile counted by [`Self::by`].
    /// It costs up to twice a plain count, and does not combine with [`Self::wrap`].
    pub distinct: bool,
    /// Give a count for each number of tiles. It costs about a plain count for each such number.
    pub by: Option<By>,
    /// Count only the tilings with the least such number (of all tiles, by default), at a few times a plain count.
    pub fewest: bool,
    /// Count modulo this number, from 1 to 2^63.
    pub modulus: Option<u64>,
}

/// A count, and what it took.
///
/// ```
/// use tilecount::{Board, Options, Problem, TileSet};
/// let mut problem = Problem::new(Board::rectangle(5, 5), TileSet::squares(1..=4)?);
/// problem.fewest = true;
/// let outcome = problem.count_with(&Options::default())?;
/// assert_eq!(outcome.by.unwrap()[0].0, 8);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outcome {
    /// The number of tilings; with [`Problem::fewest`], of those with the fewest tiles.
    pub count: UBig,
    /// With [`Problem::by`], each number of tiles whose count is not 0, rising. With [`Problem::fewest`], the least
    /// number that has a tiling, even if the modulus makes its count 0.
    pub by: Option<Vec<(u64, UBig)>>,
    /// The engine that did the main part of the work.
    pub engine: Engine,
    /// The threads that it could use.
    pub threads: usize,
    /// The most states held at once.
    pub peak_states: u64,
    /// The nodes that backtracking visited, or the states that a DP stored.
    pub work: u64,
    /// The time taken.
    pub elapsed: Duration,
}

impl Outcome {
    pub(super) fn new(tally: Tally, ring: Ring, track: Track, job: &Job) -> Self {
        Self {
            count: ring.reduce(tally.total()),
            by: (track != Track::Plain).then(|| tally.0.into_iter().collect()),
            engine: job.engine(),
            threads: if job.engine() == Engine::Split {
                job.options.thread_limit()
            } else {
                1
            },
            peak_states: job.peak_states.load(Relaxed),
            work: job.work.load(Relaxed),
            elapsed: job.started.elapsed(),
        }
    }
}

impl Problem {
    /// The plain count of this board's tilings. Turned and mirrored tilings count separately.
    pub fn new(board: Board, tiles: TileSet) -> Self {
        Self {
            board,
            tiles,
            wrap: Wrap::Flat,
            distinct: false,
            by: None,
            fewest: false,
            modulus: None,
        }
    }

    /// The count, with the default [`Options`].
    pub fn count(&self) -> Result<UBig> {
        Ok(self.count_with(&Options::default())?.count)
    }

    /// The exact answer, or an error; never a rounded one.
    ///
    /// Time and memory are exponential in the board's narrow side. Time is linear in the long side with a modulus and
    /// quadratic without, except on long plain strips, where it is logarithmic with a modulus.
    pub fn count_with(&self, options: &Options) -> Result<Outcome> {
        self.count_at(options, None)
    }

    /// As [`Self::count_with`], at a given SIMD level.
    pub(super) fn count_at(
        &self,
        options: &Options,
        simd: Option<fearless_simd::Level>,
    ) -> Result<Outcome> {
        let (instance, ring) = (self.instance(options)?, self.ring());
        let identity = || fingerprint(format!("{} {ring}", self.fingerprint(&instance)).as_bytes());
        Job::resumable(options, identity, |job| {
            job.simd = simd.unwrap_or(job.simd);
            let (job, first_share) = (&*job, if options.verify { 0.7 } else { 1.0 });
            let tally = job.share(0.0, first_share, || {
                self.tally(&instance, ring, &mut Solver::new(job))
            })?;
            let mut outcome = Outcome::new(tally.clone(), ring, instance.track, job);
            if options.verify {
                job.share(first_share, 1.0, || self.verify(&instance, tally, job))?;
                outcome.elapsed = job.started.elapsed();
            }
            Ok(outcome)
        })
    }

    /// Checks that the options combine, without counting. Every method that counts does this first.
    pub fn validate(&self, options: &Options) -> Result<()> {
        self.instance(options).map(drop)
    }

    pub(super) fn ring(&self) -> Ring {
        self.modulus.map_or(Ring::Exact, Ring::Modulo)
    }

    /// Counts use primes just below 2^31, so none of them is this one.
    pub(super) fn checking_ring(&self) -> Ring {
        Ring::Modulo(
            self.modulus
                .or_else(|| modular::primes_below(1 << 30).next())
                .unwrap_or(1),
        )
    }

    pub(super) fn fingerprint(&self, instance: &Instance) -> String {
        fingerprint(format!("{} {}", instance.fingerprint(), self.distinct).as_bytes())
    }

    pub(super) fn tally(
        &self,
        instance: &Instance,
        ring: Ring,
        solver: &mut Solver,
    ) -> Result<Tally> {
        if self.distinct {
            distinct::count(instance, ring, solver)
        } else {
            solver.count(instance, ring)
        }
    }

    fn verify(&self, instance: &Instance, tally: Tally, job: &Job) -> Result<()> {
        let ring = self.checking_ring();
        let (first, second) = (
            tally.settled(ring, instance.track),
            self.tally(instance, ring, &mut Solver::for_checking(job))?,
        );
        if first == second {
            return Ok(());
        }
        let (first, second) = (first.total(), second.total());
        let message = format!(
            "verification failed: the two routes give {first} and {second} ({ring}); trust neither"
        );
        Err(Error::new(ErrorKind::Mismatch, message))
    }

    pub(super) fn instance(&self, options: &Options) -> Result<Instance> {
        if self
            .modulus
            .is_some_and(|modulus| !(1..=1 << 63).contains(&modulus))
        {
            return Err(Error::input("--mod must be from 1 to 2^63"));
        } else if self.distinct && self.wrap != Wrap::Flat {
            return Err(Error::input("--distinct and --wrap cannot be combined"));
        } else if options.checkpoint.is_some() && options.engine == Engine::Backtrack {
            return Err(Error::input(
                "--checkpoint and --engine backtrack cannot be combined; use another engine",
            ));
        }
        let mut tiles = self.tiles.resolve(&self.board)?;
        let track = match (self.fewest, &self.by) {
            (true, _) => Track::Least,
            (false, Some(_)) => Track::Every,
            (false, None) => Track::Plain,
        };
        for tile in &mut tiles {
            tile.weight = match &self.by {
                Some(By::Tile(shape)) => tile.images.contains(shape),
                _ => track != Track::Plain,
            }
            .into();
        }
        if let Some(By::Tile(shape)) = &self.by
            && tiles.iter().all(|tile| tile.weight == 0)
            && shape.rows() <= self.board.rows()
            && shape.cols() <= self.board.cols()
        {
            return Err(Error::input(format!(
                "--by {shape} names none of the tiles; give one of them, or 'total'"
            )));
        }
        let (wrap_rows, wrap_cols) = (self.wrap == Wrap::Torus, self.wrap != Wrap::Flat);
        Ok(Instance {
            board: self.board.clone(),
            tiles,
            wrap_rows,
            wrap_cols,
            fold: None,
            track,
        })
    }
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, Simd};
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::Bitboard;

    fn levels() -> Vec<Level> {
        let best = Level::new();
        #[cfg(target_arch = "x86_64")]
        let lower = [
            best.as_sse2().map(Simd::level),
            best.as_sse4_2().map(Simd::level),
            best.as_avx2().map(Simd::level),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let lower = [Some(Level::baseline())];
        lower.into_iter().flatten().chain([best]).collect()
    }

    #[test]
    fn every_simd_level_matches_memo_in_every_arithmetic() {
        let mut random = rand::rngs::ChaCha8Rng::seed_from_u64(1);
        for (tiles, holes) in [
            ("1x1,2x2", 0.0),
            ("1x1,2x2,3x3", 0.05),
            ("monomino,domino", 0.1),
        ] {
            let board = Bitboard::from_fn(16, 11, |_, _| !random.random_bool(holes)).unwrap();
            let plain = Problem::new(board.into(), TileSet::parse(tiles).unwrap());
            for modulus in [None, Some(1 << 31), Some((1 << 63) - 25)] {
                for (by, fewest) in [(None, false), (Some(By::Total), false), (None, true)] {
                    let problem = Problem {
                        modulus,
                        by,
                        fewest,
                        ..plain.clone()
                    };
                    let answer = |engine, level| {
                        let outcome = problem
                            .count_at(
                                &Options {
                                    engine,
                                    ..Options::default()
                                },
                                level,
                            )
                            .unwrap();
                        (outcome.count, outcome.by)
                    };
                    let expected = answer(Engine::Memo, None);
                    for level in levels() {
                        assert_eq!(
                            answer(Engine::Split, Some(level)),
                            expected,
                            "{problem:?} at {level:?}"
                        );
                    }
                }
            }
            for level in levels() {
                let mut job = Job::new(&Options {
                    engine: Engine::Split,
                    ..Options::default()
                });
                job.simd = level;
                let instance = plain.instance(&job.options).unwrap();
                let (bound, exact) = (
                    Solver::new(&job)
                        .count(&instance, Ring::Bound)
                        .unwrap()
                        .total(),
                    plain.count().unwrap(),
                );
                assert!(
                    exact <= bound && bound <= &exact << 8,
                    "{tiles} at {level:?}: {exact} and {bound}"
                );
            }
        }
    }
}
