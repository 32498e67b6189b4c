//! The numbers that `split` counts in, and how they are chosen for time and for memory. The
//! thresholds may change from release to release, since a checkpoint stores what they led to.

use serde::{Deserialize, Serialize};

use super::cost::{Cost, Costs};
use super::engine::{LEAST_LIMB_BITS, Split};
use super::plan::ScanEnding;
use super::replay::DiskNeed;
use crate::arith::vector::Arithmetic;
use crate::arith::{Ring, Track};
use crate::error::Result;
use crate::model::{Instance, Shape};
use crate::runtime::{Budget, Limits};

/// The sum of two residues must fit a 32-bit lane.
const MOST_NARROW_MODULUS: u64 = 1 << 31;
/// Limbs are taken with no closer look if even a crude bound on their table is below this.
const SMALL_TABLE_BYTES: f64 = 1e9;
/// Past this size, limbs must be faster than primes by a factor, to be worth their memory.
const LARGE_TABLE_BYTES: f64 = 2e9;
const FACTOR_FOR_LARGE_LIMBS: f64 = 2.0;
/// A scan with less work than this takes milliseconds, which finding its turn would add to.
const LEAST_WORK_FOR_BOTH_ENDS: f64 = 2e6;
/// Passes from both ends must be faster by this factor, to pay for the join.
const FACTOR_FOR_BOTH_ENDS: f64 = 1.15;
/// About half of the plan is reversed, at some 25 times the time of a sum for each of its steps.
const TIME_TO_REVERSE_PER_STEP: f64 = 12.0;
/// They hold two tables at once, and may take this much more memory than one long one.
const MEMORY_FOR_BOTH_ENDS: f64 = 1.15;
/// Multiplicities may add this many bits in a pass of two rows. A limb has 31 to spare, and the
/// tiles alone often take two thirds of those.
const MOST_MULTIPLICITY_BITS_FOR_TWO_ROWS: f64 = 8.0;
/// Past this, even half a row gains too much for limbs, and `split` scans once for each prime.
const MOST_MULTIPLICITY_BITS_FOR_LIMBS: f64 = 48.0;
/// Nobody would give up time to save memory below this.
const NEGLIGIBLE_BYTES: f64 = 16e6;
/// Exact counts are put together from primes just below 2^31, of which this is the first.
const FIRST_PRIME: u64 = (1 << 31) - 1;
const BITS_PER_PRIME: f64 = 31.0;

/// What `split` counts in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Numbers {
    /// An exact count from one scan.
    Limbs { bits: u32 },
    /// An exact count from `turn` passes forwards, and the rest backwards from the end.
    LimbsFromBothEnds { bits: u32, turn: usize },
    /// An exact count from a bound, and a scan modulo each of enough primes.
    Primes,
    /// Residues in 32-bit lanes.
    NarrowResidues,
    /// Residues in 64-bit lanes.
    WideResidues,
    /// A close bound from one scan.
    Floats,
    /// A loose bound, with no scan.
    Formula,
}

impl Numbers {
    /// Gives the arithmetic of the one scan that gives a count in `ring`. It gives `None` if these
    /// numbers take some other number of scans, or cannot give such a count.
    pub fn arithmetic(self, ring: Ring, track: Track) -> Option<Arithmetic> {
        match (self, ring) {
            (Self::Limbs { bits } | Self::LimbsFromBothEnds { bits, .. }, Ring::Exact) => {
                Some(Arithmetic::Limbs { bits })
            }
            (Self::Floats, Ring::Bound) => Some(Arithmetic::Float),
            (Self::WideResidues, Ring::Modulo(modulus)) => Some(Arithmetic::Wide(modulus)),
            (Self::NarrowResidues, Ring::Modulo(modulus)) => {
                // Scores need wide lanes.
                let fits = modulus <= MOST_NARROW_MODULUS && track != Track::Least;
                fits.then_some(Arithmetic::Narrow(modulus as u32))
            }
            _ => None,
        }
    }
}

/// Whether passes should span one row. A limb must have spare bits for all that a pass gains.
pub(super) fn multiplicities_crowd_limbs(instance: &Instance) -> bool {
    multiplicity_bits_per_row(instance) > MOST_MULTIPLICITY_BITS_FOR_TWO_ROWS
}

/// Whether the multiplicities alone make an exact count take a scan for each prime.
pub(crate) fn outgrows_limbs(instance: &Instance) -> bool {
    multiplicity_bits_per_row(instance) > MOST_MULTIPLICITY_BITS_FOR_LIMBS
}

fn multiplicity_bits_per_row(instance: &Instance) -> f64 {
    let bits_per_cell = |(tile, image): (usize, &Shape)| {
        (instance.tiles[tile].multiplicity as f64).log2() / image.area() as f64
    };
    let most_per_cell = instance.images().map(bits_per_cell).fold(0.0, f64::max);
    most_per_cell * instance.cols() as f64
}

/// Gives numbers that take less memory than these, if there are any.
pub(super) fn leaner(numbers: Numbers, split: &Split) -> Option<Numbers> {
    match numbers {
        Numbers::LimbsFromBothEnds { bits, .. } => Some(Numbers::Limbs { bits }),
        Numbers::Limbs { .. } => Some(Numbers::Primes),
        // The primes that follow the bound will be in wide lanes, and may fit.
        Numbers::Floats if split.survey().is_sparse() => Some(Numbers::Formula),
        _ => None,
    }
}

pub(super) fn residues(split: &Split, modulus: u64, track: Track, budget: &Budget) -> Numbers {
    let can_be_narrow = Numbers::NarrowResidues.arithmetic(Ring::Modulo(modulus), track);
    let survey = split.survey();
    let is_better_wide = survey.is_sparse() && budget.could_hold(survey.wide_table_bytes());
    if can_be_narrow.is_none() || is_better_wide {
        Numbers::WideResidues
    } else {
        Numbers::NarrowResidues
    }
}

pub(super) fn bound(split: &Split) -> Numbers {
    if split.can_use_floats() {
        Numbers::Floats
    } else {
        Numbers::Formula
    }
}

/// Limbs take one scan, and memory for the whole length of each count. Primes take many scans, and
/// a word or less for each count.
pub(super) fn exact(split: &mut Split, track: Track, limits: &Limits) -> Result<Numbers> {
    let budget = &limits.budget;
    let limb_bits = split.limb_bits();
    if let Some(bits) = limb_bits
        && limbs_are_surely_small(split, track, budget)
    {
        return Ok(Numbers::Limbs { bits });
    }
    let per_prime = arithmetic_per_prime(split, track, budget);
    let in_limbs = limb_bits.map(|bits| Arithmetic::Limbs { bits });
    let candidates: Vec<_> = in_limbs.into_iter().chain([per_prime]).collect();
    let plan_bytes = split.plan_bytes();
    let costs = split.costs(&candidates, limits)?;
    let primes = cost_of_primes(costs, per_prime);
    if let Some(bits) = limb_bits {
        let limbs = costs.of(Arithmetic::Limbs { bits });
        let fits =
            budget.could_hold(plan_bytes + limbs.bytes as u64) || limbs.bytes <= primes.bytes;
        let is_much_faster = FACTOR_FOR_LARGE_LIMBS * limbs.work < primes.work;
        if fits && (limbs.bytes < LARGE_TABLE_BYTES || is_much_faster) {
            return Ok(Numbers::Limbs { bits });
        }
    }
    // The plan will be replayed for every prime, so it is worth all the room that is left.
    split.expect_table_of(primes.bytes as u64);
    Ok(Numbers::Primes)
}

/// Keeps these numbers, unless limbs from both ends would take less time and little more memory.
pub(super) fn from_both_ends_if_better(
    numbers: Numbers,
    split: &mut Split,
    limits: &Limits,
) -> Result<Numbers> {
    let Numbers::Limbs { bits } = numbers else {
        return Ok(numbers);
    };
    let is_whole_scan = matches!(split.scheme().ending, ScanEnding::AfterRows(_));
    if !is_whole_scan || split.survey().work() < LEAST_WORK_FOR_BOTH_ENDS {
        return Ok(numbers);
    }
    let free_bytes = limits.budget.room().saturating_sub(split.plan_bytes()) as f64;
    let time_to_reverse = split.survey().steps_planned * TIME_TO_REVERSE_PER_STEP;
    let costs = split.costs(&[Arithmetic::Limbs { bits }], limits)?;
    let one_way = costs.of(Arithmetic::Limbs { bits });
    // Half of the free memory is left for the reversed plans, and for a wrong guess.
    let with_leeway = (one_way.bytes * MEMORY_FOR_BOTH_ENDS).min(free_bytes / 2.0);
    let most_bytes = one_way.bytes.max(with_leeway).max(NEGLIGIBLE_BYTES);
    let is_better = |(_, cost): &(usize, Cost)| {
        let is_faster = cost.time() * FACTOR_FOR_BOTH_ENDS + time_to_reverse < one_way.time();
        is_faster && cost.bytes <= most_bytes
    };
    let better = costs.by_turn(bits).filter(is_better);
    let Some((turn, _)) = better.min_by(|(_, a), (_, b)| a.time().total_cmp(&b.time())) else {
        return Ok(numbers);
    };
    let bits = split.limb_bits_from_both_ends(turn, limits)?;
    Ok(bits.map_or(numbers, |bits| Numbers::LimbsFromBothEnds { bits, turn }))
}

fn limbs_are_surely_small(split: &Split, track: Track, budget: &Budget) -> bool {
    // The bound says nothing of how many weights there will be.
    if track == Track::Every {
        return false;
    }
    let survey = split.survey();
    let most_planes = survey.total_gain_bits / f64::from(LEAST_LIMB_BITS) + 1.0;
    let most_bytes = survey.wide_table_bytes() as f64 * most_planes;
    most_bytes < SMALL_TABLE_BYTES && budget.could_hold(most_bytes as u64 + split.plan_bytes())
}

fn arithmetic_per_prime(split: &Split, track: Track, budget: &Budget) -> Arithmetic {
    let numbers = residues(split, FIRST_PRIME, track, budget);
    let arithmetic = numbers.arithmetic(Ring::Modulo(FIRST_PRIME), track);
    arithmetic.expect("these residues were chosen for this modulus")
}

/// Gives the arithmetic of the one scan that these numbers take, or else of the scan for each
/// prime.
pub(super) fn arithmetic_of_scans(
    numbers: Numbers,
    split: &Split,
    ring: Ring,
    track: Track,
    budget: &Budget,
) -> Arithmetic {
    let of_one_scan = numbers.arithmetic(ring, track);
    of_one_scan.unwrap_or_else(|| arithmetic_per_prime(split, track, budget))
}

/// Gives what a scan takes on disk. It gives `None` if the scan fits the memory, if the disk would
/// save none, or if there is no scratch folder.
pub(super) fn disk_need(
    split: &mut Split,
    arithmetic: Arithmetic,
    limits: &Limits,
) -> Result<Option<DiskNeed>> {
    /// Planning takes more room than a plan, by no known amount. So each shortfall leaves it more.
    const SHRINKING_PER_SHORTFALL: u64 = 4;

    if limits.scratch.is_none() {
        return Ok(None);
    }
    let cost = split.costs(&[arithmetic], limits)?.of(arithmetic);
    let in_memory = split.plan_bytes() + cost.bytes as u64;
    let free_bytes = limits.budget.room().saturating_sub(split.plan_bytes());
    let need = DiskNeed::of(
        cost,
        free_bytes / SHRINKING_PER_SHORTFALL.pow(split.shortfalls),
    );
    let pays = !limits.budget.could_hold(in_memory) && need.memory_bytes < cost.bytes as u64;
    Ok((pays || split.shortfalls > 0).then_some(need))
}

/// Gives the cost of a scan for each prime, and of one for the bound.
pub(super) fn cost_of_primes(costs: &Costs, per_prime: Arithmetic) -> Cost {
    costs.of(per_prime).times(scans_by_primes(costs.count_bits))
}

pub(super) fn scans_by_primes(count_bits: f64) -> f64 {
    (count_bits / BITS_PER_PRIME).ceil() + 1.0
}
