//! The growth of strips of several widths, as a user asks for it.

use std::ops::ControlFlow;

use super::request::values;
use super::sweep::value_list;
use super::{Growth, Loader, Request, Strip};
use crate::error::{Error, Result};
use crate::runtime::{Control, Options};
use crate::setting::Setting;

/// Some strips, in order. They read from a list of widths and ranges, such as `4..17` or
/// `4..16..2,20`, or for cubes and balls from a list of sizes, such as `2x2,2x3`.
///
/// ```
/// use std::ops::ControlFlow;
/// use tilecount::{Loader, Request, Widths};
/// let mut request = Request::default();
/// request.tiles.lists.push("domino".into());
/// request.weights.push("domino=0.5".into());
/// let mut periods = Vec::new();
/// let widths: Widths = "2..4".parse()?;
/// widths.growth(&request, &mut Loader::new(|_| ()), &request.options, |_, found| {
///     periods.push(found.period);
///     ControlFlow::Continue(())
/// })?;
/// assert_eq!(periods, [1, 2, 1]);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Widths {
    /// The strips. Their steps have no say in a growth, which is for one row.
    pub strips: Vec<Strip>,
}

impl std::str::FromStr for Widths {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let words = value_list::values(text, &mut |_| None);
        let words = words.map_err(|error| error.within(Setting::Cols))?;
        let strips = words.iter().map(|word| word.parse());
        Ok(Self {
            strips: strips.collect::<Result<_>>()?,
        })
    }
}

impl Widths {
    /// Finds the growth of each strip in turn, all within one time limit. The request's weights may
    /// be real numbers.
    pub fn growth(
        &self,
        request: &Request,
        loader: &mut Loader,
        options: &Options,
        mut visit: impl FnMut(Strip, Growth) -> ControlFlow<()>,
    ) -> Result<()> {
        let control = Control::new(options);
        // The loader finds the tiles that each weight names.
        let mut request = request.clone();
        let factors = request.weights.iter_mut().map(take_factor);
        let factors: Vec<_> = factors.collect::<Result<_>>()?;
        for &strip in &self.strips {
            let mut problem = strip.problem(&request, loader)?;
            let named = problem.weights.drain(..).map(|weight| weight.tiles);
            let weights: Vec<_> = named.zip(factors.iter().copied()).collect();
            let find = |options: &Options| Growth::with_weights(&problem, &weights, options);
            let found = options.after(control.elapsed()).in_turn(find);
            // This error names the time limit that was given, and not what was left of it.
            let found = found.or_else(|error| control.check().and(Err(error)))?;
            if visit(strip, found).is_break() {
                break;
            }
        }
        Ok(())
    }
}

/// Reads the number of `TILE=X`, and leaves 1 in its place.
fn take_factor(weight: &mut String) -> Result<f64> {
    let parse = |text: &str| {
        let (tiles, number) = text.split_once('=')?;
        let factor: f64 = number.trim().parse().ok()?;
        // A number that is too small for a float reads as 0 too.
        let is_zero = number.trim().chars().all(|mark| "0.".contains(mark));
        let is_positive = factor.is_normal() && factor > 0.0;
        (is_zero || is_positive).then(|| (format!("{tiles}=1"), factor))
    };
    let expected = "TILE=X, such as domino=0.5, where X is 0 or from 1e-307 to 1e308";
    let (whole, factor) = values::read(Setting::Weight, weight, expected, parse)?;
    *weight = whole;
    Ok(factor)
}
