//! Bounds the greatest eigenvalue of the matrix on one set of states, by power iteration.
//!
//! Every step gives bounds, and the best are kept. The steps go in *rounds*, each of which ends in
//! a mix of its vectors. No item falls below a *floor*, far above what underflow can lose.

use super::accuracy::Accuracy;
use super::extrapolation::{average, extrapolate};
use super::matrix::Matrix;
use super::states::StateSet;
use super::table::{FloatTable, Ratios, Sweeper};
use crate::error::{Error, Result};
use crate::runtime::{Cpu, Limits};

/// Longer rounds gain little, since their steps are too nearly alike for floats to tell apart.
const MOST_STEPS_PER_ROUND: usize = 10;
/// The vectors of a round may take one part in this many of the memory that is free.
const SHARE_OF_ROOM: u64 = 2;
/// Taking a ratio, and widening it to a bound, rounds no more often than this.
const ROUNDINGS_OF_BOUND: u64 = 6;
/// The floor is this many times what underflow can lose, so that no digit is lost to that.
const FLOOR_OVER_ERROR: f64 = 1e18;
/// A floor above this would be no small part of a vector, whose sum is 1.
const HIGHEST_FLOOR: f64 = 1e-30;
/// After this many rounds with no progress, means take turns with extrapolation.
const ROUNDS_OF_FIRST_TURN: usize = 4;
/// The iteration has stalled if the spread has not halved in this much work, a few seconds' worth.
const WORK_TO_STALL: f64 = 2e9;
/// That is taken to be no fewer steps than a wide strip needs to mix, and not very many more.
const STEPS_TO_STALL: [f64; 2] = [500.0, 50_000.0];

/// An eigenvalue lies between these.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    pub lower: f64,
    pub upper: f64,
}

/// What some steps of the iteration have shown of a set of states.
pub(super) enum Trial {
    /// The bounds are as near as they will get, or those that were known are higher.
    Settled(Bounds),
    /// They are not. This is the position of the greatest item.
    Unsettled { heaviest: usize },
}

pub(super) struct Iteration<'a> {
    matrix: Matrix<'a>,
    accuracy: Accuracy,
    /// The vectors of one round.
    vectors: Vec<FloatTable>,
    cpu: &'a Cpu,
    limits: &'a Limits,
    report: &'a dyn Fn(f64),
}

/// Tells how long ago the ratios last drew much nearer to each other.
struct Headway {
    /// The logarithm of the greatest over the least, at that time.
    spread: f64,
    steps_since: usize,
}

impl Bounds {
    pub const ZERO: Self = Self {
        lower: 0.0,
        upper: 0.0,
    };

    /// Bounds the greater of two eigenvalues.
    pub fn of_greater(self, other: Self) -> Self {
        Self {
            lower: self.lower.max(other.lower),
            upper: self.upper.max(other.upper),
        }
    }

    pub fn root(self, degree: usize) -> Self {
        /// This allows for a power that is out by two in its last place, and for one product.
        const ROUNDINGS: f64 = 4.0;

        if degree == 1 {
            return self;
        }
        let [lower, upper] = [self.lower, self.upper].map(|it| it.powf(1.0 / degree as f64));
        // The exponent is rounded too, which matters more the further the root is from 1.
        let margin = |root: f64| (ROUNDINGS + root.ln().abs()) * f64::EPSILON;
        Self {
            lower: lower * (1.0 - margin(lower)).max(0.0),
            upper: upper * (1.0 + margin(upper)),
        }
    }
}

impl<'a> Iteration<'a> {
    pub fn new(
        matrix: Matrix<'a>,
        cpu: &'a Cpu,
        limits: &'a Limits,
        report: &'a dyn Fn(f64),
    ) -> Result<Self> {
        let budget = &limits.budget;
        let table = || FloatTable::new(matrix.patches(), budget);
        let mut vectors = vec![table()?, table()?];
        let bytes = FloatTable::bytes_for(matrix.patches());
        let fits = |&more: &usize| budget.has_room_for(SHARE_OF_ROOM * more as u64 * bytes);
        for _ in 0..(1..MOST_STEPS_PER_ROUND).rfind(fits).unwrap_or(0) {
            vectors.push(table()?);
        }
        let of_bound = Accuracy::of_roundings(ROUNDINGS_OF_BOUND);
        Ok(Self {
            accuracy: matrix.accuracy.then(of_bound),
            matrix,
            vectors,
            cpu,
            limits,
            report,
        })
    }

    /// Iterates until the bounds meet or stall, or until they are below those that are `known`.
    pub fn settle(&mut self, states: &StateSet, known: Bounds) -> Result<Bounds> {
        match self.try_for(usize::MAX, states, known)? {
            Trial::Settled(bounds) => Ok(bounds),
            Trial::Unsettled { .. } => unreachable!("the steps have no end"),
        }
    }

    /// Works as [`Self::settle`] does, but takes at most so many steps.
    pub fn try_for(&mut self, steps: usize, states: &StateSet, known: Bounds) -> Result<Trial> {
        let (cpu, limits) = (self.cpu, self.limits);
        let mut states = states.copy(&limits.budget)?;
        let mut has_all_states = true;
        let mut bounds = Bounds {
            lower: 0.0,
            upper: f64::INFINITY,
        };
        let mut headway = Headway::NONE;
        let mut floor = self.floor_for(1.0)?;
        let mut latest = 0;
        let sweeper = Sweeper::new(&states, cpu, limits);
        sweeper.rewrite(&mut self.vectors[0], floor, |_, floats| floats.fill(1.0))?;

        for _ in 0..steps {
            let sweeper = Sweeper::new(&states, cpu, limits);
            let ratios = self.multiply(latest, floor, sweeper)?;
            let proved = self.proved_by(ratios, floor);
            bounds.lower = bounds.lower.max(proved.lower);
            if has_all_states {
                bounds.upper = bounds.upper.min(proved.upper);
            }
            let spread = (ratios.greatest / ratios.least_above_floor).ln();
            headway.note(spread);
            let share_of_digits = headway.spread.ln() / self.tolerance().ln();
            (self.report)(share_of_digits.clamp(0.0, 1.0));
            let has_met = bounds.upper <= bounds.lower.max(known.lower) * (1.0 + self.tolerance());
            if has_met || ratios.total == 0.0 || self.has_stalled(&headway) {
                return Ok(Trial::Settled(bounds));
            }

            // Items that stay on the floor hold the lower bound down. It holds without them too.
            let are_others_settled = spread < self.accuracy.relative_error();
            if are_others_settled && ratios.least < ratios.least_above_floor {
                let floats = self.vectors[latest].floats().as_flattened();
                states.retain(|position| floats[position] > floor);
                has_all_states = false;
                headway = Headway::NONE;
                self.vectors.swap(latest + 1, 0);
                latest = 0;
            } else {
                latest += 1;
            }
            floor = self.floor_for(ratios.total)?;
            let sweeper = Sweeper::new(&states, cpu, limits);
            let scale = 1.0 / ratios.total;
            sweeper.rewrite(&mut self.vectors[latest], floor, |_, floats| {
                floats.iter_mut().for_each(|float| *float *= scale);
            })?;
            if latest + 1 == self.vectors.len() {
                self.end_round(&headway, floor, sweeper)?;
                latest = 0;
            }
        }
        let floats = self.vectors[latest].floats().as_flattened();
        let heaviest = (0..floats.len()).max_by(|&a, &b| floats[a].total_cmp(&floats[b]));
        let heaviest = heaviest.expect("there are states");
        Ok(Trial::Unsettled { heaviest })
    }

    /// Puts the product of one vector of the round into the next.
    fn multiply(&mut self, number: usize, floor: f64, sweeper: Sweeper) -> Result<Ratios> {
        let (earlier, later) = self.vectors.split_at_mut(number + 1);
        let (vector, product) = (&earlier[number], &mut later[0]);
        self.matrix.multiply(vector, product)?;
        sweeper.ratios(vector, product, floor)
    }

    /// Widens the ratios of a vector that has this floor by all that rounding can have done.
    fn proved_by(&self, ratios: Ratios, floor: f64) -> Bounds {
        let relative = self.accuracy.relative_error();
        let absolute = self.accuracy.absolute_error() / floor;
        Bounds {
            lower: (ratios.least - absolute) * (1.0 - relative),
            upper: (ratios.greatest + absolute) * (1.0 + relative),
        }
    }

    /// Gives the floor for a vector that will be multiplied by about this much. The check also
    /// keeps the gain so low that nothing overflows.
    fn floor_for(&self, growth: f64) -> Result<f64> {
        let floor = self.accuracy.absolute_error() * FLOOR_OVER_ERROR / growth.min(1.0);
        if floor > HIGHEST_FLOOR {
            return Err(Error::size(
                "the ways to tile a row, with their weights, are past the range of floats",
            ));
        }
        Ok(floor)
    }

    /// The bounds have met if they differ by this share, half of which is their own margins.
    fn tolerance(&self) -> f64 {
        4.0 * self.accuracy.relative_error()
    }

    fn has_stalled(&self, headway: &Headway) -> bool {
        let [least, most] = STEPS_TO_STALL;
        headway.steps_since as f64 > (WORK_TO_STALL / self.matrix.work()).clamp(least, most)
    }

    /// Makes the first vector of the next round. Extrapolation is fast but may fail, and a mean is
    /// slow but sure. So while there is no headway, they take ever longer turns.
    fn end_round(&mut self, headway: &Headway, floor: f64, sweeper: Sweeper) -> Result<()> {
        let steps = self.vectors.len() - 1;
        let first_turns = headway.steps_since / steps / ROUNDS_OF_FIRST_TURN;
        match first_turns.checked_ilog2() {
            Some(turn) if turn % 2 == 0 => average(&mut self.vectors, floor, sweeper)?,
            _ => extrapolate(&mut self.vectors, floor, sweeper)?,
        }
        self.vectors.swap(0, steps);
        Ok(())
    }
}

impl Headway {
    const NONE: Self = Self {
        spread: f64::INFINITY,
        steps_since: 0,
    };

    fn note(&mut self, spread: f64) {
        self.steps_since += 1;
        if spread < self.spread / 2.0 {
            (self.spread, self.steps_since) = (spread, 0);
        }
    }
}
