//! The recurrence of the counts on strips of one width, as a user asks for it.

use std::str::FromStr;

use dashu_int::{IBig, UBig};

use super::request::values;
use super::{Loader, Problem, Recurrence, Request};
use crate::error::{Error, Result};
use crate::grid::{Board, Lattice};
use crate::message::message;
use crate::model::Wrap;
use crate::runtime::Options;
use crate::setting::Setting;

/// This is the bound of [`Recurrence::step_by`], which is checked here before any work.
const MOST_STEP: u64 = 1000;

/// The strips of one width, and of every length. It reads from a width, or for cubes and balls
/// from the size of a layer, such as `2x3`.
///
/// ```
/// use tilecount::{Loader, Request, Strip};
/// let mut request = Request::default();
/// request.tiles.lists.push("domino".into());
/// let strip = Strip::new(2);
/// let problem = strip.problem(&request, &mut Loader::new(|_| ()))?;
/// assert_eq!(strip.recurrence(&problem, &request.options)?.coefficients, [1.into(), 1.into()]);
/// # Ok::<(), tilecount::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Strip {
    /// The rows of a layer, if the cells are cubes or balls.
    pub rows: Option<u64>,
    /// The width.
    pub cols: u64,
    /// Term `n` is the count at this many times `n` rows. It is from 1 to 1000.
    pub step: u64,
}

impl FromStr for Strip {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = |text: &str| {
            let (rows, cols) = match text.split_once(values::TIMES) {
                Some((rows, cols)) => (Some(rows.parse().ok()?), cols.parse().ok()?),
                None => (None, text.parse().ok()?),
            };
            Some(Self {
                rows,
                cols,
                step: 1,
            })
        };
        values::read(
            Setting::Cols,
            text,
            "a width, or for cubes and balls a size such as 2x3",
            parse,
        )
    }
}

impl Strip {
    /// The flat strips of this width, with a step of 1.
    pub fn new(cols: u64) -> Self {
        Self {
            rows: None,
            cols,
            step: 1,
        }
    }

    /// Asks the request's question of a stretch of the strip, in place of its own board.
    pub fn problem(&self, request: &Request, loader: &mut Loader) -> Result<Problem> {
        let step = self.step;
        if !(1..=MOST_STEP).contains(&step) {
            let message = message!("{} '{step}': give 1 to {MOST_STEP}", Setting::Step);
            return Err(Error::input(message));
        }
        let stretch = self.stretch(request.lattice)?;
        let mut reader = request.reader();
        reader.lattice = stretch.lattice();
        let tiles = loader.tiles(&request.tiles, &reader)?;
        if self.rows.is_some() && request.wrap != Wrap::Flat {
            return Err(Error::input(message!(
                "{} and a {} of {}s cannot be combined; only squares wrap",
                Setting::Wrap,
                Setting::Cols,
                stretch.lattice().to_string()
            )));
        }
        loader.problem_on(|_, _| Ok(stretch.into()), tiles, request)
    }

    /// Finds and proves the recurrence of such a problem. If that has a modulus, the integers of
    /// the exact recurrence are reduced by it.
    pub fn recurrence(&self, problem: &Problem, options: &Options) -> Result<Recurrence> {
        if problem.modulus == Some(0) {
            return Err(Error::input(message!("{} cannot be 0", Setting::Modulus)));
        }
        let exact = Problem {
            modulus: None,
            ..problem.clone()
        };
        let mut recurrence = Recurrence::of(&exact, options)?.step_by(self.step, options)?;
        if let Some(modulus) = problem.modulus {
            reduce(&mut recurrence, modulus);
        }
        Ok(recurrence)
    }

    /// Gives a piece of the strip that is as long as it is wide.
    fn stretch(&self, lattice: Option<Lattice>) -> Result<Board> {
        let cols = self.cols;
        let sides = if self.rows.is_some() { 3 } else { 2 };
        let lattice = lattice.unwrap_or(Lattice::implied_by_sides(sides));
        match (self.rows, lattice.has_layers()) {
            (Some(rows), true) => Board::of_size(lattice, [rows.max(cols), rows, cols]),
            (None, false) => Board::parallelogram(lattice, cols, cols),
            (Some(_), false) => Err(Error::input(message!(
                "{} with two sides and {} {lattice} cannot be combined; only cubes and balls \
                 have layers",
                Setting::Cols,
                Setting::Lattice
            ))),
            (None, true) => Err(Error::input(message!(
                "a strip of {lattice}s has two sides across; give both, as in {} 2x3",
                Setting::Cols
            ))),
        }
    }
}

/// Reduces every integer, even a negative one, to a residue from 0 up.
fn reduce(recurrence: &mut Recurrence, modulus: u64) {
    for count in &mut recurrence.initial {
        *count %= UBig::from(modulus);
    }
    let modulus = IBig::from(modulus);
    let signed = [
        &mut recurrence.coefficients,
        &mut recurrence.numerator,
        &mut recurrence.denominator,
    ];
    for number in signed.into_iter().flatten() {
        *number = (&*number % &modulus + &modulus) % &modulus;
    }
}
