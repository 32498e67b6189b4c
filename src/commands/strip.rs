//! What `recurrence` asks: how the counts on strips of one width follow from each other.

use crate::args::{LatticeArg, Loader, RuleArgs, TileArgs, values};
use crate::console::errors::bad_input;
use crate::{Board, IBig, Lattice, Options, Problem, Recurrence, Result, UBig, Wrap};

/// The library's bound, checked here too so that a slip is refused before any work.
const MOST_STEP: u64 = 1000;

#[derive(clap::Args)]
pub struct StripArgs {
    #[command(flatten)]
    tiles: TileArgs,
    /// The width of the strip; for cubes, the size of a layer, such as 2x3
    #[arg(long, value_name = "W", help_heading = "Strip", value_parser = parse_width)]
    pub cols: Width,
    #[command(flatten)]
    lattice: LatticeArg,
    /// cylinder (join the left and right edges) or none
    #[arg(long, value_name = "HOW", help_heading = "Strip")]
    wrap: Option<String>,
    /// Take every Nth length: a(n) is then the count on N*n rows
    #[arg(long, value_name = "N", help_heading = "Strip", default_value = "1")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=MOST_STEP))]
    pub step: u64,
    #[command(flatten)]
    rules: RuleArgs,
    /// Print the integers of the exact recurrence modulo M
    #[arg(long = "mod", value_name = "M", help_heading = "Output")]
    modulus: Option<String>,
}

/// The value of `--cols`.
#[derive(Clone, Copy)]
pub struct Width {
    /// Of a layer of cubes.
    pub rows: Option<u64>,
    pub cols: u64,
}

fn parse_width(text: &str) -> std::result::Result<Width, std::num::ParseIntError> {
    let (rows, cols) = match text.split_once(values::TIMES) {
        Some((rows, cols)) => (Some(rows.parse()?), cols.parse()?),
        None => (None, text.parse()?),
    };
    Ok(Width { rows, cols })
}

impl StripArgs {
    pub fn problem(&self, loader: &mut Loader) -> Result<Problem> {
        let stretch = self.stretch()?;
        let tiles = loader.tiles(&self.tiles, stretch.lattice())?;
        loader.remark_on_supplies(&tiles, &stretch);
        let wrap = values::wrap(&self.wrap)?;
        if self.cols.rows.is_some() && wrap != Wrap::Flat {
            return Err(bad_input(
                "--wrap and a --cols of cubes cannot be combined; only squares wrap",
            ));
        }
        let mut problem = Problem::new(stretch, tiles);
        problem.wrap = wrap;
        loader.add_rules(&self.rules, &mut problem)?;
        Ok(problem)
    }

    pub fn modulus(&self) -> Result<Option<u64>> {
        values::modulus(&self.modulus)
    }

    pub fn recurrence(&self, problem: &Problem, options: &Options) -> Result<Recurrence> {
        let modulus = self.modulus()?;
        let mut recurrence = Recurrence::of(problem, options)?.step_by(self.step, options)?;
        if let Some(modulus) = modulus {
            reduce(&mut recurrence, modulus);
        }
        Ok(recurrence)
    }

    /// A piece of the strip that is as long as it is wide.
    fn stretch(&self) -> Result<Board> {
        let Width { rows, cols } = self.cols;
        match (rows, self.lattice.given()?) {
            (Some(rows), None | Some(Lattice::Cube)) => Board::cuboid(rows.max(cols), rows, cols),
            (Some(_), Some(lattice)) => Err(bad_input(format!(
                "--cols with two sides and --lattice {lattice} cannot be combined; only cubes have layers"
            ))),
            (None, Some(Lattice::Cube)) => Err(bad_input(
                "a strip of cubes has two sides across; give both, as in --cols 2x3",
            )),
            (None, lattice) => Board::parallelogram(lattice.unwrap_or_default(), cols, cols),
        }
    }
}

/// Even a negative number becomes one from 0 up.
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
