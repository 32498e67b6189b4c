//! From a program to a count in some ring.
//!
//! A residue takes one pass. An exact count takes one for a bound on its length, and then one for
//! each eight primes, or for each prime if the memory is short.

use dashu_int::UBig;

use super::numbers::{FixedNumbers, LANES, Lanes, Lightest, Logarithms, Narrow, Wide};
use super::program::{Means, Program};
use super::replay::Replay;
use crate::arith::{Ring, Tally, Track, modular};
use crate::engines::{Scan, SnapshotReader, Status, unfit_checkpoint};
use crate::error::Result;
use crate::runtime::{Budget, Cpu, Limits, Share};

// These times are those of one sum on one core, in nanoseconds.
const NANOS_OF_RESIDUE: f64 = 1.0;
const NANOS_OF_BOUND: f64 = 1.6;
const NANOS_OF_LANES: f64 = 3.0;
const BITS_PER_PRIME: f64 = 31.0;
/// No count that fits a memory needs more primes than this.
const MOST_PRIMES: u64 = 1 << 25;

/// The numbers of one replay. A snapshot names them by two words.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Bound,
    /// The residue of the modulus that is asked for.
    Residue,
    /// The residues of this many of the first primes, one to a pass or several.
    Primes(usize),
    PrimesInLanes(usize),
}

impl Stage {
    fn heading(self) -> [u64; 2] {
        match self {
            Self::Bound => [0, 0],
            Self::Residue => [1, 0],
            Self::Primes(primes) => [2, primes as u64],
            Self::PrimesInLanes(primes) => [3, primes as u64],
        }
    }

    fn read(saved: &mut SnapshotReader, ring: Ring) -> Result<Self> {
        Ok(match (saved.words()?, ring) {
            ([0, 0], Ring::Bound | Ring::Exact) => Self::Bound,
            ([1, 0], Ring::Modulo(_)) => Self::Residue,
            ([2, primes @ 1..MOST_PRIMES], Ring::Exact) => Self::Primes(primes as usize),
            ([3, primes @ 1..MOST_PRIMES], Ring::Exact) => Self::PrimesInLanes(primes as usize),
            _ => return Err(unfit_checkpoint()),
        })
    }
}

/// Guesses the nanoseconds that a count takes for each sum of one pass.
pub(super) fn nanos_per_sum(bits_of_count: f64, ring: Ring) -> f64 {
    match ring {
        Ring::Modulo(_) => NANOS_OF_RESIDUE,
        // The shard that asks for a bound goes on to the primes.
        Ring::Exact | Ring::Bound => {
            let passes = bits_of_count / BITS_PER_PRIME / LANES as f64;
            NANOS_OF_BOUND + NANOS_OF_LANES * passes.ceil()
        }
    }
}

/// Gives the memory that the tables of a count take on one thread.
pub(super) fn table_bytes(program: &Program, ring: Ring, budget: &Budget) -> f64 {
    let in_lanes = bytes_in::<Lanes>(program);
    match ring {
        Ring::Modulo(..=Narrow::MOST_MODULUS) => bytes_in::<Narrow>(program),
        Ring::Exact if budget.has_room_for(in_lanes as u64) => in_lanes,
        _ => bytes_in::<Wide>(program),
    }
}

fn bytes_in<N: FixedNumbers>(program: &Program) -> f64 {
    match program.plan.track {
        Track::Least => Replay::<Lightest<N>>::bytes_per_thread(program),
        Track::Plain | Track::Every => Replay::<N>::bytes_per_thread(program),
    }
}

/// What one count is made in, and with.
pub(crate) struct TreeRun<'a> {
    pub ring: Ring,
    /// The snapshot to go on from, whose layout has been read.
    pub saved: Option<SnapshotReader>,
    pub share: Share,
    pub cpu: &'a Cpu,
    pub limits: &'a Limits,
    /// It steps a scan to its end, over a share of the progress bar.
    pub drive: &'a mut dyn FnMut(&mut dyn Scan, Share) -> Result<Status>,
}

impl TreeRun<'_> {
    pub(super) fn count(mut self, program: &Program) -> Result<Tally> {
        let stage = match (&mut self.saved, self.ring) {
            (Some(saved), ring) => Stage::read(saved, ring)?,
            (None, Ring::Modulo(_)) => Stage::Residue,
            (None, Ring::Exact | Ring::Bound) => Stage::Bound,
        };
        if self.ring != Ring::Exact {
            return self.tally(program, stage);
        }
        let whole = self.share;
        let of_bound = NANOS_OF_BOUND / nanos_per_sum(program.plan.rough_bits, self.ring);
        let stage = match stage {
            Stage::Bound => {
                self.share = whole.between(0.0, of_bound);
                let bounds = self.tally(program, stage)?.0;
                self.stage_for(&bounds.into_values().max().unwrap_or_default(), program)
            }
            of_primes => of_primes,
        };
        self.share = whole.between(of_bound, 1.0);
        self.tally(program, stage)
    }

    /// Chooses the primes for counts up to this bound.
    fn stage_for(&self, bound: &UBig, program: &Program) -> Stage {
        let primes = modular::primes_for(bound, 0).len();
        let are_lanes_faster = primes as f64 * NANOS_OF_RESIDUE > NANOS_OF_LANES;
        let budget = &self.limits.budget;
        if are_lanes_faster && budget.has_room_for(bytes_in::<Lanes>(program) as u64) {
            Stage::PrimesInLanes(primes)
        } else {
            Stage::Primes(primes)
        }
    }

    fn tally(&mut self, program: &Program, stage: Stage) -> Result<Tally> {
        let first_primes = |count| modular::narrow_primes().take(count).collect::<Vec<_>>();
        let (primes, residues) = match (stage, self.ring) {
            (Stage::Bound, _) => {
                let mut bounds = self.lanes_of(vec![Logarithms::new()], program, stage)?;
                let logarithms = bounds.remove(0).into_iter();
                let bound =
                    |(weight, logarithm): (u64, _)| (weight.into(), Logarithms::bound(logarithm));
                return Ok(Tally(logarithms.map(bound).collect()));
            }
            (Stage::Residue, Ring::Modulo(modulus)) => {
                let mut residues = if modulus <= Narrow::MOST_MODULUS {
                    self.lanes_of(vec![Narrow::new(modulus)], program, stage)?
                } else {
                    self.lanes_of(vec![Wide::new(modulus)], program, stage)?
                };
                return Ok(tally_of(residues.remove(0)));
            }
            (Stage::Primes(count), _) => {
                let primes = first_primes(count);
                let passes = primes.iter().copied().map(Narrow::new).collect();
                (primes, self.lanes_of(passes, program, stage)?)
            }
            (Stage::PrimesInLanes(count), _) => {
                let primes = first_primes(count);
                let passes = primes.chunks(LANES).map(Lanes::new).collect();
                (primes, self.lanes_of(passes, program, stage)?)
            }
            (Stage::Residue, _) => unreachable!("only a modulus has a residue"),
        };
        let tallies = residues.into_iter().map(tally_of);
        Ok(modular::combine(
            &primes.into_iter().zip(tallies).collect::<Vec<_>>(),
        ))
    }

    /// Replays the passes. For each lane of each, it gives each weight with the word of its count.
    fn lanes_of<N: FixedNumbers>(
        &mut self,
        passes: Vec<N>,
        program: &Program,
        stage: Stage,
    ) -> Result<Vec<Vec<(u64, u64)>>> {
        let tallied = program.plan.tallied_values();
        let roots = match program.plan.track {
            Track::Least => {
                self.roots(passes.into_iter().map(Lightest).collect(), program, stage)?
            }
            Track::Plain | Track::Every => self.roots(passes, program, stage)?,
        };
        // The least weight is one more word, after the lanes.
        let words = N::WORDS + usize::from(program.plan.track == Track::Least);
        let of_lane = |root: &[u64], lane: usize| {
            let counts = root.chunks(words).zip(&tallied);
            let weight = |count: &[u64], tallied| count.get(N::WORDS).copied().unwrap_or(tallied);
            (counts.map(|(count, &tallied)| (weight(count, tallied.into()), count[lane]))).collect()
        };
        let lanes = |root| (0..N::WORDS).map(move |lane| of_lane(root, lane));
        Ok(roots.iter().flat_map(|root| lanes(root)).collect())
    }

    fn roots<N: FixedNumbers>(
        &mut self,
        passes: Vec<N>,
        program: &Program,
        stage: Stage,
    ) -> Result<Vec<Vec<u64>>> {
        /// Kept terms leave room for this many times the tables of one thread.
        const HEADROOM: f64 = 16.0;

        let budget = &self.limits.budget;
        let bytes = table_bytes(program, self.ring, budget);
        let means = Means {
            cpu: self.cpu,
            limits: self.limits,
            threads: 1,
            will_repeat: stage != Stage::Residue,
            headroom: (HEADROOM * bytes).max(budget.limit() as f64 / 2.0) as u64,
        };
        let mut replay = Replay::new(program, passes, stage.heading(), self.saved.take(), means)?;
        (self.drive)(&mut replay, self.share)?;
        Ok(replay.into_roots())
    }
}

fn tally_of(residues: Vec<(u64, u64)>) -> Tally {
    let widened = |(weight, residue): (u64, u64)| (weight.into(), UBig::from(residue));
    Tally(residues.into_iter().map(widened).collect())
}
