//! `tilecount recurrence`.

use std::io::{self, Write};

use serde::Serialize;

use crate::args::{Limits, Loader};
use crate::commands::StripArgs;
use crate::console::progress::Progress;
use crate::console::{output, watchdog};
use crate::host::console;
use crate::{Recurrence, Result};

/// The significant digits of the growth rate in text: a few less than a float holds.
const GROWTH_DIGITS: usize = 12;
/// What stands between a coefficient and its factor.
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
    strip: StripArgs,
    /// Print the formula, the generating function and the signature as the OEIS has them
    #[arg(long, help_heading = "Output", conflicts_with_all = ["json", "modulus"])]
    oeis: bool,
    /// Print one JSON object
    #[arg(long, help_heading = "Output")]
    json: bool,
    #[command(flatten)]
    limits: Limits,
}

impl Args {
    pub fn run(self, progress: Progress) -> Result<()> {
        let options = self.limits.enforce()?;
        let modulus = self.strip.modulus()?;
        let problem = self.strip.problem(&mut Loader::new(console()))?;
        let find = || self.strip.recurrence(&problem, &options);
        let recurrence = progress.watch(&options.monitor, find)?;

        let answer = Answer::new(&self.strip, recurrence, modulus);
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
    /// Of a layer of cubes.
    #[serde(skip_serializing_if = "Option::is_none")]
    rows: Option<u64>,
}

impl Answer {
    fn new(args: &StripArgs, recurrence: Recurrence, modulus: Option<u64>) -> Self {
        Self {
            cols: args.cols.cols,
            rows: args.cols.rows,
            step: args.step,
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

    /// Two lines for an entry's formulas, and one for its links.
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

/// A sum as a person writes it, such as `1 - x + 3 x^4`. Coefficient `i` multiplies `factor(i)`.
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
