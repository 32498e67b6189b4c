//! `tilecount recurrence`.

use serde_json::json;
use tilecount::{IBig, Recurrence, Result};

use super::limits::Limits;
use super::problem::{self, Loader, TileArgs};
use super::{output, progress};

const EXAMPLES: &str = "\
Examples:
  tilecount recurrence --cols 4 --tiles domino
  tilecount recurrence --cols 6 --squares 1,2 --json";

/// Find and prove the linear recurrence of the counts on strips of one width
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The width of the strip
    #[arg(long, value_name = "W")]
    cols: u64,
    /// cylinder (join the left and right edges) or none
    #[arg(long, value_name = "HOW")]
    wrap: Option<String>,
    /// Print the integers of the exact recurrence modulo M
    #[arg(long = "mod", value_name = "M")]
    modulus: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    tiles: TileArgs,
    #[command(flatten)]
    limits: Limits,
}

/// The terms with their signs between them, less those that are 0. `factor(i)` follows the `i`th.
fn sum(coefficients: &[String], factor: impl Fn(usize) -> String) -> String {
    let mut text = String::new();
    for (index, coefficient) in coefficients
        .iter()
        .enumerate()
        .filter(|(_, coefficient)| *coefficient != "0")
    {
        let (sign, size) = coefficient
            .strip_prefix('-')
            .map_or(("+", &coefficient[..]), |size| ("-", size));
        let factor = factor(index);
        let term = if size == "1" && !factor.is_empty() {
            factor
        } else {
            format!("{size} {factor}")
        };
        text += &match (text.is_empty(), sign) {
            (true, "+") => term.trim_end().into(),
            (true, _) => format!("-{}", term.trim_end()),
            (false, _) => format!(" {sign} {}", term.trim_end()),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

impl Args {
    pub fn run(self, quiet: bool) -> Result<()> {
        let (tiles, wrap, options) = (
            Loader::default().tiles(&self.tiles)?,
            problem::wrap(&self.wrap)?,
            self.limits.options()?,
        );
        let modulus = problem::modulus(&self.modulus)?;
        let found = progress::during(
            quiet,
            || options.monitor.progress(),
            || Recurrence::find(self.cols, &tiles, wrap, &options),
        )?;
        let decimal = |numbers: &[IBig]| -> Vec<String> {
            let reduced = |number: &IBig| {
                modulus
                    .map(IBig::from)
                    .map_or(number.clone(), |by| (number % &by + &by) % &by)
            };
            numbers
                .iter()
                .map(|number| reduced(number).to_string())
                .collect()
        };
        let initial = decimal(
            &found
                .initial
                .into_iter()
                .map(IBig::from)
                .collect::<Vec<_>>(),
        );
        let [coefficients, numerator, denominator] =
            [found.coefficients, found.numerator, found.denominator].map(|list| decimal(&list));
        let (order, growth) = (coefficients.len(), found.growth);
        if self.json {
            return output::print_json(&json!({
                "cols": self.cols, "order": order, "coefficients": coefficients, "initial": initial,
                "numerator": numerator, "denominator": denominator, "growth": growth,
                "modulus": modulus.map(|modulus| modulus.to_string()),
            }));
        }
        let power = |power: usize| {
            ["", "x"]
                .get(power)
                .map_or_else(|| format!("x^{power}"), |&low| low.into())
        };
        output::to_stdout(|out| {
            let rule = sum(&coefficients, |index| format!("a(n-{})", index + 1));
            let ring = modulus
                .map(|modulus| format!(" (mod {modulus})"))
                .unwrap_or_default();
            writeln!(out, "order       {order}")?;
            writeln!(
                out,
                "recurrence  a(n) = {rule}{ring}, for n >= {}",
                initial.len()
            )?;
            writeln!(out, "initial     {}", initial.join(", "))?;
            writeln!(
                out,
                "g.f.        ({}) / ({})",
                sum(&numerator, power),
                sum(&denominator, power)
            )?;
            writeln!(
                out,
                "growth      {growth:.*}",
                11_usize.saturating_sub(growth.max(1.0).log10() as usize)
            )
        })
    }
}
