//! Every length of a strip: all at once from one scan, or as a linear recurrence.

use std::ops::ControlFlow;

use dashu_int::{IBig, UBig};

use super::{Outcome, Problem, Wrap};
use crate::count::count_each_length;
use crate::count::strip::Strip;
use crate::grid::{Board, Symmetry};
use crate::model::TileSet;
use crate::run::{Engine, Job, Options};
use crate::{Error, ErrorKind, Result};

/// The side of a rectangle that varies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The number of rows.
    Rows,
    /// The number of columns.
    Cols,
}

impl Problem {
    /// Calls `visit(length, outcome)` for each length of one side, from 1 up to the board's, until it breaks. All come
    /// from one scan, at about the cost of the last. The tiles are those of the whole board.
    ///
    /// The board must be a plain rectangle that does not wrap along that side. [`Self::distinct`], verifying,
    /// checkpoints, backtracking and the recurrence engine cannot share a scan, and are errors.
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
        mut visit: impl FnMut(u64, Outcome) -> ControlFlow<()>,
    ) -> Result<()> {
        let instance = self.instance(options)?;
        let instance = if side == Side::Cols {
            instance.transformed(Symmetry::TRANSPOSE)
        } else {
            instance
        };
        let is_scan = matches!(options.engine, Engine::Auto | Engine::Memo | Engine::Split);
        let is_plain =
            instance.board.pattern().is_none() && instance.board.cols() > 0 && !instance.wrap_rows;
        if !(is_scan && is_plain) || self.distinct || options.verify || options.checkpoint.is_some()
        {
            return Err(Error::input(
                "the lengths of this problem cannot share a scan",
            ));
        }
        let (job, ring, mut has_enough) = (Job::new(options), self.ring(), false);
        let scanned = count_each_length(&instance, ring, &job, &mut |length, tally| {
            has_enough = visit(
                length as u64,
                Outcome::new(tally, ring, instance.track, &job),
            )
            .is_break();
            if has_enough {
                Err(Error::new(
                    ErrorKind::Cancelled,
                    "no more lengths are wanted",
                ))
            } else {
                Ok(())
            }
        });
        if has_enough { Ok(()) } else { scanned }
    }
}

/// The shortest linear recurrence of `a(n)`, the count on `n` rows of a fixed width, with `a(0) = 1`.
///
/// It is proved: the strip's automaton bounds the order, and the recurrence is checked exactly on as many terms as
/// that bound requires. Time is about the cube of the automaton's states, which are exponential in the width.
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
    /// The factor by which the counts grow per row, to about twelve digits; 0 if no strip can be tiled.
    pub growth: f64,
}

impl Recurrence {
    /// Fails on a torus, and on tiles in limited supply.
    pub fn find(cols: u64, tiles: &TileSet, wrap: Wrap, options: &Options) -> Result<Self> {
        let problem = Problem {
            wrap,
            ..Problem::new(Board::rectangle(u64::MAX, cols), tiles.clone())
        };
        let (instance, job) = (problem.instance(options)?, Job::new(options));
        if instance.has_supply() {
            return Err(Error::input(
                "a recurrence and a limited supply (:N) cannot be combined",
            ));
        } else if instance.wrap_rows {
            return Err(Error::input(
                "a recurrence and --wrap torus cannot be combined; a cylinder has one",
            ));
        }
        let strip = Strip::new(&instance, &job)?;
        let series = strip.series(&job)?;
        Ok(Self {
            coefficients: series.denominator[1..]
                .iter()
                .map(|coefficient| -coefficient)
                .collect(),
            initial: series.initial,
            numerator: series.numerator,
            denominator: series.denominator,
            growth: strip.growth(&job)?,
        })
    }
}
