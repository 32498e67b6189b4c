//! Every length of a strip: all at once from one scan, or as a linear recurrence.

use std::ops::ControlFlow;

use dashu_int::{IBig, UBig};

use super::outcome::Outcome;
use super::problem::{Problem, Wrap};
use crate::engines::strip::Series;
use crate::error::{Error, Result};
use crate::grid::{Board, Lattice};
use crate::model::{Instance, TileSet, Twist};
use crate::run::{Engine, Limits, Options};
use crate::solve::Solver;
use crate::store::Purpose;

/// Every term between the steps is worked out, so the time grows with the square of the step.
const MOST_STEP: u64 = 1000;

/// The side of a rectangle, a parallelogram or a box that varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    /// The number of rows.
    Rows,
    /// The number of columns.
    Cols,
}

impl Problem {
    /// Calls `visit(length, outcome)` for each length of one side, from 1 up to the board's, until
    /// it breaks. All come from one scan, at about the cost of the last, unless counting each on its
    /// own is far cheaper, as it is for `rectangles`. The tiles are those of the whole board.
    ///
    /// The board must be [full](Board::is_full), with no twist and no wrap along that side.
    /// [`Self::distinct`], verifying, checkpoints, backtracking and the recurrence engine cannot
    /// share a scan, and are errors. So is a supply that demands a copy of each of `rectangles` or
    /// `bars`.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use tilecount::{Board, Options, Problem, Side, TileSet};
    /// let mut counts = Vec::new();
    /// let problem = Problem::new(Board::rectangle(6, 2), TileSet::parse("domino")?);
    /// problem.count_each_length(Side::Rows, &Options::default(), |_, outcome| {
    ///     counts.push(outcome.count.to_string());
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(counts, ["1", "2", "3", "5", "8", "13"]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn count_each_length(
        &self,
        side: Side,
        options: &Options,
        visit: impl FnMut(u64, Outcome) -> ControlFlow<()>,
    ) -> Result<()> {
        let axis_of_rows = if self.board.lattice() == Lattice::Cube {
            1
        } else {
            0
        };
        match side {
            Side::Rows => self.count_along(axis_of_rows, options, visit),
            Side::Cols => self.count_along(axis_of_rows + 1, options, visit),
        }
    }

    /// As [`Self::count_each_length`], for each number of layers of a box of cubes.
    pub fn count_each_layer(
        &self,
        options: &Options,
        visit: impl FnMut(u64, Outcome) -> ControlFlow<()>,
    ) -> Result<()> {
        let lattice = self.board.lattice();
        if lattice != Lattice::Cube {
            return Err(Lattice::Cube.in_place_of(lattice, "a layer"));
        }
        self.count_along(0, options, visit)
    }

    fn count_along(
        &self,
        axis: usize,
        options: &Options,
        mut visit: impl FnMut(u64, Outcome) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut symmetries = self.board.lattice().symmetries();
        let lengthwise = symmetries.find(|symmetry| symmetry.axis_of_rows() == axis);
        let lengthwise = lengthwise.expect("any side of a size can be brought to the top");
        let instance = self.instance(options)?.transformed(lengthwise);
        if !self.can_share_scan(&instance, options) {
            return Err(Error::input(
                "the lengths of this problem cannot share a scan",
            ));
        }
        let ring = self.ring();
        let mut solver = Solver::new(options);
        solver.count_each_length(
            &instance,
            ring,
            Purpose::Count,
            &mut |length, tally, report| {
                visit(
                    length as u64,
                    Outcome::new(tally, ring, instance.track, report),
                )
            },
        )
    }

    fn can_share_scan(&self, instance: &Instance, options: &Options) -> bool {
        let is_dp = matches!(options.engine, Engine::Auto | Engine::Memo | Engine::Split);
        let has_free_ends = !instance.wrap_rows && instance.twist == Twist::None;
        let has_alike_rows = instance.is_rectangle() && instance.cols() > 0 && has_free_ends;
        let is_one_scan = !self.distinct && !options.verify && options.checkpoint.is_none();
        let has_one_supply = !self.tiles.demands_more_with_length();
        is_dp && has_alike_rows && is_one_scan && has_one_supply
    }
}

/// The shortest linear recurrence of `a(n)`, the count on `n` rows of a fixed width, with `a(0) =
/// 1`.
///
/// It is proved: the strip's automaton bounds the order, and the recurrence is checked exactly on
/// as many terms as that bound requires. Time is about the cube of the automaton's states, which
/// are exponential in the width.
///
/// ```
/// use tilecount::{Options, Recurrence, TileSet, Wrap};
/// let fibonacci = Recurrence::find(2, &TileSet::parse("domino")?, Wrap::Flat, &Options::default())?;
/// assert_eq!(fibonacci.coefficients, [1.into(), 1.into()]);
/// assert!((fibonacci.growth - 1.618_033_988_749).abs() < 1e-9);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Recurrence {
    /// `c1, c2, ...` in `a(n) = c1 a(n-1) + c2 a(n-2) + ...`. Their number is the order.
    pub coefficients: Vec<IBig>,
    /// `a(0)` and on, up to where the recurrence takes over.
    pub initial: Vec<UBig>,
    /// Of the generating function in lowest terms, lowest power first.
    pub numerator: Vec<IBig>,
    /// Likewise.
    pub denominator: Vec<IBig>,
    /// The factor by which the counts grow per row, to about twelve digits; 0 if no strip can be
    /// tiled.
    pub growth: f64,
}

impl Recurrence {
    /// For the boards `n`x`cols` of the tiles' lattice, which must be flat. Fails on a wrap other
    /// than a cylinder, on tiles in limited supply, and on the families `rectangles` and `bars`.
    pub fn find(cols: u64, tiles: &TileSet, wrap: Wrap, options: &Options) -> Result<Self> {
        if tiles.lattice() == Lattice::Cube {
            return Err(Error::input(
                "a strip of cubes has two sides across; give both, as in `Recurrence::find_solid`",
            ));
        }
        let strip = Board::parallelogram(tiles.lattice(), u64::MAX, cols)?;
        Self::of_strip(strip, tiles, wrap, options)
    }

    /// The same for the boxes of `n` layers, each of `rows` by `cols` cubes.
    pub fn find_solid(rows: u64, cols: u64, tiles: &TileSet, options: &Options) -> Result<Self> {
        let strip = Board::cuboid(u64::MAX, rows, cols)?;
        Self::of_strip(strip, tiles, Wrap::Flat, options)
    }

    fn of_strip(strip: Board, tiles: &TileSet, wrap: Wrap, options: &Options) -> Result<Self> {
        if tiles.has_open_family() {
            return Err(Error::input(
                "a recurrence and the tiles `rectangles` or `bars` cannot be combined, since a \
                 strip has no end of them; list the sizes that are wanted",
            ));
        }
        if wrap.twist() != Twist::None {
            return Err(Error::input(
                "a recurrence and `Problem::wrap` with a twist cannot be combined; a cylinder has one",
            ));
        }
        let mut problem = Problem::new(strip, tiles.clone());
        problem.wrap = wrap;
        let instance = problem.instance(options)?;
        if instance.has_supply() {
            return Err(Error::input(
                "a recurrence and a limited supply (:N) cannot be combined",
            ));
        }
        if instance.wrap_rows {
            return Err(Error::input(
                "a recurrence and `Wrap::Torus` cannot be combined; a cylinder has one",
            ));
        }
        let (series, growth) = Solver::new(options).series(&instance)?;
        Ok(Self::new(series, growth))
    }

    /// The shortest recurrence of `a(step * n)`, which is proved as this one is. The step is from 1
    /// to 1,000.
    ///
    /// ```
    /// use tilecount::{Options, Recurrence, TileSet, Wrap};
    /// let options = Options::default();
    /// let all = Recurrence::find(3, &TileSet::parse("domino")?, Wrap::Flat, &options)?;
    /// assert_eq!(all.step_by(2, &options)?.coefficients, [4.into(), (-1).into()]);
    /// # Ok::<(), tilecount::Error>(())
    /// ```
    pub fn step_by(self, step: u64, options: &Options) -> Result<Self> {
        if !(1..=MOST_STEP).contains(&step) {
            return Err(Error::input(format!(
                "a recurrence's step must be from 1 to {MOST_STEP}"
            )));
        }
        if step == 1 {
            return Ok(self);
        }
        let growth = self.growth.powi(step as i32);
        if growth.is_infinite() {
            return Err(Error::size(format!(
                "the growth in a step of {step} rows is past the limit of 10^308"
            )));
        }
        let limits = Limits::new(options);
        let series =
            Series::of_every_nth(step as usize, &self.coefficients, &self.initial, &limits);
        Ok(Self::new(series?, growth))
    }

    fn new(series: Series, growth: f64) -> Self {
        let negated = series.denominator[1..]
            .iter()
            .map(|coefficient| -coefficient);
        Self {
            coefficients: negated.collect(),
            initial: series.initial,
            numerator: series.numerator,
            denominator: series.denominator,
            growth,
        }
    }
}
