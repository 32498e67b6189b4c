//! `tilecount recurrence`.

use std::io::{self, Write};

use serde::Serialize;

use super::options::{self, GivenSettings, TakesSettings};
use super::terminal::{self, Progress, User, output, watchdog};
use crate::setting::Group;
use crate::{Loader, Recurrence, Result, Setting, Strip};

/// The growth rate has this many significant digits in text, a few less than a float holds.
const GROWTH_DIGITS: usize = 12;
/// One of these stands between a coefficient and its factor.
const TIMES_FOR_THE_EYE: &str = " ";
const TIMES_IN_THE_OEIS: &str = "*";

const EXAMPLES: &str = "\
Examples:
  tilecount recurrence --cols 4 --tiles domino
  tilecount recurrence --cols 6 --squares 1,2 --json
  tilecount recurrence --cols 3 --tiles domino --step 2 --oeis
  tilecount recurrence --cols 3 --tiles monomino,domino --rule tatami
  tilecount recurrence --cols 2x2 --tiles 1x1x2";

/// Find and prove the linear recurrence of the counts on strips of one width
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    given: GivenSettings<Self>,
    #[arg(long, value_name = "W", help = Setting::Cols.help(), help_heading = "Strip")]
    cols: String,
    #[arg(long, value_name = "N", help = Setting::Step.help(), help_heading = "Strip")]
    #[arg(default_value = "1")]
    step: u64,
    /// Print the formula, the generating function and the signature as the OEIS has them
    #[arg(long, help_heading = "Output", conflicts_with_all = ["json", "mod"])]
    oeis: bool,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
}

impl TakesSettings for Args {
    fn options() -> Vec<clap::Arg> {
        let wrap = options::of(Setting::Wrap).help_heading("Strip");
        let modulus = options::of(Setting::Modulus).help_heading("Output");
        let mut options = options::of_groups(&[Group::Tiles]);
        options.extend([Setting::Lattice, Setting::Cell, Setting::ReadAs].map(options::of));
        options.push(wrap.help("cylinder (join the left and right edges) or none"));
        options.extend(options::of_groups(&[Group::Rules, Group::Limits]));
        options.push(modulus.help("Print the integers of the exact recurrence modulo M"));
        options
    }
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let request = self.given.request()?;
        let options = terminal::enforce_limits(&request);
        let strip = Strip {
            step: self.step,
            ..self.cols.parse()?
        };
        let problem = strip.problem(&request, &mut Loader::new(User))?;
        let find = || strip.recurrence(&problem, &options);
        let recurrence = progress.watch(&options.monitor, find)?;

        let answer = Answer::new(strip, recurrence, request.modulus);
        watchdog::stop_the_clock();
        if self.json {
            output::print_json(&answer)
        } else if self.oeis {
            output::to_stdout(|out| answer.write_for_oeis(out))
        } else {
            output::to_stdout(|out| answer.write_text(out))
        }
    }
}

/// A recurrence with its integers in decimal. These are the fields of `--json`, in their order.
#[derive(Serialize)]
struct Answer {
    cols: u64,
    order: usize,
    coefficients: Vec<String>,
    initial: Vec<String>,
    numerator: Vec<String>,
    denominator: Vec<String>,
    growth: f64,
    modulus: Option<String>,
    step: u64,
    /// The rows of a layer, if the cells are cubes or balls.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<u64>,
}

impl Answer {
    fn new(strip: Strip, recurrence: Recurrence, modulus: Option<u64>) -> Self {
        Self {
            cols: strip.cols,
            rows: strip.rows,
            step: strip.step,
            order: recurrence.coefficients.len(),
            coefficients: decimals(&recurrence.coefficients),
            initial: decimals(&recurrence.initial),
            numerator: decimals(&recurrence.numerator),
            denominator: decimals(&recurrence.denominator),
            growth: recurrence.growth,
            modulus: modulus.map(|modulus| modulus.to_string()),
        }
    }

    fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let spell_sum = |terms, factor| spell_sum(terms, factor, TIMES_FOR_THE_EYE);
        let mut rule = spell_sum(&self.coefficients, earlier_term);
        if let Some(modulus) = &self.modulus {
            rule += &format!(" (mod {modulus})");
        }
        let holds_from = self.initial.len();
        let numerator = spell_sum(&self.numerator, power_of_x);
        let denominator = spell_sum(&self.denominator, power_of_x);

        if self.step > 1 {
            let lines = if self.rows.is_some() {
                "layers"
            } else {
                "rows"
            };
            writeln!(
                out,
                "step        a(n) is the count on {}n {lines}",
                self.step
            )?;
        }
        writeln!(out, "order       {}", self.order)?;
        writeln!(out, "recurrence  a(n) = {rule}, for n >= {holds_from}")?;
        writeln!(out, "initial     {}", self.initial.join(", "))?;
        writeln!(out, "g.f.        ({numerator}) / ({denominator})")?;
        writeln!(out, "growth      {}", spell_growth(self.growth))
    }

    /// Writes two lines for an entry's formulas, and one for its links.
    fn write_for_oeis(&self, out: &mut dyn Write) -> io::Result<()> {
        let spell_sum = |terms, factor| spell_sum(terms, factor, TIMES_IN_THE_OEIS);
        let rule = spell_sum(&self.coefficients, earlier_term);
        writeln!(out, "a(n) = {rule} for n >= {}.", self.initial.len())?;

        let numerator = spell_sum(&self.numerator, power_of_x);
        if self.order == 0 {
            return writeln!(out, "G.f.: {numerator}.");
        }
        let denominator = spell_sum(&self.denominator, power_of_x);
        if self.numerator.len() == 1 {
            writeln!(out, "G.f.: {numerator}/({denominator}).")?;
        } else {
            writeln!(out, "G.f.: ({numerator})/({denominator}).")?;
        }
        writeln!(
            out,
            "<a href=\"/index/Rec#order_{:02}\">Index entries for linear recurrences with \
             constant coefficients</a>, signature ({}).",
            self.order,
            self.coefficients.join(",")
        )
    }
}

fn decimals(numbers: &[impl ToString]) -> Vec<String> {
    numbers.iter().map(ToString::to_string).collect()
}

/// Spells a sum as a person writes it, such as `1 - x + 3 x^4`. Coefficient `i` multiplies
/// `factor(i)`.
fn spell_sum(coefficients: &[String], factor: fn(usize) -> String, times: &str) -> String {
    let mut sum = String::new();
    for (index, coefficient) in coefficients.iter().enumerate() {
        if coefficient == "0" {
            continue;
        }
        let is_negative = coefficient.starts_with('-');
        if !sum.is_empty() {
            sum += if is_negative { " - " } else { " + " };
        } else if is_negative {
            sum += "-";
        }
        sum += &spell_product(coefficient.trim_start_matches('-'), times, &factor(index));
    }
    if sum.is_empty() { "0".into() } else { sum }
}

fn spell_product(number: &str, times: &str, factor: &str) -> String {
    if factor.is_empty() {
        number.into()
    } else if number == "1" {
        factor.into()
    } else {
        format!("{number}{times}{factor}")
    }
}

fn earlier_term(index: usize) -> String {
    format!("a(n-{})", index + 1)
}

fn power_of_x(exponent: usize) -> String {
    match exponent {
        0 => String::new(),
        1 => "x".into(),
        _ => format!("x^{exponent}"),
    }
}

fn spell_growth(growth: f64) -> String {
    let whole_digits = (growth.max(1.0).log10() as usize).saturating_add(1);
    let decimals = GROWTH_DIGITS.saturating_sub(whole_digits);
    format!("{growth:.decimals$}")
}
