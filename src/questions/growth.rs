//! How fast the counts on a strip grow with its length.

use super::problem::Problem;
use super::recurrence::endless_strip;
use super::selection::{By, Weight};
use crate::engines::split::GrowthBounds;
use crate::error::{Error, Result};
use crate::message::message;
use crate::planner::Solver;
use crate::runtime::Options;
use crate::setting::Setting;

/// While tiles are resolved, a multiplicity from this up stands for one of the factors. A tile that
/// no weight names has 1, and one that is never used has 0.
const FIRST_STAND_IN: u64 = 2;

/// The factor by which the counts on a strip grow with each row, in the long run. It is the
/// greatest eigenvalue of the transfer matrix, on the states that lie on tilings of long boards.
///
/// It is found in floats, so it comes with bounds, which are proved and allow for every rounding.
/// They mostly agree to twelve digits or more. If no long board has a tiling, they are both 0.
///
/// ```
/// use tilecount::{Board, Growth, Options, Problem, TileSet};
/// let problem = Problem::new(Board::rectangle(1, 3), TileSet::parse("domino")?);
/// let found = Growth::of(&problem, &Options::default())?;
/// assert!(found.lower < 1.931_851_652_578_137 && 1.931_851_652_578_136 < found.upper);
/// assert_eq!(found.period, 2);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Growth {
    /// The factor for each row or layer, which is halfway between the bounds.
    pub growth: f64,
    /// Its natural logarithm, for each cell.
    pub entropy: f64,
    /// The least number of rows after which it repeats whether a long board has a tiling. It is 0
    /// if none has.
    pub period: u64,
    /// The true factor is no less than this.
    pub lower: f64,
    /// The true factor is no more than this.
    pub upper: f64,
    /// The cells of one row or layer.
    pub cells: u64,
}

impl Growth {
    /// Finds the growth of the boards that are like the problem's, but have ever more rows or
    /// layers. The problem must be one that [`Recurrence::of`](crate::Recurrence::of) takes.
    pub fn of(problem: &Problem, options: &Options) -> Result<Self> {
        Self::with_weights(problem, &[], options)
    }

    /// Works as [`Self::of`] does, with more weights after the problem's own. Each is a positive
    /// real number, or 0.
    ///
    /// ```
    /// use tilecount::{Board, By, Growth, Options, Problem, TileSet};
    /// let problem = Problem::new(Board::rectangle(1, 1), TileSet::parse("monomino,domino")?);
    /// let weights = [(By::Tile("domino".parse()?), 0.75)];
    /// let found = Growth::with_weights(&problem, &weights, &Options::default())?;
    /// assert!(found.lower <= 1.5 && 1.5 <= found.upper);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn with_weights(
        problem: &Problem,
        weights: &[(By, f64)],
        options: &Options,
    ) -> Result<Self> {
        let whole = problem.weights.iter();
        let whole = whole.map(|weight| (weight.tiles.clone(), weight.colours as f64));
        let weights: Vec<_> = whole.chain(weights.iter().cloned()).collect();
        let with_stand_ins = Problem {
            weights: stand_ins(&weights)?,
            ..problem.clone()
        };
        let strip = endless_strip(&with_stand_ins, "a growth", options)?;
        if strip.cols() == 0 {
            return Err(Error::input("a growth needs a strip that has cells"));
        }
        let factor_of = |multiplicity: u64| match multiplicity.checked_sub(FIRST_STAND_IN) {
            Some(number) => weights[number as usize].1,
            None => multiplicity as f64,
        };
        let tiles = strip.tiles.iter();
        let factors: Vec<_> = tiles.map(|tile| factor_of(tile.multiplicity)).collect();
        let bounds = Solver::new(options).growth(&strip, &factors, &options.monitor)?;
        Ok(Self::new(bounds, strip.board.cols()))
    }

    /// Gives proved bounds on the entropy, the lower first.
    pub fn entropy_bounds(&self) -> [f64; 2] {
        /// This allows for a logarithm that is out by two in its last place, and for what follows.
        const MARGIN: f64 = 4.0 * f64::EPSILON;

        let [lower, upper] = [self.lower, self.upper].map(|it| it.ln() / self.cells as f64);
        [
            lower * (1.0 - MARGIN.copysign(lower)),
            upper * (1.0 + MARGIN.copysign(upper)),
        ]
    }

    fn new(bounds: GrowthBounds, cells: u64) -> Self {
        let growth = bounds.lower.midpoint(bounds.upper);
        Self {
            growth,
            entropy: growth.ln() / cells as f64,
            period: bounds.period,
            lower: bounds.lower,
            upper: bounds.upper,
            cells,
        }
    }
}

/// Gives whole weights that name the same tiles, and are equal where the real ones are.
fn stand_ins(weights: &[(By, f64)]) -> Result<Vec<Weight>> {
    let stand_in = |(tiles, factor): &(By, f64)| {
        if *factor == 0.0 {
            return Ok(Weight::new(tiles.clone(), 0));
        }
        if !factor.is_normal() || *factor < 0.0 {
            return Err(Error::input(message!(
                "{} {tiles}={factor:e}: give 0, or a number from 1e-307 to 1e308",
                Setting::Weight
            )));
        }
        let earlier = weights.iter().take_while(|(_, other)| other != factor);
        let number = earlier.count() as u64;
        Ok(Weight::new(tiles.clone(), FIRST_STAND_IN + number))
    };
    weights.iter().map(stand_in).collect()
}
